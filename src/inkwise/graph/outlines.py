"""What is known of each stroke from its own points. Both graphs, and all grouping, read it from here."""

import math
import zlib
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.arrays import Floats, chunks, make_room
from inkwise.geometry.polylines import boxes_of, resample_all
from inkwise.ink import Box, Points, Stroke, union_box

SAMPLES = 33
LAST = SAMPLES - 1
SHAPE_COLUMNS = (
    *(f"point_{number}_{axis}" for number in range(17) for axis in "xy"),
    *(f"step_{number}_{axis}" for number in range(LAST) for axis in "xy"),
    *("length", "chord", "bend", "sharp_bend", "turn", "area", "radius_spread", "straightness"),
    *("width_share", "height_share"),
)
TINY = 1e-100


class Outlines:
    def __init__(self, lines: Sequence[Points] = ()) -> None:
        self.samples: Points = np.zeros((0, SAMPLES, 2))  # evenly spaced
        self.boxes: NDArray[np.float64] = np.zeros((0, 4))
        self.sizes: NDArray[np.float64] = np.zeros(0)  # the box's diagonal
        self.shapes: NDArray[np.float16] = np.zeros((0, len(SHAPE_COLUMNS)), np.float16)
        self.pens: Floats = np.zeros((0, 2), np.float32)  # colour as a number, and the logarithm of width
        self.surroundings: dict[bytes, tuple[Floats, Floats]] = {}  # the last worked out, by whose they are
        self.trace(range(len(lines)), lines)

    def trace(self, keys: Sequence[int], lines: Sequence[Points]) -> None:
        """Takes in strokes that are new or have new points."""
        self.surroundings = {}
        make_room(self, ("samples", "boxes", "sizes", "shapes", "pens"), max(keys, default=-1) + 1)
        for rows, some in zip(chunks(np.array(keys, np.int64)), chunks(lines), strict=True):
            fine, boxes = resample_all(some, 2 * SAMPLES - 1), boxes_of(some)
            extent = boxes[:, 2:] - boxes[:, :2]
            size = np.hypot(extent[:, :1], extent[:, 1:])
            self.samples[rows], self.boxes[rows], self.sizes[rows] = fine[:, ::2], boxes, size[:, 0]
            centred = fine - (boxes[:, None, :2] + extent[:, None] / 2)
            self.shapes[rows] = _shapes(centred / (size[..., None] + TINY), extent / (size + TINY))

    def trace_strokes(self, strokes: Mapping[int, Stroke]) -> None:
        """As `trace`, with the colour and width of each."""
        self.trace(list(strokes), [stroke.points for stroke in strokes.values()])
        if strokes:
            self.pens[list(strokes)] = [
                (zlib.crc32((stroke.colour or "").encode()) >> 8, math.log(max(stroke.width or 1, TINY)))
                for stroke in strokes.values()
            ]

    def box(self, keys: Sequence[int]) -> Box:
        boxes = self.boxes.take(keys, axis=0)
        if len(keys) < 24:
            return union_box(boxes.tolist())
        return (
            float(boxes[:, 0].min()),
            float(boxes[:, 1].min()),
            float(boxes[:, 2].max()),
            float(boxes[:, 3].max()),
        )


def _shapes(lines: Points, extents: Points) -> Floats:
    """The features of evenly sampled lines that are centred, and scaled to a diagonal of 1."""
    unit = lines.astype(np.float32)
    path = unit.view(np.complex64)[..., 0]
    steps = path[:, 1:] - path[:, :-1]
    lengths = np.abs(steps)
    length = lengths.sum(axis=1, keepdims=True) + 1e-6
    directions = steps / (lengths + 1e-4)
    turns = directions[:, 1:] * directions[:, :-1].conj()
    bend = np.abs(directions[:, 1:] - directions[:, :-1])
    radii = np.abs(path)
    spread = radii - radii.sum(axis=1, keepdims=True) / path.shape[1]
    summary = [
        length[:, 0] - 1,
        np.abs(path[:, -1] - path[:, 0]) * 3,
        bend.sum(axis=1) / 4,
        np.square(bend).sum(axis=1) / 2,
        turns.imag.sum(axis=1) / 3,
        (path[:, :-1].conj() * steps).imag.sum(axis=1) * 2,
        np.sqrt(np.vecdot(spread, spread) / path.shape[1]) * 10,
        np.abs((steps * directions).sum(axis=1)) / length[:, 0] * 2,
    ]
    coarse = (steps[:, ::2] + steps[:, 1::2]) * (LAST / length)
    parts = [
        unit[:, ::4].reshape(len(unit), -1) * 3,
        np.ascontiguousarray(coarse).view(np.float32),
        np.arcsinh(np.array(summary).T),
        extents * 2 - 1,
    ]
    return np.concatenate(parts, axis=1, dtype=np.float32)
