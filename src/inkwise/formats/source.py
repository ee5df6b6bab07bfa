"""A file being read: its unpacked bytes, parsed at most once, and its tally against the limits."""

import gzip
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from inkwise.errors import InkError
from inkwise.formats.faults import MAX_BYTES, MAX_POINTS, MAX_STROKES, Unreadable, check_limit, place
from inkwise.ink import MAX_COORDINATE, MAX_PAGE_STROKES, Points, Stroke

if TYPE_CHECKING:
    from inkwise.formats.markup import Element

GZIP = b"\x1f\x8b"

_FAULTS_NAMED = 3

T = TypeVar("T")


class Source:
    """Readers take everything from here, so that the limits hold for every format."""

    def __init__(self, data: bytes, name: str, path: Path | None = None) -> None:
        self.name, self.path = name, path
        self._bytes = self._strokes = self._points = 0
        self.deleted = 0  # strokes that the file still holds, and the app no longer shows
        self._parsed: dict[object, Any] = {}
        self._passed_over: Counter[str] = Counter()
        self._faults: list[str] = []  # the first few, each with its place
        self.is_gzip = data.startswith(GZIP)
        self.data = self._take(gzip.GzipFile(fileobj=io.BytesIO(data)) if self.is_gzip else io.BytesIO(data))
        self.encoding = json.detect_encoding(self.data)
        self.head = self.data[:4096].decode(self.encoding, "replace").lstrip()

    @classmethod
    def open(cls, path: Path) -> Self:
        """The file at `path`. A notebook's folder in a reMarkable backup stands for its index."""
        if path.is_dir():
            indexes = [
                index for index in (Path(f"{path}.content"), *path.glob("*.content")) if index.is_file()
            ]
            if len(indexes) != 1:
                raise InkError("is a folder, not a notes file or one reMarkable notebook")
            path = indexes[0]
        check_limit(path.stat().st_size, MAX_BYTES, "bytes a file")
        return cls(path.read_bytes(), str(path), path)

    @cached_property
    def text(self) -> str:
        return self.data.decode(self.encoding)

    @cached_property
    def xml(self) -> "Element":
        from inkwise.formats.markup import parse

        return parse(self.data)

    @cached_property
    def json(self) -> Any:
        """The file's JSON value, or the first of them if it has one a line."""
        return decode_json(self.first_json_line or self.text)

    @cached_property
    def keys(self) -> set[str]:
        """Those of `json`, if it is an object, found without decoding its values."""
        if not self.head.startswith("{"):
            return set()
        with suppress(msgspec.DecodeError):
            return set(msgspec.json.decode(self.first_json_line or self.text, type=dict[str, msgspec.Raw]))
        return set(self.json)

    @cached_property
    def first_json_line(self) -> str | None:
        """None unless the file has a JSON value on each of several lines."""
        two_lines = re.match(r"\s*+(.*+)\n\s*+[{\[]", self.text)
        return two_lines[1] if two_lines and two_lines[1].rstrip().endswith(("}", "]")) else None

    @cached_property
    def archive(self) -> zipfile.ZipFile:
        return zipfile.ZipFile(io.BytesIO(self.data))

    @cached_property
    def members(self) -> dict[str, zipfile.ZipInfo]:
        """The entries of a zip file by name; none for any other file."""
        entries = self.archive.infolist() if self.data.startswith(b"PK\x03\x04") else []
        return {entry.filename.lstrip("/"): entry for entry in entries}

    def parsed(self, parse: Callable[[Self], T]) -> T:
        """What `parse` makes of this file, kept from reading it for writing it back."""
        if parse not in self._parsed:
            self._parsed[parse] = parse(self)
        result: T = self._parsed[parse]
        return result

    def member(self, name: str) -> bytes:
        entry = self.members[name]
        check_limit(self._bytes + entry.file_size, MAX_BYTES, "bytes a file, unpacked")
        with self.archive.open(entry) as stream:
            return self._take(stream)

    def side_file(self, path: Path) -> bytes:
        """A file that belongs with this one, and counts towards its size."""
        with path.open("rb") as stream:
            return self._take(stream)

    def tally(self, strokes: Iterable[Stroke]) -> list[Stroke]:
        """One page's strokes, pen strokes first and then shapes. Stops as soon as a limit is passed."""
        page: list[Stroke] = []
        for stroke in strokes:
            page.append(stroke)
            self._strokes += 1
            self._points += len(stroke.points)
            check_stroke_count(len(page))
            check_limit(self._strokes, MAX_STROKES, "strokes a file")
            check_limit(self._points, MAX_POINTS, "points a file")
        return sorted(page, key=lambda stroke: stroke.is_shape)

    def pass_over(self, what: str, fault: str, count: int = 1) -> None:
        """Notes that a damaged `what`, such as a point, was left out. `fault` starts with its place."""
        self._passed_over[what] += count
        if len(self._faults) <= _FAULTS_NAMED:
            self._faults.append(fault)

    @contextmanager
    def tolerating(self, what: str, where: str, *library_errors: type[Exception]) -> Iterator[None]:
        """As `place`, but a fault only ends the block, and `what` is noted. A limit still raises."""
        try:
            with place(where, *library_errors):
                yield
        except Unreadable:
            raise
        except InkError as error:
            self.pass_over(what, str(error))

    def finite(self, points: Points, where: str) -> NDArray[np.bool_]:
        """Which of a stroke's points are sound. The rest are passed over, unless they leave no line."""
        is_sound = np.asarray((np.abs(points) <= MAX_COORDINATE).all(axis=1), dtype=np.bool_)
        if not is_sound.all():
            fault = f"point {is_sound.argmin()} is not two finite numbers"
            if is_sound.sum() < 2:
                raise InkError(fault)
            self.pass_over("point", f"{where}: {fault}", int((~is_sound).sum()))
        return is_sound

    @property
    def first_fault(self) -> str | None:
        """None if all that was read was sound."""
        return next(iter(self._faults), None)

    @property
    def passed_over(self) -> str | None:
        """One line on all that was left out as damaged; or, if no ink is left, on where it went."""
        if not self._faults:
            return "all of its ink has been deleted or erased" if self.deleted and not self._strokes else None
        counts = (f"{count} damaged {what}{'s' * (count > 1)}" for what, count in self._passed_over.items())
        faults = self._faults[:_FAULTS_NAMED] + ["..."] * (len(self._faults) > _FAULTS_NAMED)
        return f"passed over {' and '.join(counts)} ({'; '.join(faults)})"

    def _take(self, stream: io.BufferedIOBase | IO[bytes]) -> bytes:
        chunks = []
        while chunk := stream.read(2**22):
            self._bytes += len(chunk)
            check_limit(self._bytes, MAX_BYTES, "bytes a file, unpacked")
            chunks.append(chunk)
        return b"".join(chunks)


def check_stroke_count(count: int) -> None:
    check_limit(count, MAX_PAGE_STROKES, "strokes a page")


def compress(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=4, mtime=0)


def decode_json(text: str | bytes) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        pass
    # The slower parser gives the line of a fault, and takes the NaN and lone surrogates that apps write.
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}" if error.lineno > 1 else f"column {error.colno}"
        raise InkError(f"cut-off or damaged JSON at {where}: {error.msg.removesuffix(' at')}") from None


def encode_json(value: Any, indent: int = 0) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    data = text.encode(errors="backslashreplace")  # which spells a lone surrogate as JSON does
    with suppress(msgspec.DecodeError):  # a file with such a surrogate, or a NaN, stays on one line
        return msgspec.json.format(data, indent=indent) if indent else data
    return data
