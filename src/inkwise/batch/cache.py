"""What was analysed before, so that only new and changed pages cost time."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from sqlite3 import Connection

import msgspec

import inkwise
from inkwise.analysis import Analysis, Group
from inkwise.batch.database import sealed, transact, unsealed
from inkwise.batch.fingerprints import file_stamp, models_stamp, page_digest, settings_key
from inkwise.batch.sources import Source
from inkwise.ink import Kind, Page
from inkwise.settings import Settings
from inkwise.stages.reading.models import chosen

FILES_AT_ONCE = 50  # whose records are fetched together

_Result = tuple[list[Kind], list[float], list[Group[int]]]


class Cache:
    """Analyses with one choice of settings. It can be sent to a worker, which then uses its own machine's.

    An analysis is kept under its page's ink, so it outlives a renamed file or an edit on another page.
    A record is what a search needs of a whole file, kept for as long as the file is not written to.
    """

    def __init__(self, settings: Settings, is_on: bool = True) -> None:
        if settings.get("read"):  # a worker on another machine may have another default
            settings = {**settings, "reader": chosen(settings.get("reader"))}
        self.settings, self._is_on = settings, is_on
        self._key = settings_key(settings)
        self._models = models_stamp(settings) if is_on else ""

    def analyses(self, source: Source) -> Iterator[Analysis]:
        """Of each page of the file."""
        pages = source.pages()
        if self._is_on:
            end = (_real(source.path), source.notes.page_count)
            transact(
                lambda database: database.execute("DELETE FROM pages WHERE path = ? AND number > ?", end)
            )
        return map(self.analyze, pages)

    def analyze(self, page: Page) -> Analysis:
        """As `inkwise.analyze` gives it, for a page that was read from a file."""
        if not (self._is_on and page.source and page.strokes):
            return inkwise.analyze(page, **self.settings)
        key = (page_digest(page), self._key, self._models)
        place = (_real(page.source), page.number, key[0])

        def look_up(database: Connection) -> bytes | None:
            # The page is listed first, or another command's tidying could take its analysis for an orphan.
            if not database.execute(
                "SELECT 1 FROM pages WHERE (path, number, ink) = (?, ?, ?)", place
            ).fetchall():
                database.execute("REPLACE INTO pages VALUES (?, ?, ?)", place)
            rows = database.execute(
                "SELECT value FROM analyses WHERE (ink, settings, models) = (?, ?, ?)", key
            )
            return unsealed(next(rows, [None])[0])

        if kept := transact(look_up):
            return Analysis(page, *msgspec.msgpack.decode(kept, type=_Result))
        analysis = inkwise.analyze(page, **self.settings)
        result = (analysis.kinds, analysis.confidence, analysis.groups)
        value = sealed(msgspec.msgpack.encode(result, enc_hook=lambda number: number.tolist()))
        transact(
            lambda database: database.execute("REPLACE INTO analyses VALUES (?, ?, ?, ?)", (*key, value))
        )
        return analysis

    def records(self, kind: str, paths: Sequence[Path]) -> Iterator[bytes | None]:
        """Each file's record of that kind, or None if it has changed or has none."""

        def look_up(some: Sequence[Path], database: Connection) -> list[bytes | None]:
            query = "SELECT value FROM records WHERE (path, settings, models, stamp) = (?, ?, ?, ?)"
            keys = [(_real(path), kind + self._key, self._models, file_stamp(path)) for path in some]
            return [unsealed(next(database.execute(query, key), [None])[0]) for key in keys]

        for start in range(0, len(paths), FILES_AT_ONCE):
            some = paths[start : start + FILES_AT_ONCE]
            kept = transact(partial(look_up, some)) if self._is_on else None
            yield from kept or [None] * len(some)

    def keep(self, kind: str, path: Path, stamp: str, record: bytes) -> None:
        """`stamp` is the file's from before it was read, so that an edit since then is not missed."""
        if self._is_on:
            row = (_real(path), kind + self._key, self._models, stamp, sealed(record))
            transact(lambda database: database.execute("REPLACE INTO records VALUES (?, ?, ?, ?, ?)", row))

    def tidy(self) -> None:
        """Drops what belongs to files and pages that are gone. Call it after a run, which may claim them."""
        if self._is_on:
            transact(_tidy)


def _tidy(database: Connection) -> None:
    paths = database.execute("SELECT DISTINCT path FROM pages").fetchall()
    records = database.execute("SELECT DISTINCT path, stamp FROM records").fetchall()
    gone = [(path,) for (path,) in paths if not os.path.exists(path)]  # noqa: PTH110 (it never raises)
    stale = [(path, stamp) for path, stamp in records if stamp != file_stamp(Path(os.fsdecode(path)))]
    database.executemany("DELETE FROM pages WHERE path = ?", gone)
    database.executemany("DELETE FROM records WHERE (path, stamp) = (?, ?)", stale)
    database.execute("DELETE FROM analyses WHERE ink NOT IN (SELECT ink FROM pages)")


def _real(path: str | Path) -> bytes:
    return os.fsencode(os.path.realpath(path))
