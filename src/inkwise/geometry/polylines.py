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
