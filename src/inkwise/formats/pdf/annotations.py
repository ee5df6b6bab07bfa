"""Annotations: ink, shapes, typed notes, and stamps whose appearance may be handwriting.

PDFium gives no access to an annotation's pen width, arrowheads or appearance box, so pypdf reads those.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from inkwise.formats import plane
from inkwise.formats.pdf import paths, pdfium
from inkwise.formats.pdf.contents import Contents, Frame
from inkwise.formats.pdf.objects import FAULTS, fields, items
from inkwise.formats.source import Source
from inkwise.formats.values import hex_colour, typed_text
from inkwise.ink import Points, Stroke, TypedText

_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_MARKER_WIDTH = 8  # points; a see-through line this wide is a highlighter's
_PEN_STEP = 8  # points; the corners of a polyline that was clicked lie further apart
_BOXED = {"/Square": "rectangle", "/Circle": "ellipse"}
_READ = {
    getattr(raw, f"FPDF_ANNOT_{name}")
    for name in ("INK", "LINE", "SQUARE", "CIRCLE", "POLYGON", "POLYLINE", "FREETEXT", "STAMP")
}


@dataclass(frozen=True)
class Notes:
    strokes: list[Stroke] = field(default_factory=list)
    typed: list[TypedText] = field(default_factory=list)
    inked: list[int] = field(default_factory=list)  # the annotations that may draw ink


class Annotations:
    def __init__(self, pages: list[Any], source: Source) -> None:
        self._pages, self._source = pages, source

    def read(self, page: pypdfium2.PdfPage, index: int, contents: Contents, still_open: ExitStack) -> Notes:
        """A page's annotations. A stamp's appearance is added to `contents`, and lasts with `still_open`."""
        notes = Notes()
        matrix, size = pdfium.placement(page)
        entries = None
        for number in range(raw.FPDFPage_GetAnnotCount(page)):
            handle = still_open.enter_context(pdfium.annotation(page, number))
            if raw.FPDFAnnot_GetSubtype(handle) not in _READ or raw.FPDFAnnot_GetFlags(handle) & _HIDDEN:
                continue
            with self._source.tolerating("annotation", f"page {index + 1}", *FAULTS):
                entries = entries or items(fields(self._pages[index]).get("/Annots"))
                note = fields(entries[number])
                frame = Frame(matrix @ _appearance_placement(note), (0, 0, *size), float(note.get("/CA", 1)))
                if note["/Subtype"] == "/FreeText":
                    x, y, _, _ = plane.box_of(plane.apply(matrix, _points(note["/Rect"])))
                    notes.typed.append(typed_text(str(note.get("/Contents", "")), x, y, 11))
                elif note["/Subtype"] == "/Stamp" or (
                    note["/Subtype"] == "/Ink" and not note.get("/InkList")
                ):
                    count = len(contents.paths)
                    contents.add(pdfium.address(handle), "Annot", frame)
                    notes.inked.extend([number] * (len(contents.paths) > count))
                elif not _is_highlighter(note, pdfium.address(handle), frame):
                    notes.strokes.extend(_strokes(note, matrix))
                    notes.inked.append(number)
        return notes


def _appearance_placement(note: dict[str, Any]) -> plane.Matrix:
    """A viewer fits the appearance's box to the annotation's. PDFium has applied the appearance's matrix."""
    form = fields(fields(note.get("/AP")).get("/N"))
    if "/BBox" not in form or "/Rect" not in note:
        return plane.IDENTITY
    own = plane.affine(*map(float, items(form.get("/Matrix")) or (1, 0, 0, 1, 0, 0)))
    x0, y0, x1, y1 = plane.box_of(_points(form["/BBox"]))
    x0, y0, x1, y1 = plane.box_of(plane.apply(own, plane.outline("rectangle", x0, y0, x1 - x0, y1 - y0)))
    left, bottom, right, top = plane.box_of(_points(note["/Rect"]))
    zoom = plane.scale((right - left) / (x1 - x0 or 1), (top - bottom) / (y1 - y0 or 1))
    return plane.shift(left, bottom) @ zoom @ plane.shift(-x0, -y0)


def _width(note: dict[str, Any]) -> float:
    border = items(note.get("/Border"))
    return float(fields(note.get("/BS")).get("/W", border[2] if len(border) > 2 else 1))


def _is_highlighter(note: dict[str, Any], handle: int, frame: Frame) -> bool:
    if note.get("/IT") == "/InkHighlight" or note.get("/BM") == "/Multiply":
        return True
    if _width(note) < _MARKER_WIDTH or frame.opacity < 1:
        return _width(note) >= _MARKER_WIDTH
    appearance = Contents()
    appearance.add(handle, "Annot", frame)
    drawn = paths.drawn(appearance)
    return drawn is not None and bool((drawn.lines.opacity < 1).all())


def _strokes(note: dict[str, Any], matrix: plane.Matrix) -> Iterator[Stroke]:
    for points in _lines(note):
        if len(points):
            is_shape = note["/Subtype"] != "/Ink" and not _is_pen_polyline(note, points)
            yield Stroke(
                plane.apply(matrix, points), None, None, _width(note), _colour(note.get("/C")), is_shape
            )


def _is_pen_polyline(note: dict[str, Any], points: Points) -> bool:
    """Boox saves each stroke as a polyline."""
    steps = np.hypot(*np.diff(points, axis=0).T)
    is_dense = not len(steps) or len(steps) > 20 or bool(np.median(steps) < _PEN_STEP)
    return note["/Subtype"] == "/PolyLine" and is_dense and set(items(note.get("/LE"))) <= {"/None"}


def _lines(note: dict[str, Any]) -> list[Points]:
    match note.get("/Subtype"):
        case "/Ink":
            return [_points(line) for line in items(note.get("/InkList"))]
        case "/Square" | "/Circle" as subtype:
            x0, y0, x1, y1 = plane.box_of(_points(note["/Rect"]))
            return [plane.outline(_BOXED[subtype], x0, y0, x1 - x0, y1 - y0)]
        case "/Polygon":
            corners = _points(note.get("/Vertices"))
            return [np.vstack((corners, corners[:1]))]
        case "/Line" | "/PolyLine" if len(points := _points(note.get("/L", note.get("/Vertices")))):
            start, end = ["Arrow" in ending for ending in items(note.get("/LE"))] or (False, False)
            return [plane.with_heads(points, 10, start, end)]
    return []


def _points(value: Any) -> Points:
    values = [float(item) for item in items(value)]
    return np.array(values[: len(values) // 2 * 2]).reshape(-1, 2)


def _colour(value: Any) -> str | None:
    match [float(part) for part in items(value)]:
        case [grey]:
            return hex_colour(grey, grey, grey)
        case [red, green, blue]:
            return hex_colour(red, green, blue)
        case [cyan, magenta, yellow, black]:
            return hex_colour(*((1 - part) * (1 - black) for part in (cyan, magenta, yellow)))
    return None
