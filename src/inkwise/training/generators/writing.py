"""Handwriting with known lines and blocks."""

from collections.abc import Callable
from functools import partial

import numpy as np

from inkwise.geometry.pen import fit, rotation
from inkwise.training.generators.formulas import formula, operator
from inkwise.training.generators.letters import Lettering, in_a_row
from inkwise.training.generators.scripts import square_character
from inkwise.training.sketch import UNKNOWN, Column, Sketch
from inkwise.training.specimens import opening

Maker = Callable[[], Sketch]
TAGS = ("yes", "no", "Yes", "No", "YES", "NO", "true", "if", "on", "0", "1", "1", "0,1", "A", "B", "C", "S")


class Hand(Lettering):
    def line(self, words: int, longest: int = 11) -> Sketch:
        pen = self.pen
        if self.own.lines and words > 1 and pen.chance(0.5):
            return self.copy(opening(pen.pick(self.own.lines), words * 5))
        parts = [self.word(longest) for _ in range(words)]
        if words > 2 and pen.chance(0.25) and not self.leftwards:
            sign, sum_ = partial(operator, self), partial(formula, self, 2)
            makers: tuple[Maker, ...] = (sign, sign, self.symbol, sum_)
            parts[pen.count(1, words - 1)] = pen.pick(makers)()
        if self.leftwards:
            parts = [part.moved((0, 0), np.diag([-1.0, 1.0])) for part in parts]
        parts = [part.moved((0, pen.rng.normal(0, self.untidiness * 1.5))) for part in parts]
        line = in_a_row(parts, self.space)
        return line.moved((0, 0), np.diag([-1.0 if self.leftwards else 1.0, 1.0])).as_line()

    def space(self) -> float:
        pen = self.pen
        return pen.between(1.8, 3.6) if pen.chance(0.04) else self.word_gap * pen.spread(0.7, 1.5)

    def stack(self, lines: list[Sketch], centred: bool = False, indent: float = 0) -> Sketch:
        """The lines as one block. Ascenders may run into the line above, but nothing taller does."""
        pen, placed, y, floor = self.pen, [], 0.0, -np.inf
        tilt, overlap = pen.rng.normal(0, 0.03), pen.between(-0.8, 0.5)
        for line in lines:
            low, high = line.bounds()
            y = max(y, floor - low[1] - overlap)
            x = pen.rng.normal(0, 0.4) - centred * (low[0] + high[0]) / 2 + indent * pen.count(0, 2)
            placed.append(line.moved((x, y), rotation(tilt + pen.rng.normal(0, 0.008))))
            y, floor = y + self.leading * pen.spread(0.92, 1.1), y + high[1]
        return Sketch.join(placed).united(Column.BLOCK)

    def label(self) -> Sketch:
        """What people write in or beside a shape."""
        pen = self.pen
        if pen.chance(0.2):
            return self.tag()
        if pen.chance(0.12):
            return formula(self, pen.count(2, 3), depth=0)
        lines = [self.line(pen.pick((1, 1, 1, 2, 2)), 8) for _ in range(pen.pick((1, 1, 1, 1, 2, 2, 3)))]
        return self.stack(lines, centred=pen.chance(0.6))

    def tag(self) -> Sketch:
        """A very short label."""
        pen, tags = self.pen, self.corpus.specimens.tags
        if tags and pen.chance(0.35):
            return self.copy(pen.pick(self.own.tags if len(self.own.tags) > 8 else tags))
        luck = pen.rng.random()
        if luck < 0.25:
            return self.spell(pen.pick(TAGS))
        if luck < 0.5:
            return self.variable()
        return self.number() if luck < 0.75 else self.word(5)

    def variable(self) -> Sketch:
        """A symbol on its own. Whether a lone letter is mathematics cannot be seen."""
        return self.symbol().labelled(Column.LINE_ROLE, UNKNOWN)

    def upright(self) -> Sketch:
        """A line that runs up or down the page: turned, or in square characters one below another."""
        pen = self.pen
        if self.style != "square":
            return self.line(pen.count(1, 3), 8).moved((0, 0), rotation(pen.pick((-1.57, -1.57, 1.57))))
        corners, step = (np.zeros(2), np.full(2, 1.8)), pen.between(2, 2.6)
        characters = [
            fit(square_character(pen, *corners), (0, row * step), 1.8) for row in range(pen.count(3, 8))
        ]
        return Sketch.join(map(Sketch.text, characters)).as_line().unsure(Column.WORD)
