"""A CSV of points, with columns named stroke, x, y and optionally t, pressure and page."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from inkwise.errors import InkError
from inkwise.formats.faults import MAX_POINTS, NotInk, check_limit, place
from inkwise.formats.source import Source, check_stroke_count
from inkwise.formats.values import unit_pressure
from inkwise.ink import Page, Stroke

_COLUMNS = {
    "stroke": "stroke", "strokeid": "stroke", "x": "x", "y": "y", "t": "t", "time": "t", "timestamp": "t",
    "pressure": "pressure", "p": "pressure", "page": "page",
}  # fmt: skip
_TITLE_LINES = 20  # that may come before the header
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,]\d{3})+")


def read(source: Source) -> Iterator[Page]:
    check_limit(source.data.count(b"\n"), MAX_POINTS, "points a file")
    # Only numbers matter, so a title or a notes column may be in any encoding.
    file = io.StringIO(source.data.decode(source.encoding, "replace"), newline="")
    skipped, delimiter, columns = _header(file)
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
    lines: list[int] = []
    cells: dict[str, list[str]] = {name: [] for name in columns if name}
    try:
        for row in reader:
            if "".join(row).strip():
                lines.append(skipped + reader.line_num)
                if "".join(row[len(columns) :]).strip():
                    raise InkError(f"line {lines[-1]} has {len(row)} cells, and the header {len(columns)}")
                for name, cell in zip(columns, row + [""] * len(columns), strict=False):
                    if name:
                        cells[name].append(cell.strip())
    except csv.Error as error:
        raise InkError(f"line {skipped + reader.line_num}: {error}") from None
    values = _numbers(cells, lines, delimiter)
    for rows_of in _rows_by_page_and_stroke(cells, lines):
        yield Page(source.tally(_stroke(values, rows, lines) for rows in rows_of.values()))


def _header(file: io.StringIO) -> tuple[int, str, list[str | None]]:
    """The header's line number, the delimiter, and our name for each column. Leaves the file after it."""
    for number, line in enumerate(islice(file, _TITLE_LINES), 1):
        for delimiter in ",;\t|":
            titles = (re.sub(r"[(\[].*|[\W_]", "", title).lower() for title in line[:10_000].split(delimiter))
            columns = [_COLUMNS.get(title) for title in titles]
            if "x" in columns and "y" in columns:
                if "stroke" not in columns:
                    raise NotInk(
                        f"line {number}: there is no column named stroke, to say where the pen lifts"
                    )
                if twice := [name for name in columns if name and columns.count(name) > 1]:
                    raise InkError(f"line {number}: two columns give {twice[0]}")
                return number, delimiter, columns
    raise NotInk("there is no header line with columns named stroke, x and y")


def _numbers(cells: dict[str, list[str]], lines: list[int], delimiter: str) -> dict[str, NDArray[np.float64]]:
    names = [name for name in ("x", "y", "t", "pressure") if name in ("x", "y") or any(cells.get(name, ()))]
    # A comma is a decimal comma, and in a semicolon file a dot a decimal point, only if some value proves it.
    for mark in ",." if delimiter == ";" else ",":
        marked = [(name, row) for name in names for row, cell in enumerate(cells[name]) if mark in cell]
        if marked and all(_GROUPED.fullmatch(cells[name][row]) for name, row in marked):
            name, row = marked[0]
            raise InkError(
                f"line {lines[row]}: {name} is {cells[name][row]!r}, which may be thousands or decimals"
            )
    values = {name: np.empty(len(lines)) for name in names}
    for name, row in product(names, range(len(lines))):
        try:
            values[name][row] = float(cells[name][row].replace(",", ".").replace("−", "-"))
        except ValueError:
            raise InkError(
                f"line {lines[row]}: {name} is {cells[name][row][:40]!r}, not a plain number"
            ) from None
    if "pressure" in values:
        values["pressure"] = unit_pressure(values["pressure"], values["pressure"].max(initial=1))
    return values


def _rows_by_page_and_stroke(cells: dict[str, list[str]], lines: list[int]) -> list[dict[str, list[int]]]:
    pages: dict[str, dict[str, list[int]]] = {}
    for row, (page, stroke) in enumerate(
        zip(cells.get("page", [""] * len(lines)), cells["stroke"], strict=True)
    ):
        if not stroke:
            raise InkError(f"line {lines[row]}: the stroke cell is empty")
        pages.setdefault(page, {}).setdefault(stroke, []).append(row)
        check_stroke_count(len(pages[page]))
    return list(pages.values()) or [{}]


def _stroke(values: dict[str, NDArray[np.float64]], rows: list[int], lines: list[int]) -> Stroke:
    own = {name: column[rows] for name, column in values.items()}
    with place(f"the stroke from line {lines[rows[0]]}"):
        return Stroke(np.column_stack((own["x"], own["y"])), own.get("t"), own.get("pressure"))
