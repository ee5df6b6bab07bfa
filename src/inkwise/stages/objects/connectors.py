"""Finds the path of a line or an arrow, and which end has the head."""

import cmath
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from inkwise.geometry.polylines import as_path, resample_all
from inkwise.ink import Points

Path = NDArray[np.complex128]
SAMPLES = 64
BARB = cmath.rect(1, 2.65)


def fit_connector(lines: Sequence[Points]) -> tuple[str, dict[str, Any]]:
    """`arrow` or `line`, with `points` from tail to tip, and polylines for its `head` and `tail` heads."""
    strokes = list(as_path(resample_all(lines, SAMPLES)))
    # A head can be wider than its shaft is long, but it is bent, and seldom drawn first.
    fitness = [abs(stroke[-1] - stroke[0]) ** 3 / (_length(stroke) ** 2 + 1e-200) for stroke in strokes]
    fitness[0] *= 1.5
    path, spare = _chain(strokes.pop(int(np.argmax(fitness))), strokes)
    heads = [0.0, 0.0]  # their sizes, at the start and at the end
    for end in (1, 0):
        nearer = [line for line in spare if np.abs(line - path[-1]).mean() < np.abs(line - path[0]).mean()]
        path, heads[end] = _headed(path, nearer)
        path = path[::-1]
    if heads[0] > heads[1]:
        path, heads = path[::-1], heads[::-1]
    length = _length(path)
    line = shapely.simplify(shapely.linestrings(_rows(path)), length * 0.03, preserve_topology=False)
    points = shapely.get_coordinates(line)
    geometry: dict[str, Any] = {"points": points.tolist()}
    for name, size, (before, tip) in (("head", heads[1], points[-2:]), ("tail", heads[0], points[1::-1])):
        if size > heads[1] * 0.6 and (step := complex(*(tip - before))):
            barbs = np.array([BARB, 0, BARB.conjugate()]) * step / abs(step) * min(size, length / 2)
            geometry[name] = (tip + _rows(barbs)).tolist()
    return "arrow" if "head" in geometry else "line", geometry


def _rows(path: Path) -> Points:
    return np.column_stack([path.real, path.imag])


def _length(path: Path) -> float:
    return float(np.abs(path[1:] - path[:-1]).sum())


def _chain(path: Path, others: list[Path]) -> tuple[Path, list[Path]]:
    """Extends the path by the strokes that carry on from one of its ends. Returns those left over too."""
    while others:
        best: tuple[float, int, int, int] | None = None
        for way in (1, -1):
            tip = path[::way][-1]
            onward = tip - path[::way][-SAMPLES // 4]
            for number, stroke in enumerate(others):
                direction = 1 if abs(stroke[0] - tip) < abs(stroke[-1] - tip) else -1
                near, far = stroke[::direction][[0, -1]]
                gap, chord = abs(near - tip), abs(far - near)
                turn = abs(cmath.phase((far - tip) * onward.conjugate()))
                # A barb points back, and a V-shaped head starts no nearer to the tip than its middle is.
                is_long = chord > 0.4 * abs(path[-1] - path[0]) and np.abs(path - far).min() > 0.75 * chord
                carries_on = (is_long or (turn < 1.85 and chord > 0.68 * _length(stroke))) and abs(
                    stroke[SAMPLES // 2] - tip
                ) > gap + 0.3 * chord
                if (
                    carries_on
                    and gap < (4 if turn < 0.6 else 0.5) * chord
                    and (best is None or gap < best[0])
                ):
                    best = gap, way, number, direction
        if best is None:
            break
        _, way, number, direction = best
        path = np.concatenate([path[::way], others.pop(number)[::direction]])[::way]
    return path, others


def _headed(path: Path, strokes: list[Path]) -> tuple[Path, float]:
    """The path up to its tip, and the size of the head that the strokes and its own end make there, or 0."""
    cut = _first_reversal(path)
    shaft, tip = path[: cut + 1], path[cut]
    back = shaft[max(len(shaft) - SAMPLES // 4, 0)]
    onward = cmath.exp(1j * cmath.phase(tip - back))
    near = [line for line in strokes if np.abs(line - tip).mean() < 3 * np.abs(line - line.mean()).max()]
    ink = (np.concatenate([path[cut:], *near]) - tip) / onward
    width, depth = float(np.ptp(ink.imag)), float(np.ptp(ink.real))
    # A pen's hook, a branch or a line gone over again does not stand out on both sides, near to the tip.
    sides = min(ink.imag.max(), -ink.imag.min())
    is_head = sides > 0.08 * max(width, depth) and 0.12 * width < depth < 2 * _length(shaft)
    reached = np.append(shaft, tip + onward * ink.real.max())  # a head may stand off from the shaft
    return reached, math.hypot(width / 2, depth) * is_head


def _first_reversal(path: Path) -> int:
    """Where a head or a hook drawn without lifting the pen starts, or else the path's last point."""
    steps = path[2:] - path[:-2]
    turns = np.abs(np.angle(steps[2:] * steps[:-2].conj()))
    span = float(np.abs(path - path[0]).max())
    for sharp in (np.flatnonzero(turns > 1.95) + 2).tolist():
        is_in_last_stroke = sharp > len(path) - SAMPLES * 0.85  # strokes that overlap seem to turn back too
        if is_in_last_stroke and np.abs(path[sharp:] - path[sharp]).max() < 0.8 * span:
            return int(sharp)
    return len(path) - 1
