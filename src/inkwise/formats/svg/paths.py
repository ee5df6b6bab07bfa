"""SVG's small languages: path data, transforms and lengths."""

import re
from math import radians, tan

import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path

from inkwise.errors import InkError
from inkwise.formats import plane
from inkwise.formats.faults import MAX_STROKE_TEXT, check_limit
from inkwise.ink import Points

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_POLYLINE = re.compile(r"\s*M([-\d.,\sL]+)(?:l([-\d.,\s]+))?")
_PIXELS_PER = {"pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "em": 16}


def numbers(text: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text)]


def pairs(text: str) -> Points:
    values = _NUMBER.findall(text)
    return np.array(values[: len(values) // 2 * 2], dtype=np.float64).reshape(-1, 2)


def length(text: str | None, default: float = 0) -> float:
    """In user units. A percentage, which needs a viewport, gives the default."""
    found = _NUMBER.search(text or "")
    unit = found.string[found.end() :].strip() if found else "%"
    return default if not found or unit == "%" else float(found[0]) * _PIXELS_PER.get(unit, 1)


def subpaths(data: str) -> list[Points]:
    """One polyline for each moveto, even if it draws nothing."""
    check_limit(len(data), MAX_STROKE_TEXT, "characters an element")
    if plain := _POLYLINE.fullmatch(data):  # most ink, and many times faster
        head, steps = pairs(plain[1]), pairs(plain[2] or "")
        return [np.vstack((head, head[-1] + steps.cumsum(axis=0)))]
    pen = RecordingPen()
    try:
        parse_path(data, pen)
    except (IndexError, ValueError, AssertionError):
        raise InkError("the path's data is cut off or damaged") from None
    lines: list[list[list[float]]] = []
    for command, points in pen.value:
        if command == "moveTo":
            lines.append([])
        if len(points) > 1:
            points = plane.bezier([lines[-1][-1], *points]).tolist()
        lines[-1] += points
    return [np.array(line) for line in lines]


def part_data(data: str) -> list[str]:
    """Path data for each subpath on its own."""
    parts = re.findall("[Mm][^Mm]*", data)
    ends = [(0, 0), *(line[-1] for line in subpaths(data))]
    return [
        part if part[0] == "M" else f"M{x:.10g} {y:.10g}{part}"
        for part, (x, y) in zip(parts, ends, strict=False)
    ]


def transform(text: str) -> plane.Matrix:
    matrix = plane.IDENTITY
    for name, arguments in re.findall(r"([a-zA-Z]{4,9})\s*\(([^()]*)\)", text):
        match name, numbers(arguments):
            case "matrix", [a, b, c, d, e, f]:
                matrix = matrix @ plane.affine(a, b, c, d, e, f)
            case "translate", [x, *rest]:
                matrix = matrix @ plane.shift(x, *rest[:1])
            case "scale", [x, *rest]:
                matrix = matrix @ plane.scale(x, rest[0] if rest else x)
            case "rotate", [angle, *centre]:
                matrix = matrix @ plane.turn(radians(angle), *centre[:2])
            case "skewX", [angle]:
                matrix = matrix @ plane.affine(1, 0, tan(radians(angle)), 1, 0, 0)
            case "skewY", [angle]:
                matrix = matrix @ plane.affine(1, tan(radians(angle)), 0, 1, 0, 0)
    return matrix
