"""The records of many files: from the cache where it has them, and else made now and kept."""

import operator
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import msgspec

from inkwise.analysis import Analysis
from inkwise.batch.cache import Cache
from inkwise.batch.fingerprints import file_stamp
from inkwise.batch.running import Outcome, Runner
from inkwise.batch.sources import Source
from inkwise.search.records import PageRecord

Records = Outcome[list[PageRecord]]


class _FileRecord(msgspec.Struct, frozen=True):
    pages: list[PageRecord] | None  # None if the file holds no ink
    passed_over: str | None


_FILE_RECORD = msgspec.msgpack.Decoder(_FileRecord)


@dataclass(frozen=True, slots=True)
class Catalogue:
    record: Callable[[Analysis], PageRecord]
    kind: str  # under which such records are kept
    cache: Cache

    def kept(self, sources: Sequence[Source]) -> Generator[Records, None, list[Source]]:
        """Yields the files that have not changed, and returns the others."""
        others = []
        for source, data in zip(
            sources, self.cache.records(self.kind, [s.path for s in sources]), strict=True
        ):
            kept = data and _FILE_RECORD.decode(data)
            if not kept or (kept.pages is None and source.is_named):  # which is owed the reason
                others.append(source)
            else:
                source.notes.passed_over = kept.passed_over
                yield Outcome(source, kept.pages)
        return others

    def made(self, sources: Sequence[Source], runner: Runner) -> Iterator[Records]:
        """Workers may be on other machines, so the records are kept here, where the next search will run."""
        stamps = {source.path: file_stamp(source.path) for source in sources}
        job = partial(_records, record=self.record, cache=self.cache)
        for outcome in runner(job, sources, operator.iadd) if sources else ():
            if not outcome.error:
                path, notes = outcome.source.path, outcome.source.notes
                passed_over = notes.passed_over and notes.passed_over.encode(errors="replace").decode()
                data = msgspec.msgpack.encode(_FileRecord(outcome.value, passed_over))
                self.cache.keep(self.kind, path, stamps[path], data)
            yield outcome


def _records(source: Source, record: Callable[[Analysis], PageRecord], cache: Cache) -> list[PageRecord]:
    return [record(analysis) for analysis in cache.analyses(source)]
