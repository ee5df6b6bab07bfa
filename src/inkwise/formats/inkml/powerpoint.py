"""The ink on PowerPoint slides."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from math import radians

import numpy as np

from inkwise.formats import markup, plane
from inkwise.formats.faults import NotInk
from inkwise.formats.inkml import reader as inkml
from inkwise.formats.markup import Element
from inkwise.formats.source import Source
from inkwise.formats.values import typed_text
from inkwise.ink import Page, Picture, Stroke, TypedText

_MAIN = "ppt/presentation.xml"
_EMU = 12700  # to the point
_PRESETS = {  # as `plane.outline` names them, where that differs
    "Connector": "ellipse", "Decision": "diamond", "InputOutput": "parallelogram", "Extract": "triangle",
    "Preparation": "hexagon-lying", "Or": "ellipse", "SummingJunction": "ellipse", "hexagon": "hexagon-lying",
    "rtTriangle": "right-triangle", "homePlate": "signpost", "mathPlus": "plus", "cloudCallout": "cloud",
    "wedgeEllipseCallout": "ellipse", "donut": "ellipse", "smileyFace": "ellipse", "noSmoking": "ellipse",
    "decagon": "ellipse", "dodecagon": "ellipse", "sun": "star8", "irregularSeal1": "star12",
    "irregularSeal2": "star12", "rightArrow": "arrow-right", "notchedRightArrow": "arrow-right",
    "stripedRightArrow": "arrow-right", "leftArrow": "arrow-left", "upArrow": "arrow-up",
    "downArrow": "arrow-down", "leftRightArrow": "arrow-left-right", "upDownArrow": "arrow-up-down",
}  # fmt: skip


def read(source: Source) -> Iterator[Page]:
    deck, links = _part(source, _MAIN)
    size = _pair(deck.find("{*}sldSz"), "cx", "cy")
    pages = []
    for number, entry in enumerate(deck.iterfind("{*}sldIdLst/{*}sldId"), 1):
        pages.append(Page([], size=size))
        with source.tolerating("slide", where := f"slide {number}"):
            if name := links.get(_link(entry, "id")):
                pages[-1] = _slide(source, name, size, where)
    if not source.first_fault and all(stroke.is_shape for page in pages for stroke in page.strokes):
        raise NotInk("the slides have no ink")
    yield from pages


def _part(source: Source, name: str) -> tuple[Element, dict[str, str]]:
    """A part of the package, and the parts in it that its relationships name."""
    folder, file = posixpath.split(name)
    index = f"{folder}/_rels/{file}.rels"
    links = markup.parse(source.member(index)).iter("{*}Relationship") if index in source.members else ()
    paths = {link.get("Id", ""): posixpath.join("/", folder, link.get("Target", "")) for link in links}
    names = {key: posixpath.normpath(path).lstrip("/") for key, path in paths.items()}
    return markup.parse(source.member(name)), {key: n for key, n in names.items() if n in source.members}


def _slide(source: Source, name: str, size: tuple[float, float], where: str) -> Page:
    slide, links = _part(source, name)
    timed: list[tuple[float, Stroke]] = []
    shapes: list[Stroke] = []
    insets: list[TypedText | Picture] = []
    for element in slide.iter("{*}contentPart", "{*}sp", "{*}cxnSp", "{*}pic"):
        if next(element.iterancestors("{*}Fallback"), None) is not None:
            continue
        frame = element.find(".//{*}xfrm")
        matrix = _placement(element, frame)
        if markup.local_name(element) == "contentPart":
            part = links.get(_link(element, "id"), "an ink part")
            with source.tolerating("ink part", f"{where}: {part}"):
                traces = inkml.traces(markup.parse(source.member(part)), source, f"{where}: {part}: ")
                timed += _ink(list(traces), None if frame is None else matrix)
        elif frame is not None:
            box = plane.box_of(plane.apply(matrix, plane.outline("rectangle", 0, 0, 1, 1)))
            shapes += _shapes(element, matrix)
            if (blip := element.find("{*}blipFill/{*}blip")) is not None and _link(blip, "embed") in links:
                insets.append(Picture(source.member(links[_link(blip, "embed")]), box))
            lines = [
                "".join(run.text or "" for run in p.iter("{*}t")) for p in element.iterfind("{*}txBody/{*}p")
            ]
            if any(lines):
                insets.append(typed_text("\n".join(lines), box[0] + 7, box[1] + 4, 18))
    in_order = [stroke for _, stroke in sorted(timed, key=lambda pair: pair[0])]
    return Page(source.tally(in_order + shapes), size=size, insets=insets)


def _ink(traces: list[inkml.Trace], matrix: plane.Matrix | None) -> Iterator[tuple[float, Stroke]]:
    """The pen strokes with their start times. The box of all ink, highlighter too, fills the part's frame."""
    if matrix is not None and traces:
        x0, y0, x1, y1 = plane.box_of(np.concatenate([trace.stroke.points for trace in traces]))
        matrix = matrix @ plane.scale(1 / (x1 - x0 or 1), 1 / (y1 - y0 or 1)) @ plane.shift(-x0, -y0)
    for stroke, start, is_pen in traces:
        if is_pen:
            yield (
                start,
                stroke if matrix is None else replace(stroke, points=plane.apply(matrix, stroke.points)),
            )


def _shapes(element: Element, matrix: plane.Matrix) -> Iterator[Stroke]:
    """A shape from the gallery has a style; a text box, a title or a picture has none."""
    preset = element.find("{*}spPr/{*}prstGeom")
    if preset is not None and element.find("{*}style") is not None:
        name = preset.get("prst", "").removeprefix("flowChart")
        name = "line" if markup.local_name(element) == "cxnSp" else _PRESETS.get(name, name)
        ends = (element.find(f"{{*}}spPr/{{*}}ln/{{*}}{end}End") for end in ("head", "tail"))
        heads = (name == "line" and end is not None and end.get("type", "none") != "none" for end in ends)
        points = plane.with_heads(plane.apply(matrix, plane.outline(name, 0, 0, 1, 1)), 8, *heads)
        yield Stroke(points, width=1, is_shape=True)


def _placement(element: Element, frame: Element | None) -> plane.Matrix:
    """From the unit square to the slide, through the element's frame and the groups round it."""
    matrix = _frame(frame)
    for group in element.iterancestors("{*}grpSp"):
        if (outer := group.find("{*}grpSpPr/{*}xfrm")) is not None:
            x, y = _pair(outer.find("{*}chOff"), "x", "y")
            width, height = _pair(outer.find("{*}chExt"), "cx", "cy")
            matrix = (
                _frame(outer)
                @ plane.scale(1 / (width or 1), 1 / (height or 1))
                @ plane.shift(-x, -y)
                @ matrix
            )
    return matrix


def _frame(frame: Element | None) -> plane.Matrix:
    if frame is None:
        return plane.IDENTITY
    (x, y), (width, height) = _pair(frame.find("{*}off"), "x", "y"), _pair(frame.find("{*}ext"), "cx", "cy")
    across, down = (-1 if frame.get(flip) in ("1", "true") else 1 for flip in ("flipH", "flipV"))
    turned = plane.shift(x + width / 2, y + height / 2) @ plane.turn(
        radians(float(frame.get("rot", 0)) / 60000)
    )
    return turned @ plane.scale(across * width, down * height) @ plane.shift(-0.5, -0.5)


def _pair(element: Element | None, first: str, second: str) -> tuple[float, float]:
    return (
        (0, 0)
        if element is None
        else (float(element.get(first, 0)) / _EMU, float(element.get(second, 0)) / _EMU)
    )


def _link(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"relationships}}{name}")), "")
