"""Reads ink from apps' files, and gives results back in them. Every fault is a one-line InkError."""

import os
from collections.abc import Sequence
from pathlib import Path

from inkwise.analysis import Analysis
from inkwise.errors import InkError
from inkwise.formats.faults import NotInk, place
from inkwise.formats.source import Source
from inkwise.formats.table import ENDINGS, EXPORTERS, SHARED_ENDINGS, detect, read_pages
from inkwise.ink import Document

__all__ = ["EXPORT_ENDINGS", "NotInk", "export", "is_notes_file", "read", "read_bytes"]

EXPORT_ENDINGS = tuple(EXPORTERS)


def read(path: str | os.PathLike[str]) -> Document:
    """The pages of a notes file, whose format is told by its content."""
    with place(os.fspath(path)):
        return _document(Source.open(Path(path)))


def read_bytes(data: bytes, name: str) -> Document:
    """As `read`, for a file in memory. `name` only labels pages and errors, and is never opened."""
    with place(name):
        return _document(Source(data, name))


def export(analyses: Sequence[Analysis], suffix: str) -> bytes:
    """A new file of the analysed ink, in the format that `suffix`, one of EXPORT_ENDINGS, names."""
    if suffix.lower() not in EXPORTERS:
        raise InkError(f"cannot export as {suffix!r}; the choices are {', '.join(EXPORT_ENDINGS)}")
    return bytes(EXPORTERS[suffix.lower()].writing.export(analyses))


def is_notes_file(path: str | os.PathLike[str]) -> bool:
    """Whether a folder walk should try this file, by its name. Reading it may still raise NotInk."""
    path = Path(path)
    name = path.name.lower()
    is_side_file = name.startswith((".", "~$")) or ".autosave." in name or ".bg." in name
    # A reMarkable backup keeps a notebook's pages and background beside its index, which stands for them all.
    owner = path.parent if name.endswith((".rm", "-metadata.json")) else path.with_suffix("")
    is_part = not name.endswith(".content") and Path(f"{owner}.content").exists()
    return name.endswith(ENDINGS + SHARED_ENDINGS) and not is_side_file and not is_part


def _document(source: Source) -> Document:
    format = detect(source)
    pages = read_pages(source, format)
    return Document(pages, source.name, format.name, source.passed_over)
