"""What is left of ink that a later stroke rubs out or paints over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from inkwise.ink import Points, Stroke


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

    areas = np.array([_area(eraser) for eraser in erasers])
    lines = [line(stroke.points) for stroke in strokes]
    over: dict[int, list[int]] = {}
    for index, eraser in shapely.STRtree(areas).query(lines, "intersects").T.tolist():
        if index < erasers[eraser].after:
            over.setdefault(index, []).append(eraser)
    for index, stroke in enumerate(strokes):
        if index not in over:
            yield stroke
            continue
        area = shapely.union_all(areas[over[index]])
        if cut:
            yield from _pieces(stroke, ~shapely.intersects_xy(area, stroke.points))
        elif lines[index].difference(area).length > 0.05 * lines[index].length:
            yield stroke


def line(points: Points) -> Any:
    """The points as a Shapely geometry."""
    import shapely

    return shapely.linestrings(points) if np.ptp(points, axis=0).any() else shapely.points(points[0])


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
