"""What a picture is made of, in pixels, and the frame that takes a page's units there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias
from unicodedata import east_asian_width

import numpy as np
import shapely
from numpy.typing import ArrayLike

from inkwise.geometry.polylines import bounds
from inkwise.ink import Box, Points, Stroke

MAX_PIXELS = 12_000_000
MAX_SIDE = 16_000
LEGIBLE_STROKE = 14  # pixels across a typical stroke
TOLERANCE = 0.15  # pixels that a simplified line may stray


@dataclass(frozen=True, slots=True)
class Lines:
    lines: Sequence[Points]
    colour: str
    width: float


@dataclass(frozen=True, slots=True)
class Rectangle:
    box: Box
    outline: str | None = None
    fill: str | None = None


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    at: tuple[float, float]  # the top of the first line, at its left end or, if centred, its middle
    size: float
    colour: str = "#000000"
    centred: bool = False

    def rows(self) -> list[tuple[float, str]]:
        """Each line of the text with the height of its baseline."""
        return [
            (self.at[1] + self.size * (0.9 + 1.2 * n), row) for n, row in enumerate(self.text.splitlines())
        ]


@dataclass(frozen=True, slots=True)
class Bitmap:
    data: bytes  # an image file
    box: Box


@dataclass(frozen=True, slots=True)
class Layer:
    items: Sequence["Item"]
    name: str = ""  # its class in SVG
    title: str = ""  # shown on hover
    at: tuple[float, float] = (0, 0)


Item: TypeAlias = Lines | Rectangle | Text | Bitmap | Layer


@dataclass(frozen=True, slots=True)
class Frame:
    """The size of a picture, and where the page lies in it."""

    size: tuple[int, int]
    origin: tuple[float, float] = (0, 0)
    scale: float = 1
    margin: float = 0

    @classmethod
    def around(
        cls,
        strokes: Sequence[Stroke],
        box: Box | None,
        margin: int,
        side: int,
        least: float = 0,
        most: float = math.inf,
    ) -> Self:
        """Fits the ink, or a box, into `side` pixels, or as near to that as the bounds on scale allow."""
        if box is None and not strokes:
            return cls((side // 2, side // 4))
        low, high = np.reshape(box, (2, 2)) if box else bounds([stroke.points for stroke in strokes])
        width, height = (high - low).tolist()
        scale = 1.0
        if (longest := max(width, height)) > 1e-300:
            flatness = max(min(width, height) / longest, 1e-6)
            largest = min(MAX_SIDE, math.sqrt(MAX_PIXELS / flatness)) / longest
            scale = min(max(min((side - 2 * margin) / longest, most), least), largest)
        size = (round(width * scale) + 2 * margin, round(height * scale) + 2 * margin)
        return cls(size, (float(low[0]), float(low[1])), scale, margin)

    def apply(self, points: ArrayLike) -> Points:
        """Rows of (x, y) in the page's units, as pixels."""
        return (np.asarray(points, np.float64) - self.origin) * self.scale + self.margin

    def lines(self, strokes: Sequence[Stroke]) -> list[Points]:
        """The strokes in pixels, without the points that would not show. Each has two points or more."""
        if not strokes:
            return []
        padded = [stroke.points.repeat(1 + (len(stroke.points) == 1), axis=0) for stroke in strokes]
        owners = np.repeat(np.arange(len(padded)), [len(line) for line in padded])
        dense = shapely.linestrings(self.apply(np.concatenate(padded)), indices=owners)
        simple = shapely.simplify(dense, TOLERANCE, preserve_topology=False)
        return np.split(shapely.get_coordinates(simple), np.cumsum(shapely.get_num_coordinates(simple))[:-1])


@dataclass(frozen=True, slots=True)
class Picture:
    frame: Frame
    items: Sequence[Item]
    background: str = "#ffffff"
    title: str = ""  # what the ink says, for the file's metadata


def text_width(text: str, size: float) -> float:
    """About how wide a row of text is, in whichever font the viewer has."""
    return size * sum(
        1 if east_asian_width(letter) in "WF" else 0.53 if letter.isascii() else 0.65 for letter in text
    )


def box_around(lines: Sequence[Points], pad: float) -> Box:
    low, high = bounds(lines)
    x0, y0, x1, y1 = np.append(low - pad, high + pad).tolist()
    return x0, y0, x1, y1


def legible_scale(strokes: Sequence[Stroke]) -> float:
    """The least scale at which handwriting can be read, or 0 if the strokes have no size."""
    sizes = [np.ptp(stroke.points, axis=0).max() for stroke in strokes[:: len(strokes) // 500 + 1]]
    typical = float(np.median(sizes or [0]))
    return LEGIBLE_STROKE / typical if typical else 0
