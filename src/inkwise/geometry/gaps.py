"""Distances to and between polylines that have the same number of points."""

import math

from inkwise.geometry.compiled import compiled, inlined
from inkwise.ink import Points

# A later candidate must win by this much, so that rounding never settles a tie.
CLEARLY = 1 - 1e-6


@compiled
def point_gap(lines: Points, first: int, stop: int, x: float, y: float) -> float:
    """The distance from a point to the nearest of the lines `first` to `stop`."""
    least = math.inf
    for line in range(first, stop):
        for segment in range(lines.shape[1] - 1):
            least = min(least, _squared_gap(lines, line, segment, x, y))
    return math.sqrt(least)


@inlined
def stroke_gap(samples: Points, small: int, large: int) -> tuple[float, int, int]:
    """The least distance between two strokes, and the sample of each where they come closest."""
    count = samples.shape[1]
    best, on_small, on_large = math.inf, 0, 0
    # The inner loop keeps no place, since a branch there would cost more than looking again afterwards.
    for i in range(0, count, 4):
        least, x, y = math.inf, samples[small, i, 0], samples[small, i, 1]
        for j in range(0, count, 2):
            dx, dy = samples[large, j, 0] - x, samples[large, j, 1] - y
            least = min(least, dx * dx + dy * dy)
        if least < best * CLEARLY:
            best, on_small = least, i
    for on_large in range(0, count, 2):
        dx = samples[large, on_large, 0] - samples[small, on_small, 0]
        dy = samples[large, on_large, 1] - samples[small, on_small, 1]
        if (dx * dx + dy * dy) * CLEARLY <= best:
            break
    first, stop = max(on_large - 2, 0), min(on_large + 2, count - 1)
    for i in range(max(on_small - 3, 0), min(on_small + 4, count)):
        for j in range(first, stop):
            gap = _squared_gap(samples, large, j, samples[small, i, 0], samples[small, i, 1])
            if gap < best * CLEARLY:
                best, on_small, on_large = gap, i, j
    return math.sqrt(best), on_small, on_large


@inlined
def _squared_gap(lines: Points, line: int, segment: int, x: float, y: float) -> float:
    x0, y0 = lines[line, segment, 0], lines[line, segment, 1]
    dx, dy, px, py = lines[line, segment + 1, 0] - x0, lines[line, segment + 1, 1] - y0, x - x0, y - y0
    along = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-300), 0.0), 1.0)
    px, py = px - along * dx, py - along * dy
    return float(px * px + py * py)
