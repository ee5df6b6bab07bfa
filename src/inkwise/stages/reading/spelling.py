"""Gives a decoded word back its capitals and accents, from what the model saw and the language allows."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TypeAlias

from inkwise.stages.reading.languages import GREEK
from inkwise.stages.reading.lexicon import Lexicon

Seen: TypeAlias = Mapping[str, float]  # the forms of one letter, such as e, E and é, with their shares

MISSED_ACCENT = 0.1
CASE_DOUBT = 0.03
SAME_SHAPE_DOUBT = 0.25
SAME_SHAPE = "ckmopsuvwxyz"  # whose capitals are only larger
COMMONEST, EVERYDAY = 3e-4, 2e-5  # shares of all words: such as "find", and such as "feed"
# In nats:
CAPITAL_COST = 0.8
COMMON_CAPITAL_COST = 2.5
ALL_CAPITALS_COST = 2.0
CASE_CHANGE_COST = 0.7  # inside a word, as in camelCase


def spelt(word: str, seen: Sequence[Seen], lexicon: Lexicon, starts_sentence: bool) -> str:
    accented = _accented(word, seen, lexicon)
    if len(word) > 1 and accented.endswith("\u03c3"):
        accented = accented[:-1] + "ς"
    if word == "i" and lexicon.language == "en" and seen[0].get("I", 0) > 0.01:
        return "I"
    if word[0] in GREEK:  # which the model sees as Latin letters of either case
        return accented.capitalize() if starts_sentence else accented
    share = lexicon.share(word)
    cost = COMMON_CAPITAL_COST if share > COMMONEST and len(word) > 1 else CAPITAL_COST
    if lexicon.language == "de":  # whose nouns have one
        cost -= CAPITAL_COST
    capitals = _capitals(word, seen, 0 if starts_sentence else cost, may_mix=share < EVERYDAY)
    pairs = zip(accented, capitals, strict=True)
    return "".join(letter.upper() if is_capital and letter != "ß" else letter for letter, is_capital in pairs)


def _accented(word: str, seen: Sequence[Seen], lexicon: Lexicon) -> str:
    def share(letter: str, forms: Seen) -> float:
        return forms.get(letter, 0) + forms.get(letter.upper(), 0)

    def score(spelling: str) -> float:
        pairs = zip(spelling, seen, strict=False)
        return listed[spelling] * math.prod(share(letter, forms) + MISSED_ACCENT for letter, forms in pairs)

    listed = lexicon.spellings(word)
    if fitting := [spelling for spelling in listed if len(spelling) == len(word)]:
        return max(fitting, key=listed.__getitem__ if word[0] in GREEK else score)
    if lexicon.language == "en":
        return word
    pairs = zip(word, seen, strict=True)
    return "".join(max(forms, key=forms.__getitem__, default=letter).lower()[0] for letter, forms in pairs)


def _capitals(word: str, seen: Sequence[Seen], capital_cost: float, may_mix: bool) -> list[bool]:
    odds = []
    for letter, forms in zip(word, seen, strict=True):
        capital = sum(share for form, share in forms.items() if form.isupper())
        doubt = SAME_SHAPE_DOUBT if letter in SAME_SHAPE else CASE_DOUBT
        odds.append(math.log((capital + doubt) / (max(1 - capital, 0) + doubt)))
    rest, as_seen = len(word) - 1, [odd > 0 for odd in odds]
    patterns = [
        ([False] * len(word), 0.0),
        ([True] + [False] * rest, capital_cost),
        ([True] * len(word), ALL_CAPITALS_COST),
    ]
    if may_mix:
        changes = sum(second > first for first, second in pairwise(as_seen))
        patterns.append((as_seen, ALL_CAPITALS_COST + CASE_CHANGE_COST * changes))

    def score(pattern: tuple[list[bool], float]) -> float:
        return sum(odd for odd, is_capital in zip(odds, pattern[0], strict=True) if is_capital) - pattern[1]

    return max(patterns, key=score)[0]
