"""Fits ellipses, triangles and parallelograms of any proportions, however many strokes they were drawn in.

Stretching the ink until its hull has the same spread in every direction turns each of them into a circle, an
equilateral triangle or a square, which leaves only a rotation to find.
"""

import cmath
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from inkwise.geometry.polylines import as_path
from inkwise.ink import Points

LEAST_SKEW = math.radians(13)  # a box that leans less is a rectangle
UPRIGHT = math.radians(8)  # a shape that is turned less is set straight
SECTORS = 16
# For a figure of unit spread: its number of corners, and the distance from its centre to a side.
_FORMS = ((0, 2.0), (3, math.sqrt(2)), (4, math.sqrt(3)))


@dataclass(frozen=True, slots=True)
class Shape:
    name: str
    error: float  # the typical distance from the ink to the outline, in radii
    geometry: dict[str, Any]


def fit_shape(samples: Points) -> Shape | None:
    """The closest shape to evenly sampled strokes (strokes, samples, 2), or None if they enclose nothing."""
    lengths = np.hypot(*(samples[:, 1:] - samples[:, :-1]).T).sum(axis=0)
    ink = samples.reshape(-1, 2)
    origin, size = ink[0], float(np.ptp(ink, axis=0).max())
    if size == 0 or lengths.sum() == 0:
        return None
    ink, weights = (
        (ink - origin) / size,
        np.repeat(lengths / lengths.sum() / samples.shape[1], samples.shape[1]),
    )
    moments = _hull_moments(ink)
    if moments is None:
        return None
    centre, spread = moments
    variances, axes = np.linalg.eigh(spread)
    if variances[0] < variances[1] * 0.002:
        return None
    stretch = axes * np.sqrt(variances)
    even = as_path((ink - centre) @ (axes / np.sqrt(variances)))
    radii, angles = np.abs(even), np.angle(even)
    if (
        np.count_nonzero(np.bincount(((angles / math.pi + 1) * SECTORS / 2).astype(int) % SECTORS))
        < SECTORS - 2
    ):
        return None
    fits = []
    for corners, inradius in _FORMS:
        turn, reach = 0.0, radii
        if corners:
            step = 2 * math.pi / corners
            turn = cmath.phase((weights * radii**4) @ np.exp(1j * corners * angles)) / corners
            reach = radii * np.cos((angles - turn) % step - step / 2)
        # The hull runs outside wobbles and overshoots, so the ink itself decides the size.
        scale = float(weights @ reach) / inradius
        fits.append(
            (math.sqrt(weights @ np.square(reach - scale * inradius)) / 1.8, corners, turn, scale * inradius)
        )
    error, corners, turn, inradius = min(fits)
    centre, stretch = origin + centre * size, stretch * size
    if not corners:
        return Shape("ellipse", error, _ellipse(centre, stretch * inradius))
    around = turn + np.arange(corners) * 2 * math.pi / corners
    outline = (
        np.column_stack([np.cos(around), np.sin(around)]) @ stretch.T * inradius / math.cos(math.pi / corners)
    )
    name, outline = ("triangle", outline) if corners == 3 else _quadrilateral(outline)
    points = (centre + outline).tolist()
    return Shape(name, error, {"corners": points, "points": [*points, points[0]]})


def _hull_moments(ink: Points) -> tuple[Points, Points] | None:
    ring = shapely.get_coordinates(shapely.convex_hull(shapely.linestrings(ink)))
    a, b = ring[:-1], ring[1:]
    areas = (a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]) / 2
    if len(ring) < 4 or abs(areas.sum()) < 1e-6:
        return None
    shares, both = areas / areas.sum(), a + b
    centre = shares @ both / 3
    second = ((a.T * shares) @ a + (b.T * shares) @ b + (both.T * shares) @ both) / 12
    return centre, second - np.outer(centre, centre)


def _ellipse(centre: Points, stretch: Points) -> dict[str, Any]:
    minor, major = np.hypot(*stretch).tolist()
    angle = math.atan2(stretch[1, 1], stretch[0, 1])
    quarters = round(angle / (math.pi / 2))
    radii = [minor, major] if quarters % 2 else [major, minor]
    angle -= quarters * math.pi / 2
    angle = 0.0 if abs(angle) < UPRIGHT or minor > 0.85 * major else angle
    around = np.linspace(0, 2 * math.pi, 49)
    ring = (radii[0] * np.cos(around) + 1j * radii[1] * np.sin(around)) * cmath.exp(1j * angle)
    points = centre + np.column_stack([ring.real, ring.imag])
    return {
        "centre": centre.tolist(),
        "radii": radii,
        "angle": math.degrees(angle),
        "points": points.tolist(),
    }


def _quadrilateral(outline: Points) -> tuple[str, Points]:
    """Names a parallelogram that is centred on the origin, and tidies it to suit the name."""
    first, second = (complex(*corner) for corner in outline[:2].tolist())
    short, long = sorted((first - second, first + second), key=abs)

    def off_axis(direction: complex) -> float:
        return cmath.phase(direction**4) / 4

    skew = abs(abs(cmath.phase(long / short)) - math.pi / 2)
    crossing = abs(abs(cmath.phase(first / second)) - math.pi / 2)
    diagonals = max(abs(off_axis(first)), abs(off_axis(second)))
    if crossing < 0.6 and diagonals + abs(off_axis(max(first, second, key=abs))) < abs(off_axis(long)) + abs(
        off_axis(short)
    ):
        wide, tall = sorted((first, second), key=lambda corner: abs(corner.imag) / abs(corner))
        name, corners = "diamond", [-1j * abs(tall), abs(wide) + 0j]
    else:
        tilt = off_axis(long)
        straighten = cmath.exp(-1j * tilt) if abs(tilt) < UPRIGHT else 1
        name = "rectangle" if skew < LEAST_SKEW else "parallelogram"
        if name == "rectangle":
            short = long * 1j * (short / long).imag
        corners = [(long + short) / 2 * straighten, (long - short) / 2 * straighten]
    return name, np.array([(corner.real, corner.imag) for corner in (*corners, -corners[0], -corners[1])])
