"""Finds the path of a line or an arrow, and which end has the head."""

import cmath
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from inkwise.geometry.polylines import pack, resample_all
from inkwise.ink import Points

Path = NDArray[np.complex128]
SAMPLES = 64
BARB = cmath.rect(1, 2.65)


def fit_connector(lines: Sequence[Points]) -> tuple[str, dict[str, Any]]:
    """`arrow` or `line`, with `points` from tail to tip, and polylines for its `head` and `tail` heads."""
    strokes = list(resample_all(*pack(lines), SAMPLES).view(np.complex128)[..., 0])
    # A head can be wider than its shaft is long, but it is bent, and seldom drawn first.
    fitness = [abs(stroke[-1] - stroke[0]) ** 3 / (_length(stroke) ** 2 + 1e-200) for stroke in strokes]
    fitness[0] *= 1.5
    path, spare = _chain(strokes.pop(int(np.argmax(fitness))), strokes)
    heads = [0.0, 0.0]  # their sizes, at the start and at the end
    tips = [path[:1], path[-1:]]
    for stroke in spare:
        gaps = [float(np.abs(stroke - tip).mean()) for tip in (path[0], path[-1])]
        size, end = float(np.abs(stroke - stroke.mean()).max()) * 1.6, int(gaps[1] < gaps[0])
        retraces = np.abs(stroke[::8, None] - path).min(axis=1).max() < size * 0.15
        if gaps[end] < 2 * size and not retraces:
            heads[end], tips[end] = max(heads[end], size), np.concatenate([tips[end], stroke])
    has_own_head = any(heads)
    for end in (1, 0):
        shaft, size = _without_head(path, may_be_hook=end == 0 or has_own_head)
        heads[end] = max(heads[end], size)
        if not size and len(tips[end]) > 1:  # a head may stand off from the shaft
            onward = cmath.exp(1j * cmath.phase(shaft[-1] - shaft[-SAMPLES // 4]))
            shaft = np.append(shaft, shaft[-1] + onward * ((tips[end] - shaft[-1]) / onward).real.max())
        path = shaft[::-1]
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
                carries_on = (turn < 1.85 or is_long) and abs(stroke[SAMPLES // 2] - tip) > gap + 0.3 * chord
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


def _without_head(path: Path, may_be_hook: bool) -> tuple[Path, float]:
    """Cuts off a head drawn without lifting the pen, which starts where the path first doubles back."""
    steps = path[2:] - path[:-2]
    turns = np.abs(np.angle(steps[2:] * steps[:-2].conj()))
    span = float(np.abs(path - path[0]).max())
    for sharp in np.flatnonzero(turns > 1.95) + 2:
        size = float(np.abs(path[sharp:] - path[sharp]).max())
        # The hook that a landing pen leaves goes one way; a head also comes back.
        is_head = not may_be_hook or _length(path[sharp:]) > 2.2 * size
        if is_head and sharp > len(path) / 4 and 0.04 * span < size < 0.55 * span:
            return path[: sharp + 1], size
    return path, 0.0
