"""Tables as CSV."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from inkwise.analysis import Analysis, Group
from inkwise.ink import Page

UNREAD = "…"
_FORMULA = re.compile(r"\s*[=+\-@]")
_HARMLESS = re.compile(r"[+-]?[\d.,]*%?")  # a number, or a dash for an empty cell


@dataclass(frozen=True, slots=True)
class Table:
    page: Page
    figure: Group[int]
    cells: list[list[str]]

    def summary(self) -> dict[str, Any]:
        return {"source": self.page.source, "page": self.page.number} | self.figure.to_dict()


def tables_in(analysis: Analysis) -> list[Table]:
    tables = [
        Table(analysis.page, figure, [[""] * figure.columns for _ in range(figure.rows)])
        for figure in analysis.figures
        if figure.name == "table" and figure.rows and figure.columns
    ]
    table_of = {stroke: table for table in tables for stroke in table.figure.strokes}
    for line in analysis.lines:
        if line.cell is not None and (table := table_of.get(line.strokes[0])):
            row, column = line.cell
            table.cells[row][column] = f"{table.cells[row][column]} {line.text or UNREAD}".lstrip()
    return tables


def write(tables: Sequence[Table]) -> str:
    """With an empty line between one table and the next."""
    file = io.StringIO()
    for number, table in enumerate(tables):
        csv.writer(file).writerows([[]] * bool(number) + [list(map(_as_text, row)) for row in table.cells])
    return file.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run what starts like a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
