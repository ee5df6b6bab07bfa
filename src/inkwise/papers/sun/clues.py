"""Section 2.3: the eight intuitive clues to whether a new stroke belongs to a segment."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from inkwise.geometry.compiled import compiled
from inkwise.ink import Points
from inkwise.papers.sun.proximity import internal_difference
from inkwise.papers.sun.sketch import PEN_WIDTH, SAMPLES, Keys, Sketch

MIRROR_POINTS = 192


class Clues(NamedTuple):
    similarity: float
    direction: float
    symmetry: float
    closure: float
    compactness: float
    length: float
    convex: float
    bounding: float


def clues(sketch: Sketch, segment: Keys, key: int) -> Clues:
    """The clues for a stroke that is later than all of the segment's."""
    merged = (*segment, key)
    strokes = [sketch.strokes[member] for member in merged]
    samples = np.array([stroke.samples for stroke in strokes])
    distance = shapely.distance(strokes[-1].line, [stroke.line for stroke in strokes[:-1]]).min()
    before, after = sketch.hull(segment), sketch.hull(merged)
    return Clues(
        similarity=similarity(samples[:-1], samples[-1]),
        direction=direction(samples[:-1], samples[-1]),
        symmetry=symmetry(samples, np.array([stroke.length for stroke in strokes])),
        closure=sketch.enclosure(segment, (key,)),
        compactness=distance / max(internal_difference(sketch, segment), PEN_WIDTH),
        length=sketch.length(merged) / sketch.length(segment),
        convex=after.area / max(before.area, 1),
        bounding=after.envelope.area / max(before.envelope.area, 1),
    )


@compiled
def bends(samples: Points) -> NDArray[np.float64]:
    """26 numbers: the changes of orientation from piece to piece, with the stroke cut in 2, 4, 8 and 16."""
    changes = []
    for pieces in (2, 4, 8, 16):
        size = (SAMPLES - 1) // pieces
        angles = [_orientation(samples[piece * size : (piece + 1) * size + 1]) for piece in range(pieces)]
        for piece in range(pieces - 1):
            changes.append(_turn(angles[piece], angles[piece + 1]))
    return np.array(changes)


@compiled
def similarity(segment: Points, stroke: Points) -> float:
    """The least distance from the stroke's bends to those of a stroke of the segment."""
    own = bends(stroke)
    return math.sqrt(min([((bends(other) - own) ** 2).sum() for other in segment]))


@compiled
def direction(segment: Points, stroke: Points) -> float:
    """The angle, up to π/2, between the stroke at its start and the segment where it is closest to that."""
    gaps = (segment[:, :, 0] - stroke[0, 0]) ** 2 + (segment[:, :, 1] - stroke[0, 1]) ** 2
    closest, sample = divmod(gaps.argmin(), SAMPLES)
    return abs(
        _turn(_orientation(stroke[:5]), _orientation(segment[closest, max(sample - 2, 0) : sample + 3]))
    )


@compiled
def symmetry(strokes: Points, lengths: NDArray[np.float64]) -> float:
    """The least Chamfer distance to the ink's three flips about its centroid, over the box's diagonal."""
    ends = lengths.cumsum()
    x, y = np.empty(MIRROR_POINTS), np.empty(MIRROR_POINTS)
    for point in range(MIRROR_POINTS):
        along = (point + 0.5) / MIRROR_POINTS * ends[-1]
        stroke = np.searchsorted(ends, along)
        sample = round((SAMPLES - 1) * (1 - (ends[stroke] - along) / lengths[stroke]))
        x[point], y[point] = strokes[stroke, sample, 0], strokes[stroke, sample, 1]
    x, y = x - x.mean(), y - y.mean()
    least = math.inf
    for flip_x, flip_y in ((-1, 1), (1, -1), (-1, -1)):
        nearest = np.full(MIRROR_POINTS, math.inf)
        for target in range(MIRROR_POINTS):
            to_x, to_y = flip_x * x[target], flip_y * y[target]
            for point in range(MIRROR_POINTS):
                nearest[point] = min(nearest[point], (x[point] - to_x) ** 2 + (y[point] - to_y) ** 2)
        least = min(least, np.sqrt(nearest).mean())
    return least / max(math.hypot(np.ptp(x), np.ptp(y)), PEN_WIDTH)


@compiled
def _orientation(points: Points) -> float:
    """The angle of the line that fits the points best."""
    mean_x, mean_y = points[:, 0].mean(), points[:, 1].mean()
    rising = flat = 0.0
    for index in range(len(points)):
        x, y = points[index, 0] - mean_x, points[index, 1] - mean_y
        rising, flat = rising + 2 * x * y, flat + x * x - y * y
    return math.atan2(rising, flat) / 2


@compiled
def _turn(first: float, second: float) -> float:
    """The difference of two undirected angles, from -π/2 to π/2."""
    return (first - second + math.pi / 2) % math.pi - math.pi / 2
