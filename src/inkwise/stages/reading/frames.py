"""What a model sees along a line, as characters and as the plain symbols that are decoded."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from inkwise.stages.reading.ctc import Matrix
from inkwise.stages.reading.folding import is_unspaced, plain_letters
from inkwise.stages.reading.lexicon import Lexicon

BLANK = ""  # what a frame holds between two characters
FAINTEST = 0.003  # of a symbol that is no letter of the language, in its best frame
FLOOR = 1e-5
SHARPNESS = 0.8  # a model of print is too sure of itself on handwriting
MISSED_SPACE = 0.0005  # of a blank


def _pairs(seen: str, meant: str, share: float) -> list[tuple[str, str, float]]:
    return [(one, other, share) for one, other in zip(seen, meant, strict=True)]


# What the model sees, what a hand may have meant by it, and how likely that is.
LOOKALIKES = [*_pairs("SO|", "501", 0.7), *_pairs("soIlZzgG", "50112296", 0.25), *_pairs("5011", "soli", 0.1)]
SIGNS_FOR_CHINESE = _pairs("十一二丁口。、", "+-=t0.,", 1.0)
GREEK_FOR_LATIN = _pairs(  # the model has hardly seen Greek
    "aABbyrdSSEeZHnJ0IiKkAλMHNvOonPpsoTtYuXxWw",
    "ααββγγδδσεεζηηθθιικκλλμμννοοπρρσσττυυχχωω",
    0.5,
)


@dataclass(frozen=True, slots=True)
class Frames:
    """A row for each step along the line, and a column for each of `names`, of which BLANK is first."""

    names: Sequence[str]
    probabilities: Matrix

    def best_path(self) -> str:
        best = self.probabilities.argmax(axis=1)
        return "".join(self.names[n] for n in best[np.diff(best, prepend=0) != 0])

    def in_symbols(self, lexicon: Lexicon) -> "Frames":
        """Without case and accents. After BLANK come the letters, a space, and whatever else was seen.

        A row falls short of 1 by what it gave to characters that the language lacks.
        """
        meanings = [_meanings(name, lexicon.language, bool(lexicon.unspaced)) for name in self.names]
        peaks = self.probabilities.max(axis=0).tolist()
        links = [(row, *meaning) for row, own in enumerate(meanings) for meaning in own]
        seen = [symbol for row, symbol, share in links if peaks[row] * share > FAINTEST]
        columns = {name: n for n, name in enumerate(dict.fromkeys([BLANK, *lexicon.letters, " ", *seen]))}
        sums = np.zeros((len(self.names), len(columns) + 1))
        for row, symbol, share in links:
            sums[row, columns.get(symbol, -1)] += share
        sums[[not own for own in meanings], -1] = 1
        matrix = self.probabilities @ sums + FLOOR
        matrix[:, columns[" "]] += MISSED_SPACE * matrix[:, 0]
        matrix **= SHARPNESS
        return Frames(list(columns), matrix[:, :-1] / matrix.sum(axis=1, keepdims=True))


@lru_cache(20_000)
def symbol_of(character: str) -> str:
    if len(character) != 1:
        return character
    is_wide = unicodedata.east_asian_width(character) == "F"
    is_variant = is_wide or unicodedata.category(character) in ("Lu", "Ll")
    return plain if is_variant and len(plain := plain_letters(character)) == 1 else character


@lru_cache(40_000)
def _meanings(character: str, language: str, has_unspaced: bool) -> list[tuple[str, float]]:
    """The symbols that a character may stand for, each with its weight."""
    pairs = [*LOOKALIKES, *SIGNS_FOR_CHINESE, *(GREEK_FOR_LATIN if language == "el" else ())]
    own = [(symbol_of(character), 1.0)] if has_unspaced or not is_unspaced(character) else []
    return own + [(meant, share) for seen, meant, share in pairs if seen == character]
