"""Many files: finding them, and working through them on any `concurrent.futures` executor."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any, Unpack

from inkwise.batch.cache import Cache
from inkwise.batch.database import cache_file, clear_cache
from inkwise.batch.exporting import export_files
from inkwise.batch.extraction import extract_files
from inkwise.batch.running import IN_FLIGHT, Outcome, bundles, ordered_map, run
from inkwise.batch.sources import Source
from inkwise.batch.walk import Paths, find_files
from inkwise.settings import Settings

__all__ = [
    "Cache",
    "Outcome",
    "Source",
    "analyze_files",
    "bundles",
    "cache_file",
    "clear_cache",
    "export_files",
    "extract_files",
    "find_files",
    "ordered_map",
    "run",
]


def analyze_files(
    paths: Paths,
    executor: Executor | None = None,
    in_flight: int = IN_FLIGHT,
    *,
    cache: bool = False,
    **settings: Unpack[Settings],
) -> Iterator[Outcome[list[dict[str, Any]]]]:
    """Analyses files and folders in order. An outcome's value is its pages' results, as JSON has them.

    A bad file gives an outcome with an error, and the rest go on. Workers read the files themselves.
    With `cache`, they use and fill the cache that the commands do.
    """
    kept = Cache(settings, cache)
    for outcome in run(partial(_results, cache=kept), find_files(paths), executor, in_flight):
        if outcome.value is not None or outcome.error:
            yield outcome
    kept.tidy()


def _results(source: Source, cache: Cache) -> list[dict[str, Any]]:
    return [analysis.to_dict() for analysis in cache.analyses(source)]
