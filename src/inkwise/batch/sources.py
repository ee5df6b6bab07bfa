"""A file to work on, and the names of what is made from it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

import inkwise
from inkwise.ink import Page

LONGEST_NAME = 255  # bytes, on the usual file systems


@dataclass(slots=True)
class ReadingNotes:
    """What is known of a file once it has been read."""

    page_count: int = 0
    format: str | None = None
    passed_over: str | None = None  # one line on its damaged parts


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    relative: Path  # to the folder that holds all that was asked for, so no two files share it
    is_named: bool = True  # rather than met in a folder
    part: Sequence[Page] | None = None  # if this stands for only some of the file's pages, read already
    title: str | None = None  # of a notebook whose file is named by an id
    notes: ReadingNotes = field(default_factory=ReadingNotes, compare=False)

    @property
    def name(self) -> str:
        """As a user is told it."""
        return f"{self.title} ({self.path})" if self.title else str(self.path)

    def pages(self) -> Sequence[Page]:
        if self.part is not None:
            return self.part
        document = inkwise.read(self.path)
        self.notes.page_count, self.notes.passed_over = len(document.pages), document.passed_over
        self.notes.format = document.format
        return document.pages

    def output_name(self, page: int | None, ending: str) -> Path:
        """A relative name for something made from this file, such as week1/notes.xopp-p3.png."""
        suffix = (f"-p{page}" if page else "") + ending
        return self.relative.with_name(shortened(self.relative.name, LONGEST_NAME - len(suffix)) + suffix)


def shortened(name: str, room: int) -> str:
    """The name in at most `room` bytes. A digest keeps long names apart."""
    whole = os.fsencode(name)
    if len(whole) <= room:
        return name
    digest = f"~{sha256(whole).hexdigest()[:8]}"
    return whole[: room - len(digest)].decode(errors="ignore") + digest
