"""Many files at the terminal: sharing them out, a progress bar, and files that fail."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Generic, TypeVar

import typer

from inkwise.batch.running import Outcome, Runner, joined, run, with_largest_in_parts
from inkwise.batch.sources import Source
from inkwise.cli.console import complain, note
from inkwise.errors import InkError

Value = TypeVar("Value")

AHEAD = 32  # tasks a worker, so that the others stay busy while one has a long file
FEW = 8  # tasks, which may all be cached or damaged, so the models are not loaded for them ahead of need


class Reported(Generic[Value]):
    """Iterates over (source, value) for the files that were done, and reports the others.

    Call `finish` when all output is written: it exits with status 1 if any file failed.
    """

    def __init__(self, outcomes: Iterable[Outcome[Value]]) -> None:
        self._outcomes = outcomes
        self.done = self.failed = 0

    def __iter__(self) -> Iterator[tuple[Source, Value]]:
        for outcome in self._outcomes:
            if outcome.error:
                self.failed += 1
                complain(outcome.error)
            elif outcome.value is not None:
                self.done += 1
                if outcome.passed_over:
                    note(outcome.passed_over)
                yield outcome.source, outcome.value
        if not self.done:  # stop before the caller writes an output with nothing in it
            self.finish()
            raise InkError("found no notes files there")

    def finish(self) -> None:
        if self.failed:
            if self.done + self.failed > 1:
                complain(f"{self.failed} of {self.done + self.failed} files failed")
            raise typer.Exit(1)


def each_file(
    job: Callable[[Source], Value],
    files: Sequence[Source],
    jobs: int | None = None,
    join: Callable[[Value, Value], Value] | None = None,
) -> Reported[Value]:
    """Gives each file to `job` on that many processes, in order.

    If `join` can make one value of two, `job` may be given a file in parts, and must use `source.pages()`.
    """
    return Reported(_outcomes(job, files, join, jobs))


def run_with_progress(jobs: int | None) -> Runner:
    return partial(_outcomes, jobs=jobs)


def _outcomes(
    job: Callable[[Source], Value],
    files: Sequence[Source],
    join: Callable[[Value, Value], Value] | None,
    jobs: int | None,
) -> Iterator[Outcome[Value]]:
    from inkwise.workers.pool import cores

    jobs = jobs or cores()
    tasks = with_largest_in_parts(files) if join and jobs > 1 else files
    unit = "files" if len(tasks) == len(files) else "parts"
    outcomes = tracked(_on_workers(job, tasks, min(jobs, len(tasks))), unit, len(tasks))
    return joined(outcomes, tasks, join) if join else outcomes


def _on_workers(
    job: Callable[[Source], Value], tasks: Sequence[Source], jobs: int
) -> Iterator[Outcome[Value]]:
    from inkwise.workers.pool import Pool

    if jobs <= 1:
        yield from run(job, tasks)
    else:
        with Pool(jobs, warm=len(tasks) > FEW) as pool:
            yield from run(partial(pool.call, job), tasks, pool.threads, AHEAD * jobs)


def tracked(values: Iterable[Value], unit: str, total: int | None = None) -> Iterator[Value]:
    """Counts the values on a bar as they come, if someone is watching."""
    if total in (0, 1) or not sys.stderr.isatty():
        yield from values
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (BarColumn(), MofNCompleteColumn(), unit, TimeElapsedColumn())
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(values, total)
