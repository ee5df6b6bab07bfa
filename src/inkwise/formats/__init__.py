"""Reads ink from apps' files, and gives results back in them. Every fault is a one-line InkError."""

import gzip
import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from inkwise.analysis import Analysis
from inkwise.errors import InkError
from inkwise.formats.faults import NotInk, place
from inkwise.formats.source import GZIP, Source
from inkwise.formats.table import ENDINGS, EXPORTERS, SHARED_ENDINGS, detect, read_pages
from inkwise.formats.twins import is_export
from inkwise.ink import Document

__all__ = ["EXPORT_ENDINGS", "TEXT_EXPORTERS", "NotInk", "export", "is_notes_file", "read", "read_bytes"]

EXPORT_ENDINGS = tuple(EXPORTERS)
TEXT_EXPORTERS = {".md": "markdown", ".txt": "plain_text", ".pdf": "searchable"}  # for pages that were read

_HEAD = 4096  # bytes that are enough to rule most other files out
_LEFTOVERS = ("~", ".bak", ".old", ".orig", ".tmp", ".part", ".crdownload")


def read(path: str | os.PathLike[str]) -> Document:
    """The pages of a notes file, whose format is told by its content."""
    with place(os.fspath(path)):
        return _document(Source.open(Path(path)))


def read_bytes(data: bytes, name: str) -> Document:
    """As `read`, for a file in memory. `name` only labels pages and errors, and is never opened."""
    with place(name):
        return _document(Source(data, name))


def export(analyses: Sequence[Analysis], suffix: str) -> bytes:
    """A new file of the analysed ink, in the format that `suffix` names. Text needs pages that were read."""
    if module := TEXT_EXPORTERS.get(suffix.lower()):
        return bytes(import_module(f"inkwise.formats.{module}").export(analyses))
    if suffix.lower() not in EXPORTERS:
        choices = ", ".join((*EXPORT_ENDINGS, *TEXT_EXPORTERS))
        raise InkError(f"cannot export as {suffix!r}; the choices are {choices}")
    return bytes(EXPORTERS[suffix.lower()].writing.export(analyses))


def is_notes_file(path: str | os.PathLike[str]) -> bool:
    """Whether a folder walk should try this file. Reading it may still raise NotInk."""
    path = Path(path)
    name = path.name.lower()
    is_side_file = name.startswith((".", "~$")) or ".autosave." in name or ".bg." in name
    # A reMarkable backup keeps a notebook's pages and background beside its index, which stands for them all.
    owner = path.parent if name.endswith((".rm", "-metadata.json")) else path.with_suffix("")
    is_part = not name.endswith(".content") and Path(f"{owner}.content").exists()
    if is_side_file or is_part or name.endswith(_LEFTOVERS) or is_export(path):
        return False
    return name.endswith(ENDINGS + SHARED_ENDINGS) or _is_ink_by_content(path)


def _is_ink_by_content(path: Path) -> bool:
    """For a file whose name promises nothing, and whose faults are therefore not worth a word."""
    try:
        with place(path.name):
            if not (path.is_file() and _may_start_ink(path)):
                return False
            source = Source.open(path)
            format = detect(source)
            # A format with no ending of its own is told by weak signs, as CSV is by an "x, y".
            return bool(format.endings or read_pages(source, format))
    except InkError:
        return False


def _may_start_ink(path: Path) -> bool:
    with path.open("rb") as file:
        if file.peek(4).startswith(b"\x89PNG"):  # whose scene, if it has one, comes last
            from inkwise.formats.excalidraw.embedded import text_chunk

            return text_chunk(file) is not None
        head = (gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP) else file).read(_HEAD)
    try:
        with place(path.name):
            detect(Source(head, path.name))
    except InkError as error:
        return not isinstance(error, NotInk)  # any other fault may only be the cut
    return True


def _document(source: Source) -> Document:
    format = detect(source)
    pages = read_pages(source, format)
    return Document(pages, source.name, format.name, source.passed_over)
