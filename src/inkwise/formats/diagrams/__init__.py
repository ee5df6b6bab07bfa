"""Diagrams and tables in editable form: Mermaid, draw.io, Excalidraw and CSV."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from inkwise.errors import InkError

if TYPE_CHECKING:
    from inkwise.analysis import Analysis

SUFFIXES = {"mermaid": ".mmd", "drawio": ".drawio", "excalidraw": ".excalidraw", "csv": ".csv"}


def export(analyses: Sequence["Analysis"], format: str) -> str:
    """One file with every diagram on the pages or, for `csv`, every table. Raises InkError if there is none.

    Labels are text where their lines have been read, and otherwise ink where the format can hold that.
    """
    found = [each for analysis in analyses for each in found_in(analysis, format)]
    if not found:
        raise InkError("no table was found" if format == "csv" else "no diagram was found")
    return _written(found, format)


def export_each(analysis: "Analysis", format: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """A file for each diagram or table on the page, with what it is and where it lies."""
    for each in found_in(analysis, format):
        yield _written([each], format), each.summary()


def flowcharts_in(analysis: "Analysis") -> list[tuple[set[int], str]]:
    """The strokes and the Mermaid of each chart that Mermaid can show with little loss."""
    charts = (each for each in found_in(analysis, "mermaid") if each.is_flowchart)
    return [(chart.strokes, _written([chart], "mermaid")) for chart in charts]


def found_in(analysis: "Analysis", format: str) -> Sequence[Any]:
    """The page's tables, for `csv`, or else its diagrams."""
    from inkwise.formats.diagrams import csv, graph

    if format not in SUFFIXES:
        raise InkError(f"the format must be one of {', '.join(SUFFIXES)}, not {format!r}")
    return csv.tables_in(analysis) if format == "csv" else graph.diagrams_in(analysis)


def _written(found: Sequence[Any], format: str) -> str:
    text: str = import_module(f"inkwise.formats.diagrams.{format}").write(found)
    return text
