"""SVG's small languages: path data, transforms and lengths."""

import re
from bisect import bisect_left
from math import ceil, radians, tan

import numpy as np
from svg.path import Arc, Close, CubicBezier, Move, PathSegment, QuadraticBezier, parse_path

from inkwise.formats import plane
from inkwise.formats.faults import MAX_STROKE_TEXT, check_limit
from inkwise.ink import Points

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_POLYLINE = re.compile(r"\s*M([-\d.,\sL]+)(?:l([-\d.,\s]+))?")
_COMMAND = re.compile("[achlmqstvz]", re.I)
_NOT_PATH = re.compile(r"[^-+.,\d\sachlmqstvze]|(?<![\d.])e", re.I | re.A)
_MOST_ARGUMENTS = 7  # an arc's
_CURVE_STEPS = [step / 8 for step in range(1, 8)]
_PIXELS_PER = {"pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "em": 16}


def numbers(text: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text)]


def _pairs(text: str) -> Points:
    return np.array(_NUMBER.findall(text), dtype=np.float64).reshape(-1, 2)


def length(text: str | None, default: float = 0) -> float:
    """In user units. A percentage, which needs a viewport, gives the default."""
    found = _NUMBER.search(text or "")
    unit = found.string[found.end() :].strip() if found else "%"
    return default if not found or unit == "%" else float(found[0]) * _PIXELS_PER.get(unit, 1)


def drawn_subpaths(data: str) -> tuple[list[Points], bool]:
    """One polyline for each moveto, up to the first fault, and whether there was none."""
    check_limit(len(data), MAX_STROKE_TEXT, "characters an element")
    sound = _NOT_PATH.split(data, maxsplit=1)[0]
    if (lines := _subpaths(sound)) is not None:
        return lines, len(sound) == len(data)
    ends = [found.start() for found in _COMMAND.finditer(sound)] + [len(sound)]
    first_bad = bisect_left(ends, True, key=lambda end: _subpaths(sound[:end]) is None)
    start, stop = ends[first_bad - 1] if first_bad else 0, ends[first_bad]
    cuts = [found.start() for found in _NUMBER.finditer(sound, start, stop)][-_MOST_ARGUMENTS:]
    return next(filter(None, (_subpaths(sound[:cut]) for cut in (*reversed(cuts), start))), []), False


def _subpaths(data: str) -> list[Points] | None:
    try:
        if plain := _POLYLINE.fullmatch(data):  # most ink, and many times faster
            head, steps = _pairs(plain[1]), _pairs(plain[2] or "")
            return [np.vstack((head, head[-1] + steps.cumsum(axis=0)))]
        segments = parse_path(data)
        lines: list[list[complex]] = []
        for segment in segments:
            if isinstance(segment, Move):
                lines.append([])
            lines[-1] += _points(segment)
    except (IndexError, ValueError, AssertionError, ArithmeticError):
        return None
    return [np.array(line, dtype=np.complex128).view(np.float64).reshape(-1, 2) for line in lines]


def _points(segment: PathSegment) -> list[complex]:
    """Those after the segment's start."""
    if isinstance(segment, CubicBezier | QuadraticBezier):
        return [*map(segment.point, _CURVE_STEPS), segment.end]
    if isinstance(segment, Arc) and hasattr(segment, "delta"):  # else it is straight, or a point
        steps = 8 * ceil(abs(segment.delta) / 90.01)
        return [*(segment.point(step / steps) for step in range(1, steps)), segment.end]
    return [] if isinstance(segment, Close) and segment.start == segment.end else [segment.end]


def part_data(data: str) -> list[str]:
    """Path data for each subpath on its own."""
    parts = re.findall("[Mm][^Mm]*", data)
    ends = [(0, 0), *(line[-1] for line in drawn_subpaths(data)[0])]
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
