"""Section 3.1: stroke aggregation and stroke simplification."""

import math

import numpy as np
import shapely

from inkwise.geometry.arrays import Flags
from inkwise.geometry.compiled import compiled
from inkwise.ink import Points, Stroke
from inkwise.papers.options import Simplifier

TOLERANCES: dict[Simplifier, float] = {"radial-distance": 0.01, "douglas-peucker": 0.02}


def belong_together(first: Stroke, second: Stroke, pause: float = 500, reach: float = 0) -> bool:
    """Whether two consecutive strokes meet any of the three rules of aggregation.

    Without a clock, a pen-up jump of less than `reach` stands in for a short pause.
    """
    if (waited := _pause_between(first, second)) is None:
        if math.dist(first.points[-1], second.points[0]) < reach:
            return True
    elif waited < pause:
        return True
    a, b = first.box, second.box
    width, height = min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])
    smaller, larger = sorted((box[2] - box[0]) * (box[3] - box[1]) for box in (a, b))
    if min(width, height) < 0 or smaller == 0:
        return False
    if width * height >= max(0.2 * larger, 0.5 * smaller):
        return True
    return smaller >= 0.9 * larger and bool(
        shapely.intersects(shapely.linestrings(first.points), shapely.linestrings(second.points))
    )


def _pause_between(first: Stroke, second: Stroke) -> float | None:
    """None without a common clock: some files give every point the same time, or start each stroke at 0."""
    if first.t is None or second.t is None or second.t[-1] <= first.t[0] or second.t[0] < first.t[-1]:
        return None
    return float(second.t[0] - first.t[-1])


def simplify(stroke: Stroke, simplifier: Simplifier, tolerance: float | None = None) -> Points:
    """Rows of (x, y, t), with t 0 if there is no clock. The tolerance is a share of the box's diagonal."""
    rows = np.zeros((len(stroke.points), 3))
    rows[:, :2], rows[:, 2] = stroke.points, 0 if stroke.t is None else stroke.t
    x0, y0, x1, y1 = stroke.box
    reach = math.hypot(x1 - x0, y1 - y0) * (TOLERANCES[simplifier] if tolerance is None else tolerance)
    return (radial_distance if simplifier == "radial-distance" else douglas_peucker)(rows, reach)


@compiled
def radial_distance(points: Points, tolerance: float) -> Points:
    """Keeps both ends, and each point that is further than `tolerance` from the last one kept."""
    kept: Flags = np.zeros(len(points), np.bool_)
    last = 0
    for index in range(len(points)):
        if math.hypot(points[index, 0] - points[last, 0], points[index, 1] - points[last, 1]) > tolerance:
            kept[index], last = True, index
    kept[0] = kept[-1] = True
    return points[kept]


def douglas_peucker(points: Points, tolerance: float) -> Points:
    """Keeps the points needed to stay within `tolerance` of the line."""
    if len(points) < 3:
        return points
    line = shapely.simplify(shapely.linestrings(points), tolerance, preserve_topology=False)
    return np.asarray(shapely.get_coordinates(line, include_z=points.shape[1] == 3))
