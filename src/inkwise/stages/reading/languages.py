"""The languages that have a word list, and which of them a page is written in."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from inkwise.errors import InkError
from inkwise.stages.reading.folding import fold, is_unspaced, plain_letters

LANGUAGES = (
    *("en", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "nb", "fi", "pl", "cs", "sk", "sl", "hu", "ro"),
    *("ca", "tr", "id", "lt", "lv", "el", "zh", "ja"),
)
SPACED = LANGUAGES[:-2]
ALIASES = {"no": "nb", "nn": "nb"}
GREEK = "".join(map(chr, range(0x3B1, 0x3CA))).replace("ς", "")

ENGLISH_SHARE = 0.1  # of the words in notes of another language
RAREST = 5e-6  # of the words that tell languages apart
MISREAD = {2: 3e-3, 3: 2e-4, 4: 1e-5}  # the chance of any given word of so many letters, as a misreading
LONG_MISREAD = 1e-6
HEAD_STARTS = dict.fromkeys(("de", "fr", "es", "pt", "it"), 1.5) | {"en": 4.0}  # in nats
SURELY_ENGLISH = 0.6  # of the longer words are in its list
STEM = 5  # letters, which a misread word or a compound may still share with a listed word
STEM_SHARE = 0.4
UNSPACED_WORDS, LETTERS_AN_UNSPACED_WORD = 2, 100  # the least on a page of Chinese or Japanese
GREEK_WORDS, GREEK_SHARE = 2, 0.06  # the least on a Greek page


def checked_language(language: str) -> str:
    """The code of a language given as de, DE, de-AT or de_AT. Raises InkError if it has no word list."""
    code = str(language).strip().lower().replace("_", "-").partition("-")[0]
    code = ALIASES.get(code, code)
    if code not in LANGUAGES:
        raise InkError(f"cannot read the language {language!r}; the choices are {', '.join(LANGUAGES)}")
    return code


def language_of(text: str) -> str:
    """The likeliest language of a rough reading, and English when in doubt."""
    return _by_script(text) or _by_words(Counter(w for w in fold(text).split() if len(w) > 1 and w.isalpha()))


def language_of_line(text: str, of_page: str) -> str:
    """A remark in Chinese or Japanese may stand on a page of any language."""
    return of_page if of_page not in SPACED else _unspaced_language(text, 1) or of_page


def _unspaced_language(text: str, least_words: float) -> str | None:
    # Lone signs and digits often look Chinese to the model, so only characters that make words count.
    pairs = {one + two for one, two in pairwise(text) if is_unspaced(one) and is_unspaced(two) and one != two}
    if len(pairs) < least_words:
        return None
    chinese, japanese = (len(pairs & _common_pairs(code)) for code in ("zh", "ja"))
    return None if max(chinese, japanese) < least_words else "ja" if japanese > chinese else "zh"


def _by_script(text: str) -> str | None:
    if language := _unspaced_language(text, max(UNSPACED_WORDS, len(text) / LETTERS_AN_UNSPACED_WORD)):
        return language
    # The model reads Greek as a mixture of both alphabets. Formulas are one too, but have few long words.
    words = [word for word in plain_letters(text).split() if len(word) > 3 and word.isalpha()]
    greek = sum(any(letter in GREEK for letter in word) for word in words)
    return "el" if greek >= max(GREEK_WORDS, GREEK_SHARE * len(words)) else None


def _by_words(words: Counter[str]) -> str:
    english = _common_words("en")
    listed = [word in english for word in words if len(word) >= STEM]
    if not listed or sum(listed) > max(SURELY_ENGLISH * len(listed), 1):
        return "en"  # without the time to load every other list

    def chance(word: str, shares: dict[str, float]) -> float:
        return shares.get(word, 0) + (
            STEM_SHARE * shares.get(f"{word[:STEM]}-", 0) if len(word) > STEM else 0
        )

    def evidence(language: str) -> float:
        own = _common_words(language)
        return HEAD_STARTS.get(language, 0) + sum(
            math.sqrt(count)
            * math.log(
                (1 - ENGLISH_SHARE) * chance(word, own)
                + ENGLISH_SHARE * chance(word, english)
                + MISREAD.get(len(word), LONG_MISREAD)
            )
            for word, count in words.items()
        )

    return max(SPACED, key=evidence)


def frequency_bands(language: str, rarest: float) -> Iterator[tuple[float, list[str]]]:
    """The language's words, commonest first, in lists that share a frequency."""
    import wordfreq

    # Read from the file, since wordfreq's other functions keep every list in memory for good.
    file = wordfreq.available_languages("small" if rarest >= 1e-6 else "best")[language]
    for centibels, words in enumerate(wordfreq.read_cBpack(file)):
        if words and (frequency := 10 ** (-centibels / 100)) >= rarest:
            yield frequency, words


@cache
def _common_words(language: str) -> dict[str, float]:
    """The share of each word's commonest spelling, and of each stem's commonest word as "stem-"."""
    shares: dict[str, float] = {}
    for share, spellings in reversed(list(frequency_bands(language, RAREST))):
        words = plain_letters(" ".join(spellings)).split()
        shares |= dict.fromkeys([*words, *{f"{word[:STEM]}-" for word in words if len(word) > STEM}], share)
    return shares


@cache
def _common_pairs(language: str) -> set[str]:
    """Characters that follow each other in a common word."""
    words = (word for _, words in frequency_bands(language, RAREST) for word in words)
    return {one + two for word in words for one, two in pairwise(word)}
