"""Analysing many files and writing what `analyze -o` makes of them."""

import operator
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Unpack

from inkwise.analysis import Analysis
from inkwise.batch.cache import Cache
from inkwise.batch.exports import ENDINGS, Export
from inkwise.batch.running import IN_FLIGHT, Outcome, Runner, run_on
from inkwise.batch.sources import Source
from inkwise.batch.walk import Paths, as_paths, find_files
from inkwise.errors import InkError
from inkwise.formats.output import Outputs
from inkwise.settings import Settings
from inkwise.stages.reading.models import fetch

Describe = Callable[[Analysis, Source], str]


@dataclass(frozen=True, slots=True)
class Made:
    """Of a page or, where a file has one output, of a file."""

    description: str
    files: dict[Path, bytes]


def export_files(
    paths: Paths,
    out: str | os.PathLike[str],
    executor: Executor | None = None,
    in_flight: int = IN_FLIGHT,
    *,
    force: bool = False,
    cache: bool = False,
    **settings: Unpack[Settings],
) -> list[Outcome[list[Path]]]:
    """Does what `inkwise analyze -o` does. An outcome's value is the files that its own went into."""
    exporting = Exporting(paths, Path(out), force, settings, cache)
    outcomes: list[Outcome[list[Path]]] = []

    def files() -> Iterator[list[Made]]:
        for outcome in exporting.made(run_on(executor, in_flight)):
            if outcome.value is not None:
                names = dict.fromkeys(name for made in outcome.value for name in made.files)
                outcomes.append(Outcome(outcome.source, list(names)))
                yield outcome.value
            elif outcome.error:
                outcomes.append(Outcome(outcome.source, error=outcome.error))

    exporting.write(files())
    return outcomes


class Exporting:
    """One run. Making and writing are separate steps, so that a caller can watch the files go by."""

    def __init__(self, paths: Paths, out: Path, force: bool, settings: Settings, use_cache: bool) -> None:
        if out.suffix.lower() not in ENDINGS:
            raise InkError(f"{out}: the name must end in one of {', '.join(ENDINGS)}")
        paths = as_paths(paths)
        self.export = Export(out, len(paths) == 1 and not os.path.isdir(paths[0]))  # noqa: PTH112
        self._sources = self.export.without_earlier_output(find_files(paths))
        self._outputs = Outputs((source.path for source in self._sources), force)
        self._outputs.check(out)
        if self.export.needs_text:
            fetch(settings.get("reader"))  # now, so that a fault is told only once
            settings = {**settings, "read": True}
        self._cache = Cache(settings, use_cache)

    def made(self, runner: Runner, describe: Describe | None = None) -> Iterator[Outcome[list[Made]]]:
        job = partial(_make, cache=self._cache, export=self.export, describe=describe)
        yield from runner(job, self._sources, None if self.export.is_per_file else operator.iadd)
        self._cache.tidy()

    def write(self, files: Iterable[list[Made]]) -> list[Path]:
        """Writes each file's outputs, if none is in the way, and lists them. No file gives no output."""
        export, files = self.export, iter(files)
        if export.is_joined:
            if (first := next(files, None)) is None:
                return []
            pieces = (made.files[export.out] for parts in chain([first], files) for made in parts)
            self._outputs.write(export.out, export.joined(pieces))
            return [export.out]
        written: list[Path] = []
        for parts in files:
            named = {name: data for made in parts for name, data in made.files.items()}
            self._outputs.write_all(named)
            written += named
        return written


def _make(source: Source, cache: Cache, export: Export, describe: Describe | None) -> list[Made]:
    def description(analysis: Analysis) -> str:
        return describe(analysis, source) if describe else ""

    if export.is_per_file:
        analyses = list(cache.analyses(source))
        return [Made("".join(map(description, analyses)), export.of_file(source, analyses))]
    return [Made(description(each), export.of_page(source, each)) for each in cache.analyses(source)]
