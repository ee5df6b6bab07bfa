"""Labelled ink as the generators and recipes pass it around."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import count
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inkwise.analysis import FIGURE_NAMES, ROLES
from inkwise.geometry.polylines import bounds
from inkwise.ink import Page, Points, Stroke
from inkwise.knowledge.aliases import canonical
from inkwise.stages.labels import MARKS, line_role

UNKNOWN = -2
NONE = -1  # known to be in no group of that type


class Column(IntEnum):
    TEXT = 0  # 1 or 0
    ROLE = 1
    NAME = 2  # a class of the recogniser
    WORD = 3  # in these five, strokes with the same number are in one group
    LINE = 4
    BLOCK = 5
    OBJECT = 6
    FIGURE = 7
    LINE_ROLE = 8  # a place in ROLES, or PLAIN
    BULLET = 9  # 1 for the bullet or number that starts an item
    MARK = 10  # a place in MARKS
    FIGURE_KIND = 11  # a place in FIGURE_NAMES
    COLOUR = 12  # 0xrrggbb
    WIDTH = 13  # of the pen, in steps of WIDTH_STEP from a width of 1


class Role(IntEnum):
    THING = 0
    SHAPE = 1
    CONNECTOR = 2
    OTHER = 3  # symbols, plots, hatching: drawing that has no name
    MARK = 4


GROUP_COLUMNS = (Column.WORD, Column.LINE, Column.BLOCK, Column.OBJECT, Column.FIGURE)
PLAIN = len(ROLES)
WIDTH_STEP = 1.02
_ROLES = {
    Role.SHAPE: "rectangle ellipse diamond parallelogram triangle male female labelbox",
    Role.CONNECTOR: "arrow line wire childlink marriage divider "
    "forcearrow momentarrow pointerarrow leaderline",
    Role.MARK: "underline ring brace strike scribble tick",
}
_ROLE_OF_NAME = {name: role for role, names in _ROLES.items() for name in names.split()}
_ROLE_OF_CATEGORY = {"thing": Role.THING, "shape": Role.SHAPE, "connector": Role.CONNECTOR, "mark": Role.MARK}
_numbers = count()


@dataclass(slots=True)
class Sketch:
    lines: list[Points]
    labels: NDArray[np.int64]  # a row a stroke, a Column each

    @classmethod
    def text(cls, lines: Sequence[Points]) -> Self:
        """One word, on a line and in a block of its own."""
        labels = _blank(len(lines), NONE)
        labels[:, Column.WORD : Column.OBJECT] = next(_numbers)
        labels[:, [Column.TEXT, Column.LINE_ROLE, Column.BULLET]] = 1, PLAIN, 0
        return cls(list(lines), labels)

    @classmethod
    def drawing(cls, lines: Sequence[Points], role: Role, name: int = NONE) -> Self:
        """One object."""
        labels = _blank(len(lines), NONE)
        labels[:, [Column.TEXT, Column.ROLE, Column.NAME, Column.OBJECT]] = 0, role, name, next(_numbers)
        return cls(list(lines), labels)

    @classmethod
    def mark(cls, lines: Sequence[Points], name: str) -> Self:
        sketch = cls.drawing(lines, Role.MARK)
        sketch.labels[:, Column.MARK] = MARKS.index(name)
        return sketch

    @classmethod
    def join(cls, parts: Iterable["Sketch"]) -> Self:
        parts = list(parts)
        labels = np.concatenate([_blank(0, NONE), *(part.labels for part in parts)])
        return cls([line for part in parts for line in part.lines], labels)

    @classmethod
    def of_page(cls, page: Page) -> Self:
        labels = _blank(len(page.strokes), UNKNOWN)
        if page.kinds is not None:
            labels[:, Column.TEXT] = [UNKNOWN if kind is None else kind == "text" for kind in page.kinds]
        is_text, is_drawing = labels[:, Column.TEXT] == 1, labels[:, Column.TEXT] == 0
        for column in (Column.WORD, Column.LINE, Column.BLOCK, Column.LINE_ROLE, Column.BULLET):
            labels[is_drawing, column] = NONE
        labels[is_text, Column.OBJECT] = labels[is_text, Column.MARK] = NONE
        if page.meta.get("figures_checked"):
            labels[is_text | is_drawing, Column.FIGURE] = NONE
        for row, stroke in zip(labels, page.strokes, strict=True):
            row[Column.COLOUR] = int(stroke.colour[1:], 16) if stroke.colour else 0
            row[Column.WIDTH] = round(math.log(stroke.width, WIDTH_STEP)) if stroke.width else 0
        if any(group["type"] == "object" or "text" in group for group in page.groups):
            labels[is_drawing, Column.MARK] = NONE  # a page that is labelled so fully lists its marks
        for group in page.groups:
            for column, value in _labels_of(group).items():
                labels[group["strokes"], column] = value
        return cls([stroke.points for stroke in page.strokes], labels)

    def to_page(self, **meta: Any) -> Page:
        groups = [
            {"type": column.name.lower(), "strokes": members.tolist()}
            for column in GROUP_COLUMNS
            for members in self.groups(column)
        ]
        kinds: Any = [{1: "text", 0: "drawing"}.get(text) for text in self.labels[:, Column.TEXT].tolist()]
        return Page([Stroke(line) for line in self.lines], kinds=kinds, groups=groups, meta=meta)

    def pens(self) -> NDArray[np.float64]:
        """Each stroke's colour as a number, and the logarithm of its width."""
        return np.asarray(self.labels[:, [Column.COLOUR, Column.WIDTH]] * (1, math.log(WIDTH_STEP)))

    def __len__(self) -> int:
        return len(self.lines)

    def groups(self, column: Column) -> list[NDArray[np.int64]]:
        numbers = self.labels[:, column]
        return [np.flatnonzero(numbers == number) for number in dict.fromkeys(numbers[numbers >= 0].tolist())]

    def where(self, column: Column, value: int) -> NDArray[np.int64]:
        return np.flatnonzero(self.labels[:, column] == value)

    def bounds(self) -> tuple[Points, Points]:
        return bounds(self.lines)

    def take(self, rows: ArrayLike) -> "Sketch":
        chosen = np.asarray(rows, dtype=np.int64)
        return Sketch([self.lines[row] for row in chosen.tolist()], self.labels[chosen])

    def moved(self, shift: ArrayLike, matrix: Points | float = 1.0) -> "Sketch":
        """Scaled or transformed, then shifted."""
        points = np.dot(np.concatenate(self.lines), matrix) + np.asarray(shift)
        ends = np.cumsum([len(line) for line in self.lines]).tolist()
        return Sketch([points[a:b] for a, b in zip([0, *ends], ends, strict=False)], self.labels)

    def placed(self, at: ArrayLike, anchor: ArrayLike = (0.5, 0.5)) -> "Sketch":
        """Shifted so that the point of its box given by `anchor`, from (0, 0) to (1, 1), lies `at`."""
        low, high = self.bounds()
        return self.moved(np.asarray(at) - low - (high - low) * np.asarray(anchor))

    def united(self, *columns: Column) -> "Sketch":
        """All in one group of those types. A figure takes every stroke, the others those of their kind."""
        labels = self.labels.copy()
        for column in columns:
            labels[(labels[:, column] != NONE) | (column == Column.FIGURE), column] = next(_numbers)
        return Sketch(self.lines, labels)

    def labelled(self, column: Column, value: int) -> "Sketch":
        """With that label on the strokes to which it applies."""
        labels = self.labels.copy()
        labels[labels[:, column] != NONE, column] = value
        return Sketch(self.lines, labels)

    def as_line(self, role: str | None = None) -> "Sketch":
        place = PLAIN if role is None else ROLES.index(role)
        return self.united(Column.LINE, Column.BLOCK).labelled(Column.LINE_ROLE, place)

    def as_figure(self, kind: str) -> "Sketch":
        figure = self.united(Column.FIGURE)
        figure.labels[:, Column.FIGURE_KIND] = FIGURE_NAMES.index(kind)
        return figure

    def renumbered(self) -> "Sketch":
        """A copy whose groups are not those of the original, so that both can stand on one page."""
        labels = self.labels.copy()
        groups = labels[:, Column.WORD : Column.FIGURE + 1]
        old, places = np.unique(groups[groups >= 0], return_inverse=True)
        groups[groups >= 0] = np.array([next(_numbers) for _ in old], np.int64)[places]
        return Sketch(self.lines, labels)

    def unsure(self, *columns: Column) -> "Sketch":
        """With groups of those types left out of the loss."""
        labels = self.labels.copy()
        for column in columns:
            labels[(labels[:, column] != NONE) | (column == Column.FIGURE), column] = UNKNOWN
        return Sketch(self.lines, labels)


def _blank(rows: int, value: int) -> NDArray[np.int64]:
    labels = np.full((rows, len(Column)), value)
    labels[:, Column.COLOUR :] = 0
    return labels


def _labels_of(group: Mapping[str, Any]) -> dict[Column, int]:
    if group["type"] not in (column.name.lower() for column in GROUP_COLUMNS):
        return {}
    labels = {Column[group["type"].upper()]: next(_numbers)}
    name = canonical(str(group.get("name"))).casefold().replace("scribble", "strike")
    if group["type"] == "object":
        by_name = _ROLE_OF_NAME.get(name, Role.OTHER)
        labels[Column.ROLE] = _ROLE_OF_CATEGORY.get(group.get("category", ""), by_name)
        labels[Column.MARK] = MARKS.index(name) if name in MARKS else NONE
    elif group["type"] == "figure" and name in FIGURE_NAMES:
        labels[Column.FIGURE_KIND] = FIGURE_NAMES.index(name)
    elif group["type"] == "line" and (group.get("text") or group.get("role")):
        role = line_role(group)
        labels[Column.LINE_ROLE] = ROLES.index(role) if role in ROLES else PLAIN
    return labels
