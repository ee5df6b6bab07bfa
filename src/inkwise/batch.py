"""Many files: finding them, and working through them on any `concurrent.futures` executor."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar, Unpack

import inkwise
from inkwise.errors import InkError
from inkwise.formats import NotInk, is_notes_file
from inkwise.ink import Page
from inkwise.settings import Settings

Task = TypeVar("Task")
Value = TypeVar("Value")

IN_FLIGHT = 64  # tasks sent ahead of the one awaited: enough to keep workers busy, few enough for flat memory
TASK_STROKES = 1000  # small pages travel to a worker together


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    relative: Path  # to the folder that holds all that was asked for, so no two files share it
    is_named: bool = True  # rather than met in a folder
    part: Sequence[Page] | None = None  # if this stands for only some of the file's pages, read already

    def pages(self) -> Sequence[Page]:
        return inkwise.read(self.path).pages if self.part is None else self.part

    def output_name(self, page: int | None, ending: str) -> Path:
        """A relative name for something made from this file, such as week1/notes.xopp-p3.png."""
        return Path(str(self.relative) + (f"-p{page}" if page else "") + ending)


@dataclass(frozen=True, slots=True)
class Outcome(Generic[Value]):
    """What came of one file: a value, or else one line that names the file and the cause.

    It has neither if the file was met in a folder and holds no ink, as a background PDF does not.
    """

    source: Source
    value: Value | None = None
    error: str | None = None


def analyze_files(
    paths: Iterable[str | os.PathLike[str]],
    executor: Executor | None = None,
    in_flight: int = IN_FLIGHT,
    **settings: Unpack[Settings],
) -> Iterator[Outcome[list[dict[str, Any]]]]:
    """Analyses files and folders in order. An outcome's value is its pages' results, as JSON has them.

    A bad file gives an outcome with an error, and the rest go on. Workers read the files themselves.
    """
    outcomes = run(partial(_results, settings=settings), find_files(paths), executor, in_flight)
    return (outcome for outcome in outcomes if outcome.value is not None or outcome.error)


def find_files(paths: Iterable[str | os.PathLike[str]]) -> list[Source]:
    """The files named, and the notes files in the folders named, each once."""
    files: dict[str, Path] = {}
    named, folders = set(), []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        whole = os.path.abspath(path)  # noqa: PTH100 (links keep their own names)
        if path.is_dir():
            files |= {os.path.abspath(file): file for file in sorted(_notes_in(path))}  # noqa: PTH100
            folders.append(Path(whole))
        else:
            files[whole] = path
            named.add(whole)
            folders.append(Path(whole).parent)
    root = os.path.commonpath(folders) if folders else ""
    return [Source(file, Path(whole).relative_to(root), whole in named) for whole, file in files.items()]


def run(
    job: Callable[[Source], Value],
    files: Iterable[Source],
    executor: Executor | None = None,
    in_flight: int = IN_FLIGHT,
) -> Iterator[Outcome[Value]]:
    """Gives each file to `job`, and yields the outcomes in order."""
    return ordered_map(partial(_attempt, job), files, executor, in_flight)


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


def _notes_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    # A folder that cannot be listed is kept, to be reported like a file that cannot be read.
    for parent, folders, names in os.walk(folder, onerror=lambda error: found.append(Path(error.filename))):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found.extend(filter(is_notes_file, (Path(parent, name) for name in names)))
    return [path for path in found if not (path.is_fifo() or _is_our_picture(path))]


def _is_our_picture(path: Path) -> bool:
    if path.suffix.lower() not in (".svg", ".html") or not os.access(path, os.R_OK) or not path.is_file():
        return False
    from inkwise.render.svg import PICTURE_MARK

    with path.open("rb") as file:
        return PICTURE_MARK.encode() in file.read(100)


def _attempt(job: Callable[[Source], Value], task: Source) -> Outcome[Value]:
    source = replace(task, part=None)  # the pages need not travel back
    try:
        return Outcome(source, job(task))
    except Exception as error:  # whatever one file does, the others must still get their turn
        if isinstance(error, NotInk) and not source.is_named:
            return Outcome(source)
        cause = str(error) if isinstance(error, InkError) else f"{type(error).__name__}: {error}"
        return Outcome(source, error=cause if str(source.path) in cause else f"{source.path}: {cause}")


def _results(source: Source, settings: Settings) -> list[dict[str, Any]]:
    return [inkwise.analyze(page, **settings).to_dict() for page in source.pages()]
