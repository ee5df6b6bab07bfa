"""Letters and words in one hand, made of real ones where there are some."""

from collections.abc import Callable

import numpy as np

from inkwise.geometry.pen import Pen, fit
from inkwise.geometry.polylines import bounds
from inkwise.ink import Points
from inkwise.training.corpus import Corpus, Glyph
from inkwise.training.generators.scripts import font, joined_piece, square_character
from inkwise.training.sketch import Column, Sketch
from inkwise.training.specimens import Specimens

LETTERS = "eeeeetttttaaaaooooiiiiinnnnsssshhrrrddllccuummwffggyyppbvkjxqz"
WORD_LENGTHS = (1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 11)


def in_a_row(parts: list[Sketch], gap: Callable[[], float]) -> Sketch:
    """The parts laid out from x = 0 to the right, at the height they have."""
    placed, x = [], 0.0
    for part in parts:
        low, high = part.bounds()
        placed.append(part.moved((x - low[0], 0)))
        x += high[0] - low[0] + gap()
    return Sketch.join(placed)


class Lettering:
    """One writer: letters, a slant and a spacing. Text stands on y = 0, its small letters 1 high."""

    def __init__(self, pen: Pen, corpus: Corpus, real: bool = False) -> None:
        """`real` keeps words to pieces of real lines, which are also the quickest to make."""
        self.pen, self.corpus = pen, corpus
        styles = ["print"] * 4 + ["capitals", "cursive", "cursive"]
        styles += ["copied"] * 6 + ["respaced"] * 6 if corpus.phrases else []
        styles += ["specimens"] * 22 if corpus.writers else []
        styles += ["joined"] * 3 + ["square"] + (["alphabet"] * 2 if corpus.alphabets else [])
        self.style = "copied" if real and corpus.phrases else pen.pick(styles)
        self.own = pen.pick(corpus.writers) if self.style == "specimens" else Specimens()
        self.leftwards = self.style == "joined" or (self.style == "alphabet" and pen.chance(0.25))
        self.phrases = pen.pick(corpus.phrases) if corpus.phrases else []
        self.alphabet = pen.pick(pen.pick(list(corpus.alphabets.values()))) if corpus.alphabets else []
        self.letter_gap = pen.between(-0.25, 0.25) if self.style == "joined" else pen.spread(0.06, 0.4)
        self.word_gap = max(self.letter_gap, 0) * 1.4 + pen.spread(0.45, 1.7)
        self.leading = pen.spread(1.9, 4.2) + (self.style == "joined")
        self.untidiness = pen.spread(0.03, 0.17)  # the highest is that of a mouse
        self.lifts = pen.between(0.05, 0.7) if self.style == "cursive" else pen.pick((1, 1, 0.8))
        self.late_dots = pen.chance(0.5)
        slant = pen.rng.normal(0.05, 0.1 if self.style in ("copied", "respaced", "specimens") else 0.2)
        self.skew = np.array([[pen.spread(0.75, 1.35), 0], [-slant, 1]])

    def spell(self, text: str, face: str = "futural") -> Sketch:
        """Those very characters, as one word."""
        return self._set([self._letter(character, face) for character in text], joins=text.isalpha())

    def copy(self, specimen: Sketch) -> Sketch:
        """Real ink, at this hand's slant."""
        return specimen.renumbered().moved((0, 0), self.skew)

    def number(self) -> Sketch:
        pen = self.pen
        digits = "".join(pen.pick("0001112345678955") for _ in range(pen.pick((1, 1, 1, 2, 2, 3))))
        return self.spell(digits + pen.pick(("",) * 8 + (".5", "%")))

    def symbol(self) -> Sketch:
        """A variable, perhaps with an index."""
        pen = self.pen
        if pen.chance(0.15):
            base = self.spell(pen.pick("abdehlmpqrswDFS"), "greeks")
        else:
            base = self.spell(pen.pick("xxyyzabcfiknnmtuvABCDEFHILMNOPRSTVXY"))
        if pen.chance(0.7):
            return base
        index = self.spell(pen.pick("0122ijn'")).moved((0, pen.pick((0.45, 0.45, -1.1))), 0.55)
        return in_a_row([base, index], lambda: 0.1).united(Column.WORD, Column.LINE, Column.BLOCK)

    def word(self, longest: int = 11) -> Sketch:
        pen, length = self.pen, min(self.pen.pick(WORD_LENGTHS), longest)
        if self.style == "specimens":
            words = [pen.pick(self.own.words) for _ in range(1 if longest > 8 else 3)]
            return self.copy(min(words, key=len)).as_line()
        if self.style == "copied":
            return self._copy(length + 1)
        if self.style == "joined":
            return self._set([joined_piece(pen) for _ in range(1 + length // 3)])
        if self.style == "square":
            corners = np.array([0.0, -1.8]), np.array([1.8, 0.2])
            return self._set([square_character(pen, *corners) for _ in range(1 + length // 3)])
        if self.style == "alphabet":
            return self._set(
                [fit(pen.pick(self.alphabet), (0, -0.6), pen.spread(1.1, 1.7)) for _ in range(length)]
            )
        if self.style == "respaced":
            glyphs: list[Glyph] = []
            while length > 0:
                phrase = pen.pick(self.phrases)
                for glyph in phrase[pen.count(0, len(phrase) - 1) :][:length]:
                    if length > 0:
                        glyphs.append(glyph)
                        length -= max(1, round(max(np.ptp(line[:, 0]) for line in glyph)))
            return self._set(glyphs)
        if pen.chance(0.06):
            return self.number()
        text = "".join(pen.pick(LETTERS) for _ in range(length))
        text = text.upper() if self.style == "capitals" else text.capitalize() if pen.chance(0.2) else text
        text = pen.pick(
            ("{}",) * 30 + ("{}.", "{}.", "{},", "{},", "{}:", "({})", "{}?", "{}!", '"{}"', "{}'s")
        ).format(text)
        return self.spell(text, "scripts" if self.style == "cursive" else "futural")

    def _letter(self, character: str, face: str) -> Glyph:
        pen = self.pen
        if character in ".:":
            return [pen.dot((0, y), 0.08) for y in (-0.9, -0.05)[character == "." :]]
        if character == ",":
            return [pen.line((0.1, -0.1), (-0.1, 0.35))]
        if character.isdigit() and "digits" in self.corpus.alphabets and pen.chance(0.5):
            return fit(pen.pick(pen.pick(self.corpus.alphabets["digits"])), (0, -0.7), 1.4)
        lines = font(face)[character]
        if character in "ij!?":
            lines = [pen.dot(line[0], 0.07) if np.ptp(line, axis=0).max() < 0.25 else line for line in lines]
            lines = sorted(lines, key=lambda line: -np.ptp(line[:, 1]))
        waves = pen.rng.normal(0, 1.6, (2, 3)), pen.rng.normal(0, self.untidiness, (3, 2))
        drawn: list[Points] = []
        for line in lines:
            line = line if len(line) != 2 else np.array([line[0], line.mean(axis=0), line[1]])
            line = (
                line
                + np.sin(line @ waves[0] + waves[1][:, 0] * 99) @ waves[1]
                + pen.near((0, 0), self.untidiness / 2)
            )
            # A font lifts the pen at every corner; a hand seldom does.
            gaps = [np.abs(drawn[-1][-1] - end).sum() for end in (line[0], line[-1])] if drawn else [9]
            if (
                character.isalnum()
                and np.ptp(line, axis=0).max() > 0.3
                and min(gaps) < pen.pick((0, 0.4, 0.4, 1.1))
            ):
                drawn[-1] = np.vstack([drawn[-1], line if gaps[0] <= gaps[-1] else line[::-1]])
            else:
                drawn.append(line)
        return drawn

    def _set(self, glyphs: list[Glyph], joins: bool = False) -> Sketch:
        pen, x = self.pen, 0.0
        lines: list[Points] = []
        dots: list[Points] = []
        for glyph in glyphs:
            low, high = bounds(glyph[:1] if self.style == "joined" else glyph)
            size = 1 + pen.rng.normal(0, self.untidiness)
            width = (high[0] - low[0]) * size
            shift = (
                (-x - width if self.leftwards else x) - low[0] * size,
                pen.rng.normal(0, self.untidiness),
            )
            placed = [line * size + shift for line in glyph]
            if joins and self.late_dots:
                dots += [line for line in placed[1:] if np.ptp(line[:, 1]) < 0.25]
                placed = [placed[0], *(line for line in placed[1:] if np.ptp(line[:, 1]) >= 0.25)]
            if joins and lines and np.ptp(lines[-1][:, 1]) > 0.5 and not pen.chance(self.lifts):
                placed[0] = np.vstack([lines.pop(), placed[0]])
            lines += placed
            x += (
                width
                + self.letter_gap * (self.style != "cursive")
                + pen.rng.normal(0, 0.03 + abs(self.letter_gap) / 3)
            )
        return Sketch.text(lines + dots).moved((0, 0), self.skew)

    def _copy(self, glyphs: int) -> Sketch:
        """A piece of a real line as it was written, so with words unknown."""
        phrase = self.pen.pick(self.phrases)
        start = self.pen.count(0, max(len(phrase) - glyphs, 0))
        lines = [line for glyph in phrase[start : start + glyphs] for line in glyph]
        return Sketch.text(lines).moved((0, 0), self.skew).unsure(Column.WORD)
