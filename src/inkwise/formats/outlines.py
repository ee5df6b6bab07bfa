"""The outlines of the shapes that apps' shape tools make."""

import numpy as np

from inkwise.ink import Points


def _closed(*corners: tuple[float, float]) -> Points:
    return np.array([*corners, corners[0]], dtype=np.float64)


def _fitted(x: Points, y: Points) -> Points:
    points = _closed(*zip(x, y, strict=True))
    fitted: Points = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    return fitted


def _round(*radii: float, repeats: int, phase: float = 0) -> Points:
    """Corners at even angles from the top, whose distances from the middle repeat `radii`."""
    distances = np.tile(radii, repeats)
    angles = 2 * np.pi * (np.arange(len(distances)) + phase) / len(distances)
    return _fitted(distances * np.sin(angles), -distances * np.cos(angles))


def _heart() -> Points:
    t = _TURN[:-1]
    return _fitted(np.sin(t) ** 3, 5 * np.cos(2 * t) + 2 * np.cos(3 * t) + np.cos(4 * t) - 13 * np.cos(t))


_TURN = np.linspace(0, 2 * np.pi, 49)
_ARROW = _closed((0, 0.25), (0.6, 0.25), (0.6, 0), (1, 0.5), (0.6, 1), (0.6, 0.75), (0, 0.75))
_HALF = np.array([(0.7, 0.25), (0.7, 0), (1, 0.5), (0.7, 1), (0.7, 0.75)])
_DOUBLE_ARROW = _closed(*_HALF, *(1 - _HALF))
_ARM = np.array([(0.3, 0.3), (0.3, 0), (0.7, 0), (0.7, 0.3), (1, 0.3), (1, 0.7)])
OUTLINES = {  # in the unit square
    "rectangle": _closed((0, 0), (1, 0), (1, 1), (0, 1)),
    "diamond": _closed((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)),
    "triangle": _closed((0.5, 0), (1, 1), (0, 1)),
    "right-triangle": _closed((0, 0), (1, 1), (0, 1)),
    "parallelogram": _closed((0.25, 0), (1, 0), (0.75, 1), (0, 1)),
    "parallelogram-left": _closed((0, 0), (0.75, 0), (1, 1), (0.25, 1)),
    "trapezoid": _closed((0.25, 0), (0.75, 0), (1, 1), (0, 1)),
    "chevron": _closed((0, 0), (0.7, 0), (1, 0.5), (0.7, 1), (0, 1), (0.3, 0.5)),
    "signpost": _closed((0, 0), (0.7, 0), (1, 0.5), (0.7, 1), (0, 1)),
    "plus": _closed(*_ARM, *(1 - _ARM)),
    "line": np.array([(0.0, 0.0), (1.0, 1.0)]),
    "ellipse": np.column_stack((1 + np.cos(_TURN), 1 + np.sin(_TURN))) / 2,
    "pentagon": _round(1, repeats=5),
    "hexagon": _round(1, repeats=6),
    "hexagon-lying": _round(1, repeats=6, phase=0.5),
    "heptagon": _round(1, repeats=7),
    "octagon": _round(1, repeats=8, phase=0.5),
    "star": _round(1, 0.45, repeats=5),
    **{f"star{tips}": _round(1, 0.45 if tips < 8 else 0.75, repeats=tips) for tips in range(4, 33)},
    "cloud": _round(*(1 + 0.25 * np.sin(np.linspace(0, np.pi, 10, endpoint=False))), repeats=8),
    "heart": _heart(),
    "arrow-right": _ARROW,
    "arrow-left": 1 - _ARROW,
    "arrow-down": _ARROW[:, ::-1],
    "arrow-up": 1 - _ARROW[:, ::-1],
    "arrow-left-right": _DOUBLE_ARROW,
    "arrow-up-down": _DOUBLE_ARROW[:, ::-1],
}
