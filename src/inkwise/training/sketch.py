"""Labelled ink as the generators and recipes pass it around."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import count
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inkwise.geometry.polylines import bounds
from inkwise.ink import Page, Points, Stroke
from inkwise.knowledge.aliases import canonical

UNKNOWN = -2
NONE = -1  # known to be in no group of that type


class Column(IntEnum):
    TEXT = 0  # 1 or 0
    ROLE = 1
    NAME = 2  # a class of the recogniser
    WORD = 3  # from here on, strokes with the same number are in one group
    LINE = 4
    BLOCK = 5
    OBJECT = 6
    FIGURE = 7


class Role(IntEnum):
    THING = 0
    SHAPE = 1
    CONNECTOR = 2
    OTHER = 3  # symbols, plots, hatching: drawing that has no name
    MARK = 4


GROUP_COLUMNS = tuple(column for column in Column if column >= Column.WORD)
_ROLES = {
    Role.SHAPE: "rectangle ellipse diamond parallelogram triangle male female labelbox",
    Role.CONNECTOR: "arrow line wire childlink marriage divider "
    "forcearrow momentarrow pointerarrow leaderline",
    Role.MARK: "underline ring",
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
        number = next(_numbers)
        return cls(list(lines), np.full((len(lines), 8), [1, NONE, NONE, number, number, number, NONE, NONE]))

    @classmethod
    def drawing(cls, lines: Sequence[Points], role: Role, name: int = NONE) -> Self:
        """One object."""
        row = [0, role, name, NONE, NONE, NONE, next(_numbers), NONE]
        return cls(list(lines), np.full((len(lines), 8), row))

    @classmethod
    def join(cls, parts: Iterable["Sketch"]) -> Self:
        parts = list(parts)
        labels = np.concatenate([np.zeros((0, 8), np.int64), *(part.labels for part in parts)])
        return cls([line for part in parts for line in part.lines], labels)

    @classmethod
    def of_page(cls, page: Page) -> Self:
        labels = np.full((len(page.strokes), 8), UNKNOWN)
        if page.kinds is not None:
            labels[:, Column.TEXT] = [UNKNOWN if kind is None else kind == "text" for kind in page.kinds]
        labels[labels[:, Column.TEXT] == 0, Column.WORD : Column.OBJECT] = NONE
        labels[labels[:, Column.TEXT] == 1, Column.OBJECT] = NONE
        if page.meta.get("figures_checked"):
            labels[:, Column.FIGURE] = NONE
        for group in page.groups:
            if group["type"].upper() in Column.__members__:
                labels[group["strokes"], Column[group["type"].upper()]] = next(_numbers)
            if group["type"] == "object":
                by_name = _ROLE_OF_NAME.get(canonical(str(group.get("name"))).casefold(), Role.OTHER)
                labels[group["strokes"], Column.ROLE] = _ROLE_OF_CATEGORY.get(
                    group.get("category", ""), by_name
                )
        return cls([stroke.points for stroke in page.strokes], labels)

    def to_page(self, **meta: Any) -> Page:
        groups = [
            {"type": column.name.lower(), "strokes": members.tolist()}
            for column in GROUP_COLUMNS
            for members in self.groups(column)
        ]
        kinds: Any = [{1: "text", 0: "drawing"}.get(text) for text in self.labels[:, Column.TEXT].tolist()]
        return Page([Stroke(line) for line in self.lines], kinds=kinds, groups=groups, meta=meta)

    def __len__(self) -> int:
        return len(self.lines)

    def groups(self, column: Column) -> list[NDArray[np.int64]]:
        numbers = self.labels[:, column]
        return [np.flatnonzero(numbers == number) for number in dict.fromkeys(numbers[numbers >= 0].tolist())]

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

    def unsure(self, *columns: Column) -> "Sketch":
        """With groups of those types left out of the loss."""
        labels = self.labels.copy()
        for column in columns:
            labels[(labels[:, column] != NONE) | (column == Column.FIGURE), column] = UNKNOWN
        return Sketch(self.lines, labels)
