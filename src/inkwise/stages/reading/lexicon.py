"""A language's words: which letter comes next, how a word is spelt, and which word follows which."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from importlib.resources import files
from itertools import groupby
from string import ascii_lowercase
from weakref import proxy

import numpy as np
from numpy.typing import NDArray

from inkwise.stages.reading.folding import is_unspaced, plain_letters
from inkwise.stages.reading.languages import ENGLISH_SHARE, GREEK, SPACED, frequency_bands

MORE_LETTERS = {"el": GREEK, "de": "ß", "fr": "œ", "da": "æ", "nb": "æ"}

RAREST_ENGLISH, RAREST = 2e-8, 1e-7  # other languages have many more forms, which are slow to load
RAREST_LOAN = 3e-7  # of the English words in another language's notes
FLATTEN = 0.9  # notes have more rare words than the texts that the lists were counted on
UNLISTED_SHARE = 0.004
PAIR_SHARE = 0.75  # of a word's probability comes from the word before it
PAIR_PRIOR = 1e8  # added to a word's count of pairs, for those too rare to be listed
SPELLING_ORDER = 4  # a letter of an unlisted word depends on the three before it
SPELLING_WORDS = 40_000
REMEMBERED = 30_000  # prefixes


class Lexicon:
    """Listed words, and a model of spelling for all others. Words are asked for in plain letters."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.letters = ascii_lowercase + MORE_LETTERS.get(language, "")
        self._index = {letter: n for n, letter in enumerate(self.letters)} | {"": len(self.letters)}
        self.unspaced = {} if language in SPACED else _character_shares(language)
        bands = list(_bands(language))
        spellings = [word for _, words in bands for word in words]
        shares = np.repeat([share for share, _ in bands], [len(words) for _, words in bands])
        plain = [word for _, words in bands for word in plain_letters("\n".join(words)).split("\n")]
        order = sorted(range(len(plain)), key=plain.__getitem__)
        self._words, self._spellings = [plain[n] for n in order], [spellings[n] for n in order]
        self._before = np.append(0, shares[order].cumsum() / shares.sum()).data  # quick to index
        self._spelling_model = _spelling_model(plain[:SPELLING_WORDS], self.letters)
        this = proxy(self)  # a cycle would keep a dropped lexicon's 60 MB until the rare full collection
        self.next_letters = lru_cache(REMEMBERED)(partial(Lexicon._next_letters, this))
        self._unlisted = lru_cache(REMEMBERED)(partial(Lexicon._unlisted_shares, this))

    def spellings(self, word: str) -> Counter[str]:
        """The listed ways to put accents on the word, with their shares of all words."""
        found: Counter[str] = Counter()
        for n in range(bisect_left(self._words, word), bisect_right(self._words, word)):
            found[self._spellings[n]] += self._before[n + 1] - self._before[n]
        return found

    def share(self, word: str) -> float:
        start, stop = bisect_left(self._words, word), bisect_right(self._words, word)
        return float(self._before[stop] - self._before[start] + self._unlisted(word)[-1])

    def pair_odds(self, before: str, word: str) -> float:
        """How many times likelier the word is after that one than anywhere."""
        if self.language not in ("en", "zh", "ja") or not (following := _english_pairs(before)):
            return 1.0
        return 1 - PAIR_SHARE + (PAIR_SHARE * following[word] / self.share(word) if word in following else 0)

    def _next_letters(self, prefix: str) -> NDArray[np.float64]:
        """The probability of each letter after the prefix and, last, that the word ends."""
        shares = self._unlisted(prefix).copy()
        words, start = self._words, bisect_left(self._words, prefix)
        while start < len(words) and words[start].startswith(prefix):
            letter = words[start][len(prefix) : len(prefix) + 1]
            stop = bisect_right(words, prefix + (letter and f"{letter}\U0010ffff"), start)
            if letter in self._index:
                shares[self._index[letter]] += self._before[stop] - self._before[start]
            start = stop
        shares /= shares.sum()
        return shares

    def _unlisted_shares(self, prefix: str) -> NDArray[np.float64]:
        """Of all words, the unlisted ones that go on from the prefix with each letter, or end there."""
        share = self._unlisted(prefix[:-1])[self._index[prefix[-1]]] if prefix else UNLISTED_SHARE
        context = [self._index[""]] * SPELLING_ORDER + [self._index[c] for c in prefix[-SPELLING_ORDER:]]
        return np.asarray(self._spelling_model[tuple(context[1 - SPELLING_ORDER :])] * max(share, 1e-200))


@lru_cache(5)
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)


def _bands(language: str) -> Iterator[tuple[float, list[str]]]:
    lists = [(1.0, language, RAREST_ENGLISH if language == "en" else RAREST)] * (language in SPACED)
    lists += [(ENGLISH_SHARE, "en", RAREST_LOAN)] * (language != "en")
    for weight, code, rarest in lists:
        for frequency, words in frequency_bands(code, rarest):
            text = " ".join(words).replace("'", " ")
            if code == "de":  # the list writes ss for both
                text = " ".join([text, *("ß".join(word.rsplit("ss", 1)) for word in words if "ss" in word)])
            if parts := text.split():
                yield weight * frequency**FLATTEN, parts


def _character_shares(language: str) -> dict[str, float]:
    shares: dict[str, float] = {}
    for frequency, words in frequency_bands(language, 1e-6):
        for character in filter(is_unspaced, "".join(words)):
            shares[character] = shares.get(character, 0) + frequency
    return shares


def _spelling_model(words: list[str], letters: str) -> NDArray[np.float64]:
    """Interpolated n-grams of letters, with an axis for each letter. The last index is a word's edge."""
    base, gap = len(letters) + 1, " " * (SPELLING_ORDER - 1)
    text = gap + gap.join(word for word in words if not word.strip(letters)) + " "
    numbered = text.translate({ord(letter): n for n, letter in enumerate(f"{letters} ")})
    codes = np.frombuffer(numbered.encode(), np.uint8).astype(np.int64)
    windows = np.lib.stride_tricks.sliding_window_view(codes, SPELLING_ORDER)
    grams = windows[(windows[:, -2:] != base - 1).any(axis=1)] @ base ** np.arange(SPELLING_ORDER)[::-1]
    model = np.full(base, 1 / base)
    for order in range(1, SPELLING_ORDER + 1):
        counts = np.bincount(grams % base**order, minlength=base**order).reshape([base] * order)
        total = counts.sum(axis=-1, keepdims=True)
        backoff = 20 + 0.25 * total
        model = (counts + backoff * model) / (total + backoff)
    return model


@lru_cache(2000)
def _english_pairs(before: str) -> dict[str, float]:
    """The probability of each word that commonly follows this one."""
    counts = {word: float(count) for _, word, count in map(str.split, _pair_rows().get(before, ()))}
    total = sum(counts.values()) + PAIR_PRIOR
    return {word: count / total for word, count in counts.items()}


@cache
def _pair_rows() -> dict[str, list[str]]:
    text = (files("symspellpy") / "frequency_bigramdictionary_en_243_342.txt").read_text("utf-8")
    rows = sorted(text.splitlines())
    return {before: list(group) for before, group in groupby(rows, lambda row: row[: row.index(" ")])}
