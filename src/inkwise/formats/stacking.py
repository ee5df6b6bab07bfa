"""What must stay over what when elements are restacked, if the picture is to stay the same."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import fsum
from statistics import median
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from inkwise.formats.erasing import Flags, Indices, cell_keys, line
from inkwise.ink import Kind, Points

Cover: TypeAlias = Literal["line", "area"] | None

LAYER_NAMES: dict[Kind, str] = {"drawing": "Drawing", "text": "Handwriting"}  # bottom first

_BROAD = 4  # times the usual width makes a pen one that paints over others
_SPARE_CELLS, _CELLS_PER_ITEM = 20_000, 60  # beyond these the cells grow wider than the pen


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
        placed = [(item.points, item.covers) for item in inside if item.points is not None]
        if covers := [points for points, covers in placed if covers]:
            return cls(element, (), np.vstack(covers), covers="area")
        return cls(element)


def tiers(items: Sequence[Item], kinds: Sequence[Kind | None], present: Sequence[int]) -> list[int]:
    """Each element's layer: 0 is the user's own, and above it drawing and handwriting take turns.

    What is no ink stays in its `present` layer, or rises with the ink that it lies on. Ink drawn over that
    in turn may need a second layer of its kind.
    """
    under, order = underlying(items), list(LAYER_NAMES)
    found: list[int] = []
    for index, kind in enumerate(kinds):
        floor = max((found[other] for other in under.get(index, ())), default=0)
        floor = max(floor, present[index] if kind is None else 1)
        found.append(floor + (kind is not None and order[(floor - 1) % 2] != kind))
    return found


def underlying(items: Sequence[Item]) -> dict[int, list[int]]:
    """For each item, earlier ones that it must stay over; it follows that it stays over what those do.

    Thin pen lines may cross in any order. The page is cut into cells a pen wide, in each of which an item
    need only be ordered with the covers just before and after it. So the work grows with the ink.
    """
    placed = {n: item for n, item in enumerate(items) if _is_placed(item)}
    pen = median([item.width for item in placed.values() if item.width and not item.covers] or [0])
    wide = [n for n, item in placed.items() if item.covers or item.width > _BROAD * pen]
    if not wide:
        return {}
    cells, owners = _cells(placed, wide, pen)
    # A broad pen only hides another colour.
    numbers: dict[str | None, int] = {}
    colours = np.array([numbers.setdefault(item.colour, len(numbers)) for item in items])[owners]
    is_mixed = np.isin(cells, cells[1:][(cells[1:] == cells[:-1]) & (colours[1:] != colours[:-1])])
    is_cover = np.array([bool(item.covers) for item in items])[owners] | (np.isin(owners, wide) & is_mixed)
    upper, lower = _with_last_cover(cells, owners, is_cover)
    below, above = _with_last_cover(cells[::-1], owners[::-1], is_cover[::-1])
    under: dict[int, list[int]] = {}
    for pair in _distinct(np.append(upper, above) * len(items) + np.append(lower, below)).tolist():
        under.setdefault(pair // len(items), []).append(pair % len(items))
    return under


def _is_placed(item: Item) -> bool:
    return (
        item.points is not None and len(item.points) > 0 and bool(np.isfinite(item.points + item.width).all())
    )


def _distinct(numbers: Indices) -> Indices:
    """Several times faster than `np.unique`, which hashes them."""
    ordered = np.sort(numbers)
    return ordered[np.diff(ordered, prepend=-1) > 0]


def _cells(placed: dict[int, Item], wide: list[int], pen: float) -> tuple[Indices, Indices]:
    """Pairs of a cell and an item in it, sorted. Only the cells that some line or edge crosses count."""
    import shapely

    shapes = {n: line(item.points) for n, item in placed.items() if item.points is not None}
    budget = _SPARE_CELLS + _CELLS_PER_ITEM * len(shapes)
    side = max(pen, fsum(shape.length for shape in shapes.values()) / budget) or 1
    areas = []
    for n in wide:
        shape = shapes[n].convex_hull if placed[n].covers == "area" else shapes[n]
        areas.append(shape.buffer(max(placed[n].width, side) / 2, quad_segs=2))
        shapes[n] = areas[-1].boundary
    side = max(side, fsum(shapes[n].length for n in wide) / (10 * budget))
    points, which = shapely.get_coordinates(
        shapely.segmentize(list(shapes.values()), side), return_index=True
    )
    _, first, crossed = np.unique(cell_keys(points, side), return_index=True, return_inverse=True)
    middles = shapely.points((np.floor(points[first] / side) + 0.5) * side)
    area, covered = shapely.STRtree(middles).query(
        shapely.buffer(areas, 1.2 * side, quad_segs=2), "intersects"
    )
    owners, count = np.append(np.array(list(shapes))[which], np.array(wide)[area]), max(placed) + 1
    pairs = _distinct(np.append(crossed, covered) * count + owners)
    return pairs // count, pairs % count


def _with_last_cover(cells: Indices, owners: Indices, is_cover: Flags) -> tuple[Indices, Indices]:
    """The items that follow a cover in a cell, and the nearest such cover of each."""
    last = np.maximum.accumulate(np.where(is_cover, np.arange(len(cells)), -1))[:-1]
    follows = (last >= 0) & (cells[last] == cells[1:])
    return owners[1:][follows], owners[last[follows]]
