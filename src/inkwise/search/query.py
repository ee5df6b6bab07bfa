"""A query's words and phrases, and where a text holds them."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Self

from inkwise.errors import InkError
from inkwise.knowledge.aliases import canonical
from inkwise.stages.reading.folding import fold, is_unspaced

MAX_LETTERS = 200
SHORT = 4  # letters; such a term must start a word, or "cat" would find every "location"
NEARLY = 0.6  # the likeness of a word to what it was misread as
EVERYDAY_ALIASES = ("box", "circle", "oval", "square", "stick figure")

_TERM = re.compile(r'["“„«]([^"“”»]*)["“”»]?|([^\s"“”„«»]+)')


@dataclass(frozen=True, slots=True)
class Query:
    terms: tuple[str, ...]  # words and phrases, folded. A page must hold them all
    whole: str  # which may be the name of one drawing, such as "hot air balloon"

    @classmethod
    def parse(cls, text: str) -> Self:
        if len(text) > MAX_LETTERS:
            raise InkError(
                f"a query may have {MAX_LETTERS} characters at most, and this one has {len(text):,}"
            )
        terms = [fold(phrase or word) for phrase, word in _TERM.findall(text)]
        if not any(terms):
            raise InkError(f"the query {text!r} has no letters or digits")
        return cls(tuple(dict.fromkeys(filter(None, terms))), fold(text))


def drawing_name(term: str, in_text: bool) -> str:
    """Who looks for "data" or "process" in text does not mean every flowchart symbol of that name."""
    return fold(canonical(term)) if not in_text or term in EVERYDAY_ALIASES else term


def must_start_word(term: str) -> bool:
    return len(term) <= SHORT and not is_unspaced(term[0])


def holds(text: str, term: str) -> bool:
    """Both are folded. Chinese and Japanese may have spaces anywhere, as between lines."""
    if term not in text:
        return not term.isascii() and is_unspaced(term[0]) and term.replace(" ", "") in text.replace(" ", "")
    return not must_start_word(term) or any(
        not found.start() or text[found.start() - 1] == " " or is_unspaced(text[found.start() - 1])
        for found in re.finditer(re.escape(term), text)
    )


def may_be_misread(text: str, term: str) -> bool:
    """Whether a short term may start one of the text's words, though that was read otherwise."""
    return term not in text and any(likeness(word[: len(term)], term) >= NEARLY for word in text.split())


def likeness(word: str, term: str) -> float:
    return 1 if holds(word, term) else SequenceMatcher(None, word, term).ratio()
