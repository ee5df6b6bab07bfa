"""Xournal++ and Xournal."""

import base64
from collections.abc import Iterator

import numpy as np

from inkwise.formats import markup
from inkwise.formats.erasing import Eraser, erase
from inkwise.formats.faults import place
from inkwise.formats.markup import Element
from inkwise.formats.source import Source, check_stroke_count
from inkwise.formats.values import colour, numbers, typed_text, unit_pressure
from inkwise.ink import Box, Page, Picture, Points, Stroke, TypedText

_CONTENT = "content.xml"


def read(source: Source) -> Iterator[Page]:
    for number, page in enumerate(_root(source).iterfind("page"), 1):
        with place(f"page {number}"):
            size = float(page.attrib["width"]), float(page.attrib["height"])
            yield Page(source.tally(_strokes(page)), size=size, insets=list(_insets(source, page)))


def _root(source: Source) -> Element:
    return markup.parse(source.member(_CONTENT)) if source.members else source.xml


def _strokes(page: Element) -> Iterator[Stroke]:
    elements = page.findall("layer/stroke")
    check_stroke_count(len(elements))
    strokes: list[Stroke] = []
    white_out = []
    for index, element in enumerate(elements):
        with place(f"stroke {index}"):
            if element.get("tool") != "highlighter" and len(points := _points(element)):
                stroke = _stroke(element, points, index)
                if element.get("tool") == "eraser":
                    white_out.append(Eraser(len(strokes), points, stroke.width))
                else:
                    strokes.append(stroke)
    return erase(strokes, white_out, cut=False)


def _points(element: Element) -> Points:
    values = numbers(markup.content(element).replace(",", "."))  # old releases wrote the locale's comma
    return values[: len(values) // 2 * 2].reshape(-1, 2)


def _stroke(element: Element, points: Points, index: int) -> Stroke:
    given = numbers(f"{element.get('width') or 1} {element.get('pressures', '')}".replace(",", "."))
    width, pressure = float(given[0]) if 0 < given[0] < np.inf else 1.0, None
    if len(given) >= len(points) > 1:
        widths = np.append(given[1 : len(points)], given[len(points) - 1])
        pressure = unit_pressure(widths, width)
        drawn = widths[(widths > 0) & (widths < np.inf)]
        width = float(drawn.sum() / len(drawn)) if len(drawn) else width
    return Stroke(points, None, pressure, width, colour(element.get("color")), element=index)


def _insets(source: Source, page: Element) -> Iterator[TypedText | Picture]:
    for element in page.iter("text", "image"):
        with place(f"line {element.sourceline}"):
            if element.tag == "text":
                x, y, size = _attributes(element, "x", "y", "size")
                yield typed_text(markup.content(element), x, y, size, colour(element.get("color")))
            elif (attachment := element.find("attachment")) is None:
                yield Picture(base64.b64decode(markup.content(element)), _box(element))
            elif (name := attachment.get("path", "")) in source.members:
                yield Picture(source.member(name), _box(element))


def _attributes(element: Element, *names: str) -> list[float]:
    return [float(element.get(name, "0").replace(",", ".")) for name in names]


def _box(element: Element) -> Box:
    left, top, right, bottom = _attributes(element, "left", "top", "right", "bottom")
    return left, top, right, bottom
