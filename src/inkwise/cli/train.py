"""`inkwise train`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from inkwise.cli.console import say
from inkwise.errors import InkError


def train(
    data: Annotated[
        list[Path], typer.Argument(help="Labelled pages, or folders of them or of Quick, Draw! files.")
    ],
    out: Annotated[Path, typer.Option("-o", "--out", help="The folder for weights and checkpoints.")],
    recipe: Annotated[
        list[str] | None,
        typer.Option(help="strokes, structure, objects, candidates, recogniser, svm or forest. Repeatable."),
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Steps a network; by default as shipped.")] = None,
    tune: Annotated[bool, typer.Option("--tune", help="Start from the shipped networks.")] = False,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train weights on labelled pages. Run it again to resume."""
    try:
        from inkwise.training import recipes
    except ModuleNotFoundError as error:
        raise InkError(f"training needs {error.name}: install inkwise with the `train` extra") from None
    logging.basicConfig(format="%(message)s")
    logging.getLogger("inkwise").setLevel(logging.INFO)
    recipes.train(data, out, recipe or [], steps, seed, tune)
    say(f"Weights are in {out}. Use them with --weights.")
