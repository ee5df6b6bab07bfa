"""Lengths, resampling and packing of polylines."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inkwise.ink import Points


def arc_lengths(points: Points) -> NDArray[np.float64]:
    """The distance along the line from its start to each point."""
    steps = points[1:] - points[:-1]
    lengths = np.zeros(len(points))
    np.cumsum(np.hypot(steps[:, 0], steps[:, 1]), out=lengths[1:])
    return lengths


def resample(points: Points, count: int) -> Points:
    """`count` points evenly spaced along the line, from its start to its end."""
    lengths = arc_lengths(points)
    wanted = np.arange(count) * (lengths[-1] / max(count - 1, 1))
    even = np.empty((count, 2))
    even[:, 0] = np.interp(wanted, lengths, points[:, 0])
    even[:, 1] = np.interp(wanted, lengths, points[:, 1])
    return even


def bounds(lines: Sequence[Points]) -> tuple[Points, Points]:
    """The least and the greatest (x, y) of the lines."""
    points = np.concatenate(lines)
    return points.min(axis=0), points.max(axis=0)


def offsets(counts: Sequence[int]) -> NDArray[np.int64]:
    """Where each of the runs starts when they are laid end to end, and where the last one stops."""
    starts = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=starts[1:])
    return starts


def pack(lines: Sequence[Points]) -> tuple[Points, NDArray[np.int64]]:
    """All points in one array, and the offsets of the lines in it."""
    return np.concatenate(lines, dtype=np.float64), offsets([len(line) for line in lines])


def resample_all(points: Points, starts: NDArray[np.int64], count: int) -> Points:
    """`resample` for many packed lines at once. The shape is (lines, count, 2)."""
    firsts, sizes = starts[:-1], starts[1:] - starts[:-1]
    steps = np.zeros(len(points))
    steps[1:] = np.hypot(*(points[1:] - points[:-1]).T)
    steps[firsts] = 0
    totals = np.add.reduceat(steps, firsts)
    # Each line takes up one unit of a common axis, whatever its length, with a unit of space before it.
    steps /= np.repeat(np.where(totals > 0, totals, 1), sizes)
    steps[firsts] = 1
    along = np.cumsum(steps)
    begin, end = along[firsts, None], along[starts[1:] - 1, None]
    wanted = begin + (end - begin) * (np.arange(count) / (count - 1))
    origins = points[firsts]
    local = points - np.repeat(origins, sizes, axis=0)
    even = np.empty((len(firsts), count, 2))
    even[..., 0], even[..., 1] = np.interp(wanted, along, local[:, 0]), np.interp(wanted, along, local[:, 1])
    even[totals == 0] = 0
    even += origins[:, None]
    return even


def boxes_of(points: Points, starts: NDArray[np.int64]) -> NDArray[np.float64]:
    """(x0, y0, x1, y1) of each packed line."""
    return np.hstack([np.minimum.reduceat(points, starts[:-1]), np.maximum.reduceat(points, starts[:-1])])
