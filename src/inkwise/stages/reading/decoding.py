"""The likeliest text of a line: a beam search, symbol by symbol, that weighs the ink and the language."""

import math
import string
from typing import NamedTuple

import numpy as np

from inkwise.stages.reading import ctc
from inkwise.stages.reading.folding import is_unspaced
from inkwise.stages.reading.frames import Frames
from inkwise.stages.reading.lexicon import Lexicon

BEAM = 36
BEAM_DEPTH = 10.5  # nats behind the best prefix
HOPELESS = 5.0  # nats behind the best whole text
LANGUAGE_WEIGHT = 0.68
SYMBOL_BONUS = 2.3  # makes up for what the language charges for any symbol

LETTER, SPACE, DIGIT, SIGN, UNSPACED = range(5)
# How likely each kind of symbol (a column) is after each kind (a row), a word counting as one letter.
FOLLOWS = np.array(
    [
        [0.00, 0.85, 0.01, 0.14, 0.01],
        [0.81, 0.00, 0.10, 0.09, 0.50],
        [0.04, 0.34, 0.40, 0.22, 0.10],
        [0.25, 0.60, 0.05, 0.10, 0.50],
        [0.02, 0.10, 0.02, 0.08, 0.80],
    ]
)
SIGN_SHARES = dict.fromkeys(",.-:()=", 0.11) | dict.fromkeys("'/→\"?+_、。[]*!", 0.03)
RARE_SIGN = 0.005
RARE_CHARACTER = 1e-5
LONGEST_WORD = 60


class _Prefix(NamedTuple):
    text: str = ""
    word: str = ""  # the letters at its end
    before: str = ""  # the word before those, if only a space lies between


def decode(symbols: Frames, lexicon: Lexicon) -> str:
    """The text in plain letters, from frames that are `in_symbols` of the lexicon."""
    frames, names, space = symbols.probabilities, symbols.names[1:], len(lexicon.letters)
    kinds, shares = map(np.array, zip(*(_kind_and_share(name, lexicon) for name in names), strict=True))
    follows = FOLLOWS[:, kinds] * shares
    follows[:, :space] *= lexicon.next_letters("")[:-1]

    prefixes, last, language = [_Prefix()], np.array([space]), np.zeros(1)
    on_label, on_blank = np.zeros((1, len(frames) + 1)), np.append(1, frames[:, 0].cumprod())[None]
    best_text, best = "", -math.inf
    while True:
        chances, ends = _next_symbols(prefixes, follows[kinds[last]], lexicon)
        wholes = _log(on_label[:, -1] + on_blank[:, -1]) + language + LANGUAGE_WEIGHT * _log(ends)
        wholes[last == space] -= SYMBOL_BONUS
        if wholes.max() > best:
            best_text, best = prefixes[wholes.argmax()].text, wholes.max()

        # The probability that the line starts with each prefix and symbol. A double letter needs a blank.
        ink = (on_label + on_blank)[:, :-1] @ frames[:, 1:]
        ink[np.arange(len(last)), last] = (on_blank[:, :-1] * frames[:, last + 1].T).sum(axis=1)
        grown = (language[:, None] + LANGUAGE_WEIGHT * _log(chances) + SYMBOL_BONUS).ravel()
        scores = _log(ink).ravel() + grown
        chosen = np.flatnonzero(
            (scores > max(scores.max() - BEAM_DEPTH, best - HOPELESS)) & (ink.ravel() > 0)
        )
        if not len(chosen):
            return best_text
        chosen = chosen[np.argsort(-scores[chosen])[:BEAM]]

        parents, added = np.divmod(chosen, len(names))
        entries = on_blank[parents] + on_label[parents] * (added != last[parents])[:, None]
        on_label, on_blank = np.zeros_like(entries), np.zeros_like(entries)
        ctc.extend(frames, added + 1, entries, on_label, on_blank)
        steps = zip(map(prefixes.__getitem__, parents.tolist()), added.tolist(), strict=True)
        prefixes = [
            _Prefix(text + names[n], word + names[n], before)
            if n < space
            else _Prefix(text + names[n], "", word if n == space else "")
            for (text, word, before), n in steps
        ]
        language, last = grown[chosen], added


def _next_symbols(
    prefixes: list[_Prefix], chances: ctc.Matrix, lexicon: Lexicon
) -> tuple[ctc.Matrix, ctc.Matrix]:
    """The chances of each symbol after each prefix, and of its last word being whole."""
    ends = np.ones(len(prefixes))
    if rows := [row for row, prefix in enumerate(prefixes) if prefix.word]:
        letters = np.array([lexicon.next_letters(prefixes[row].word) for row in rows])
        letters[[len(prefixes[row].word) >= LONGEST_WORD for row in rows], :-1] = 0
        ends[rows] = letters[:, -1] * [
            lexicon.pair_odds(prefixes[row].before, prefixes[row].word) for row in rows
        ]
        chances *= ends[:, None]
        chances[rows, : len(lexicon.letters)] = letters[:, :-1]
    return chances, ends


def _kind_and_share(name: str, lexicon: Lexicon) -> tuple[int, float]:
    if name == " ":
        return SPACE, 1.0
    if name in lexicon.letters:
        return LETTER, 1.0
    if name in string.digits:
        return DIGIT, 0.1
    if is_unspaced(name):
        return UNSPACED, lexicon.unspaced.get(name, 0) + RARE_CHARACTER
    return SIGN, SIGN_SHARES.get(name, RARE_SIGN)


def _log(probabilities: ctc.Matrix) -> ctc.Matrix:
    return np.log(probabilities + 1e-300)
