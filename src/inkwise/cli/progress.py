"""Long jobs at the terminal: worker processes, a progress bar, and files that fail."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from typing import Generic, TypeVar

import typer

from inkwise import batch
from inkwise.cli.console import complain
from inkwise.errors import InkError

Value = TypeVar("Value")


class each_file(Generic[Value]):
    """Iterates over (source, value) for the files that `job` can do, in order, and reports the others.

    Call `finish` when all output is written: it exits with status 1 if any file failed.
    """

    def __init__(
        self, job: Callable[[batch.Source], Value], files: Sequence[batch.Source], jobs: int | None = None
    ) -> None:
        self._job, self._files, self._jobs = job, files, min(jobs or cores(), len(files))
        self.done = self.failed = 0

    def __iter__(self) -> Iterator[tuple[batch.Source, Value]]:
        with workers(self._jobs) as executor:
            outcomes = batch.run(self._job, self._files, executor, in_flight=8 * self._jobs)
            for outcome in tracked(outcomes, "files", len(self._files)):
                if outcome.error:
                    self.failed += 1
                    complain(outcome.error)
                elif outcome.value is not None:
                    self.done += 1
                    yield outcome.source, outcome.value
        if not self.done:  # stop before the caller writes an output with nothing in it
            self.finish()
            raise InkError("found no notes files there")

    def finish(self) -> None:
        if self.failed:
            if self.done + self.failed > 1:
                complain(f"{self.failed} of {self.done + self.failed} files failed")
            raise typer.Exit(1)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers(count: int) -> Iterator[Executor | None]:
    """A pool of processes, or None when one process will do."""
    if count <= 1:
        yield None
        return
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers already fill the cores
    # Ctrl-C ends a worker at once and in silence.
    pool = ProcessPoolExecutor(count, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_DFL))
    try:
        yield pool
    except BrokenExecutor:
        raise InkError("a worker process was killed, perhaps for lack of memory; try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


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
