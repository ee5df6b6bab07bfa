"""The `inkwise` command. Its modules import the library only when they run, so that `--help` is quick."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from inkwise.cli.console import complain
from inkwise.errors import InkError

COMMANDS = (
    "analyze",
    "split",
    "extract",
    "tidy",
    "find",
    "cache",
    "draw",
    "evaluate",
    "train",
    "tune",
    "experiments",
    "example",
)

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
for _name in COMMANDS:
    app.command(_name)(getattr(import_module(f"inkwise.cli.{_name}"), _name))
app.add_typer(import_module("inkwise.cli.index").app, name="index")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"inkwise {version('inkwise')}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _inkwise(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Understands pen ink: handwriting or drawing, words and lines, whole named objects."""


def _tune_process() -> None:
    # The libraries load many lasting objects, which the collector would search again and again, and at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # leaves no half-written output
    if "train" not in sys.argv[1:2]:  # elsewhere the threads of BLAS only spin beside the work
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main(arguments: list[str] | None = None) -> None:
    """Runs a command and exits: 0 if all went well, 1 for bad input, 2 for a bad command line."""
    if arguments is None:
        _tune_process()
    try:
        app(arguments, prog_name="inkwise")
    except InkError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:
        complain(f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
