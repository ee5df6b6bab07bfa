"""A simulated hand: clean geometry in, wobbly pen strokes out."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from inkwise.geometry.polylines import arc_lengths, bounds, resample
from inkwise.ink import Points

Item = TypeVar("Item")


def rotation(angle: float) -> Points:
    """The matrix that turns row vectors clockwise on the page."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, sin], [-sin, cos]])


def heading(angle: float) -> Points:
    return np.array([math.cos(angle), math.sin(angle)])


def fit(lines: Sequence[Points], centre: ArrayLike, size: float) -> list[Points]:
    """The lines moved to `centre`, with `size` as their longer side."""
    low, high = bounds(lines)
    scale = size / max(float((high - low).max()), 1e-9)
    shift = np.asarray(centre) - (low + high) / 2 * scale
    return [line * scale + shift for line in lines]


class Pen:
    """One writer's steadiness, and the random source for all that they draw."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.shake = self.spread(0.004, 0.03)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def spread(self, low: float, high: float) -> float:
        """A size: as likely to be halved as doubled."""
        return math.exp(self.between(math.log(low), math.log(high)))

    def count(self, low: int, high: int) -> int:
        return low + int(self.rng.random() * (high - low + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.count(0, len(items) - 1)]

    def sign(self) -> int:
        return self.pick((-1, 1))

    def near(self, point: ArrayLike, radius: float) -> Points:
        return np.asarray(point, dtype=np.float64) + self.rng.normal(0, radius, 2)

    def wobble(self, points: Points, amount: float) -> Points:
        """Adds a slow drift of about `amount` along the line."""
        along = np.arange(len(points))[:, None] / len(points)
        waves = np.sin(along * self.rng.uniform(1, (4, 9, 20)) + self.rng.uniform(0, 6.3, 3))
        return points + waves @ (self.rng.normal(0, amount, (3, 2)) * [[1], [0.4], [0.15]])

    def path(self, corners: ArrayLike) -> Points:
        """Straight runs through the corners, in one stroke."""
        clean = np.asarray(corners, dtype=np.float64)
        along = np.arange(8)[:, None] / 8
        points = np.vstack([*(a + (b - a) * along for a, b in pairwise(clean)), clean[-1]])
        return self.wobble(points, self.shake * 0.6 * float(arc_lengths(clean)[-1]) / len(clean) ** 0.7)

    def line(self, start: ArrayLike, end: ArrayLike) -> Points:
        return self.path(np.array([start, end]))

    def curve(self, controls: ArrayLike, rounds: int = 3) -> Points:
        """A smooth stroke that follows the control points, by corner cutting."""
        points = np.asarray(controls, dtype=np.float64)
        for _ in range(rounds):
            a, b = points[:-1], points[1:]
            cut = np.stack([0.75 * a + 0.25 * b, 0.25 * a + 0.75 * b], axis=1).reshape(-1, 2)
            points = np.vstack([points[0], cut, points[-1]])
        return points

    def ellipse(self, centre: ArrayLike, rx: float, ry: float, turns: float | None = None) -> Points:
        turns = self.between(0.95, 1.15) if turns is None else turns
        start = self.between(-2.8, -0.6) if self.chance(0.8) else self.between(0, 6.3)
        direction = -1 if self.chance(0.75) else 1
        angles = start + direction * np.linspace(0, 2 * math.pi * turns, int(28 * turns) + 4)
        ring = np.column_stack([np.cos(angles), np.sin(angles)])
        return np.add(self.wobble(ring, self.shake * 2.5) * (rx, ry), centre, dtype=np.float64)

    def polygon(self, corners: ArrayLike) -> list[Points]:
        """A closed outline in one stroke or several, which meet only roughly."""
        ring = np.asarray(corners, dtype=np.float64)
        if self.chance(0.5):
            ring = np.roll(ring[::-1], 1, axis=0)
        if self.chance(0.25):
            ring = np.roll(ring, self.count(1, len(ring) - 1), axis=0)
        ring = np.vstack([ring, ring[0]])
        slip = float(np.ptp(ring, axis=0).min()) * self.shake * 2
        lift = self.pick((0.0, 0.0, 0.35, 0.5, 1.0))
        cuts = [0, *(i for i in range(1, len(ring) - 1) if self.chance(lift)), len(ring) - 1]
        parts = [ring[a : b + 1] + self.rng.normal(0, slip, (b - a + 1, 2)) for a, b in pairwise(cuts)]
        # Most hands pull a stroke down or to the right.
        parts = [p[::-1] if (p[-1] - p[0]).sum() < -4 * slip and self.chance(0.8) else p for p in parts]
        if self.chance(0.3):
            parts = [parts[i] for i in self.rng.permutation(len(parts))]
        return [self.path(part) for part in parts]

    def rectangle(self, low: ArrayLike, high: ArrayLike) -> list[Points]:
        (x0, y0), (x1, y1) = np.asarray(low), np.asarray(high)
        return self.polygon([(x0, y0), (x0, y1), (x1, y1), (x1, y0)])

    def dot(self, centre: ArrayLike, radius: float) -> Points:
        """A tap, a flick or a small filled blob."""
        if self.chance(0.5):
            return np.array([self.near(centre, radius * 0.4) for _ in range(self.count(1, 3))])
        blob = self.ellipse((0, 0), radius, radius, turns=self.between(0.8, 4))
        return np.add(
            blob * np.linspace(1, self.between(0.2, 1), len(blob))[:, None], centre, dtype=np.float64
        )

    def dashes(self, line: Points, dash: float) -> list[Points]:
        count = min(max(int(arc_lengths(line)[-1] / dash / 1.8), 2), 24)
        even = resample(line, count * 6)
        return [even[i * 6 : i * 6 + self.count(3, 5)] + self.near((0, 0), dash * 0.08) for i in range(count)]

    def arrow(self, shaft: Points, head: float) -> list[Points]:
        """The shaft with one of the usual heads at its end."""
        lengths = arc_lengths(shaft)
        tail = shaft[max(int(np.searchsorted(lengths, lengths[-1] - head)) - 1, 0)]
        angle = math.atan2(*(tail - shaft[-1])[::-1]) + self.between(-0.2, 0.2)
        tip, opening = self.near(shaft[-1], head * 0.1), self.between(0.35, 0.85) * self.sign()
        left, right = (tip + heading(angle + s * opening) * head * self.between(0.7, 1.3) for s in (1, -1))
        style = self.rng.random()
        if style < 0.5:
            return [shaft, self.curve(self.path([left, tip, right])[:: self.pick((1, 2, 4))], 1)]
        if style < 0.68:
            barbs = [self.line(tip, barb)[:: self.sign()] for barb in (left, right)]
            return [shaft, *barbs]
        if style < 0.78:
            return [np.vstack([shaft, self.path([tip, left, self.near(tip, head * 0.1), right])])]
        if style < 0.86:
            return [np.vstack([shaft, self.line(tip, left)]), self.line(tip, right)]
        if style < 0.96:
            return [shaft, *self.polygon([left, tip, right])]
        return [shaft, self.path([self.near(p, head * 0.15) for p in (left, tip, right) * 3])]

    def scribble(self, low: ArrayLike, high: ArrayLike) -> Points:
        """Shading or a crossing-out that fills the box."""
        turns = self.count(5, 22)
        sweep = np.column_stack([np.linspace(0, 1, turns), np.arange(turns) % 2])
        sweep += self.rng.normal(0, self.pick((0.03, 0.08, 0.25)), sweep.shape)
        sweep = sweep[:, :: self.sign()] * (np.asarray(high) - np.asarray(low)) + np.asarray(low)
        return self.curve(sweep, self.count(0, 2))
