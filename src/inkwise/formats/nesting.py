"""What all write-back shares: gathering a file's elements into groups without changing its picture."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from math import inf
from pathlib import Path
from statistics import median
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from inkwise.analysis import Analysis
from inkwise.formats.erasing import line
from inkwise.ink import Kind, Points, Stroke

Cover: TypeAlias = Literal["line", "area"] | None

MARK = "inkwise"  # names what we add to a file, so that a second run can take it out again

LAYER_NAMES: dict[Kind, str] = {"drawing": "Drawing", "text": "Handwriting"}  # bottom first

_OUTERMOST_FIRST = ("figure", "block", "line", "word", "object")
_BROAD = 4  # times the usual width makes a pen one that paints over others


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
    name: str | None  # of its object

    @property
    def labels(self) -> dict[str, Any]:
        """For apps that keep free-form data with each element."""
        return {"kind": self.kind, "rank": self.rank} | ({"name": self.name} if self.name else {})


@dataclass
class Item:
    """An element of a file."""

    element: Any
    path: tuple[Hashable, ...] = ()  # the groups it should be in, outermost first
    points: Points | None = None
    width: float = 0
    covers: Cover = None  # if it hides or tints what is under it: along its line, or all over its area
    colour: str | None = None

    @classmethod
    def holding(cls, element: Any, inside: Iterable["Item"]) -> Self:
        """One of the user's own groups, which covers whatever its members do."""
        covers = [item.points for item in inside if item.covers and item.points is not None]
        return cls(element, (), np.vstack(covers), covers="area") if covers else cls(element)


@dataclass
class Node:
    key: Any
    children: list["Node | Item"]

    def leaves(self) -> Iterator[Item]:
        for child in self.children:
            yield from child.leaves() if isinstance(child, Node) else [child]


def members(analysis: Analysis) -> list[Member]:
    paths: list[tuple[int, ...]] = [()] * len(analysis.kinds)
    for index, group in sorted(enumerate(analysis.groups), key=lambda g: _OUTERMOST_FIRST.index(g[1].type)):
        for rank in group.strokes:
            paths[rank] += (index,)
    names = {rank: group.name for group in analysis.objects for rank in group.strokes}
    return [
        Member(stroke, rank, analysis.kinds[rank], paths[rank], names.get(rank))
        for rank, stroke in enumerate(analysis.page.strokes)
    ]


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


def underlying(items: Sequence[Item]) -> dict[int, list[int]]:
    """For each item, the earlier ones that it must stay over. Thin pen lines may cross in any order."""
    placed = [(n, item.points) for n, item in enumerate(items) if item.points is not None]
    pen = median([items[n].width for n, _ in placed if items[n].width and not items[n].covers] or [0])
    covers = [k for k, (n, _) in enumerate(placed) if items[n].covers or items[n].width > _BROAD * pen]
    if not covers:
        return {}
    import shapely

    shapes = [line(points).convex_hull if items[n].covers == "area" else line(points) for n, points in placed]
    reach = [(items[placed[k][0]].width + pen) / 2 for k in covers]
    touching = shapely.STRtree(shapes).query([shapes[k] for k in covers], "dwithin", reach)
    under: dict[int, list[int]] = {}
    for cover, other in touching.T.tolist():
        lower, upper = sorted((placed[covers[cover]][0], placed[other][0]))
        first, second = items[lower], items[upper]
        if lower != upper and (first.covers or second.covers or first.colour != second.colour):
            under.setdefault(upper, []).append(lower)
    return under


def in_drawing_order(strokes: Iterable[Stroke], ranks: Mapping[Any, Any]) -> list[Stroke]:
    """Grouping restacks strokes, so write-back notes each one's rank. Strokes drawn since then come last."""
    return sorted(strokes, key=lambda s: rank if type(rank := ranks.get(s.element)) is int else inf)


def group_id(node: Node) -> str:
    """An id that follows from the members' own, so that a second run gives the same."""
    ids = " ".join(sorted(str(item.element["id"]) for item in node.leaves()))
    return f"{MARK}-{sha256(ids.encode(errors='replace')).hexdigest()[:16]}"
