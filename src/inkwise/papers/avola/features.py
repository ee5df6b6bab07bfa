"""Section 3.2: the six features. Each takes the lines of one aggregate, as rows of (x, y) or (x, y, t)."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.compiled import compiled
from inkwise.geometry.polylines import pack
from inkwise.ink import Points

STEPS_ACROSS = 24  # entropy's resampling step is the box's diagonal over this
BAND_SHARE = 0.65
SCAN_LINES = 32
TIME_SAMPLES = 128


def entropy(lines: Sequence[Points], steps_across: int = STEPS_ACROSS) -> float:
    """Eq. 1, in bits, over seven letters: six ranges of 30° of turn, and an endpoint."""
    return _entropy(*pack(lines), steps_across)


def band_ratio(lines: Sequence[Points]) -> float:
    """Eq. 2: the height of the narrowest level band that holds 65% of the points, over the box's height."""
    y = np.sort(np.concatenate(lines)[:, 1])
    held = math.ceil(BAND_SHARE * len(y))
    return float((y[held - 1 :] - y[: len(y) - held + 1]).min() / (y[-1] - y[0])) if y[-1] > y[0] else 0.0


def direction(lines: Sequence[Points]) -> float:
    """Eq. 3 and 4: the steps' lengths, negative where they go left, summed and divided by the box's width."""
    return _direction(*pack(lines))


def intersection(lines: Sequence[Points]) -> float:
    """Eq. 5 and 6: how many times the ink crosses itself."""
    return _intersection(*pack(lines))


def x_scan(lines: Sequence[Points]) -> float:
    """Eq. 7 and 8: the share of evenly spaced upright lines that cross the ink more than once."""
    return _x_scan(*pack(lines))


def projection_yt(lines: Sequence[Points]) -> float:
    """How periodic y is over time: the share of its power at the strongest frequency that repeats."""
    y = _y_over_time(*pack(lines))
    power = np.abs(np.fft.rfft(y - y[0])[1:]) ** 2
    return float(power[1:].max() / total) if (total := power.sum()) > 0 else 0.0


FEATURES: dict[str, Callable[[Sequence[Points]], float]] = {
    feature.__name__: feature
    for feature in (entropy, band_ratio, direction, intersection, x_scan, projection_yt)
}


@compiled
def _diagonal(points: Points) -> float:
    return math.hypot(np.ptp(points[:, 0]), np.ptp(points[:, 1]))


@compiled
def _steps(points: Points, starts: NDArray[np.int64]) -> Points:
    """(x0, y0, x1, y1, time taken) of each step from a point to the next of its line."""
    steps, count = np.zeros((len(points) - len(starts) + 1, 5)), 0
    for line in range(len(starts) - 1):
        for index in range(starts[line] + 1, starts[line + 1]):
            for axis in range(2):
                steps[count, axis], steps[count, 2 + axis] = points[index - 1, axis], points[index, axis]
            steps[count, 4] = points[index, 2] - points[index - 1, 2] if points.shape[1] > 2 else 0
            count += 1
    return steps


@compiled
def _lengths(steps: Points) -> NDArray[np.float64]:
    return np.hypot(steps[:, 2] - steps[:, 0], steps[:, 3] - steps[:, 1])


@compiled
def _entropy(points: Points, starts: NDArray[np.int64], steps_across: int) -> float:
    letters, spacing = np.zeros(7), max(_diagonal(points) / steps_across, 1e-300)
    for index in range(len(starts) - 1):
        line, along = points[starts[index] : starts[index + 1]], np.zeros(starts[index + 1] - starts[index])
        along[1:] = _lengths(_steps(line, np.array([0, len(line)]))).cumsum()
        even = np.linspace(0, along[-1], max(round(along[-1] / spacing), 1) + 1)
        x, y = np.interp(even, along, line[:, 0]), np.interp(even, along, line[:, 1])
        headings = np.arctan2(y[1:] - y[:-1], x[1:] - x[:-1])
        for turn in headings[1:] - headings[:-1]:
            letters[min(int(math.acos(math.cos(turn)) * 6 / math.pi + 1e-6), 5)] += 1
        letters[6] += 2
    shares = letters[letters > 0] / letters.sum()
    return float((shares * np.log2(1 / shares)).sum())


@compiled
def _direction(points: Points, starts: NDArray[np.int64]) -> float:
    steps = _steps(points, starts)
    signed = np.where(steps[:, 0] <= steps[:, 2], 1, -1) * _lengths(steps)
    # An upright line has no width of its own.
    return float(signed.sum() / max(np.ptp(points[:, 0]), 0.05 * _diagonal(points), 1e-300))


@compiled
def _intersection(points: Points, starts: NDArray[np.int64]) -> float:
    steps = _steps(points, starts)
    steps = steps[np.argsort(np.minimum(steps[:, 0], steps[:, 2]))]
    count = 0.0
    for i in range(len(steps)):
        for j in range(i + 1, len(steps)):
            if min(steps[j, 0], steps[j, 2]) > max(steps[i, 0], steps[i, 2]):
                break
            follows = _ends_at_start(steps, i, j) or _ends_at_start(steps, j, i)
            count += not follows and _straddles(steps, i, j) and _straddles(steps, j, i)
    return count


@compiled
def _ends_at_start(steps: Points, i: int, j: int) -> bool:
    return bool(steps[i, 2] == steps[j, 0] and steps[i, 3] == steps[j, 1])


@compiled
def _straddles(steps: Points, i: int, j: int) -> bool:
    """Whether step j has one end on each side of the line through step i. A point on it counts as right."""
    x, y, dx, dy = steps[i, 0], steps[i, 1], steps[i, 2] - steps[i, 0], steps[i, 3] - steps[i, 1]
    start, end = (
        dx * (steps[j, 1] - y) - dy * (steps[j, 0] - x),
        dx * (steps[j, 3] - y) - dy * (steps[j, 2] - x),
    )
    return bool((start < 0) != (end < 0))


@compiled
def _x_scan(points: Points, starts: NDArray[np.int64]) -> float:
    scans = points[:, 0].min() + np.ptp(points[:, 0]) * (np.arange(SCAN_LINES) + 0.5) / SCAN_LINES
    crossings = np.zeros(SCAN_LINES)
    for step in _steps(points, starts):
        for scan in range(SCAN_LINES):
            crossings[scan] += (step[0] < scans[scan]) != (step[2] < scans[scan])
    return float((crossings > 1).mean())


@compiled
def _y_over_time(points: Points, starts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Even samples of y while the pen is down. Without a clock, distance along the ink stands in for time."""
    steps = _steps(points, starts)
    taken = np.maximum(steps[:, 4], 0) if (steps[:, 4] > 0).any() else _lengths(steps)
    if not taken.any():
        return np.zeros(TIME_SAMPLES)
    ends = taken.cumsum()
    moments = (np.arange(TIME_SAMPLES) + 0.5) * (ends[-1] / TIME_SAMPLES)
    at = np.searchsorted(ends, moments)
    y: NDArray[np.float64] = steps[at, 3] - (steps[at, 3] - steps[at, 1]) * (ends[at] - moments) / taken[at]
    return y
