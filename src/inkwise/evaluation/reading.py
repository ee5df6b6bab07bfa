"""The measures of reading, over pages whose true lines have their text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inkwise.batch.sources import Source
from inkwise.evaluation.measures import Result, comparable_groups, is_latin
from inkwise.evaluation.score import Score
from inkwise.ink import Page
from inkwise.search.matching import Matcher
from inkwise.search.query import Query
from inkwise.search.records import PageRecord
from inkwise.stages.reading.folding import fold

SHORTEST_WORD = 3  # letters
SHORTEST_QUERY = 5

_LEFT_OUT = re.compile(r"(?<!\\)\$.*?(?<!\\)\$|~~.*?~~")  # formulas, and words that are crossed out


@dataclass(frozen=True, slots=True)
class Searchable:
    """What a page truly says, and what `find` would keep of it."""

    true_words: list[str]
    record: PageRecord


def true_words(page: Page) -> list[str]:
    """Folded. A page that is not in Latin script has none."""
    if not is_latin(page):
        return []
    return [word for text in _texts(page.groups) for word in fold(_LEFT_OUT.sub(" ", text)).split()]


def score_reading(score: Score, page: Page, result: Result) -> None:
    """Adds word recall, and the characters that are right on exactly found lines."""
    if not (words := of_length(true_words(page), SHORTEST_WORD)):
        return
    read = set(fold(" ".join(_texts(result.get("groups", ())))).split())
    score.count("word_recall", [word in read for word in words])
    true, found = comparable_groups(page, result, "line")
    texts = {members: result["groups"][index].get("text") for index, members in found.items()}
    for index, members in true.items():
        written = page.groups[index].get("text") or ""
        is_plain = "$" not in written and "~~" not in written
        if members in texts and is_plain and of_length(fold(written).split(), SHORTEST_WORD):
            length = len(fold(written))
            right = 1 - edit_distance(fold(written), fold(texts[members] or "")) / length
            score.count("characters_right", [right] * length)


def score_search(pages: Sequence[Searchable]) -> Score:
    """Searches all the pages for each long word that any of them holds."""
    score, texts = Score(), [" ".join(page.true_words) for page in pages]
    files = [(Source(Path(str(n)), Path()), [page.record]) for n, page in enumerate(pages)]
    for word in sorted({word for page in pages for word in of_length(page.true_words, SHORTEST_QUERY)}):
        matcher = Matcher(Query((word,), word), in_text=True, in_drawings=False, least=None)
        found = {int(hit.source.path.name) for hit in matcher.hits(files)}
        right = {n for n, text in enumerate(texts) if word in text}
        score.count("search_recall", [n in found for n in right])
        score.count("search_precision", [n in right for n in found])
    return score


def of_length(words: Iterable[str], letters: int) -> list[str]:
    return [word for word in words if sum(map(str.isalpha, word)) >= letters]


def edit_distance(one: str, other: str) -> int:
    row = list(range(len(other) + 1))
    for n, letter in enumerate(one, 1):
        above, row = row, [n]
        for m, other_letter in enumerate(other):
            row.append(min(above[m] + (letter != other_letter), above[m + 1] + 1, row[m] + 1))
    return row[-1]


def _texts(groups: Sequence[Mapping[str, Any]]) -> list[str]:
    return [group["text"] for group in groups if group["type"] == "line" and group.get("text")]
