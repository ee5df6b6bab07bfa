"""What all write-back shares: gathering a file's elements into groups without changing its picture."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from math import inf
from pathlib import Path
from statistics import median
from typing import Any, Literal, TypeAlias

from inkwise.analysis import Analysis
from inkwise.formats.erasing import line
from inkwise.ink import Kind, Page, Points, Stroke, union_box

Cover: TypeAlias = Literal["line", "area"] | None

MARK = "inkwise"  # names what we add to a file, so that a second run can take it out again

LAYER_NAMES: dict[Kind, str] = {"drawing": "Drawing", "text": "Handwriting"}  # bottom first

_OUTERMOST_FIRST = ("figure", "block", "line", "word", "object")


@dataclass(frozen=True)
class Request:
    analyses: Sequence[Analysis]  # one for each page
    keep: Kind | None = None
    folder: Path | None = None  # where the file is going


@dataclass
class Item:
    """An element of a file."""

    element: Any
    path: tuple[Hashable, ...] = ()  # the groups it should be in, outermost first
    points: Points | None = None
    width: float | None = None
    covers: Cover = None  # if it hides or tints what is under it: along its line, or all over its area


@dataclass
class Node:
    key: Any
    children: list["Node | Item"] = field(default_factory=list)

    def leaves(self) -> Iterator[Item]:
        for child in self.children:
            yield from child.leaves() if isinstance(child, Node) else [child]


def group_paths(analysis: Analysis) -> list[tuple[int, ...]]:
    """For each stroke, the indices of the groups it is in, outermost first."""
    paths: list[tuple[int, ...]] = [()] * len(analysis.kinds)
    for index, group in sorted(enumerate(analysis.groups), key=lambda g: _OUTERMOST_FIRST.index(g[1].type)):
        for stroke in group.strokes:
            paths[stroke] += (index,)
    return paths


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
    """For each item, the earlier ones that it must stay over. Where only pen lines cross, order is free."""
    placed = [(n, item, item.points) for n, item in enumerate(items) if item.points is not None]
    covers = [n for n, (_, item, _) in enumerate(placed) if item.covers]
    if not covers:
        return {}
    import shapely

    shapes = [
        line(points).convex_hull if item.covers == "area" else line(points) for _, item, points in placed
    ]
    pen = median([item.width or 0 for item in items if not item.covers] or [0])
    reach = [((placed[n][1].width or 0) + pen) / 2 for n in covers]
    under: dict[int, list[int]] = {}
    for cover, other in (
        shapely.STRtree(shapes).query([shapes[n] for n in covers], "dwithin", reach).T.tolist()
    ):
        lower, upper = sorted((placed[covers[cover]][0], placed[other][0]))
        if lower != upper:
            under.setdefault(upper, []).append(lower)
    return under


def in_drawing_order(strokes: Iterable[Stroke], ranks: Mapping[Any, Any]) -> list[Stroke]:
    """Grouping restacks strokes, so write-back notes each one's rank. Strokes drawn since then come last."""
    return sorted(strokes, key=lambda s: rank if type(rank := ranks.get(s.element)) is int else inf)


def stroke_labels(analysis: Analysis) -> list[dict[str, Any]]:
    """What write-back notes on each stroke, in apps that keep free-form data."""
    labels: list[dict[str, Any]] = [{"kind": kind, "rank": rank} for rank, kind in enumerate(analysis.kinds)]
    for group in analysis.objects:
        for stroke in group.strokes if group.name else ():
            labels[stroke]["name"] = group.name
    return labels


def group_id(node: Node) -> str:
    """An id that follows from the members' own, so that a second run gives the same."""
    members = " ".join(sorted(str(item.element["id"]) for item in node.leaves()))
    return f"{MARK}-{sha256(members.encode(errors='replace')).hexdigest()[:16]}"


def paper(page: Page) -> tuple[float, float, float, float, float]:
    """The x, y, width and height of a sheet that holds the page and all its ink, and a pen width to suit."""
    boxes = [stroke.box for stroke in page.strokes]
    x0, y0, x1, y1 = union_box([*boxes, (0, 0, *page.size)] if page.size else boxes or [(0, 0, 595, 842)])
    side = max(x1 - x0, y1 - y0) or 100
    margin = 0 if page.size and (x1 - x0, y1 - y0) == page.size and all(page.size) else side / 25
    typical = median([max(box[2] - box[0], box[3] - box[1]) for box in boxes] or [0])
    pen = min(typical / 12, side / 300) or side / 300
    return x0 - margin, y0 - margin, x1 - x0 + 2 * margin, y1 - y0 + 2 * margin, pen
