"""A CSV of points, with columns named stroke, x, y and optionally t, pressure and page."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import accumulate, groupby, islice, product

import numpy as np
from numpy.typing import NDArray

from inkwise.errors import InkError
from inkwise.formats.faults import MAX_POINTS, NotInk, check_limit, place
from inkwise.formats.source import Source, check_stroke_count
from inkwise.formats.values import unit_pressure
from inkwise.ink import Page, Stroke

_COLUMNS = {
    "stroke": "stroke", "strokeid": "stroke", "x": "x", "y": "y", "t": "t", "time": "t", "timestamp": "t",
    "pressure": "pressure", "p": "pressure", "page": "page", "pagenumber": "page", "pageno": "page",
    "pageid": "page", "pageindex": "page", "strokenumber": "stroke", "strokeno": "stroke",
    "strokeindex": "stroke",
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
    if lines and not cells["stroke"][0]:
        raise InkError(f"line {lines[0]}: the stroke cell is empty")
    pages: dict[str, list[int]] = {}
    for index, page in enumerate(_filled(cells.get("page", [""] * len(lines)))):
        pages.setdefault(page, []).append(index)
    ids = _filled(cells["stroke"])
    for rows in pages.values() or [[]]:
        yield Page(source.tally(_stroke(values, own, lines) for own in _strokes(rows, ids, values.get("t"))))


def _header(file: io.StringIO) -> tuple[int, str, list[str | None]]:
    """The header's line number, the delimiter, and our name for each column. Leaves the file after it."""
    for number, line in enumerate(islice(file, _TITLE_LINES), 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            titles = (re.sub(r"[(\[].*|[\W_]", "", title).lower() for title in cells)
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


def _filled(cells: list[str]) -> list[str]:
    """A merged cell is exported on its first row alone."""
    return list(accumulate(cells, _or_above))


def _or_above(above: str, cell: str) -> str:
    return cell or above


def _strokes(rows: list[int], ids: list[str], t: NDArray[np.float64] | None) -> list[list[int]]:
    """The rows of each stroke. An id that comes back starts a new one, unless the rows were shuffled."""
    runs = [list(run) for _, run in groupby(rows, ids.__getitem__)]
    are_mingled = 2 * sum(len(run) == 1 for run in runs) > len(runs)  # as when two fingers draw at once
    strokes: list[list[int]] = []
    latest: dict[str, list[int]] = {}
    for run in runs:
        own = latest.get(ids[run[0]])
        if own and (are_mingled or (t is not None and t[own[-1]] <= t[run[0]] < t[strokes[-1][0]])):
            own += run
        else:
            strokes.append(run)
            latest[ids[run[0]]] = run
            check_stroke_count(len(strokes))
    return strokes


def _stroke(values: dict[str, NDArray[np.float64]], rows: list[int], lines: list[int]) -> Stroke:
    own = {name: column[rows] for name, column in values.items()}
    with place(f"the stroke from line {lines[rows[0]]}"):
        return Stroke(np.column_stack((own["x"], own["y"])), own.get("t"), own.get("pressure"))
