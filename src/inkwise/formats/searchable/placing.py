"""Where each invisible word goes, so that a viewer marks the ink that it stands for."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from inkwise.analysis import Analysis, Group
from inkwise.ink import Page
from inkwise.render.picture import Frame

GLYPH_WIDTH = 0.5  # of every invisible character, in font sizes
DESCENT = 0.2
# In font sizes. Viewers take much narrower letters to be printed over each other, and drop some.
USUAL_LETTER, NARROWEST_LETTER = 0.28, 0.14


@dataclass(frozen=True, slots=True)
class Placed:
    """In points from the top left of the sheet."""

    text: str
    matrix: tuple[float, ...]  # PDF's text matrix, for a font of size 1
    middle: tuple[float, float]
    width: float
    size: float


def placed_words(analysis: Analysis, sheet: Frame) -> Iterator[Placed]:
    """In reading order. `sheet` takes the page's units to points."""
    words: defaultdict[int | None, list[Group[int]]] = defaultdict(list)
    for word in analysis.words:
        if word.text:
            words[word.parent].append(word)
    for index, line in enumerate(analysis.groups):
        if line.type == "line" and line.text:
            yield from _along(line, words[index] or [line], analysis.page, sheet)


def _along(line: Group[int], words: list[Group[int]], page: Page, sheet: Frame) -> Iterator[Placed]:
    """The words share a size, and step along a sloping line, since viewers tear a sloping word apart."""
    x0, y0, x1, y1 = line.baseline or (0, 0, 1, 0)
    cos, sin = (0.0, math.copysign(1, y1 - y0)) if abs(y1 - y0) > abs(x1 - x0) else (1.0, 0.0)
    turn = np.array([[cos, -sin], [sin, cos]])  # a quarter, for a line up or down the page
    run, rise = (x1 - x0, y1 - y0) @ turn
    slope = rise / run if run else 0
    inks = [sheet.apply(np.concatenate([page.strokes[n].points for n in w.strokes])) @ turn for w in words]
    top, bottom = np.quantile(np.concatenate(inks) @ (-slope, 1), [0.01, 0.99])
    letter = sum(np.ptp(ink[:, 0]) for ink in inks) / sum(len(str(word.text)) for word in words)
    size = max(min(bottom - top, letter / USUAL_LETTER), 1.0)
    lefts = [ink[:, 0].min() for ink in inks]
    for word, ink, left, following in zip(words, inks, lefts, [*lefts[1:], math.inf], strict=True):
        text, right = str(word.text), ink[:, 0].max()
        if following > left + 0.4 * size:  # a gap tells viewers where a word ends
            right = min(right, following - 0.2 * size)
        width = max(right - left, NARROWEST_LETTER * size * len(text))
        x = left + width / 2
        y = (top + bottom) / 2 + slope * x
        stretch, start = width / (GLYPH_WIDTH * len(text)), turn @ (left, y + (0.5 - DESCENT) * size)
        matrix = (stretch * cos, stretch * sin, size * sin, -size * cos, *start)
        yield Placed(text, matrix, (x * cos - y * sin, x * sin + y * cos), width, size)
