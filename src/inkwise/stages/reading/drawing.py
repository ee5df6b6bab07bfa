"""A line of handwriting drawn as an OCR model likes it: level, upright, evenly wide, with large letters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.compiled import compiled
from inkwise.ink import Points

HEIGHT = 48  # pixels
FRAME = 8  # pixels of width for each step of a model's output
MARGIN = 8
PEN = 1.7
DARKNESS = 0.65  # models are less rash on grey ink than on black
LINE_HEIGHT = 45
SIGN_HEIGHT = 24  # of a line too short to tell its slant and letter size
SHORTEST_LINE = 1.5  # heights
SHORTEST_SLOPE = 3.0  # heights
DESLANT = 0.85  # the share of the slant that is taken out
# These three count in interquartile ranges of the ink's height, which is about that of a small letter.
KNEE = 3.0  # from the middle, beyond which ascenders are shortened
WIDEST_GAP = 2.0
MIDDLE_BAND = (-0.25, 0.0, 0.25)
CROSSING = 10  # pixels of width for each time that the pen crosses the middle band
SAMPLES_A_LETTER = 24
MOST_SAMPLES = 50_000
WIDEST_PIECE = 1600  # pixels that a model sees at once
WIDEST = 20 * WIDEST_PIECE

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Image: TypeAlias = NDArray[np.float32]  # HEIGHT rows, from 0 for paper to 1 for black


@dataclass(frozen=True, slots=True)
class Drawing:
    image: Image
    spans: Floats  # where each stroke starts and ends, in pixels from the left

    def pieces(self) -> list[Image]:
        """The image, cut at gaps between words if it is too wide for a model."""
        pieces, rest = [], self.image
        while rest.shape[1] > WIDEST_PIECE:
            ink = rest[:, :WIDEST_PIECE].reshape(HEIGHT, -1, FRAME).sum(axis=(0, 2))
            nearby = np.convolve(ink, [1, 2, 4, 4, 2, 1], "same")
            first = len(ink) // 2
            cut = FRAME * (first + int(nearby[first : -HEIGHT // FRAME].argmin()))
            pieces.append(rest[:, :cut])
            rest = rest[:, cut:]
        return [*pieces, rest]


def is_upright_bar(strokes: Sequence[Points]) -> bool:
    width, height = np.ptp(strokes[0], axis=0)
    is_straight = np.hypot(*np.diff(strokes[0], axis=0).T).sum() < 1.2 * math.hypot(width, height)
    return bool(len(strokes) == 1 and width < 0.4 * height and is_straight)


def draw(strokes: Sequence[Points]) -> Drawing:
    samples = _resampled(strokes)
    firsts = np.cumsum([0, *map(len, samples[:-1])])
    x, y = _levelled(samples).T
    joined = np.ones(len(x) - 1, bool)  # whether the pen stays down from each point to the next
    joined[firsts[1:] - 1] = False
    is_dash = len(strokes) == 1 and np.ptp(y) <= 0.1 * np.ptp(x)
    if is_dash or np.ptp(x) <= SHORTEST_LINE * np.ptp(y):
        scale = SIGN_HEIGHT / max(np.ptp(y), np.ptp(x) / SHORTEST_LINE, 1e-9)
        x, y = x * scale, y * scale
    else:
        x, y = _normalised(x, y, joined)
    x = (x - x.min()) * min(1, WIDEST / max(np.ptp(x), 1)) + MARGIN
    y = y + (HEIGHT - 1 - y.min() - y.max()) / 2
    image = np.zeros((HEIGHT, FRAME * math.ceil(max(x.max() + MARGIN, HEIGHT) / FRAME)), np.float32)
    _trace(x, y, joined, PEN / 2, image)
    spans = np.column_stack([np.minimum.reduceat(x, firsts), np.maximum.reduceat(x, firsts)])
    return Drawing(image * np.float32(DARKNESS), spans)


def _resampled(strokes: Sequence[Points]) -> list[Points]:
    """Evenly spaced points, so that a slow pen weighs no more than a quick one, in a box of side 1."""
    everything = np.concatenate(strokes)
    corner, size = everything.min(axis=0), float(np.ptp(everything, axis=0).max()) or 1.0
    strokes = [(stroke - corner) / size for stroke in strokes]
    arcs = [np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum()) for stroke in strokes]
    letter = float(np.quantile([np.ptp(stroke, axis=0).min() for stroke in strokes], 0.75))
    step = max(letter / SAMPLES_A_LETTER, sum(arc[-1] for arc in arcs) / MOST_SAMPLES, 1e-4)
    samples = []
    for stroke, arc in zip(strokes, arcs, strict=True):
        along = np.linspace(0, arc[-1], 2 + int(arc[-1] / step))
        samples.append(np.column_stack([np.interp(along, arc, axis) for axis in stroke.T]))
    return samples


def _levelled(samples: list[Points]) -> Points:
    points = np.concatenate(samples)
    points -= points.mean(axis=0)
    angle = _direction(points, np.array([stroke.mean(axis=0) for stroke in samples]))
    cos, sin = math.cos(angle), math.sin(angle)
    return np.asarray(points @ [[cos, -sin], [sin, cos]])


def _normalised(x: Floats, y: Floats, joined: Flags) -> tuple[Floats, Floats]:
    x = x - DESLANT * _slant(x, y, joined) * y
    low, middle, high = np.quantile(y, [0.25, 0.5, 0.75])
    spread = max(high - low, 0.05 * np.ptp(y), 1e-9)
    y = (y - middle) / spread
    order = np.argsort(x)
    x[order] = np.append(0, np.diff(x[order]).clip(max=WIDEST_GAP * spread).cumsum())
    crossings = np.mean([(np.diff(y > height) & joined).sum() for height in MIDDLE_BAND])
    y = np.arcsinh(y / KNEE)
    return x * CROSSING * max(crossings, 1) / max(np.ptp(x), 1e-9), y * LINE_HEIGHT / max(np.ptp(y), 1e-9)


def _direction(points: Points, centres: Points) -> float:
    """The angle that the writing runs at, or 0 if it is too short to tell."""
    variances, axes = np.linalg.eigh(points.T @ points)
    along = axes[:, 1] * math.copysign(1, axes[0, 1])
    if variances[1] < SHORTEST_SLOPE**2 * variances[0]:
        return 0.0
    if abs(along[1]) > 0.8:  # up or down the page, unless it is one tall sign
        steps = np.diff(centres @ along)
        if len(steps) < 3:
            return 0.0
        along *= math.copysign(1, np.median(steps))
    return math.atan2(along[1], along[0])


def _slant(x: Floats, y: Floats, joined: Flags) -> float:
    dx, dy = np.diff(x), np.diff(y)
    upright = joined & (np.abs(dy) > 0.8 * np.abs(dx))
    return float(np.median(dx[upright] / dy[upright])) if upright.any() else 0.0


@compiled
def _trace(x: Floats, y: Floats, joined: Flags, radius: float, ink: Image) -> None:
    """Draws each step with round ends and smooth edges."""
    rows, columns = ink.shape
    reach = radius + 0.5
    for n in range(len(joined)):
        if not joined[n]:
            continue
        dx, dy = x[n + 1] - x[n], y[n + 1] - y[n]
        top, bottom = min(y[n], y[n + 1]) - reach, max(y[n], y[n + 1]) + reach
        left, right = min(x[n], x[n + 1]) - reach, max(x[n], x[n + 1]) + reach
        for row in range(max(int(top), 0), min(int(bottom) + 1, rows)):
            for column in range(max(int(left), 0), min(int(right) + 1, columns)):
                along = ((column - x[n]) * dx + (row - y[n]) * dy) / max(dx * dx + dy * dy, 1e-12)
                along = min(max(along, 0.0), 1.0)
                distance = math.sqrt((x[n] + along * dx - column) ** 2 + (y[n] + along * dy - row) ** 2)
                ink[row, column] = max(ink[row, column], min(reach - distance, 1.0))
