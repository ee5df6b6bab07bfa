"""`inkwise split`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from inkwise.cli import options
from inkwise.cli.console import note
from inkwise.render.summary import counted


def split(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A notes file.")],
    out: Annotated[
        Path,
        typer.Option(
            "--out",
            "-o",
            metavar="OUT",
            help="With FILE's own ending, the same file with its ink sorted. "
            "Else an export: .svg, .xopp, .inkml or .jsonl.",
        ),
    ],
    keep: Annotated[options.KindChoice | None, typer.Option(help="Leave only this kind of ink.")] = None,
    force: options.Force = False,
    only: options.Only = None,
    method: options.Method = "default",
    option: options.Options = None,
    index: options.Index = None,
    weights: options.Weights = None,
) -> None:
    """Sort a file's ink into its app's layers or groups."""
    import inkwise
    from inkwise.formats import splitting
    from inkwise.ink import KINDS

    analyze = partial(inkwise.analyze, **options.settings(method, only, option, index, weights))
    analyses = splitting.split(
        file, out, analyze, next((kind for kind in KINDS if kind == keep), None), force
    )
    counts = {kind: sum(analysis.kinds.count(kind) for analysis in analyses) for kind in KINDS}
    kept = [counted(count, f"{kind} stroke") for kind, count in counts.items() if keep in (None, kind)]
    note(f"Wrote {out} with {' and '.join(kept)}")
