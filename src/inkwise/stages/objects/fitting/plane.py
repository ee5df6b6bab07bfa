"""What every fit needs: even samples, distances to a polyline, and straight sides through points."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

from inkwise.geometry.polylines import as_path, resample

Path: TypeAlias = NDArray[np.complex128]
Values: TypeAlias = NDArray[np.float64]
Geometry: TypeAlias = dict[str, Any]

UPRIGHT = math.radians(8)  # a shape that is turned less is set straight


@dataclass(frozen=True, slots=True)
class Fit:
    name: str
    geometry: Geometry  # `points` traces the clean form
    error: float  # about the ink's typical distance from it, as a share of its size


@dataclass(frozen=True, slots=True)
class Samples:
    """Points evenly spaced along all strokes, with the pen's direction and the stroke of each."""

    points: Path
    directions: Path
    stroke: NDArray[np.int64]
    spacing: float


def sample(strokes: Sequence[Path], count: int) -> Samples:
    """About `count` samples. Even a dot gets two, so that no stroke is overlooked."""
    lengths = [length(stroke) for stroke in strokes]
    spacing = sum(lengths) / count
    pieces = [
        even(stroke, max(round(size / spacing), 2) + 1) for stroke, size in zip(strokes, lengths, strict=True)
    ]
    starts = np.concatenate([piece[:-1] for piece in pieces])
    stops = np.concatenate([piece[1:] for piece in pieces])
    stroke = np.arange(len(pieces)).repeat([len(piece) - 1 for piece in pieces])
    return Samples(np.asarray((starts + stops) / 2, np.complex128), unit(stops - starts), stroke, spacing)


def length(path: Path) -> float:
    return float(np.abs(path[1:] - path[:-1]).sum())


def even(path: Path, count: int) -> Path:
    return as_path(resample(as_rows(path), count))


def unit(steps: Path) -> Path:
    return steps / (np.abs(steps) + 1e-300)


def as_rows(path: Path) -> Values:
    return np.ascontiguousarray(path, np.complex128).view(np.float64).reshape(-1, 2)


def as_list(path: Path | Sequence[complex]) -> list[list[float]]:
    return [[point.real, point.imag] for point in np.asarray(path, np.complex128).tolist()]


def closed(corners: Path) -> Path:
    return np.concatenate([corners, corners[:1]])


def simplified(path: Path, tolerance: float) -> Path:
    line = shapely.simplify(shapely.linestrings(as_rows(path)), tolerance, preserve_topology=False)
    return as_path(shapely.get_coordinates(line))


def turn(before: complex, after: complex) -> float:
    """The angle between two directions, from 0 to pi."""
    return abs(cmath.phase(after * before.conjugate()))


def off_axis(direction: complex) -> float:
    """The signed angle from the nearest of level and upright."""
    return (cmath.phase(direction) + math.pi / 4) % (math.pi / 2) - math.pi / 4


def rms(values: Values) -> float:
    return math.sqrt(values @ values / len(values))


def nearest_sides(points: Path, outline: Path) -> tuple[Values, NDArray[np.intp]]:
    """For each point, its distance from a polyline and the number of the nearest side."""
    sides = outline[1:] - outline[:-1]
    offsets = points[:, None] - outline[:-1]
    along = (offsets * (sides.conj() / (np.abs(sides) ** 2 + 1e-300))).real
    gaps = np.abs(offsets - np.minimum(np.maximum(along, 0), 1) * sides)
    return gaps.min(axis=1), gaps.argmin(axis=1)


def gaps_to(points: Path, polyline: Path) -> Values:
    return nearest_sides(points, polyline)[0]


def settled(outline: Path, ink: Samples, reach: float) -> Path:
    """The polyline, with each side moved onto the ink that runs along it within `reach`."""
    gaps, side = nearest_sides(ink.points, outline)
    sides = outline[1:] - outline[:-1]
    alignment = (ink.directions * unit(sides)[side].conj()).real
    weights = (side == np.arange(len(sides))[:, None]) * (alignment**4 * (gaps < reach))
    # The side itself weighs a little, so that one without ink stays where it is.
    totals = weights.sum(axis=1) + 0.1
    middles = (weights @ ink.points + 0.05 * (outline[1:] + outline[:-1])) / totals
    spreads = (weights * (ink.points - middles[:, None]) ** 2).sum(axis=1) + 0.025 * sides**2
    lines = list(zip(middles.tolist(), np.sqrt(unit(spreads)).tolist(), strict=True))
    corners = outline.copy()
    is_closed = outline[0] == outline[-1]
    for number in range(0 if is_closed else 1, len(sides)):
        corner = crossing(*lines[number - 1], *lines[number])
        if corner is not None and abs(corner - outline[number]) < 3 * reach:
            corners[number] = corner
    if is_closed:
        corners[-1] = corners[0]
    return corners


def crossing(a: complex, along_a: complex, b: complex, along_b: complex) -> complex | None:
    """Where two lines meet, each given by a point and a direction."""
    cross = (along_a.conjugate() * along_b).imag
    return a + along_a * ((b - a).conjugate() * along_b).imag / cross if cross else None
