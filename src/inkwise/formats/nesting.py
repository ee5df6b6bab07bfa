"""What all write-back shares: gathering a file's elements into groups without changing its picture."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count, takewhile
from math import inf
from pathlib import Path
from typing import Any

from inkwise.analysis import Analysis, Group
from inkwise.formats.stacking import Item, underlying
from inkwise.ink import Kind, Stroke

MARK = "inkwise"  # names what we add to a file, so that a second run can take it out again
GROUP_ID = rf"{MARK}-[0-9a-f]{{16}}"  # the pattern of `group_id`

LEVELS = ("figure", "block", "line", "word", "object")  # outermost first
GROUP_LABELS = ("category", "name", "role", "cell", "rows", "columns", "text")


@dataclass(frozen=True)
class Request:
    analyses: Sequence[Analysis]  # one for each page
    keep: Kind | None = None
    folder: Path | None = None  # where the file is going


@dataclass(frozen=True, slots=True)
class Member:
    """A stroke with all that the analysis says of it."""

    stroke: Stroke
    rank: int  # in drawing order
    kind: Kind
    path: tuple[int, ...]  # the indices of the groups it is in, outermost first
    labels: dict[str, Any]  # for apps that keep free-form data with each element


@dataclass
class Node:
    key: Any
    children: list["Node | Item"]

    def leaves(self) -> Iterator[Item]:
        for child in self.children:
            yield from child.leaves() if isinstance(child, Node) else [child]


def members(analysis: Analysis) -> list[Member]:
    paths: list[tuple[int, ...]] = [()] * len(analysis.kinds)
    labels: list[dict[str, Any]] = [{"kind": kind, "rank": n} for n, kind in enumerate(analysis.kinds)]
    for index, group in sorted(enumerate(analysis.groups), key=lambda pair: LEVELS.index(pair[1].type)):
        said = {"object": ("name", group.name), "word": ("text", group.text), "line": ("line", group.text)}
        key, value = said.get(group.type, ("", None))
        for rank in group.strokes:
            paths[rank] += (index,)
            labels[rank] |= {key: value} if value else {}
    return [
        Member(stroke, rank, analysis.kinds[rank], paths[rank], labels[rank])
        for rank, stroke in enumerate(analysis.page.strokes)
    ]


def group_labels(group: Group[int]) -> dict[str, str]:
    """Those of GROUP_LABELS that the group has, as text."""
    values = {name: getattr(group, name) for name in GROUP_LABELS}
    values["cell"] = group.cell and " ".join(map(str, group.cell))
    return {name: str(value) for name, value in values.items() if value}


def shared_path(paths: Sequence[tuple[Hashable, ...]]) -> tuple[Any, ...]:
    """The groups that hold all of these."""
    levels = takewhile(lambda keys: len(set(keys)) == 1, zip(*paths, strict=False))
    return tuple(keys[0] for keys in levels)


def nest(items: Sequence[Item], lone_groups: bool = True) -> list[Node | Item]:
    """Siblings, given bottom first, gathered into their groups. A group lies where its first member lay.

    A member that would sink under something it must stay over starts a second group with the same key.
    Without `lone_groups`, a group with one child gives way to that child.
    """
    under = underlying(items)

    def gather(indices: Iterable[int], depth: int) -> list[Node | Item]:
        runs: list[list[int]] = []
        run_of: dict[int, int] = {}
        latest: dict[Hashable, int] = {}
        for index in indices:
            key = items[index].path[depth : depth + 1]
            floor = max((run_of.get(other, 0) for other in under.get(index, ())), default=0)
            if not key or latest.get(key, -1) < floor:
                latest[key] = len(runs)
                runs.append([])
            runs[latest[key]].append(index)
            run_of[index] = latest[key]
        return [build(run, depth) for run in runs]

    def build(run: list[int], depth: int) -> Node | Item:
        first = items[run[0]]
        if len(first.path) == depth:
            return first
        children = gather(run, depth + 1)
        return Node(first.path[depth], children) if lone_groups or len(children) > 1 else children[0]

    return gather(range(len(items)), 0)


def in_drawing_order(strokes: Iterable[Stroke], ranks: Mapping[Any, Any]) -> list[Stroke]:
    """Grouping restacks strokes, so write-back notes each one's rank. Strokes drawn since then come last."""
    return sorted(strokes, key=lambda s: rank if type(rank := ranks.get(s.element)) is int else inf)


def group_id(node: Node) -> str:
    """An id that follows from the members' own, so that a second run gives the same."""
    ids = " ".join(sorted(str(item.element.get("id")) for item in node.leaves()))
    return f"{MARK}-{sha256(ids.encode(errors='replace')).hexdigest()[:16]}"


def indices_after(index: str | None, longest: int) -> Iterator[str | None]:
    """A fractional index, then ever more that come before any other of at most `longest` characters."""
    yield index
    for ones in count(1):
        yield index and index.ljust(longest, "0") + "1" * ones
