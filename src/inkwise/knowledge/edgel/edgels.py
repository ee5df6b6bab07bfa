"""Drawings as outlines on a grid, and outlines as edgels.

An outline is uint8 rows of (x, y), with a row of PEN_UP after each stroke. An edgel is a cell of the grid
with one of six orientations, numbered (orientation * GRID + y) * GRID + x. Stored indexes depend on every
constant here.
"""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

from inkwise.geometry.arrays import Flags
from inkwise.geometry.compiled import compiled
from inkwise.geometry.polylines import offsets, pack
from inkwise.ink import Points

Outline: TypeAlias = NDArray[np.uint8]
Edgels: TypeAlias = NDArray[np.int32]

GRID = 200
ORIENTATIONS = 6
EDGELS = ORIENTATIONS * GRID * GRID
RADIUS = 16  # an edgel hits those of its orientation within this many cells
PEN_UP = 255
TOLERANCE = 1.2  # cells; without simplifying, the steps of dense ink would round to eight directions


def outlines(drawings: Sequence[Sequence[Points]]) -> tuple[Outline, NDArray[np.int64]]:
    """Fits each drawing into the middle of the grid. Returns the outlines end to end, and their offsets."""
    points, line_starts = pack([line for drawing in drawings for line in drawing])
    first_lines = offsets([len(drawing) for drawing in drawings])
    starts = line_starts[first_lines]
    low, high = np.minimum.reduceat(points, starts[:-1]), np.maximum.reduceat(points, starts[:-1])
    scale = (GRID - 1) / np.maximum((high - low).max(axis=1, keepdims=True), 1e-200)
    sizes = np.diff(starts)
    points = (points - ((low + high) / 2).repeat(sizes, axis=0)) * scale.repeat(sizes, axis=0) + (
        GRID - 1
    ) / 2

    # Each line's first point twice, as Shapely has no line of one point.
    points = np.insert(points, line_starts[:-1], points[line_starts[:-1]], axis=0)
    lines = shapely.linestrings(points, indices=np.arange(first_lines[-1]).repeat(np.diff(line_starts) + 1))
    lines = shapely.simplify(lines, TOLERANCE, preserve_topology=False)
    cells = np.rint(shapely.get_coordinates(lines)).clip(0, GRID - 1).astype(np.uint8)
    line_starts = offsets(shapely.get_num_coordinates(lines))
    return np.insert(cells, line_starts[1:], PEN_UP, axis=0), line_starts[first_lines] + first_lines


def lines_of(outline: Outline) -> list[Points]:
    pieces = np.split(outline.astype(np.float64), np.flatnonzero(outline[:, 0] == PEN_UP) + 1)
    return [piece[:-1] for piece in pieces if len(piece) > 1]


@compiled
def trace(outline: Outline, seen: Flags, found: Edgels) -> int:
    """Writes the distinct edgels to `found` in pen order, and counts them. It leaves `seen` all False."""
    cells, count = outline.astype(np.int64), 0
    for row in range(1, len(cells)):
        x, y = cells[row - 1, 0], cells[row - 1, 1]
        dx, dy = cells[row, 0] - x, cells[row, 1] - y
        if max(x, y, x + dx, y + dy) >= GRID:
            continue
        orientation = int(math.atan2(dy, dx) * (ORIENTATIONS / math.pi) + ORIENTATIONS + 0.5) % ORIENTATIONS
        steps = max(abs(dx), abs(dy), 1)
        # Fixed point, with 16 bits of fraction.
        x, y, dx, dy = (x << 16) + 32768, (y << 16) + 32768, int(dx * 65536 / steps), int(dy * 65536 / steps)
        for _ in range(steps + 1):
            edgel = np.uint64((orientation * GRID + (y >> 16)) * GRID + (x >> 16))
            found[np.uint64(count)] = edgel
            count += not seen[edgel]
            seen[edgel] = True
            x, y = x + dx, y + dy
    for edgel in found[:count]:
        seen[np.uint64(edgel)] = False
    return count


@compiled
def scratch() -> tuple[Flags, Edgels]:
    """The last two arguments of `trace`."""
    return np.zeros(EDGELS, np.bool_), np.empty(EDGELS + 1, np.int32)
