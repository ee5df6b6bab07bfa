"""Traces a connector: its path, its branches, and the heads at their ends."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely

from inkwise.stages.objects.fitting.paths import fit_path
from inkwise.stages.objects.fitting.plane import (
    Fit,
    Geometry,
    Path,
    as_list,
    as_rows,
    even,
    gaps_to,
    length,
    rms,
    simplified,
    turn,
)

SAMPLES = 48  # of a stroke that is not the shaft
BARB = cmath.rect(1, 2.65)  # of a clean head, from its tip
TURNS_BACK = math.radians(110)  # a path that turns more has ended, in a barb or a hook
LEAST_BRANCH = 0.2  # of the main path's length
ADDED_HEAD = 0.12  # likewise
LARGEST_DOT = 0.12  # likewise
MOST_SQUARE = 0.68  # the share of a head's ink that runs along or across its shaft
MAX_BRANCHES = 8
LOPSIDED_WEIGHT = 0.04


@dataclass(slots=True)
class Run:
    """One path of a connector, with the ink that lies round its start and round its end."""

    path: Path
    extras: tuple[list[Path], list[Path]] = field(default_factory=lambda: ([], []))
    heads: list[Path | None] = field(default_factory=lambda: [None, None])  # barb, tip, barb, as drawn

    def reverse(self) -> None:
        self.path, self.extras, self.heads = self.path[::-1], self.extras[::-1], self.heads[::-1]

    def head_size(self, end: int) -> float:
        head = self.heads[end]
        return 0.0 if head is None else length(head) / 2


def fit_connector(strokes: Sequence[Path], name: str | None = None) -> Fit:
    """An `arrow`, or else what `fit_path` calls its main path. Any ink gives one, with an error to match.

    A `name` gives or takes away the head, and chooses the form of a path without one.
    """
    runs = trace(strokes)
    if name == "arrow" and runs[0].heads[1] is None:
        runs[0].heads[1] = _clean_head(runs[0].path, ADDED_HEAD * length(runs[0].path))
    elif name not in (None, "arrow"):
        runs = [Run(run.path) for run in runs]
    main, *branches = (_clean(run, name) for run in runs)
    geometry = main.geometry | ({"branches": [branch.geometry for branch in branches]} if branches else {})
    is_arrow = any(head is not None for run in runs for head in run.heads)
    error = max(main.error, _stray(strokes, runs))
    if (head := runs[0].heads[1]) is not None:
        error = max(
            error, LOPSIDED_WEIGHT * _lopsidedness(head / _heading(runs[0].path, runs[0].head_size(1)))
        )
    return Fit("arrow" if is_arrow else main.name, geometry, min(error, 1.0))


def trace(strokes: Sequence[Path]) -> list[Run]:
    """The main path, from tail to tip, and then its branches."""
    spare, runs = list(strokes), list[Run]()
    while spare and len(runs) <= MAX_BRANCHES:
        run = _grow(spare)
        if runs and not _is_branch(run, runs):
            continue
        _gather_ends(run, spare)
        runs.append(run)
    for run in runs:
        for _ in range(2):
            if run.extras[1] and (head := _head(run.path, run.extras[1])) is not None:
                run.path, run.heads[1] = np.append(run.path, head[1]), head  # it may stand off from the shaft
            run.reverse()
        if run.head_size(0) > run.head_size(1):
            run.reverse()
        if run.head_size(0) < 0.45 * run.head_size(1):
            run.heads[0] = None
    return runs


def _span(path: Path) -> float:
    return math.hypot(np.ptp(path.real), np.ptp(path.imag))


def _heading(path: Path, scale: float) -> complex:
    """The direction in which the path arrives at its end, over about that distance."""
    offsets = path[-1] - path
    far = np.flatnonzero(np.abs(offsets) >= scale)
    return cmath.exp(1j * cmath.phase(offsets[far[-1] if len(far) else 0]))


def _grow(spare: list[Path]) -> Run:
    """Takes the likeliest shaft out of `spare`, with the strokes that carry on from it."""
    # A head can be wider than its shaft is long, but it is bent, and seldom drawn first.
    spans = [_span(stroke) for stroke in spare]
    fitness = [
        span**2.5 / (length(stroke) ** 1.5 + 1e-200) for span, stroke in zip(spans, spare, strict=True)
    ]
    fitness[0] *= 1.5
    run = Run(spare.pop(fitness.index(max(fitness))))
    for _ in range(2):
        run.path, flourish = _split_flourish(run.path)
        while found := _continuation(run.path, spare):
            del spare[found[0]]
            run.path, flourish = _split_flourish(np.concatenate([run.path, found[1]]), len(run.path))
        run.extras[1].extend(flourish)
        run.reverse()
    return run


def _split_flourish(path: Path, first: int = 0) -> tuple[Path, list[Path]]:
    """Cuts off a head or a hook that was drawn without lifting the pen, at or after point `first`."""
    size = length(path)
    if len(path) - first < 3 or size == 0:
        return path, []
    for corner in simplified(path[first:], 0.004 * size)[1:-1].tolist():
        at = first + int(np.abs(path[first:] - corner).argmin())
        shaft, rest = path[: at + 1], path[at:]
        radius = float(np.abs(rest - corner).max())
        if radius > 0.75 * np.abs(shaft - corner).max():
            continue
        bend = turn(_heading(shaft, radius), -_heading(rest[::-1], radius / 2))
        is_curled = length(rest) > 2.1 * radius and abs(rest[-1] - corner) < 0.55 * radius
        if bend > TURNS_BACK or (is_curled and (bend > 0.9 or abs(rest[-1] - corner) < 0.4 * radius)):
            return shaft, [even(rest, SAMPLES)]
    return path, []


def _continuation(path: Path, spare: Sequence[Path]) -> tuple[int, Path] | None:
    """The stroke that carries on best from the path's end, and its part from there on."""
    tip, size = complex(path[-1]), length(path)
    found = []
    for number, stroke in enumerate(spare):
        if np.abs(stroke - tip).min() > 5 * _span(stroke):
            continue
        stroke = stroke if abs(stroke[0] - tip) <= abs(stroke[-1] - tip) else stroke[::-1]
        dense = even(stroke, 4 * SAMPLES)
        at = int(np.abs(dense - tip).argmin())
        rest = dense[at:]
        body = _split_flourish(rest)[0]
        gap, chord = abs(rest[0] - tip), abs(body[-1] - body[0])
        if chord == 0 or np.abs(dense - path[0]).min() < gap:
            continue
        # What comes before the tip must overlap the path, or the stroke is a head or a crossbar.
        if at and gaps_to(dense[: at + 1 : 4], path).max() > 0.2 * chord:
            continue
        if gap > 0.25 * size and gaps_to(rest[:1], path)[0] < 0.2 * gap:
            continue  # it branches off
        heading = _heading(path, min(chord, size) / 2)
        bend = max(turn(heading, -_heading(body[::-1], chord / 2)), turn(heading, body[len(body) // 3] - tip))
        is_long = chord > 0.4 * size and gaps_to(body[-1:], path)[0] > 0.7 * chord
        is_onward = bend < TURNS_BACK and chord > 0.68 * length(body)
        if (is_long or is_onward) and gap < (4 if bend < 0.6 else 0.5) * chord:
            found.append((gap + 0.1 * bend * chord, number, rest, complex(body[-1] - tip) / heading))
    # Two strokes that leave to either side are barbs, or a fork.
    single = [each for each in found if not any(_are_mirrored(each[3], other[3]) for other in found)]
    return min(single, key=lambda each: each[0])[1:3] if single else None


def _are_mirrored(a: complex, b: complex) -> bool:
    is_aside = min(abs(a.imag) / abs(a), abs(b.imag) / abs(b)) > 0.3 if a and b else False
    return is_aside and a.imag * b.imag < 0 and 0.4 < abs(a / b) < 2.5


def _gather_ends(run: Run, spare: list[Path]) -> None:
    """Takes out of `spare` the strokes that may make a head at one of the run's ends."""
    size = length(run.path)
    near: tuple[dict[int, Path], dict[int, Path]] = {}, {}
    for number, stroke in enumerate(spare):
        ink, span = even(stroke, SAMPLES), _span(stroke)
        gaps = [np.abs(ink - run.path[end]) for end in (0, -1)]
        end = int(gaps[1].mean() < gaps[0].mean())
        is_retraced = span > 0.3 * size and gaps_to(ink, run.path).max() < 0.12 * span
        if gaps[end].min() < max(span, 0.03 * size) and span < 2.5 * size and not is_retraced:
            near[end][number] = ink
    taken = set()
    for path, strokes, extras in zip((run.path[::-1], run.path), near, run.extras, strict=True):
        is_head = bool(strokes) and _head(path, [*extras, *strokes.values()]) is not None
        for number, ink in strokes.items():
            if is_head or _span(ink) < 0.3 * size or _is_loop(ink):  # else it may be a branch
                extras.append(ink)
                taken.add(number)
    spare[:] = [stroke for number, stroke in enumerate(spare) if number not in taken]


def _is_branch(run: Run, runs: Sequence[Run]) -> bool:
    ink, size = even(run.path, SAMPLES), length(run.path)
    gaps = np.min([gaps_to(ink, other.path) for other in runs], axis=0)
    return bool(size > LEAST_BRANCH * length(runs[0].path) and gaps.min() < 0.25 * size < gaps.max())


def _is_loop(ink: Path) -> bool:
    return length(ink) > 1.8 * _span(ink)


def _head(path: Path, strokes: Sequence[Path]) -> Path | None:
    """The barb, tip and barb of the head that the strokes make at the path's end, if they make one."""
    span = _span(np.concatenate(strokes))
    # The last leg of a path may be shorter than its head.
    heads = (_head_towards(_heading(path, share * span), path, strokes) for share in (1.2, 0.45))
    return next((head for head in heads if head is not None), None)


def _head_towards(heading: complex, path: Path, strokes: Sequence[Path]) -> Path | None:
    ink, end, size = np.concatenate(strokes), complex(path[-1]), length(path)
    local = (ink - end) / heading
    width, depth = float(np.ptp(local.imag)), float(np.ptp(local.real))
    if width < max(0.015 * _span(path), 0.34 * depth) or depth > 2 * size:
        return None  # a tremor, or a line gone over again
    left, right, front = local[[local.imag.argmin(), local.imag.argmax(), local.real.argmax()]].tolist()
    head = np.array([left, max(front.real, 0), right])
    if _lopsidedness(head) > 1 or front.real < -0.4 * width:
        return None  # a pen's hook, a branch, or a line across the shaft
    # A head comes to a point, and a crossbar, a fork or a junction's dot does not.
    nose = local.imag[local.real >= local.real.max() - 0.2 * depth]
    if np.abs(nose).min() > 0.38 * width or _is_junction(
        [(stroke - end) / heading for stroke in strokes], head, size
    ):
        return None
    bluntness = np.ptp(nose) / width
    is_filled = sum(map(length, strokes)) > 3 * _span(ink)
    is_pointed = (
        bluntness < (0.5 if is_filled else 0.72) and front.real - (left + right).real / 2 > 0.15 * width
    )
    # A hasty triangle is round, but hollow, and unlike a terminal it has the shaft in it.
    is_hasty = (
        any(map(_is_loop, strokes))
        and not is_filled
        and width > 0.06 * size
        and local.real.min() < -0.1 * depth
    )
    return end + heading * head if is_pointed or is_hasty else None


def _is_junction(strokes: Sequence[Path], head: Path, size: float) -> bool:
    """Whether what seems a head along +x, on a path of that size, is other wires or a dot."""
    left, right = (head[::2] - head[1]).tolist()
    steps = np.concatenate([np.diff(stroke) for stroke in strokes])
    is_square = np.minimum(np.abs(steps.real), np.abs(steps.imag)) < 0.25 * np.abs(steps)
    if max(left.real, right.real) > -0.1 * abs(left - right) or np.abs(steps) @ (is_square - MOST_SQUARE) > 0:
        return True
    if abs(left - right) > LARGEST_DOT * size:
        return False
    hull = shapely.convex_hull(shapely.linestrings(as_rows(np.concatenate(strokes))))
    return bool(hull.area > 1.1 * abs((left.conjugate() * right).imag))  # over twice the head's triangle


def _lopsidedness(head: Path) -> float:
    """How far the barbs of a head that points along +x are from mirroring each other, over their length."""
    left, right = (head[::2] - head[1]).tolist()
    return float(2 * abs(left - right.conjugate()) / (abs(left) + abs(right) + 1e-200))


def _clean_head(path: Path, size: float) -> Path:
    return np.asarray(path[-1] + np.array([BARB, 0, BARB.conjugate()]) * size * _heading(path, size / 2))


def _clean(run: Run, name: str | None) -> Fit:
    fit = fit_path(run.path, name)
    geometry: Geometry = dict(fit.geometry)
    points = np.array([complex(*point) for point in geometry["points"]])
    size = min(run.head_size(1), length(points) / 2)
    for key, end, path in (("head", 1, points), ("tail", 0, points[::-1])):
        if run.heads[end] is not None:
            geometry[key] = as_list(_clean_head(path, size))
    return Fit(fit.name, geometry, fit.error)


def _stray(strokes: Sequence[Path], runs: Sequence[Run]) -> float:
    """How far the worst stroke lies from the paths and the heads, for the size of those."""
    if len(strokes) == 1 and not any(runs[0].extras):
        return 0.0
    lines = [run.path for run in runs if len(run.path) > 1]
    lines += [np.append(head, head[0]) for run in runs for head in run.heads if head is not None]
    if not lines:
        return 1.0
    ink = np.concatenate([even(stroke, 24) for stroke in strokes])
    gaps = np.min([gaps_to(ink, line) for line in lines], axis=0).reshape(-1, 24)
    scale = min(length(runs[0].path), 6 * runs[0].head_size(1) or math.inf)
    return max(map(rms, gaps)) / (scale + 1e-200)
