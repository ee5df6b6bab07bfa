"""Xournal++ and Xournal."""

from collections.abc import Iterator

import numpy as np

from inkwise.formats import markup
from inkwise.formats.erasing import Eraser, erase
from inkwise.formats.faults import place
from inkwise.formats.markup import Element
from inkwise.formats.nesting import in_drawing_order
from inkwise.formats.source import Source, check_stroke_count
from inkwise.formats.values import colour, embedded_pictures, numbers, typed_text, unit_pressure
from inkwise.ink import Box, Page, Picture, Stroke, TypedText

CONTENT = "content.xml"


def read(source: Source) -> Iterator[Page]:
    for number, page in enumerate(source.parsed(root_of).iterfind("page"), 1):
        with place(f"page {number}"):
            size = float(page.attrib["width"]), float(page.attrib["height"])
            yield Page(source.tally(_strokes(page)), size=size, insets=list(_insets(source, page)))


def root_of(source: Source) -> Element:
    return markup.parse(source.member(CONTENT)) if source.members else source.xml


def _strokes(page: Element) -> list[Stroke]:
    elements = page.findall("layer/stroke")
    check_stroke_count(len(elements))
    strokes: list[Stroke] = []
    white_out = []
    for index, element in enumerate(elements):
        with place(f"stroke {index}"):
            stroke = stroke_of(element, index)
        if stroke and element.get("tool") == "eraser":
            white_out.append(Eraser(len(strokes), stroke.points, stroke.width))
        elif stroke and element.get("tool") != "highlighter":
            strokes.append(stroke)
    noted = markup.noted_ranks(page, "stroke")
    return in_drawing_order(erase(strokes, white_out, cut=False), dict(enumerate(map(noted.get, elements))))


def stroke_of(element: Element, index: int | None = None) -> Stroke | None:
    values = numbers(markup.content(element).replace(",", "."))  # old releases wrote the locale's comma
    points = values[: len(values) // 2 * 2].reshape(-1, 2)
    if not len(points):
        return None
    given = numbers(f"{element.get('width') or 1} {element.get('pressures', '')}".replace(",", "."))
    width, pressure = float(given[0]) if 0 < given[0] < np.inf else 1.0, None
    if len(given) >= len(points) > 1:
        widths = np.append(given[1 : len(points)], given[len(points) - 1])
        pressure = unit_pressure(widths, width)
        drawn = widths[(widths > 0) & (widths < np.inf)]
        width = float(drawn.sum() / len(drawn)) if len(drawn) else width
    return Stroke(points, None, pressure, width, colour(element.get("color")), element=index)


def _insets(source: Source, page: Element) -> Iterator[TypedText | Picture]:
    for element in page.iter("text", "image", "teximage"):
        with place(f"line {element.sourceline}"):
            if element.tag == "text":
                yield text_of(element)
            elif element.tag == "teximage":  # a small PDF, for which its source must stand in
                box = box_of(element)
                yield TypedText(element.get("text", ""), box, min(box[3] - box[1], 12))
            elif (attachment := element.find("attachment")) is None:
                yield from embedded_pictures(f"data:;base64,{element.text or ''}", box_of(element))
            elif (name := attachment.get("path", "")) in source.members:
                yield Picture(source.member(name), box_of(element))


def _attributes(element: Element, *names: str) -> list[float]:
    return [float(element.get(name, "0").replace(",", ".")) for name in names]


def text_of(element: Element) -> TypedText:
    x, y, size = _attributes(element, "x", "y", "size")
    return typed_text(markup.content(element), x, y, size, colour(element.get("color")))


def box_of(element: Element) -> Box:
    left, top, right, bottom = _attributes(element, "left", "top", "right", "bottom")
    return left, top, right, bottom
