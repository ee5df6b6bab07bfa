"""Lengths, resampling and packing of polylines."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inkwise.ink import Points


def as_path(points: Points) -> NDArray[np.complex128]:
    """The points as x + iy."""
    return np.ascontiguousarray(points, np.float64).view(np.complex128)[..., 0]


def arc_lengths(points: Points) -> NDArray[np.float64]:
    """The distance along the line from its start to each point."""
    path, lengths = as_path(points), np.zeros(len(points))
    np.add.accumulate(np.abs(path[1:] - path[:-1]), out=lengths[1:])
    return lengths


def resample(points: Points, count: int) -> Points:
    """`count` points evenly spaced along the line, from its start to its end."""
    lengths = arc_lengths(points)
    even: NDArray[np.complex128] = np.interp(
        np.arange(count) * (lengths[-1] / max(count - 1, 1)), lengths, as_path(points)
    )
    return even.view(np.float64).reshape(count, 2)


def resample_all(lines: Sequence[Points], count: int) -> Points:
    return np.array([resample(line, count) for line in lines])


def bounds(lines: Sequence[Points]) -> tuple[Points, Points]:
    """The least and the greatest (x, y) of the lines."""
    points = np.concatenate(lines)
    return points.min(axis=0), points.max(axis=0)


def offsets(counts: Sequence[int]) -> NDArray[np.int64]:
    """Where each of the runs starts when they are laid end to end, and where the last one stops."""
    starts = np.zeros(len(counts) + 1, np.int64)
    starts[1:] = counts
    np.add.accumulate(starts, out=starts)
    return starts


def pack(lines: Sequence[Points]) -> tuple[Points, NDArray[np.int64]]:
    """All points in one array, and the offsets of the lines in it."""
    return np.concatenate(lines, dtype=np.float64), offsets([len(line) for line in lines])


def boxes_of(lines: Sequence[Points]) -> NDArray[np.float64]:
    """(x0, y0, x1, y1) of each line."""
    points, starts = pack(lines)
    return np.concatenate([limit.reduceat(points, starts[:-1]) for limit in (np.minimum, np.maximum)], axis=1)
