"""The pen lines of a reMarkable page of any version, and what its erasers leave of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkwise.formats.erasing import Eraser, erase
from inkwise.formats.source import Source
from inkwise.formats.values import unit_pressure
from inkwise.ink import Stroke

WIDE_POINT = np.dtype(
    [("xy", "<f4", 2), ("speed", "<f4"), ("tilt", "<f4"), ("width", "<f4"), ("force", "<f4")]
)
SLIM_POINT = np.dtype([("xy", "<f4", 2), ("speed", "<u2"), ("width", "<u2"), ("tilt", "u1"), ("force", "u1")])

_RUBBER, _LASSO = 6, 8
_HIGHLIGHTERS = (5, 18, 23)
_COLOURS = {
    0: "#000000", 1: "#909090", 2: "#ffffff", 3: "#fbf719", 4: "#00ff00", 5: "#ffc0cb", 6: "#4e69c9",
    7: "#b33e39", 8: "#7d7d7d", 10: "#a1d87d", 11: "#8bd0e5", 12: "#b782cd", 13: "#f7e851",
}  # fmt: skip


@dataclass(frozen=True)
class Line:
    tool: int
    colour: int
    points: NDArray[Any]  # of WIDE_POINT or SLIM_POINT
    origin: tuple[float, float] = (0, 0)


def visible_strokes(source: Source, layers: Iterable[Iterable[Line]], where: str) -> Iterator[Stroke]:
    """The file keeps erased ink under the eraser's own line, which acts on its layer alone."""
    for number, layer in enumerate(layers, 1):
        strokes: list[Stroke] = []
        erasers = []
        for index, line in enumerate(layer):
            if line.tool in _HIGHLIGHTERS or not len(line.points):
                continue
            with source.tolerating("stroke", name := f"{where}layer {number}: stroke {index}"):
                stroke = _stroke(replace(line, points=line.points[source.finite(line.points["xy"], name)]))
                if line.tool in (_RUBBER, _LASSO):
                    width = None if line.tool == _LASSO else stroke.width
                    erasers.append(Eraser(len(strokes), stroke.points, width))
                else:
                    strokes.append(stroke)
        source.deleted += bool(strokes and erasers)
        yield from erase(strokes, erasers, cut=True)


def _stroke(line: Line) -> Stroke:
    full_force, per_pixel = (255, 4) if line.points.dtype == SLIM_POINT else (1, 1)
    width = float(line.points["width"].mean(dtype=np.float64)) / per_pixel
    pressure = unit_pressure(line.points["force"], full_force)
    points = line.points["xy"].astype(np.float64) + line.origin
    return Stroke(points, None, pressure, width if 0 < width < 1e4 else 2.0, _COLOURS.get(line.colour))
