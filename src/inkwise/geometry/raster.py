"""The one rasteriser: drawings as small images for the recognisers."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.compiled import compiled
from inkwise.geometry.polylines import offsets, pack
from inkwise.ink import Points

CHANNELS = 8  # four orientations, the pen's direction in x and y, stroke order, stroke ends


def rasterize(drawings: Sequence[Sequence[Points]], side: int) -> NDArray[np.float32]:
    """Fits each drawing into a square, keeping its proportions. The shape is (n, side, side, CHANNELS)."""
    points, stroke_starts = pack([line for drawing in drawings for line in drawing])
    images = np.zeros((len(drawings), side, side, CHANNELS), np.float32)
    _draw(points, stroke_starts, offsets([len(drawing) for drawing in drawings]), images)
    return images.clip(-1.5, 1.5, out=images)  # going over a line again adds no more ink to paper


@compiled
def _draw(
    points: Points, starts: NDArray[np.int64], drawings: NDArray[np.int64], images: NDArray[np.float32]
) -> None:
    side = images.shape[1]
    for index in range(len(images)):
        first, stop = drawings[index], drawings[index + 1]
        x0 = y0 = math.inf
        x1 = y1 = -math.inf
        for p in range(starts[first], starts[stop]):
            x0, x1 = min(x0, points[p, 0]), max(x1, points[p, 0])
            y0, y1 = min(y0, points[p, 1]), max(y1, points[p, 1])
        scale = (side - 3.0) / max(max(x1 - x0, y1 - y0), 1e-200)
        middle_x, middle_y, centre = (x0 + x1) / 2, (y0 + y1) / 2, (side - 1) / 2
        for stroke in range(first, stop):
            order = 1.0 - (stroke - first) / (stop - first)
            last = starts[stroke + 1] - 1
            x = y = 0.0
            for p in range(starts[stroke], last + 1):
                to_x = (points[p, 0] - middle_x) * scale + centre
                to_y = (points[p, 1] - middle_y) * scale + centre
                is_first = p == starts[stroke]
                dx, dy = (0.0, 0.0) if is_first else (to_x - x, to_y - y)
                length = math.sqrt(dx * dx + dy * dy)
                is_end = is_first or p == last
                if length < 1 and not is_end:
                    continue  # steps under a pixel are the digitiser's noise
                ux, uy = dx / max(length, 1e-9), dy / max(length, 1e-9)
                flat, rising = ux * ux - uy * uy, 2 * ux * uy
                steps = int(length * 1.5) + 1
                for step in range(steps + is_end):
                    along = min((step + 0.5) / steps, 1.0)
                    at_x, at_y = to_x - dx * (1 - along), to_y - dy * (1 - along)
                    column, row = int(at_x), int(at_y)
                    for corner in range(4):
                        i, j = row + corner // 2, column + corner % 2
                        share = (1 - abs(at_y - i)) * (1 - abs(at_x - j))
                        if step == steps:
                            images[index, i, j, 7] += share
                            continue
                        ink = share * length / steps
                        images[index, i, j, 0 if flat > 0 else 1] += ink * abs(flat)
                        images[index, i, j, 2 if rising > 0 else 3] += ink * abs(rising)
                        images[index, i, j, 4] += ink * ux * 0.5
                        images[index, i, j, 5] += ink * uy * 0.5
                        images[index, i, j, 6] += ink * order
                x, y = to_x, to_y
