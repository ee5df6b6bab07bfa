"""What PowerPoint and Word share: the parts of a package, and the frames that place ink."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from math import radians

import numpy as np

from inkwise.formats import markup, plane
from inkwise.formats.inkml import reader as inkml
from inkwise.formats.markup import Element
from inkwise.formats.source import Source
from inkwise.ink import Stroke

EMU = 12700  # to the point


def part(source: Source, name: str) -> tuple[Element, dict[str, str]]:
    """A part of the package, and the parts in it that its relationships name."""
    folder, file = posixpath.split(name)
    index = f"{folder}/_rels/{file}.rels"
    links = markup.parse(source.member(index)).iter("{*}Relationship") if index in source.members else ()
    paths = {link.get("Id", ""): posixpath.join("/", folder, link.get("Target", "")) for link in links}
    names = {key: posixpath.normpath(path).lstrip("/") for key, path in paths.items()}
    return markup.parse(source.member(name)), {key: n for key, n in names.items() if n in source.members}


def ink(traces: list[inkml.Trace], matrix: plane.Matrix | None) -> Iterator[tuple[float, Stroke]]:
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


def placement(element: Element, frame: Element | None) -> plane.Matrix:
    """From the unit square to the slide or drawing, through the element's frame and the groups round it."""
    matrix = _frame(frame)
    for group in element.iterancestors("{*}grpSp", "{*}wgp"):
        if (outer := group.find("{*}grpSpPr/{*}xfrm")) is not None:
            x, y = pair(outer.find("{*}chOff"), "x", "y")
            width, height = pair(outer.find("{*}chExt"), "cx", "cy")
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
    (x, y), (width, height) = pair(frame.find("{*}off"), "x", "y"), pair(frame.find("{*}ext"), "cx", "cy")
    across, down = (-1 if frame.get(flip) in ("1", "true") else 1 for flip in ("flipH", "flipV"))
    turned = plane.shift(x + width / 2, y + height / 2) @ plane.turn(
        radians(float(frame.get("rot", 0)) / 60000)
    )
    return turned @ plane.scale(across * width, down * height) @ plane.shift(-0.5, -0.5)


def pair(element: Element | None, first: str, second: str) -> tuple[float, float]:
    return (
        (0, 0)
        if element is None
        else (float(element.get(first, 0)) / EMU, float(element.get(second, 0)) / EMU)
    )


def link(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"relationships}}{name}")), "")
