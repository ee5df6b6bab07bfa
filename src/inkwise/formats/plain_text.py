"""Read notes as plain text. A form feed starts each page after the first, as in the text of a PDF."""

from collections.abc import Sequence

from inkwise.analysis import Analysis
from inkwise.formats.flow import Flow, Ink, Part, Row, Table, Text
from inkwise.formats.markup import clean


def export(analyses: Sequence[Analysis]) -> bytes:
    return "\f".join(map(_page, analyses)).encode()


def _page(analysis: Analysis) -> str:
    pieces: list[str] = []
    was_item = False
    for part in Flow(analysis).parts():
        is_item = not isinstance(part, Table) and part.kind == "item"
        pieces += ["" if not pieces or (is_item and was_item) else "\n", _part(part), "\n"]
        was_item = is_item
    return clean("".join(pieces), "\ufffd")


def _part(part: Part) -> str:
    if isinstance(part, Table):
        return "\n".join("\t".join(map(_row, cells)) for cells in part.cells)
    marker = "" if part.kind != "item" else "- " if part.number is None else f"{part.number}. "
    start = "  " * part.depth + marker
    return start + f"\n{' ' * len(start)}".join(map(_row, part.rows))


def _row(row: Row) -> str:
    return " ".join(run.text if isinstance(run, Text) else _stand_in(run) for run in row)


def _stand_in(ink: Ink) -> str:
    if ink.name == "handwriting":
        return f"[{ink.guess}?]"
    return f"[{ink.name}: {ink.guess}]" if ink.guess else f"[{ink.name}]"
