"""Decodes the text of an InkML trace: values that may touch, and first and second differences."""

import re

import numpy as np
from numpy.typing import NDArray

from inkwise.errors import InkError

_VALUE = re.compile(
    r"""\s*([!'"]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|-?#[0-9A-Fa-f]+|[TF*?])|(\S)"""
)
_WORDS = {"T": 1.0, "F": 0.0}


def decode(text: str) -> NDArray[np.float64]:
    """A row for each point, a column for each channel that all points have. NaN is a missing value."""
    points = [point for point in text.split(",") if point.strip()]
    if not points:
        return np.empty((0, 0))
    try:
        return _decode_common(points)
    except ValueError:
        return _decode_any(points)


def _decode_common(points: list[str]) -> NDArray[np.float64]:
    """All absolute, or as Office writes: one absolute point, one first difference, then second ones."""
    marks = [point.count(mark) for point, mark in zip(points[1:3], "'\"", strict=False)]
    if any(marks):
        points = [
            points[0],
            *(p.replace(m, " ") for p, m in zip(points[1:3], "'\"", strict=False)),
            *points[3:],
        ]
    rows = np.array([point.replace("-", " -").split() for point in points], dtype=np.float64)
    if any(marks):
        if set(marks) != {rows.shape[1]}:
            raise ValueError("the channels differ in their modes")
        rows[1:] = rows[1:].cumsum(axis=0)
        return rows.cumsum(axis=0)
    return rows


def _decode_any(points: list[str]) -> NDArray[np.float64]:
    rows = [_VALUE.findall(point) for point in points]
    for index, row in enumerate(rows):
        if any(stray for *_, stray in row) or len(row) < 2:
            raise InkError(f"point {index} is {points[index].strip()[:40]!r}, not two or more numbers")
    return np.array([_channel(column) for column in zip(*rows, strict=False)]).T


def _channel(column: tuple[tuple[str, str, str], ...]) -> list[float]:
    values = []
    mode, given, value, step = "!", 0.0, 0.0, 0.0
    for prefix, word, _ in column:
        mode = prefix or mode
        if word == "?":
            values.append(np.nan)
            continue
        if word != "*":  # which repeats the last value or difference
            given = int(word.replace("#", ""), 16) if "#" in word else float(_WORDS.get(word, word))
        step = given - value if mode == "!" else given if mode == "'" else step + given
        value = given if mode == "!" else value + step
        values.append(value)
    return values
