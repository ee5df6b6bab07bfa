"""Working through many files, on any `concurrent.futures` executor."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Generic, Protocol, TypeVar

from inkwise.batch.sources import Source
from inkwise.errors import InkError
from inkwise.formats import NotInk
from inkwise.ink import Page

Task = TypeVar("Task")
Value = TypeVar("Value")

IN_FLIGHT = 64  # tasks sent ahead of the one awaited: enough to keep workers busy, few enough for flat memory
TASK_STROKES = 1000  # small pages travel to a worker together


@dataclass(frozen=True, slots=True)
class Outcome(Generic[Value]):
    """What came of one file: a value, or else one line that names the file and the cause.

    It has neither if the file was met in a folder and holds no ink, as a background PDF does not.
    """

    source: Source
    value: Value | None = None
    error: str | None = None

    @property
    def passed_over(self) -> str | None:
        """One line on the damaged parts of a file whose other parts were read."""
        return self.source.notes.passed_over and f"{self.source.path}: {self.source.notes.passed_over}"


class Runner(Protocol):
    """Gives each file to `job`, whole or in parts that `join` unites, and yields one outcome a file."""

    def __call__(
        self,
        job: Callable[[Source], Value],
        files: Sequence[Source],
        join: Callable[[Value, Value], Value] | None,
    ) -> Iterator[Outcome[Value]]: ...


def run_on(executor: Executor | None, in_flight: int = IN_FLIGHT) -> Runner:
    """A runner whose workers read whole files themselves."""
    return lambda job, files, join: run(job, files, executor, in_flight)


def run(
    job: Callable[[Source], Value],
    files: Iterable[Source],
    executor: Executor | None = None,
    in_flight: int = IN_FLIGHT,
) -> Iterator[Outcome[Value]]:
    """Gives each file to `job`, and yields the outcomes in order."""
    return ordered_map(partial(_attempt, job), files, executor, in_flight)


def with_largest_in_parts(files: Sequence[Source]) -> list[Source]:
    """A file that is most of the work would leave cores idle, so it is read here and shared by pages."""
    tasks = list(files)
    sizes = Counter[int]()
    for place, source in enumerate(files):
        with suppress(OSError):
            sizes[place] = source.path.stat().st_size
    for place, size in sizes.most_common(1):
        if 2 * size > sizes.total():
            with suppress(Exception):  # the job will meet the same fault, and report it
                parts = list(bundles(files[place].pages(), lambda page: page)) or [[]]
                tasks[place : place + 1] = [replace(files[place], part=part) for part in parts]
    return tasks


def joined(
    outcomes: Iterable[Outcome[Value]], tasks: Sequence[Source], join: Callable[[Value, Value], Value]
) -> Iterator[Outcome[Value]]:
    """One outcome a file, from those of its parts. A file fails if any part does."""
    expected = Counter(task.path for task in tasks)
    parts: list[Outcome[Value]] = []
    for outcome in outcomes:
        parts.append(outcome)
        if len(parts) == expected[outcome.source.path]:
            values = [part.value for part in parts if part.value is not None]
            if len(values) == len(parts):
                yield Outcome(outcome.source, reduce(join, values))
            else:
                yield next(part for part in parts if part.value is None)
            parts.clear()


def ordered_map(
    job: Callable[[Task], Value], tasks: Iterable[Task], executor: Executor | None, in_flight: int = IN_FLIGHT
) -> Iterator[Value]:
    """Like `executor.map`, but it takes tasks only as fast as their values are used."""
    if executor is None:
        yield from map(job, tasks)
        return
    waiting: deque[Future[Value]] = deque()
    try:
        for task in tasks:
            waiting.append(executor.submit(job, task))
            if len(waiting) >= in_flight:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def bundles(items: Iterable[Task], page_of: Callable[[Task], Page]) -> Iterator[list[Task]]:
    """The items in order, in runs that hold enough strokes to be worth sending to a worker."""
    bundle: list[Task] = []
    strokes = 0
    for item in items:
        bundle.append(item)
        strokes += len(page_of(item).strokes) + 1
        if strokes >= TASK_STROKES:
            yield bundle
            bundle, strokes = [], 0
    if bundle:
        yield bundle


def _attempt(job: Callable[[Source], Value], task: Source) -> Outcome[Value]:
    source = replace(task, part=None)  # the pages need not travel back
    try:
        return Outcome(source, job(task))
    except Exception as error:  # whatever one file does, the others must still get their turn
        if isinstance(error, NotInk) and not source.is_named:
            return Outcome(source)
        cause = str(error) if isinstance(error, InkError) else f"{type(error).__name__}: {error}"
        return Outcome(source, error=cause if str(source.path) in cause else f"{source.path}: {cause}")
