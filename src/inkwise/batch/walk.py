"""Finding the notes files among the files and folders that were asked for."""

import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from inkwise.batch.sources import Source
from inkwise.batch.tablet import Shelf
from inkwise.formats import is_notes_file
from inkwise.formats.output import PICTURE_MARK

Paths: TypeAlias = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]

RECYCLE_BINS = ("$RECYCLE.BIN", "#recycle", "__MACOSX")  # those that a leading dot does not hide


def as_paths(paths: Paths) -> list[Path]:
    return list(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths))


def find_files(paths: Paths) -> list[Source]:
    """The files named, and the notes files in the folders named, each once however many links lead to it."""
    files: dict[str, Path] = {}  # by real path
    named, folders = set(), []
    for path in as_paths(paths):
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises if the name is too long)
            for real, file in sorted(_walk(path).items(), key=lambda item: item[1]):
                files.setdefault(real, file)
            folders.append(_whole(path))
        else:
            files[os.path.realpath(path)] = path
            named.add(os.path.realpath(path))
            folders.append(_whole(path).parent)
    root = os.path.commonpath(folders) if folders else ""
    sources = [Source(file, _whole(file).relative_to(root), real in named) for real, file in files.items()]
    return _named_apart(list(_with_titles(sources)))


def _whole(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (links keep their own names)


def _walk(top: Path) -> dict[str, Path]:
    """The notes files by real path. Links wait until last, so that a file goes by its own name if it can."""
    found: dict[str, Path] = {}
    real_top = os.path.realpath(top)
    seen = set(map(str, Path(real_top).parents))  # a link to one of these is a loop
    waiting = deque([(top, real_top)])
    while waiting:
        path, real = waiting.popleft()
        if real in seen:
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(path), key=lambda entry: entry.name)
        except OSError:
            # A folder that cannot be listed is kept, to be reported like a file that cannot be read.
            if os.path.isdir(path) or _is_wanted(path):  # noqa: PTH112
                found[real] = path
            continue
        for entry in entries:
            if entry.name.startswith(".") or entry.name in RECYCLE_BINS:
                continue
            if entry.is_symlink():
                waiting.append((path / entry.name, os.path.realpath(entry)))
            else:
                waiting.appendleft((path / entry.name, f"{real.rstrip(os.sep)}{os.sep}{entry.name}"))
    return found


def _is_wanted(path: Path) -> bool:
    with suppress(OSError):
        if path.is_fifo() or not is_notes_file(path):
            return False
        if path.suffix.lower() in (".svg", ".html"):
            with path.open("rb") as file:
                return PICTURE_MARK.encode() not in file.read(100)
    return True


def _with_titles(sources: Iterable[Source]) -> Iterator[Source]:
    for source in sources:
        if source.path.suffix == ".content":
            shelf = Shelf(source.path)
            if not (shelf.is_shown or source.is_named):
                continue
            if shelf.title:
                source = replace(source, title=shelf.title, relative=source.relative.parent / shelf.path)
        yield source


def _named_apart(sources: list[Source]) -> list[Source]:
    """Notebooks may share a title. Those that do get their ids too."""
    uses = Counter(str(source.relative).casefold() for source in sources)
    return [
        replace(source, relative=Path(f"{source.relative} ({source.path.stem[:36]})"))
        if source.title and uses[str(source.relative).casefold()] > 1
        else source
        for source in sources
    ]
