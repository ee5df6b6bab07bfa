"""Many files: finding them, and working through them on any `concurrent.futures` executor."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any, Unpack

import inkwise
from inkwise.batch.running import IN_FLIGHT, Outcome, bundles, ordered_map, run
from inkwise.batch.sources import Source
from inkwise.batch.walk import Paths, find_files
from inkwise.settings import Settings

__all__ = ["Outcome", "Source", "analyze_files", "bundles", "find_files", "ordered_map", "run"]


def analyze_files(
    paths: Paths,
    executor: Executor | None = None,
    in_flight: int = IN_FLIGHT,
    **settings: Unpack[Settings],
) -> Iterator[Outcome[list[dict[str, Any]]]]:
    """Analyses files and folders in order. An outcome's value is its pages' results, as JSON has them.

    A bad file gives an outcome with an error, and the rest go on. Workers read the files themselves.
    """
    outcomes = run(partial(_results, settings=settings), find_files(paths), executor, in_flight)
    return (outcome for outcome in outcomes if outcome.value is not None or outcome.error)


def _results(source: Source, settings: Settings) -> list[dict[str, Any]]:
    return [inkwise.analyze(page, **settings).to_dict() for page in source.pages()]
