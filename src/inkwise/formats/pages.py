"""The JSON Lines page format, and its looser kin: a web canvas's JSON strokes and Quick, Draw! ndjson."""

import codecs
import gzip
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, cast, get_args
from zlib import crc32

import msgspec
import numpy as np

from inkwise.analysis import Analysis, GroupType
from inkwise.errors import InkError, check_version
from inkwise.formats.corrections import correction_to_dict
from inkwise.formats.faults import MAX_BYTES, check_limit, place
from inkwise.formats.source import GZIP, Source, check_stroke_count, decode_json
from inkwise.formats.values import colour, unit_pressure
from inkwise.ink import KINDS, Correction, Kind, Page, Stroke

PAGE_VERSION = 1

_SPELLINGS = {"t": ("t", "time", "timestamp", "timeStamp"), "pressure": ("pressure", "p", "force")}
_CORRECTABLE = {"object": ("name",), "figure": ("name", "rows", "columns"), "line": ("text", "role", "cell")}
_HALF_A_CHARACTER = "its text has a lone surrogate, which is half of a character"


class _Fields(msgspec.Struct):
    strokes: list[Any]
    source: str | None = None
    page: int = 1
    size: tuple[float, float] | None = None
    kinds: list[Kind | None] | None = None
    groups: list[dict[str, Any]] | None = None
    corrections: list[Correction] | None = None


_NOT_META = {*_Fields.__struct_fields__, "version", "confidence", "stroke_ids", "checksum"}


def page_files(path: Path, endings: tuple[str, ...] = (".jsonl", ".jsonl.gz")) -> list[Path]:
    """The path, or if it is a folder, the files in it that have one of the endings and are not hidden."""
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*") if file.name.endswith(endings))
    return sorted(file for file in found if not any(p.startswith(".") for p in file.relative_to(path).parts))


def iter_pages(path: str | os.PathLike[str]) -> Iterator[Page]:
    """Streams the pages of a JSON Lines file, gzipped or not. Only a line, not the file, has a size limit."""
    with place(os.fspath(path)), Path(path).open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP) else file
        lines = iter(lambda: stream.readline(MAX_BYTES + 1).removeprefix(codecs.BOM_UTF8), b"")
        for number, page in enumerate(_pages_of(lines), 1):
            page.source, page.number = os.fspath(path), number
            yield page


def page_from_dict(fields: Any) -> Page:
    """The page that decoded JSON describes. Raises an InkError that names the stroke or field at fault."""
    if isinstance(fields, list):
        fields = {"strokes": fields}
    if isinstance(fields, Mapping):
        if (version := fields.get("version")) and type(version) is int:
            check_version(version, PAGE_VERSION, "a page")
        if "drawing" in fields and "strokes" not in fields:
            fields = _from_quickdraw(dict(fields))
    try:
        known = msgspec.convert(fields, _Fields)
    except msgspec.ValidationError as error:
        is_text = re.match("Expected `(int|float)`, got `str`", str(error))
        raise InkError(f"{'a number is given as text' if is_text else 'not a page'}: {error}") from None
    except UnicodeEncodeError:
        raise InkError(_HALF_A_CHARACTER) from None
    check_stroke_count(len(known.strokes))
    _check_labels(known)
    strokes = []
    for index, item in enumerate(known.strokes):
        with place(f"stroke {index}"):
            strokes.append(stroke_from_json(decode_json(bytes(item)) if type(item) is msgspec.Raw else item))
    meta = {key: value for key, value in fields.items() if key not in _NOT_META}
    try:
        json.dumps(
            [meta, known.source, known.groups, fields.get("corrections")], ensure_ascii=False, default=str
        ).encode()
    except UnicodeEncodeError:
        raise InkError(_HALF_A_CHARACTER) from None
    page = Page(strokes, known.source, known.page, known.size, known.kinds, known.groups or (), meta)
    if isinstance(paper := meta.get("paper"), str) and re.fullmatch("#[0-9a-fA-F]{6}", paper):
        page.paper = meta.pop("paper").lower()
    page.corrections = known.corrections or ()
    # Results have confidences, and true labels none. A result that is not as we wrote it has been corrected.
    if "confidence" in fields and fields.get("checksum") != _checksum(page.kinds, page.groups):
        page.corrections = _labels_as_corrections(page)
    return page


def page_to_dict(page: Page, analysis: Analysis | None = None) -> dict[str, Any]:
    """The page as the format has it, labelled by `analysis` if given and else by its own labels."""
    source = page.source and page.source.encode(errors="backslashreplace").decode()  # names need not be UTF-8
    fields = {"version": PAGE_VERSION, "source": source, "page": page.number, **page.meta}
    fields |= {"size": page.size and list(page.size), "strokes": [_stroke_to_dict(s) for s in page.strokes]}
    fields |= {"paper": page.paper} if page.paper else {}
    fields["corrections"] = list(map(correction_to_dict, page.corrections)) or None
    if analysis is not None:
        fields |= {key: value for key, value in analysis.to_dict().items() if key not in fields}
        fields["checksum"] = _checksum(analysis.kinds, cast(list[dict[str, Any]], fields["groups"]))
    elif page.kinds is not None or page.groups:
        fields |= {"kinds": page.kinds and list(page.kinds), "groups": list(page.groups)}
    return {key: value for key, value in fields.items() if value is not None}


def read(source: Source) -> Iterator[Page]:
    if source.first_json_line:
        pages: Iterable[Page] = _pages_of(source.text.split("\n"))
    elif source.keys:
        pages = [page_from_dict(_decode_page(source.text))]
    elif source.json and _is_page(source.json[0]):
        pages = _numbered(source.json)
    else:
        pages = [page_from_dict(source.json)]
    for page in pages:
        source.tally(page.strokes)  # the order stays, since labels refer to it
        yield page


def export(analyses: Sequence[Analysis]) -> bytes:
    return msgspec.json.Encoder().encode_lines(
        [page_to_dict(analysis.page, analysis) for analysis in analyses]
    )


def _checksum(kinds: Sequence[Kind | None] | None, groups: Sequence[dict[str, Any]]) -> int:
    """Of the labels that a user may correct."""
    labels = [
        [group.get(key) for key in ("type", "strokes", "name", "text", "role", "cell")] for group in groups
    ]
    return crc32(json.dumps([kinds, labels], default=str).encode())


def _labels_as_corrections(page: Page) -> list[Correction]:
    """Where a stroke's kind and its group disagree, the kind wins."""
    kinds = page.kinds or [None] * len(page.strokes)
    corrections = [Correction(tuple(n for n, own in enumerate(kinds) if own == kind), kind) for kind in KINDS]
    for index, group in enumerate(page.groups):
        if (level := group["type"]) in get_args(GroupType):
            other = {"object": "text", "figure": ""}.get(level, "drawing")
            fields = {"type": level, "strokes": [n for n in group["strokes"] if kinds[n] != other]}
            fields |= {key: group.get(key) for key in _CORRECTABLE.get(level, ())}
            with place(f"group {index}"):
                corrections.append(msgspec.convert(fields, Correction))
    return [correction for correction in corrections if correction.strokes]


def _decode_page(text: str | bytes) -> Any:
    """Leaves each stroke encoded until its turn, since a number as an object takes four times the room."""
    with suppress(msgspec.DecodeError):
        fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        types: dict[str, Any] = {"strokes": list[msgspec.Raw]}
        return {key: msgspec.json.decode(value, type=types.get(key, Any)) for key, value in fields.items()}
    return decode_json(text)


def _is_page(value: Any) -> bool:
    return isinstance(value, dict) and ("strokes" in value or "drawing" in value)


def _numbered(values: list[Any]) -> Iterator[Page]:
    for number, value in enumerate(values, 1):
        with place(f"page {number}"):
            page = page_from_dict(value)
        yield page


def _pages_of(lines: Iterable[str | bytes]) -> Iterator[Page]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            with place(f"line {number}"):
                check_limit(len(line), MAX_BYTES, "bytes a line")
                page = page_from_dict(_decode_page(line))
            yield page


def _from_quickdraw(fields: dict[str, Any]) -> dict[str, Any]:
    with place("drawing"):
        strokes = [dict(zip("xyt", channels, strict=False)) for channels in fields.pop("drawing")]
    fields |= {"strokes": strokes, "id": fields.pop("key_id", None), "kinds": ["drawing"] * len(strokes)}
    if "word" in fields:
        fields["groups"] = [
            {"type": "object", "name": fields.pop("word"), "strokes": list(range(len(strokes)))}
        ]
    return {key: value for key, value in fields.items() if value is not None}


def _check_labels(page: _Fields) -> None:
    count = len(page.strokes)
    if page.kinds is not None and len(page.kinds) != count:
        raise InkError(f"there are {len(page.kinds)} kinds for {count} strokes")
    for index, group in enumerate(page.groups or ()):
        members = group.get("strokes")
        if not isinstance(group.get("type"), str) or not isinstance(members, list):
            raise InkError(f"group {index} needs a type and a list of strokes")
        if strays := [member for member in members if type(member) is not int or not 0 <= member < count]:
            cause = "a number is given as text:" if isinstance(strays[0], str) else "there is no stroke"
            raise InkError(f"group {index}: {cause} {strays[0]!r}")
    for index, correction in enumerate(page.corrections or ()):
        if strays := [member for member in correction.strokes if not 0 <= member < count]:
            raise InkError(f"correction {index}: there is no stroke {strays[0]}")


def stroke_from_json(item: Any) -> Stroke:
    """A stroke in any of the forms that a page may hold."""
    fields = item if isinstance(item, dict) else {"points": item}
    points = next((fields[key] for key in ("points", "pointers", "paths") if key in fields), None)
    columns = fields if points is None else _columns(points, may_be_flat=fields is item)
    x, y = columns["x"], columns["y"]
    if isinstance(x, str) or isinstance(y, str):
        raise InkError("x and y are given as text, and must be lists of numbers")
    if not isinstance(x, list) or not isinstance(y, list) or len(x) != len(y):
        raise InkError("x and y must be lists of the same length")
    t, pressure = (
        next((columns[key] for key in keys if key in columns), None) for keys in _SPELLINGS.values()
    )
    width, ink = fields.get("width"), fields.get("colour") or fields.get("color") or fields.get("penColor")
    if isinstance(width, str):
        with suppress(ValueError):
            width = float(width.removesuffix("px"))
    return Stroke(
        np.array((x, y), dtype=np.float64).T,
        np.array(t, dtype=np.float64) if isinstance(t, list) else None,
        unit_pressure(pressure) if isinstance(pressure, list) else None,
        float(width) if isinstance(width, int | float) and 0 < width < np.inf else None,
        colour(ink) if isinstance(ink, str) else None,
        fields.get("shape") is True,
    )


def _columns(points: Any, may_be_flat: bool) -> dict[str, list[Any]]:
    """x, y and the rest from a list of point objects, a list of rows, or one flat run of x and y."""
    if not isinstance(points, list) or not points:
        raise InkError("it has no points")
    if all(isinstance(point, dict) for point in points):
        columns = {key: [point.get(key) for point in points] for key in points[0]}
        return {key: column for key, column in columns.items() if key in "xy" or None not in column}
    if may_be_flat and not any(isinstance(point, list | tuple) for point in points):
        return {"x": points[::2], "y": points[1::2]}
    if {len(row) if isinstance(row, list | tuple) else 0 for row in points} not in ({2}, {3}):
        raise InkError("points must be rows of (x, y) or (x, y, t), all of the same length")
    return dict(zip("xyt", map(list, zip(*points, strict=True)), strict=False))


def _stroke_to_dict(stroke: Stroke) -> dict[str, Any]:
    x, y = stroke.points.T.tolist()
    t, pressure = (None if values is None else values.tolist() for values in (stroke.t, stroke.pressure))
    fields = {"x": x, "y": y, "t": t, "pressure": pressure, "width": stroke.width and float(stroke.width)}
    fields |= {"colour": stroke.colour, "shape": stroke.is_shape}
    return {key: value for key, value in fields.items() if value}
