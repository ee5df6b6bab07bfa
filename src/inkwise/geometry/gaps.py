"""Distances between strokes that have been resampled to SAMPLES points."""

import math

from inkwise.geometry.compiled import compiled
from inkwise.ink import Points

SAMPLES = 33
# A later candidate must win by this much, so that rounding never settles a tie.
CLEARLY = 1 - 1e-6


@compiled
def point_gap(samples: Points, stroke: int, x: float, y: float, first: int, stop: int) -> tuple[float, int]:
    """The squared distance from a point to a stroke's segments `first` to `stop`, and the nearest one."""
    best, nearest = math.inf, first
    for i in range(first, stop):
        dx, dy = (
            samples[stroke, i + 1, 0] - samples[stroke, i, 0],
            samples[stroke, i + 1, 1] - samples[stroke, i, 1],
        )
        px, py = x - samples[stroke, i, 0], y - samples[stroke, i, 1]
        along = (px * dx + py * dy) / (dx * dx + dy * dy + 1e-300)
        along = 0.0 if along < 0 else 1.0 if along > 1 else along
        px, py = px - along * dx, py - along * dy
        if px * px + py * py < best * CLEARLY:
            best, nearest = px * px + py * py, i
    return best, nearest


@compiled
def stroke_gap(samples: Points, small: int, large: int) -> tuple[float, int, int]:
    """The least distance between two strokes, and the sample of each where they come closest."""
    best, on_small, on_large = math.inf, 0, 0
    for i in range(0, SAMPLES, 4):
        x, y = samples[small, i, 0], samples[small, i, 1]
        for j in range(0, SAMPLES, 2):
            dx, dy = samples[large, j, 0] - x, samples[large, j, 1] - y
            if dx * dx + dy * dy < best * CLEARLY:
                best, on_small, on_large = dx * dx + dy * dy, i, j
    first, stop = max(on_large - 2, 0), min(on_large + 2, SAMPLES - 1)
    for i in range(max(on_small - 3, 0), min(on_small + 4, SAMPLES)):
        gap, j = point_gap(samples, large, samples[small, i, 0], samples[small, i, 1], first, stop)
        if gap < best * CLEARLY:
            best, on_small, on_large = gap, i, j
    return math.sqrt(best), on_small, on_large
