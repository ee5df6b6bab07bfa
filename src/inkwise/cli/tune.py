"""`inkwise tune`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from inkwise.cli import options
from inkwise.cli.console import note, say
from inkwise.errors import InkError


def tune(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PAGES...", help="Labelled pages, or folders of them.")
    ],
    out: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="For the report and the weights.")
    ],
    method: Annotated[str, typer.Option(metavar="NAME", help="paper, published or a variant.")] = "paper",
    index: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The knowledge base. [default: the recogniser]")
    ] = None,
    force: options.Force = False,
) -> None:
    """Tune one of the papers' methods on your own pages, and score it by class."""
    try:
        from inkwise.evaluation import experiments
    except ModuleNotFoundError as error:
        raise InkError(f"tuning needs {error.name}; install inkwise with its `train` extra") from None

    tuned = experiments.tune(paths, out, method, index, force, progress=note)
    for table in tuned.tables:
        for line in (*table.to_markdown().splitlines(), ""):
            say(line)
    flags = [f"--{name}={value}" for name, value in tuned.settings.items() if name != "options"]
    flags += [f"--option={name}={value:g}" for name, value in (tuned.settings["options"] or {}).items()]
    say(f"Use it with: {shlex.join(flags)}")
