"""`inkwise extract`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkwise.cli import options
from inkwise.cli.cache import NoCache
from inkwise.cli.console import note

if TYPE_CHECKING:
    from inkwise.settings import Settings


class What(StrEnum):
    figures = "figures"
    objects = "objects"
    lines = "lines"


class Form(StrEnum):
    svg = "svg"
    png = "png"
    json = "json"
    mermaid = "mermaid"
    drawio = "drawio"
    excalidraw = "excalidraw"
    csv = "csv"


@options.with_settings()
def extract(
    paths: options.Paths,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="For the files and index.json.")],
    what: Annotated[What, typer.Option(help="What to cut out.")] = What.figures,
    form: Annotated[
        Form,
        typer.Option("--format", help="A picture, the strokes as JSON, diagrams to edit, or tables as CSV."),
    ] = Form.svg,
    force: options.Force = False,
    jobs: options.Jobs = None,
    no_cache: NoCache = False,
    *,
    settings: "Settings",
) -> None:
    """Save each figure, object, text line, diagram or table as its own file."""
    from inkwise.batch import extraction
    from inkwise.batch.cutting import Cutter
    from inkwise.cli.progress import Reported, run_with_progress
    from inkwise.render.summary import counted

    cutter = Cutter(what.value, form.value, settings, not no_cache)
    files = Reported(extraction.extract(paths, out, cutter, force, run_with_progress(jobs)))
    count = sum(len(entries) for _, entries in files)
    note(f"Wrote {counted(count, cutter.noun)} in {out}")
    if count and cutter.is_editable and not cutter.reads:
        note("Their handwriting was not read, as no reader is at hand; --read fetches one")
    files.finish()
