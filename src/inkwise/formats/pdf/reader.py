"""Ink annotations in PDF."""

import io
import logging
from collections.abc import Iterator
from typing import Any

import numpy as np
import pypdf
from pypdf.errors import DependencyError, FileNotDecryptedError, PyPdfError

from inkwise.errors import InkError
from inkwise.formats import plane
from inkwise.formats.faults import NotInk, place
from inkwise.formats.source import Source
from inkwise.formats.values import hex_colour, typed_text
from inkwise.ink import Page, Points, Stroke

_HIDDEN = 2
_MARKER_WIDTH = 8  # points; a see-through line this wide is a highlighter's
_BOXED = {"/Square": "rectangle", "/Circle": "ellipse"}

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # it warns of flaws that it goes on to repair


def read(source: Source) -> Iterator[Page]:
    try:
        pages = list(_pages(source))
    except (FileNotDecryptedError, DependencyError):
        raise InkError("the PDF is encrypted; save a copy that is not") from None
    except (PyPdfError, AssertionError) as error:
        raise InkError(f"cut-off or damaged PDF: {error}") from None
    if all(stroke.is_shape for page in pages for stroke in page.strokes):
        raise NotInk(
            "the PDF has no ink annotations; if it shows handwriting, use the file that the app saves"
        )
    yield from pages


def _pages(source: Source) -> Iterator[Page]:
    for number, page in enumerate(pypdf.PdfReader(io.BytesIO(source.data)).pages, 1):
        with place(f"page {number}"):
            corners = _points(page.cropbox)
            matrix = plane.turn(np.radians(page.rotation)).round() @ plane.scale(1, -1)
            x0, y0, x1, y1 = plane.box_of(plane.apply(matrix, corners))
            matrix = plane.shift(-x0, -y0) @ matrix
            notes = [_fields(note) for note in _items(_fields(page).get("/Annots")) if isinstance(note, dict)]
            notes = [note for note in notes if not int(note.get("/F", 0)) & _HIDDEN]
            strokes = source.tally(stroke for note in notes for stroke in _strokes(note, matrix))
            typed = [note for note in notes if note.get("/Subtype") == "/FreeText" and "/Rect" in note]
            boxes = [plane.box_of(plane.apply(matrix, _points(note["/Rect"]))) for note in typed]
            insets = [
                typed_text(str(n.get("/Contents", "")), *b[:2], 11) for n, b in zip(typed, boxes, strict=True)
            ]
        yield Page(strokes, size=(x1 - x0, y1 - y0), insets=insets)


def _strokes(note: dict[str, Any], matrix: plane.Matrix) -> Iterator[Stroke]:
    border = _items(note.get("/Border"))
    width = float(_fields(note.get("/BS")).get("/W", border[2] if len(border) > 2 else 1))
    is_marker = float(note.get("/CA", 1)) < 1 and width >= _MARKER_WIDTH
    if is_marker or note.get("/IT") == "/InkHighlight" or note.get("/BM") == "/Multiply":
        return
    for points in _lines(note):
        if len(points):
            is_shape = note["/Subtype"] != "/Ink"
            yield Stroke(plane.apply(matrix, points), None, None, width, _colour(note.get("/C")), is_shape)


def _lines(note: dict[str, Any]) -> list[Points]:
    match note.get("/Subtype"):
        case "/Ink":
            return [_points(line) for line in _items(note.get("/InkList"))]
        case "/Square" | "/Circle" as subtype:
            x0, y0, x1, y1 = plane.box_of(_points(note["/Rect"]))
            return [plane.outline(_BOXED[subtype], x0, y0, x1 - x0, y1 - y0)]
        case "/Polygon":
            corners = _points(note.get("/Vertices"))
            return [np.vstack((corners, corners[:1]))]
        case "/Line" | "/PolyLine" if len(points := _points(note.get("/L", note.get("/Vertices")))):
            start, end = ["Arrow" in ending for ending in _items(note.get("/LE"))] or (False, False)
            return [plane.with_heads(points, 10, start, end)]
    return []


def _fields(value: Any) -> dict[str, Any]:
    """A dictionary's entries. Any of them may be stored by reference."""
    return {key: item.get_object() for key, item in value.items()} if isinstance(value, dict) else {}


def _items(value: Any) -> list[Any]:
    return [item.get_object() for item in value] if isinstance(value, list) else []


def _points(value: Any) -> Points:
    values = [float(item) for item in _items(value)]
    return np.array(values[: len(values) // 2 * 2]).reshape(-1, 2)


def _colour(value: Any) -> str | None:
    match [float(part) for part in _items(value)]:
        case [grey]:
            return hex_colour(grey, grey, grey)
        case [red, green, blue]:
            return hex_colour(red, green, blue)
        case [cyan, magenta, yellow, black]:
            return hex_colour(*((1 - part) * (1 - black) for part in (cyan, magenta, yellow)))
    return None
