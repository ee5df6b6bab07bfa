"""Finding things in notes: handwriting, typed text, objects and figures."""

import os
from collections.abc import Collection, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Unpack

from inkwise.batch.running import IN_FLIGHT, run_on
from inkwise.batch.walk import Paths, find_files
from inkwise.ink import StrokeLike, as_stroke
from inkwise.search.hits import Hit
from inkwise.search.searching import PLACES, Results, Search, SearchByExample, read_sketch, results
from inkwise.settings import Settings

__all__ = ["Hit", "Results", "find", "find_like"]


def find(
    query: str,
    paths: Paths,
    executor: Executor | None = None,
    in_flight: int = IN_FLIGHT,
    *,
    within: Collection[str] = PLACES,
    limit: int | None = None,
    min_probability: float | None = None,
    cache: bool = True,
    **settings: Unpack[Settings],
) -> Results:
    """Does what `inkwise find` does. Files that the cache lacks are analysed and read on the executor."""
    search = Search(query, [within] if isinstance(within, str) else within, min_probability, settings, cache)
    return results(search, find_files(paths), run_on(executor, in_flight), limit)


def find_like(
    sketch: str | os.PathLike[str] | Sequence[StrokeLike],
    paths: Paths,
    executor: Executor | None = None,
    in_flight: int = IN_FLIGHT,
    *,
    limit: int | None = None,
    min_probability: float | None = None,
    cache: bool = True,
    **settings: Unpack[Settings],
) -> Results:
    """The objects and figures most like a sketch, which is a notes file or strokes."""
    if isinstance(sketch, str | os.PathLike):
        sketch = read_sketch(Path(sketch))
    strokes = [as_stroke(stroke, n) for n, stroke in enumerate(sketch)]
    search = SearchByExample(strokes, min_probability, settings, cache)
    return results(search, find_files(paths), run_on(executor, in_flight), limit)
