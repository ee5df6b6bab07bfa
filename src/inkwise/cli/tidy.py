"""`inkwise tidy`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkwise.cli import options
from inkwise.cli.cache import NoCache
from inkwise.cli.console import note

if TYPE_CHECKING:
    from inkwise.settings import Settings


@options.with_settings(without=["read", "language", "reader"])
def tidy(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A notes file.")],
    out: Annotated[
        Path,
        typer.Option(
            "--out",
            "-o",
            metavar="OUT",
            help="With FILE's own ending, the same file with clean shapes. "
            "Else an export: .svg, .xopp, .inkml or .jsonl.",
        ),
    ],
    force: options.Force = False,
    no_cache: NoCache = False,
    *,
    settings: "Settings",
) -> None:
    """Make a file's rough shapes and connectors clean, and change nothing else."""
    from inkwise.batch import Cache
    from inkwise.formats import tidying
    from inkwise.render.summary import counted

    objects = tidying.tidy(file, out, Cache(settings, not no_cache).analyze, force, note)
    counts = Counter(group.category for group in objects)
    shapes, connectors = counted(counts["shape"], "shape"), counted(counts["connector"], "connector")
    note(f"Wrote {out} with {shapes} and {connectors} made clean")
