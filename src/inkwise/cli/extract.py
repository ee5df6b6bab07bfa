"""`inkwise extract`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from inkwise.cli import options
from inkwise.cli.cache import NoCache
from inkwise.cli.console import note


class What(StrEnum):
    figures = "figures"
    objects = "objects"
    lines = "lines"


class Form(StrEnum):
    svg = "svg"
    png = "png"
    json = "json"


def extract(
    paths: options.Paths,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="For the files and index.json.")],
    what: Annotated[What, typer.Option(help="What to cut out.")] = What.figures,
    form: Annotated[Form, typer.Option("--format", help="A picture, or the strokes as JSON.")] = Form.svg,
    force: options.Force = False,
    only: options.Only = None,
    method: options.Method = "default",
    option: options.Options = None,
    index: options.Index = None,
    weights: options.Weights = None,
    jobs: options.Jobs = None,
    no_cache: NoCache = False,
) -> None:
    """Save each figure, object or text line as its own file."""
    from inkwise.batch import Cache, extraction
    from inkwise.cli.progress import Reported, run_with_progress
    from inkwise.render.summary import counted

    cache = Cache(options.settings(method, only, option, index, weights), not no_cache)
    files = Reported(extraction.extract(paths, out, what, f".{form}", cache, force, run_with_progress(jobs)))
    count = sum(len(entries) for _, entries in files)
    note(f"Wrote {counted(count, extraction.GROUP_TYPES[what])} in {out}")
    files.finish()
