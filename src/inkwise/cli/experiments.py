"""`inkwise experiments`."""

from pathlib import Path
from typing import Annotated

import typer

from inkwise.cli.console import note
from inkwise.errors import InkError


def experiments(
    out: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="For the plots and the report.")],
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME...]",
            help="Any of entropy, strokes, k, alpha, objects, noise, cost and tuning, "
            "which need --quickdraw; scenes, kinds, features and vocabulary, which need --data. "
            "[default: all that can run]",
        ),
    ] = None,
    quickdraw: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Quick, Draw! files: Google's simplified ndjson, or packs."),
    ] = None,
    data: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Labelled pages with splits. May be repeated.")
    ] = None,
    index: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The edgel index. [default: build one from the training drawings]"),
    ] = None,
    scenes: Annotated[
        int, typer.Option(min=1, metavar="N", help="Scenes a point; the paper has 2000.")
    ] = 200,
    force: Annotated[
        bool, typer.Option("--force", help="Measure again what an earlier run has kept.")
    ] = False,
) -> None:
    """Redo the two papers' experiments, with plots."""
    try:
        from inkwise.evaluation.experiments import Lab, run
    except ModuleNotFoundError as error:
        raise InkError(f"the experiments need {error.name}; install inkwise with its `train` extra") from None

    for table in run(Lab(out, quickdraw, data or [], index, scenes, force, progress=note), names or ()):
        print(table.to_markdown(), flush=True)
