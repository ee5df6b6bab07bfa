"""The clean form of one open path: a line, an arc, a polyline, or else a smooth curve."""

import cmath
import math

import numpy as np

from inkwise.stages.objects.fitting.plane import (
    Fit,
    Path,
    as_list,
    even,
    gaps_to,
    length,
    off_axis,
    rms,
    sample,
    settled,
    simplified,
    turn,
)

SAMPLES = 96
# Distances are shares of the path's length.
STRAIGHT = 0.022  # the typical distance of a line's ink from it
ROUND = 0.016  # and of an arc's
CORNER_DEPTH = 0.02  # a bend that stands out less is a wobble
LEAST_CORNER = math.radians(28)
SHARP = 0.7  # the share of a corner's turn that lies close to it; along a circle it is 0.4
LEVEL = math.radians(4)  # a line that is off level or upright by less is set straight
SQUARE = math.radians(12)  # and so are a polyline's sides, if all of them are this near


def fit_path(path: Path, name: str | None = None) -> Fit:
    """A `line`, `arc`, `polyline` or `curve`: the one that is named, if it can be, or else the best."""
    path = even(path, SAMPLES)
    size = length(path)
    if size == 0:
        return Fit("line", {"points": as_list(path[:2])}, 0.0)
    line = _line(path, size)
    if name == "line" or (line.error < STRAIGHT / 3 and name not in ("arc", "polyline")):
        return line
    corners = _corners(path, size)
    if name == "polyline":
        return _polyline(path, corners, size)
    if name != "arc" and len(corners) > 2 and _sharpness(path, corners) > SHARP:
        polyline = _polyline(path, corners, size)
        if line.error > STRAIGHT or polyline.error < line.error / 3:
            return polyline
    if line.error < STRAIGHT and name != "arc":
        return line
    arc = _arc(path, size)
    return arc if arc and (arc.error < ROUND or name == "arc") else _curve(path, size)


def _line(path: Path, size: float) -> Fit:
    middle = complex(path.mean())
    along = cmath.exp(0.5j * cmath.phase(complex(((path - middle) ** 2).sum())))
    local = (path - middle) / along
    ends = np.array([local.real.min(), local.real.max()])[:: 1 if local[-1].real > local[0].real else -1]
    span = float(abs(ends[1] - ends[0]))
    # A zigzag or a line gone over twice lies near a line too, but is longer.
    error = rms(local.imag) / span + 0.2 * max(size / span - 1.1, 0)
    if abs(tilt := off_axis(along)) < LEVEL:
        along = complex(np.round(along * cmath.exp(-1j * tilt)))
    return Fit("line", {"points": as_list(middle + along * ends)}, error)


def _corners(path: Path, size: float) -> Path:
    corners = simplified(path, CORNER_DEPTH * size).tolist()
    while len(corners) > 2:
        turns = [turn(b - a, c - b) for a, b, c in zip(corners, corners[1:], corners[2:], strict=False)]
        if min(turns) >= LEAST_CORNER:
            break
        del corners[turns.index(min(turns)) + 1]
    return np.array(corners)


def _sharpness(path: Path, corners: Path) -> float:
    places = [0, *np.abs(path - corners[1:-1, None]).argmin(axis=1).tolist(), len(path) - 1]
    points, near, whole = path.tolist(), 0.0, 0.0
    for before, at, after in zip(places, places[1:], places[2:], strict=False):
        back, ahead = max(round(0.4 * (at - before)), 1), max(round(0.4 * (after - at)), 1)
        corner = points[at]
        full = turn(corner - points[before], points[after] - corner)
        near += min(
            turn(corner - points[max(at - back, 0)], points[min(at + ahead, places[-1])] - corner), full
        )
        whole += full
    return near / whole if whole else 0.0


def _polyline(path: Path, corners: Path, size: float) -> Fit:
    corners = settled(corners, sample([path], SAMPLES), 2 * CORNER_DEPTH * size)
    error = rms(gaps_to(path, corners)) / size
    sides = np.diff(corners).tolist()
    if all(abs(off_axis(side)) * min(abs(side) / size * 5, 1) < SQUARE for side in sides):
        middles = (corners[1:] + corners[:-1]) / 2
        for number, side in enumerate(sides):
            if abs(side.real) > abs(side.imag):
                corners.imag[number : number + 2] = middles[number].imag
            else:
                corners.real[number : number + 2] = middles[number].real
    return Fit("polyline", {"points": as_list(corners)}, error)


def _arc(path: Path, size: float) -> Fit | None:
    origin = complex(path.mean())
    local = (path - origin) / size
    basis = np.column_stack([2 * local.real, 2 * local.imag, np.ones(len(path))])
    centre = origin + size * complex(*np.linalg.lstsq(basis, np.abs(local) ** 2)[0][:2])
    offsets = path - centre
    radius = float(np.abs(offsets).mean())
    start, sweep = cmath.phase(offsets[0]), float(np.angle(offsets[1:] * offsets[:-1].conj()).sum())
    if not 0.85 * size < abs(sweep) * radius or abs(sweep) > 2 * math.pi:
        return None
    points = centre + radius * np.exp(1j * (start + sweep * np.linspace(0, 1, 33)))
    geometry = {"centre": [centre.real, centre.imag], "radius": radius, "points": as_list(points)}
    geometry |= {"start": math.degrees(start), "sweep": math.degrees(sweep)}
    return Fit("arc", geometry, rms(np.abs(offsets) - radius) / size)


def _curve(path: Path, size: float) -> Fit:
    smooth = path.copy()
    for _ in range(8):
        smooth[1:-1] = (smooth[:-2] + 2 * smooth[1:-1] + smooth[2:]) / 4
    return Fit(
        "curve", {"points": as_list(simplified(smooth, 0.001 * size))}, rms(np.abs(smooth - path)) / size
    )
