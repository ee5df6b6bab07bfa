"""Affine transforms, curves, and the outlines of shape-tool shapes."""

from functools import cache
from math import comb, cos, sin
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inkwise.formats.outlines import OUTLINES
from inkwise.ink import Box, Points

Matrix: TypeAlias = NDArray[np.float64]  # 3 × 3, acting on columns

IDENTITY: Matrix = np.eye(3)


def affine(a: float, b: float, c: float, d: float, e: float, f: float) -> Matrix:
    """From the six numbers as SVG and PDF order them."""
    return np.array([[a, c, e], [b, d, f], [0, 0, 1]], dtype=np.float64)


def shift(x: float, y: float = 0) -> Matrix:
    return affine(1, 0, 0, 1, x, y)


def scale(x: float, y: float) -> Matrix:
    return affine(x, 0, 0, y, 0, 0)


def turn(radians: float, x: float = 0, y: float = 0) -> Matrix:
    """Clockwise on the page, about (x, y)."""
    c, s = cos(radians), sin(radians)
    return affine(c, s, -s, c, x - c * x + s * y, y - s * x - c * y)


def apply(matrix: Matrix, points: ArrayLike) -> Points:
    return np.asarray(points, dtype=np.float64) @ matrix[:2, :2].T + matrix[:2, 2]


def inverse(matrix: Matrix) -> Matrix:
    return np.linalg.inv(matrix).astype(np.float64)


def zoom(matrix: Matrix) -> float:
    """How much a transform widens a pen."""
    return float(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]) ** 0.5)


def box_of(points: Points) -> Box:
    (x0, y0), (x1, y1) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return x0, y0, x1, y1


def outline(shape: str, x: float, y: float, width: float, height: float) -> Points:
    """A named shape that fills a box. One that is not known is taken as its box."""
    return apply(affine(width, 0, 0, height, x, y), OUTLINES.get(shape, OUTLINES["rectangle"]))


def with_heads(shaft: Points, size: float, at_start: bool, at_end: bool) -> Points:
    """An arrow as one stroke."""
    line = _with_head(shaft[::-1], size)[::-1] if at_start else shaft
    return _with_head(line, size) if at_end else line


def bezier(controls: ArrayLike, steps: int = 8) -> Points:
    """Points along a Bézier curve of any degree, without its start; or along each in a stack of curves."""
    rows = np.asarray(controls, dtype=np.float64)
    return _bernstein(rows.shape[-2] - 1, steps) @ rows


@cache
def _bernstein(degree: int, steps: int) -> NDArray[np.float64]:
    t = np.linspace(0, 1, steps + 1)[1:]
    return np.column_stack([comb(degree, k) * t**k * (1 - t) ** (degree - k) for k in range(degree + 1)])


def _with_head(shaft: Points, size: float) -> Points:
    tip = shaft[-1]
    distances = np.hypot(*(shaft - tip).T)
    if not distances.any():
        return shaft
    last = np.flatnonzero(distances)[-1]
    back = (shaft[last] - tip) / distances[last] * min(size, distances.max() / 2)
    return np.vstack((shaft, tip + apply(turn(0.45), back), tip, tip + apply(turn(-0.45), back)))
