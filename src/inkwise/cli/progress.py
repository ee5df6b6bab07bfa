"""Many files at the terminal: sharing them out, a progress bar, and files that fail."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from typing import Generic, TypeVar

import typer

from inkwise import batch
from inkwise.batch import Outcome, Source
from inkwise.cli.console import complain
from inkwise.errors import InkError
from inkwise.workers.pool import Pool, cores

Value = TypeVar("Value")

AHEAD = 32  # tasks a worker, so that the others stay busy while one has a long file


class each_file(Generic[Value]):
    """Iterates over (source, value) for the files that `job` can do, in order, and reports the others.

    If `join` can make one value of two, `job` may be given a file in parts, and must use `source.pages()`.
    Call `finish` when all output is written: it exits with status 1 if any file failed.
    """

    def __init__(
        self,
        job: Callable[[Source], Value],
        files: Sequence[Source],
        jobs: int | None = None,
        join: Callable[[Value, Value], Value] | None = None,
    ) -> None:
        self._job, self._files, self._jobs, self._join = job, files, jobs or cores(), join
        self.done = self.failed = 0

    def __iter__(self) -> Iterator[tuple[Source, Value]]:
        tasks = _with_largest_in_parts(self._files) if self._join and self._jobs > 1 else self._files
        unit = "files" if len(tasks) == len(self._files) else "parts"
        expected = Counter(task.path for task in tasks)
        parts: list[Outcome[Value]] = []
        for outcome in tracked(_outcomes(self._job, tasks, min(self._jobs, len(tasks))), unit, len(tasks)):
            parts.append(outcome)
            if len(parts) < expected[outcome.source.path]:
                continue
            errors = [part.error for part in parts if part.error]
            values = [part.value for part in parts if part.value is not None]
            parts.clear()
            if errors:
                self.failed += 1
                complain(errors[0])
            elif values:
                self.done += 1
                yield outcome.source, reduce(self._join, values) if self._join else values[0]
        if not self.done:  # stop before the caller writes an output with nothing in it
            self.finish()
            raise InkError("found no notes files there")

    def finish(self) -> None:
        if self.failed:
            if self.done + self.failed > 1:
                complain(f"{self.failed} of {self.done + self.failed} files failed")
            raise typer.Exit(1)


def _with_largest_in_parts(files: Sequence[Source]) -> list[Source]:
    """A file that is most of the work would leave cores idle, so it is read here and shared by pages."""
    tasks = list(files)
    sizes = Counter[int]()
    for place, source in enumerate(files):
        with suppress(OSError):
            sizes[place] = source.path.stat().st_size
    for place, size in sizes.most_common(1):
        if 2 * size > sizes.total():
            with suppress(Exception):  # the job will meet the same fault, and report it
                parts = list(batch.bundles(files[place].pages(), lambda page: page)) or [[]]
                tasks[place : place + 1] = [replace(files[place], part=part) for part in parts]
    return tasks


def _outcomes(job: Callable[[Source], Value], tasks: Sequence[Source], jobs: int) -> Iterator[Outcome[Value]]:
    if jobs <= 1:
        yield from batch.run(job, tasks)
    else:
        with Pool(jobs) as pool:
            yield from batch.run(partial(pool.call, job), tasks, pool.threads, AHEAD * jobs)


def tracked(values: Iterable[Value], unit: str, total: int | None = None) -> Iterator[Value]:
    """Counts the values on a bar as they come, if someone is watching."""
    if total == 1 or not sys.stderr.isatty():
        yield from values
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (BarColumn(), MofNCompleteColumn(), unit, TimeElapsedColumn())
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(values, total)
