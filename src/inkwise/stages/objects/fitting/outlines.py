"""Fits closed shapes, however many strokes they were drawn in and in whatever order.

Each kind of shape is estimated from the ink's convex hull and then moved onto the ink. The one that the ink
follows best, in place and in direction, wins. Ink is first squeezed towards equal width and height, so that
the short sides of a long box count too.
"""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from inkwise.geometry.polylines import as_path
from inkwise.stages.objects.fitting import forms
from inkwise.stages.objects.fitting.plane import (
    Fit,
    Geometry,
    Path,
    as_list,
    as_rows,
    closed,
    even,
    gaps_to,
    length,
    nearest_sides,
    off_axis,
    rms,
    sample,
    settled,
    unit,
)

SAMPLES = 96
SQUEEZE = 0.7  # of the way to equal width and height
THINNEST = 0.03  # height over width
MAX_LAPS = 3.3  # the length of the ink over that of its hull
# Distances are in radii of the circle with the hull's area.
REACH = 0.25  # ink that is farther from a side is a stray tail, and does not move it
# What counts as error, beside the ink's distance. These were fitted on training drawings.
SLANT_WEIGHT = 0.37  # ink that runs across the outline
UNDRAWN_WEIGHT = 0.3  # outline without ink
STRAY_WEIGHT = 0.3  # the farthest stroke
ACROSS_WEIGHT = 0.08  # the stroke that runs most across
ODD_WEIGHT = 0.32  # how far the corners must move to suit the name
OPENING_WEIGHT = 0.13  # the angle that an ellipse leaves open, as an arc does
RARE_TRAPEZOID = 0.05
RARE_STAR = 0.12  # one without five points
# More corners fit any ink better and must make up for it, but nobody draws a neat star.
HANDICAPS = {
    "ellipse": 1.0,
    "triangle": 0.92,
    "quadrilateral": 1.1,
    "rounded rectangle": 1.18,
    "pentagon": 1.2,
    "hexagon": 1.06,
    "octagon": 1.45,
    "star": 0.67,
}
PENTAGRAM = 0.382  # the radius of its notches over that of its tips
CORNERS = {"triangle": 3, "quadrilateral": 4, "pentagon": 5, "hexagon": 6, "octagon": 8}
QUADRILATERALS = ("rectangle", "diamond", "parallelogram", "trapezoid")
RARE_NAMES = ("pentagon", "hexagon", "octagon", "star")
NAMES = (*QUADRILATERALS, *(name for name in HANDICAPS if name != "quadrilateral"))


@dataclass(frozen=True, slots=True)
class _Candidate:
    family: str
    path: Path  # as it lies on the squeezed ink
    clean: Callable[[], tuple[str, Geometry]]  # its name and its form on the page
    oddness: float = 0.0  # how unlike its family it is, as an error


def fit_outline(strokes: Sequence[Path], name: str | None = None, rare_handicap: float = 1.0) -> Fit | None:
    """The closed shape that fits best, however badly, or the best of that `name`. None for flat ink."""
    hull = _hull(np.concatenate(strokes))
    if len(hull) < 3 or (frame := _Frame.round(hull)) is None:
        return None
    ink = _Ink(strokes, hull, frame)
    if name is None and not ink.may_be_closed():
        return None
    scored = [(ink.error(each), each) for each in (ink.candidates() if name is None else ink.named(name))]
    if not scored:
        return None
    error, best = min(
        scored, key=lambda pair: pair[0] * (rare_handicap if pair[1].family in RARE_NAMES else 1)
    )
    return Fit(*best.clean(), error)


def _hull(points: Path) -> Path:
    """Its corners, in the order of rising angle."""
    if len(points) < 3:
        return points
    return as_path(shapely.get_coordinates(shapely.convex_hull(shapely.linestrings(as_rows(points)))))[:0:-1]


def _area(corners: Path) -> float:
    return float((corners.conj() @ closed(corners)[1:]).imag) / 2


@dataclass(frozen=True, slots=True)
class _Frame:
    """The map from the squeezed plane to the page: centre + forward * z + backward * conj(z)."""

    centre: complex
    forward: float
    backward: complex

    @classmethod
    def round(cls, hull: Path) -> "_Frame | None":
        a = hull - hull[0]
        b = closed(a)[1:]
        areas = (a.conj() * b).imag / 2
        if not (area := float(areas.sum())) > 1e-9 * np.abs(a).max() ** 2:
            return None
        centre = complex(areas @ (a + b)) / (3 * area)
        spread = float(areas @ (abs(a) ** 2 + abs(b) ** 2 + abs(a + b) ** 2)) / (12 * area) - abs(centre) ** 2
        lean = complex(areas @ (a**2 + b**2 + (a + b) ** 2)) / (12 * area) - centre**2
        thinness = math.sqrt(max(spread - abs(lean), 0) / (spread + abs(lean)))
        if thinness < THINNEST:
            return None
        radius, factor = math.sqrt(area / math.pi), thinness ** (-SQUEEZE / 2)
        backward = cmath.rect(radius * (factor - 1 / factor) / 2, cmath.phase(lean))
        return cls(complex(hull[0]) + centre, radius * (factor + 1 / factor) / 2, backward)

    def to_page(self, points: Path) -> Path:
        return self.centre + self.forward * points + self.backward * points.conj()

    def from_page(self, points: Path) -> Path:
        offsets = points - self.centre
        determinant = self.forward**2 - abs(self.backward) ** 2
        return (self.forward * offsets - self.backward * offsets.conj()) / determinant


class _Ink:
    """The squeezed ink, and the shapes that it may be."""

    def __init__(self, strokes: Sequence[Path], hull: Path, frame: _Frame) -> None:
        self.frame, self.hull = frame, frame.from_page(hull)
        self.samples = sample([frame.from_page(stroke) for stroke in strokes], SAMPLES)

    def may_be_closed(self) -> bool:
        """Whether there is ink nearly all round, and not much more than that."""
        sectors = np.unique((np.angle(self.samples.points) * (8 / math.pi)) // 1)
        return len(sectors) >= 13 and self.samples.spacing * SAMPLES < MAX_LAPS * length(closed(self.hull))

    def candidates(self) -> Iterator[_Candidate]:
        depths = gaps_to(self.samples.points, closed(self._corners(12)))
        if (depths > 0.12).mean() > 0.3:
            yield from self._stars()
        if (depths > 0.35).mean() > 0.3:
            return
        # What share of the hull a polygon takes rules most of them out, before the slower fit.
        shares = {count: _area(self._corners(count)) / math.pi for count in range(3, 9)}
        for family, count in CORNERS.items():
            if shares[count] > 0.62 + 0.02 * count and (count <= 4 or shares[count - 1] < 0.96):
                yield self._polygon(family)
        if shares[3] < 0.85:
            yield self._ellipse()
            if (box := self._rounded_rectangle(least_rounding=0.32)) is not None:
                yield box

    def named(self, name: str) -> Iterator[_Candidate]:
        if name == "ellipse":
            yield self._ellipse()
        elif name == "star":
            yield from self._stars(is_forced=True)
        elif name == "rounded rectangle":
            yield from filter(None, [self._rounded_rectangle(least_rounding=0)])
        else:
            yield self._polygon("quadrilateral", name) if name in QUADRILATERALS else self._polygon(name)

    def error(self, candidate: _Candidate) -> float:
        ink, path = self.samples, candidate.path
        gaps, side = nearest_sides(ink.points, path)
        slants = np.abs((ink.directions * unit(path[1:] - path[:-1])[side].conj()).imag)
        undrawn = np.abs(even(path, 33)[:, None] - ink.points).min(axis=1) - ink.spacing / 2
        counts = np.bincount(ink.stroke)
        error = math.hypot(
            rms(np.minimum(gaps, REACH)),
            SLANT_WEIGHT * slants.mean(),
            UNDRAWN_WEIGHT * rms(np.maximum(undrawn, 0)),
            # A tail is forgiven, but a whole stroke off the outline is a stem, a handle or a face.
            STRAY_WEIGHT * (np.bincount(ink.stroke, gaps) / counts).max(),
            ACROSS_WEIGHT * (np.bincount(ink.stroke, slants) / counts).max(),
            candidate.oddness,
        )
        return error * HANDICAPS[candidate.family]

    @cached_property
    def _reduced_hulls(self) -> dict[int, list[complex]]:
        """The hull with fewer and fewer corners: each time the one that adds least area goes."""
        corners = self.hull.tolist()
        if len(corners) > 24:
            corners = self.hull[
                np.unique((self.hull[:, None] * forms.CIRCLE[::2]).real.argmax(axis=0))
            ].tolist()
        hulls = {len(corners): corners}
        while len(corners) > 3:
            triples = zip([corners[-1], *corners], corners, [*corners[1:], corners[0]], strict=False)
            areas = [((b - a).conjugate() * (c - b)).imag for a, b, c in triples]
            least = areas.index(min(areas))
            corners = corners[:least] + corners[least + 1 :]
            hulls[len(corners)] = corners
        return hulls

    def _corners(self, count: int) -> Path:
        """At most that many."""
        hulls = self._reduced_hulls
        return np.array(hulls[min(count, max(hulls))])

    def _spread_corners(self, count: int) -> Path:
        """Exactly that many, though the hull has fewer."""
        corners = self._corners(count)
        return corners if len(corners) == count else even(closed(corners), count + 1)[:-1]

    def _ellipse(self) -> _Candidate:
        points = self.samples.points
        centre, forward, backward = 0j, 1 + 0j, 0j
        for _ in range(3):
            offsets = points - centre
            around = unit(forward.conjugate() * offsets - backward * offsets.conj())
            # Only the distance across the outline counts, not that along it.
            normals = unit(forward * around - backward * around.conj()).conj()
            shifts, stretches = normals, around.conj() * normals
            basis = np.array(
                [shifts.real, -shifts.imag, (around * normals).real, stretches.real, -stretches.imag]
            )
            misses = ((offsets - forward * around - backward * around.conj()) * normals).real
            weighed = basis / (1 + (misses / REACH) ** 2)
            step = np.linalg.solve(weighed @ basis.T + np.eye(5), weighed @ misses).tolist()
            centre, forward, backward = (
                centre + complex(*step[:2]),
                forward + step[2],
                backward + complex(*step[3:]),
            )
        path = closed(centre + forward * forms.CIRCLE + backward * forms.CIRCLE.conj())

        def clean() -> tuple[str, Geometry]:
            ring = self.frame.to_page(path[:-1])
            terms = ring.mean(), (ring * forms.CIRCLE.conj()).mean(), (ring * forms.CIRCLE).mean()
            return "ellipse", forms.ellipse(*map(complex, terms))

        angles = np.sort(np.angle(around))
        opening = np.diff(angles, append=angles[0] + 2 * math.pi).max()
        return _Candidate("ellipse", path, clean, OPENING_WEIGHT * max(opening - 0.8, 0))

    def _polygon(self, family: str, given: str | None = None) -> _Candidate:
        path = closed(self._spread_corners(CORNERS[family]))
        for reach in (2 * REACH, REACH):
            path = settled(path, self.samples, reach)
        corners, name = self.frame.to_page(path[:-1]), family
        if family == "triangle":
            tidy = forms.level(corners)
            return _Candidate(family, path, lambda: (name, forms.polygon(tidy)))
        if family == "quadrilateral":
            name = given or forms.name_quadrilateral(corners)
            tidy = forms.quadrilateral(name, corners)
        else:
            tidy = forms.regular(corners)
        moved = rms(np.abs(self.frame.from_page(tidy)[:, None] - path[:-1]).min(axis=0))
        if family in ("pentagon", "hexagon") and moved > 0.1:
            tidy = forms.symmetric(corners)  # such as a box with pointed ends
        oddness = math.hypot(ODD_WEIGHT * moved, RARE_TRAPEZOID * (name == "trapezoid"))
        return _Candidate(family, path, lambda: (name, forms.polygon(tidy)), oddness)

    def _rounded_rectangle(self, least_rounding: float) -> _Candidate | None:
        points, ahead = (
            self.frame.to_page(self.samples.points + step * self.samples.directions) for step in (0, 0.01)
        )
        steps = ahead - points
        angle = off_axis(cmath.exp(0.25j * cmath.phase(complex(np.abs(steps) @ unit(steps) ** 4))))
        local, headings = (each * cmath.exp(-1j * angle) for each in (points, unit(steps)))
        left, right = _opposite_sides(local.real, headings.imag)
        top, bottom = _opposite_sides(local.imag, headings.real)
        centre, half = complex(left + right, top + bottom) / 2, complex(right - left, bottom - top) / 2
        widest = min(half.real, half.imag)
        radii = widest * np.linspace(0.2 if least_rounding == 0 else 0.1, 1, 10)[:, None]
        x, y = (
            np.abs((local - centre).real) - half.real + radii,
            np.abs((local - centre).imag) - half.imag + radii,
        )
        gaps = np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0) - radii
        radius = float(radii[np.abs(gaps).sum(axis=1).argmin(), 0])
        is_nearly_circle = radius > 0.6 * max(half.real, half.imag)
        if least_rounding and (radius < least_rounding * widest or is_nearly_circle):
            return None
        box = centre * cmath.exp(1j * angle), half, radius, angle
        path = self.frame.from_page(forms.rounded_outline(*box))
        return _Candidate(
            "rounded rectangle", path, lambda: ("rounded rectangle", forms.rounded_rectangle(*box))
        )

    def _stars(self, is_forced: bool = False) -> Iterator[_Candidate]:
        for count in (5,) if is_forced else (4, 5, 6):
            tips = self._spread_corners(count)
            if is_forced or _area(tips) > 0.85 * math.pi:
                yield from self._outlined_star(tips, is_forced)
                if count == 5:
                    yield self._pentagram(tips)

    def _pentagram(self, tips: Path) -> _Candidate:
        order = [0, 2, 4, 1, 3, 0]
        path = settled(tips[order], self.samples, REACH)
        tidy = forms.regular(self.frame.to_page(tips))
        geometry = {**forms.star(tidy, PENTAGRAM), "points": as_list(tidy[order])}
        return _Candidate("star", path, lambda: ("star", geometry), self._unevenness(tips))

    def _outlined_star(self, tips: Path, is_forced: bool) -> Iterator[_Candidate]:
        centre, points = tips.mean(), self.samples.points
        following = closed(tips)[1:]
        # Each point as a share of two neighbouring tips: both are positive between them.
        cross = ((tips - centre).conj() * (following - centre)).imag[:, None]
        first = ((points - centre).conj() * (following - centre)[:, None]).imag / cross
        second = ((tips - centre).conj()[:, None] * (points - centre)).imag / cross
        heights = np.where(
            np.minimum(first, second) > 0.12 * (first + second), np.abs(first + second), np.inf
        )
        depths = heights.min(axis=1)
        if not is_forced and not (depths.max() < 0.92 and np.median(depths) < 0.75):
            return
        path = closed(np.column_stack([tips, points[heights.argmin(axis=1)]]).ravel())
        waist = float(np.clip(np.median(depths), 0.3, 0.7)) * math.cos(math.pi / len(tips))
        geometry = forms.star(forms.regular(self.frame.to_page(tips)), waist)
        oddness = math.hypot(self._unevenness(tips), 0 if len(tips) == 5 else RARE_STAR)
        yield _Candidate("star", path, lambda: ("star", geometry), oddness)

    def _unevenness(self, tips: Path) -> float:
        return ODD_WEIGHT * rms(np.abs(forms.regular(tips) - tips))


def _opposite_sides(places: np.ndarray, alignments: np.ndarray) -> tuple[float, float]:
    """Where the two sides lie that run across an axis, from each sample's place and its share across."""
    is_far = places > (places.min() + places.max()) / 2
    weights = alignments**16 + 1e-9
    near, far = np.bincount(is_far, places * weights, 2) / np.bincount(is_far, weights, 2)
    return float(near), float(far)
