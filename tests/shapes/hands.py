"""Rough ink for shapes, connectors and charts."""

import numpy as np

from inkwise.geometry.polylines import resample


def rough(corners, seed=0, wobble=0.006):
    """The polyline as a hand would draw it: dense, with a slow wobble."""
    rng, points = np.random.default_rng(seed), resample(np.array(corners, float), 200)
    along = np.linspace(0, 1, len(points))[:, None]
    waves = sum(np.sin(along * rng.uniform(3, 20, 2) + rng.uniform(0, 7, 2)) for _ in range(3))
    return points + waves * wobble * np.sqrt(
        np.prod(np.ptp(points, axis=0) + 0.2 * np.ptp(points, axis=0).max())
    )


def ring(count, radii=(60, 60), turn=-90, step=1, centre=(0, 0)):
    angles = np.radians(turn) + np.arange(count + 1) * step * 2 * np.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)]) * np.array(radii) + centre


def box(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]


def rounded_box(width, height, radius):
    quarter = ring(40, (radius, radius), 0)
    pivots = [
        (width - radius, height - radius),
        (radius, height - radius),
        (radius, radius),
        (width - radius, radius),
    ]
    points = np.vstack([quarter[10 * n : 10 * n + 11] + pivot for n, pivot in enumerate(pivots)])
    return np.vstack([points, points[:1]])


def turned(points, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array(points) @ [[cos, sin], [-sin, cos]]


def head(before, tip, size=14):
    back = np.subtract(before, tip) / np.hypot(*np.subtract(before, tip)) * size
    return np.array([tip + turned(back, 30), tip, tip + turned(back, -30)])


def arrow(*corners):
    return [corners, head(*corners[-2:])]
