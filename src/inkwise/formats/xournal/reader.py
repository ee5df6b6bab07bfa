"""Xournal++ and Xournal."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from inkwise.errors import InkError
from inkwise.formats import markup
from inkwise.formats.corrections import noted_corrections
from inkwise.formats.erasing import runs
from inkwise.formats.markup import Element
from inkwise.formats.nesting import MARK, in_drawing_order
from inkwise.formats.showing import Paint, shown
from inkwise.formats.source import Source, check_stroke_count
from inkwise.formats.values import colour, embedded_pictures, numbers, typed_text, unit_pressure
from inkwise.ink import MAX_COORDINATE, Box, Page, Picture, Points, Stroke, TypedText

CONTENT = "content.xml"
SHAPE = f"data-{MARK}-shape"  # in our exports

_OLD_PAPERS = {
    "blue": "#a0e8ff",
    "pink": "#ffc0d4",
    "green": "#80ffc0",
    "orange": "#ffc080",
    "yellow": "#ffff80",
}


def read(source: Source) -> Iterator[Page]:
    for page, _ in source.parsed(sheets):
        yield page


def sheets(source: Source) -> list[tuple[Page, set[int]]]:
    """Each page, with the indices of its stroke elements that are highlighter or white-out."""
    pages = source.parsed(root_of).iterfind("page")
    return [_page(source, element, f"page {number}") for number, element in enumerate(pages, 1)]


def root_of(source: Source) -> Element:
    return markup.parse(source.member(CONTENT)) if source.members else source.xml


def _page(source: Source, sheet: Element, where: str) -> tuple[Page, set[int]]:
    page = Page([], paper=_paper(sheet.find("background")), insets=_insets(source, sheet, where))
    with source.tolerating("page size", where):
        width, height = _attributes(sheet, "width", "height")
        page.size = (width, height) if width > 0 and height > 0 else None
    elements = sheet.findall("layer/stroke")
    check_stroke_count(len(elements))
    paints: list[Paint] = []
    for index, element in enumerate(elements):
        with source.tolerating("stroke", name := f"{where}: stroke {index}"):
            source.finite(points := points_of(element), name)
            paints += (_paint(element, stroke) for stroke in strokes_of(element, points, index))
    seen = shown(paints, page.paper, page.insets)
    source.deleted += len(seen.unseen)
    noted = markup.noted_ranks(sheet, "stroke")
    page.strokes = source.tally(in_drawing_order(seen.ink, dict(enumerate(map(noted.get, elements)))))
    page.corrections = noted_corrections(elements[stroke.element] for stroke in page.strokes)
    return page, seen.not_pen


def _paper(background: Element | None) -> str | None:
    if background is None or background.get("type") != "solid":
        return None
    return _OLD_PAPERS.get(background.get("color", "")) or colour(background.get("color"))


def _paint(element: Element, stroke: Stroke) -> Paint:
    tool, fill = element.get("tool"), element.get("fill", "")
    inside, opacity = (stroke.colour, int(fill) / 255) if fill.isdecimal() else (None, 0)
    return Paint(stroke, 1, inside, opacity, tool == "highlighter", tool == "eraser")


def points_of(element: Element) -> Points:
    values = numbers(markup.content(element).replace(",", "."))  # old releases wrote the locale's comma
    return values[: len(values) // 2 * 2].reshape(-1, 2)


def strokes_of(element: Element, points: Points, index: int | None = None) -> list[Stroke]:
    """The parts of an element that show. The app draws no step whose own width is zero or no number."""
    given = numbers(f"{element.get('width') or 1} {element.get('pressures', '')}".replace(",", "."))
    width = float(given[0]) if 0 < given[0] < np.inf else 1.0
    style = colour(element.get("color")), SHAPE in element.attrib, index
    is_sound = (np.abs(points) <= MAX_COORDINATE).all(axis=1)
    if not len(given) >= len(points) > 1:
        return [Stroke(points[is_sound], None, None, width, *style)] if is_sound.any() else []
    points, widths = points[is_sound], np.append(given[1 : len(points)], 0)[is_sound][:-1]
    strokes = []
    for start, stop in _drawn(points, widths):
        own = widths[start:stop]
        pressure = unit_pressure(np.append(own, own[-1]), width)
        strokes.append(Stroke(points[start : stop + 1], None, pressure, float(own.sum() / len(own)), *style))
    return strokes


def _drawn(points: Points, widths: NDArray[np.float64]) -> list[tuple[int, int]]:
    """The runs of steps that show. The round ends of its neighbours close a short gap."""
    is_drawn = (widths > 0) & (widths < np.inf)
    if is_drawn.all():
        return [(0, len(widths))] if len(widths) else []
    joined: list[tuple[int, int]] = []
    for start, stop in runs(is_drawn):
        if joined and np.hypot(*points[start] - points[joined[-1][1]]) <= widths[start]:
            widths[joined[-1][1] : start] = widths[start]
            start = joined.pop()[0]
        joined.append((start, stop))
    return joined


def _insets(source: Source, page: Element, where: str) -> list[TypedText | Picture]:
    insets: list[TypedText | Picture] = []
    for element in page.iter("text", "image", "teximage"):
        with source.tolerating("element", f"{where}: line {element.sourceline}"):
            if element.tag == "text":
                insets.append(text_of(element))
            elif element.tag == "teximage":  # a small PDF, for which its source must stand in
                box = box_of(element)
                insets.append(TypedText(element.get("text", ""), box, min(box[3] - box[1], 12)))
            elif (attachment := element.find("attachment")) is None:
                insets += embedded_pictures(f"data:;base64,{element.text or ''}", box_of(element))
            elif (name := attachment.get("path", "")) in source.members:
                insets.append(Picture(source.member(name), box_of(element)))
    return insets


def _attributes(element: Element, *names: str) -> list[float]:
    values = [float(element.get(name, "0").replace(",", ".")) for name in names]
    if not np.isfinite(values).all():
        raise InkError("its place or size is not a finite number")
    return values


def text_of(element: Element) -> TypedText:
    x, y, size = _attributes(element, "x", "y", "size")
    return typed_text(markup.with_controls(markup.content(element)), x, y, size, colour(element.get("color")))


def box_of(element: Element) -> Box:
    left, top, right, bottom = _attributes(element, "left", "top", "right", "bottom")
    return left, top, right, bottom
