"""One search, from its files to its hits."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import inkwise
from inkwise.batch.cache import Cache
from inkwise.batch.running import Runner
from inkwise.batch.sources import Source
from inkwise.errors import InkError, NoReader
from inkwise.ink import Stroke
from inkwise.search import examples
from inkwise.search.catalogue import Catalogue, Records
from inkwise.search.hits import Hit, best_first
from inkwise.search.matching import Matcher
from inkwise.search.names import nearest_names, vocabulary
from inkwise.search.query import Query
from inkwise.search.records import PageRecord, words_record
from inkwise.settings import Settings
from inkwise.stages.reading.models import fetch

PLACES = ("text", "drawings")
CLOSE_NAME = 0.75

Files = Iterable[tuple[Source, list[PageRecord]]]


@dataclass(slots=True)
class Results:
    hits: list[Hit] = field(default_factory=list)  # best first
    errors: list[str] = field(default_factory=list)  # a line for each file that could not be searched
    notes: list[str] = field(default_factory=list)  # a line for anything else that was left out


class Search:
    """A search by words. Its records and hits are separate steps, so that a caller can watch the files."""

    def __init__(
        self, query: str, places: Collection[str], least: float | None, settings: Settings, use_cache: bool
    ) -> None:
        if unknown := set(places) - set(PLACES):
            raise InkError(f"cannot search in {min(unknown)!r}; the choices are {', '.join(PLACES)}")
        self._matcher = Matcher(Query.parse(query), "text" in places, "drawings" in places, least)
        self._settings = settings
        self._read = Catalogue(words_record, "words", Cache({**settings, "read": True}, use_cache))
        self._unread = Catalogue(words_record, "words", Cache(_without_reading(settings), use_cache))
        self._names = vocabulary(self._unread.cache) if "drawings" in places else []
        self.left_out: str | None = None  # says why handwriting was not searched

    def records(self, sources: Sequence[Source], runner: Runner) -> Iterator[Records]:
        others = yield from self._read.kept(sources)
        if others and self._can_read(len(others) == len(sources)):
            yield from self._read.made(others, runner)
        elif others:
            yield from self._unread.made((yield from self._unread.kept(others)), runner)
        self._read.cache.tidy()

    def hits(self, files: Files, limit: int | None) -> list[Hit]:
        """Only the search can tell that a name is unknown, since users give drawings names of their own."""
        hits, query = best_first(self._matcher.hits(files), limit), self._matcher.query
        if not (hits or self._matcher.in_text) and (nearest := nearest_names(query, self._names, 0)):
            raise InkError(f"{query.whole!r} is not a known name; the nearest are {', '.join(nearest)}")
        return hits

    def similar_names(self) -> list[str]:
        return nearest_names(self._matcher.query, self._names, CLOSE_NAME)

    def _can_read(self, is_first_search: bool) -> bool:
        settings = self._settings
        if not self._matcher.in_text or settings.get("only") == "drawing":
            return False
        try:
            fetch(settings.get("reader"))
        except NoReader as error:
            if settings.get("reader"):  # which the user asked for by name
                raise
            where = "" if is_first_search else " in new and changed files"
            self.left_out = f"Handwriting{where} was not searched: {error}"
        return not self.left_out


class SearchByExample:
    """A search for drawings like a sketch, with the steps of `Search`."""

    left_out = None

    def __init__(
        self, sketch: Sequence[Stroke], least: float | None, settings: Settings, use_cache: bool
    ) -> None:
        if not sketch:
            raise InkError("the sketch has no ink")
        weights = settings.get("weights")
        record = partial(examples.looks_record, weights=weights)
        self._catalogue = Catalogue(record, "looks", Cache(_without_reading(settings), use_cache))
        (self._example,) = examples.embeddings([sketch], weights)
        self._least = examples.ALIKE if least is None else least

    def records(self, sources: Sequence[Source], runner: Runner) -> Iterator[Records]:
        yield from self._catalogue.made((yield from self._catalogue.kept(sources)), runner)
        self._catalogue.cache.tidy()

    def hits(self, files: Files, limit: int | None) -> list[Hit]:
        return best_first(examples.hits_like(self._example, files, self._least), limit)

    def similar_names(self) -> list[str]:
        return []


def _without_reading(settings: Settings) -> Settings:
    return {**settings, "read": False, "language": None, "reader": None}


def read_sketch(path: Path) -> Sequence[Stroke]:
    """All the ink of the file's first page that has any."""
    for page in inkwise.read(path).pages:
        if page.strokes:
            return page.strokes
    raise InkError(f"{path}: the sketch has no ink")


def results(
    search: Search | SearchByExample, sources: Sequence[Source], runner: Runner, limit: int | None
) -> Results:
    found = Results()

    def files() -> Iterator[tuple[Source, list[PageRecord]]]:
        for outcome in search.records(sources, runner):
            found.errors += filter(None, [outcome.error])
            found.notes += filter(None, [outcome.passed_over])
            yield outcome.source, outcome.value or []

    found.hits = search.hits(files(), limit)
    found.notes += filter(None, [search.left_out])
    return found
