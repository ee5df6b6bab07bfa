"""What a model sees along a line, as characters and as the plain symbols that are decoded."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from inkwise.stages.reading.ctc import Matrix
from inkwise.stages.reading.folding import plain_letters

BLANK = ""  # what a frame holds between two characters
FAINTEST = 0.003  # of a symbol that is no letter of the language, in its best frame
FLOOR = 1e-5
SHARPNESS = 0.8  # a model of print is too sure of itself on handwriting
MISSED_SPACE = 0.0005  # of a blank


@dataclass(frozen=True, slots=True)
class Frames:
    """A row for each step along the line, and a column for each of `names`, of which BLANK is first."""

    names: Sequence[str]
    probabilities: Matrix

    def best_path(self) -> str:
        best = self.probabilities.argmax(axis=1)
        return "".join(self.names[n] for n in best[np.diff(best, prepend=0) != 0])

    def in_symbols(self, letters: str) -> "Frames":
        """Without case and accents. After BLANK come the letters, a space, and whatever else was seen."""
        seen = [symbol_of(self.names[n]) for n in np.flatnonzero(self.probabilities.max(axis=0) > FAINTEST)]
        columns = {name: n for n, name in enumerate(dict.fromkeys([BLANK, *letters, " ", *seen]))}
        sums = np.zeros((len(self.names), len(columns) + 1))
        sums[np.arange(len(sums)), [columns.get(symbol_of(name), -1) for name in self.names]] = 1
        matrix = self.probabilities @ sums[:, :-1] + FLOOR
        matrix[:, columns[" "]] += MISSED_SPACE * matrix[:, 0]
        matrix **= SHARPNESS
        return Frames(list(columns), matrix / matrix.sum(axis=1, keepdims=True))


@lru_cache(20_000)
def symbol_of(character: str) -> str:
    if len(character) != 1:
        return character
    is_variant = (
        unicodedata.category(character) in ("Lu", "Ll") or unicodedata.east_asian_width(character) == "F"
    )
    return plain if is_variant and len(plain := plain_letters(character)) == 1 else character
