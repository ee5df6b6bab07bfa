"""The languages that have a word list, and which of them a page is written in."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache

from inkwise.errors import InkError
from inkwise.stages.reading.folding import fold, is_unspaced, plain_letters

LANGUAGES = (
    *("en", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "nb", "fi", "pl", "cs", "sk", "sl", "hu", "ro"),
    *("ca", "tr", "id", "lt", "lv", "el", "zh", "ja"),
)
SPACED = LANGUAGES[:-2]
ALIASES = {"no": "nb", "nn": "nb"}

ENGLISH_SHARE = 0.1  # of the words in notes of another language
RAREST = 3e-6  # of the words that tell languages apart
MISREAD = {2: 3e-3, 3: 2e-4, 4: 1e-5}  # the chance of any given word of so many letters, as a misreading
LONG_MISREAD = 1e-6
HEAD_STARTS = dict.fromkeys(("de", "fr", "es", "pt", "it"), 1.5) | {"en": 4.0}  # in nats
SURELY_ENGLISH = 0.6  # of the longer words are in its list
UNSPACED_SHARE = 0.2  # of the letters


def checked_language(language: str) -> str:
    """The code of a language given as de, DE, de-AT or de_AT. Raises InkError if it has no word list."""
    code = str(language).strip().lower().replace("_", "-").partition("-")[0]
    code = ALIASES.get(code, code)
    if code not in LANGUAGES:
        raise InkError(f"cannot read the language {language!r}; the choices are {', '.join(LANGUAGES)}")
    return code


def language_of(text: str) -> str:
    """The likeliest language of a rough reading, and English when in doubt."""
    letters = [letter for letter in text if letter.isalpha()]
    unspaced = list(filter(is_unspaced, letters))
    if len(unspaced) >= max(UNSPACED_SHARE * len(letters), 2):
        return "ja" if sum("\u3040" <= sign <= "\u30ff" for sign in unspaced) > 0.2 * len(unspaced) else "zh"
    words = Counter(word for word in fold(text).split() if len(word) > 1 and word.isalpha())
    english = _common_words("en")
    listed = [word in english for word in words if len(word) > 4]
    if not words or sum(listed) > max(SURELY_ENGLISH * len(listed), 1):
        return "en"  # without the time to load every other list

    def evidence(language: str) -> float:
        own = _common_words(language)
        return HEAD_STARTS.get(language, 0) + sum(
            math.sqrt(count)
            * math.log(
                (1 - ENGLISH_SHARE) * own.get(word, 0)
                + ENGLISH_SHARE * english.get(word, 0)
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
    bands = list(frequency_bands(language, RAREST))[::-1]  # so that the commonest spelling counts
    return {word: share for share, words in bands for word in plain_letters(" ".join(words)).split()}
