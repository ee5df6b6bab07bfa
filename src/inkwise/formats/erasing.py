"""What is left of ink that a later stroke rubs out or paints over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from inkwise.ink import Points, Stroke

_PART = 64  # steps of an eraser


@dataclass(frozen=True)
class Eraser:
    after: int  # how many strokes lie under it
    points: Points
    width: float | None  # None for one that encloses an area


def erase(strokes: Sequence[Stroke], erasers: Sequence[Eraser], cut: bool) -> Iterator[Stroke]:
    """The strokes that still show. A partly erased one is cut into pieces if `cut`, else left whole."""
    if not erasers or not strokes:
        yield from strokes
        return
    import shapely

    erasers = [part for eraser in erasers for part in _short_parts(eraser)]
    areas = np.array([_area(eraser) for eraser in erasers])
    shapely.prepare(areas)
    lines = [line(stroke.points) for stroke in strokes]
    over: dict[int, list[int]] = {}
    for eraser, index in shapely.STRtree(lines).query(areas, "intersects").T.tolist():
        if index < erasers[eraser].after:
            over.setdefault(index, []).append(eraser)
    for index, stroke in enumerate(strokes):
        if index not in over:
            yield stroke
        elif cut:
            is_hidden = shapely.intersects_xy(areas[over[index], None], stroke.points).any(axis=0)
            yield from _pieces(stroke, ~is_hidden)
        elif (
            lines[index].difference(shapely.union_all(areas[over[index]])).length > 0.05 * lines[index].length
        ):
            yield stroke


def line(points: Points) -> Any:
    """The points as a Shapely geometry."""
    import shapely

    return shapely.linestrings(points) if np.ptp(points, axis=0).any() else shapely.points(points[0])


def _short_parts(eraser: Eraser) -> Iterator[Eraser]:
    """So that a stroke is compared with the part that rubs it, and not with all of a long scribble."""
    if eraser.width is None:
        yield eraser
    else:
        for start in range(0, max(len(eraser.points) - 1, 1), _PART):
            yield replace(eraser, points=eraser.points[start : start + _PART + 1])


def _area(eraser: Eraser) -> Any:
    import shapely

    if eraser.width is None and len(eraser.points) > 3:
        return shapely.make_valid(shapely.polygons(eraser.points), method="structure")
    return line(eraser.points).buffer((eraser.width or 0) / 2, quad_segs=4)


def _pieces(stroke: Stroke, shows: Any) -> Iterator[Stroke]:
    edges = np.flatnonzero(np.diff(shows, prepend=False, append=False))
    for start, stop in edges.reshape(-1, 2):
        if stop - start > 1:
            pressure = None if stroke.pressure is None else stroke.pressure[start:stop]
            yield replace(stroke, points=stroke.points[start:stop], t=None, pressure=pressure)
