"""Finding a query's terms in the records of pages."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from inkwise.batch.sources import Source
from inkwise.search.hits import Hit, Item
from inkwise.search.query import Query, drawing_name, holds, may_be_misread, must_start_word
from inkwise.search.records import PageRecord
from inkwise.stages.reading.spotting import LIKELY, spot

LIKELY_NAME = 0.2
LINES_AT_ONCE = 5000  # enough for NumPy to be quick, few enough for flat memory


class _Page:
    def __init__(self, source: Source, record: PageRecord) -> None:
        self.source, self.record = source, record
        self.found: defaultdict[str, dict[int, float]] = defaultdict(dict)  # probabilities by term and item

    @cached_property
    def items(self) -> list[Item]:
        return self.record.items()

    def note(self, term: str, item: int, probability: float, least: float) -> None:
        if probability >= least:
            self.found[term][item] = max(probability, self.found[term].get(item, 0))


@dataclass(frozen=True, slots=True)
class Matcher:
    query: Query
    in_text: bool
    in_drawings: bool
    least: float | None  # or the usual one, for text and for names

    def hits(self, files: Iterable[tuple[Source, list[PageRecord]]]) -> Iterator[Hit]:
        pages: list[_Page] = []
        lines = 0
        for source, records in files:
            for record in records:
                pages.append(_Page(source, record))
                lines += len(record.texts) + 1
                if lines >= LINES_AT_ONCE:
                    yield from self._hits(pages)
                    pages, lines = [], 0
        yield from self._hits(pages)

    def _hits(self, pages: list[_Page]) -> Iterator[Hit]:
        terms, whole = self.query.terms, self.query.whole
        left = pages
        for term in sorted(terms, key=len, reverse=True):  # long ones rule out the most pages
            if self.in_text:
                self._find_written(term, left)
            if self.in_drawings:
                self._find_drawn(term, left)
            left = [page for page in left if page.found[term]]
        for page in left:
            yield from _hits_on(page, terms)
        if self.in_drawings and whole not in terms:
            self._find_drawn(whole, pages)
            for page in pages:
                for n, probability in page.found[whole].items():
                    yield Hit(page.source, page.record.number, probability, page.items[n], terms)

    def _find_drawn(self, term: str, pages: list[_Page]) -> None:
        name, least = drawing_name(term, self.in_text), LIKELY_NAME if self.least is None else self.least
        for page in pages:
            for n, item in enumerate(page.items if name in page.record.names else ()):
                if name in item.names:
                    page.note(term, n, item.names[name], least)

    def _find_written(self, term: str, pages: list[_Page]) -> None:
        least = LIKELY if self.least is None else self.least
        lines = [(page, n) for page in pages for n in page.record.lattices]
        chances = spot(term, [page.record.lattices[n] for page, n in lines]) if lines else np.zeros(0)
        for place in np.flatnonzero((chances >= least) & (chances > 0)).tolist():
            page, n = lines[place]
            text = page.record.texts[n]
            if not must_start_word(term) or holds(text, term) or may_be_misread(text, term):
                page.note(term, n, float(chances[place]), least)
        for page in pages:
            if holds(" ".join(page.record.texts), term):
                for n, probability in _in_transcript(term, page):
                    page.note(term, n, probability, least)


def _in_transcript(term: str, page: _Page) -> Iterator[tuple[int, float]]:
    """The items whose text holds the term, or starts it and leaves the rest to the next line."""
    texts, items = [*page.record.texts, ""], page.items
    for n, (text, following) in enumerate(pairwise(texts)):
        if holds(text, term):
            yield n, items[n].confidence
        elif holds(f"{text} {following}", term) and not holds(following, term) and items[n + 1].continues:
            yield n, min(items[n].confidence, items[n + 1].confidence)


def _hits_on(page: _Page, terms: tuple[str, ...]) -> Iterator[Hit]:
    """Each item with any term, on a page that has all. Terms that it lacks count as the page's best does."""
    best = {term: max(page.found[term].values()) for term in terms}
    for n in sorted({n for term in terms for n in page.found[term]}):
        probability = math.prod(page.found[term].get(n, best[term]) for term in terms)
        own = tuple(term for term in terms if n in page.found[term])
        yield Hit(page.source, page.record.number, round(probability, 4), page.items[n], own)
