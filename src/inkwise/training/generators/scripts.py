"""Glyphs for the simulated hand: single-line fonts, and made-up joined and square scripts.

A glyph stands on y = 0, and a small letter is 1 high.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from HersheyFonts import HersheyFonts

from inkwise.geometry.pen import Pen
from inkwise.ink import Points
from inkwise.training.corpus import Glyph

# Arabic-like letter bodies, written leftwards from (0, 0): teeth, loops, stems and wedges.
_JOINED = (
    [(-0.4, 0), (-0.5, -0.6), (-0.55, 0)],
    [(-0.3, 0), (-0.35, -0.45), (-0.5, 0), (-0.7, -0.45), (-0.85, 0), (-1.05, -0.45), (-1.2, 0)],
    [(-0.7, 0), (-0.9, -0.5), (-0.5, -0.8), (-0.3, -0.3), (-0.8, 0)],
    [(-0.5, 0), (-0.5, -2.4), (-0.6, -0.1), (-0.8, 0)],
    [(-0.9, -0.1), (-0.6, -0.7), (0.3, -0.3), (-1.1, 0.2)],
    [(-0.9, 0), (-0.2, -0.8), (0.3, -0.3), (-1.2, 0.1)],
    [(-0.4, 0), (-0.6, 0.5), (-0.9, 0.1), (-0.5, -0.1), (-1, 0)],
    [(-1.2, 0.15), (-2.6, 0.1)],
    [(-0.6, 0.05)],
)
_ENDINGS = (
    [(-0.1, 0.8), (-0.8, 1.3), (-1.5, 0.9), (-1.4, 0.1)],
    [(-0.1, 0.5), (-1.1, 1.2)],
    [(-0.4, 0), (-0.45, -0.6), (-0.4, -2.3)],
    [(-0.8, 0.2), (-2.6, 0.2), (-2.7, -0.5)],
    [(-0.5, 0), (-0.6, 0.4), (-0.55, 1.8)],
    [(-0.6, 0.2), (0.1, 0.6), (-0.5, 1.2), (-1.5, 1.1), (-1.4, 0.3)],
    [(0, -0.7), (0.4, 0), (-0.7, 0.15)],
    [(-0.9, 0.4), (-1, 1.5), (0.4, 1.6)],
)


@cache
def font(name: str) -> dict[str, Glyph]:
    fonts = HersheyFonts()
    fonts.load_default_font(name)
    unit = 9 if name in ("cursive", "scripts") else 14
    glyphs = {
        key: [np.array(line, float) for line in glyph.strokes] for key, glyph in fonts.all_glyphs.items()
    }
    return {key: [(line - (0, 9)) / unit for line in lines] for key, lines in glyphs.items() if lines}


def joined_piece(pen: Pen) -> Glyph:
    """Letters joined from right to left in one stroke, followed by their dots and bars."""
    luck = pen.rng.random()
    if luck < 0.16:
        return [pen.line((0, -pen.between(1.5, 2.4)), (pen.between(-0.1, 0.25), 0))]
    controls = [np.array([[pen.between(-0.2, 0.2), -pen.pick((0.1, 0.5, 0.7, 2.2))], [0, 0]])]
    marks: list[Points] = []
    bodies = [pen.pick(_JOINED) for _ in range(pen.pick((0, 0, 1, 1, 2, 2, 3, 4)))]
    for body in [*bodies, pen.pick(_ENDINGS)]:
        shape = np.array(body) * (pen.spread(0.7, 1.5), pen.spread(0.7, 1.3)) + controls[-1][-1] + (0, 0.08)
        controls.append(shape + pen.rng.normal(0, 0.07, shape.shape))
        spot = shape.mean(axis=0) + np.array([0, pen.pick((-1, -1, 1)) * pen.between(0.8, 1.5)])
        style = pen.rng.random()
        if style < 0.25:
            marks.append(pen.dot(spot, 0.1))
        elif style < 0.4:
            marks.append(pen.line(spot, spot - (pen.between(0.3, 0.7), pen.between(-0.15, 0.15))))
        elif style < 0.48:
            marks.append(
                pen.curve(
                    spot + np.array([(0.3, 0.1), (0, -0.4), (-0.3, 0.1), (0.2, 0.1)])[: pen.count(3, 4)]
                )
            )
        elif style < 0.58:
            rise = [spot + np.array([0, -0.4 * i]) for i in range(pen.count(1, 2))]
            marks += [pen.line(start + np.array([pen.between(1, 2.2), -1]), start) for start in rise]
    return [pen.curve(np.vstack(controls), 2), *marks]


def square_character(pen: Pen, low: Points, high: Points, depth: int = 0) -> Glyph:
    """A character in the manner of Chinese: radicals side by side or stacked in a square."""
    if depth < 2 and pen.chance(0.85 if depth == 0 else 0.4):
        axis, cut = depth if pen.chance(0.7) else 1 - depth, pen.between(0.35, 0.55)
        first_end, second_start = high.copy(), low.copy()
        first_end[axis] = low[axis] + (high - low)[axis] * (cut - 0.04)
        second_start[axis] = low[axis] + (high - low)[axis] * (cut + 0.04)
        return square_character(pen, low, first_end, depth + 1) + square_character(
            pen, second_start, high, depth + 1
        )
    bars = [[(0, y), (1, y - 0.05)] for y in np.linspace(0.2, 0.9, 3)[: pen.count(1, 3)]]
    stem, sweeps = [(0.5, 0), (0.5, 1)], [[(0.5, 0.2), (0.35, 0.7), (0, 1)], [(0.5, 0.4), (0.7, 0.8), (1, 1)]]
    frame = [[(0.1, 0.1), (0.1, 0.95)], [(0.1, 0.1), (0.9, 0.05), (0.9, 0.95)], [(0.1, 0.9), (0.9, 0.9)]]
    drops = [[(0.2, y), (0.55, y + 0.15)] for y in (0.05, 0.4, 0.75)]
    hook = [(0.1, 0.15), (0.9, 0.1), (0.5, 0.4), (0.55, 1), (0.3, 0.85)]
    radicals: tuple[Sequence[Sequence[tuple[float, float]]], ...] = (
        [*bars, stem],
        [bars[0], stem, *sweeps],
        frame,
        [*frame, *bars[:2]],
        drops,
        [hook, bars[-1]],
        sweeps,
    )
    strokes = [np.array(stroke) + pen.rng.normal(0, 0.05, (len(stroke), 2)) for stroke in pen.pick(radicals)]
    return [pen.path(low + stroke * (high - low)) for stroke in strokes]
