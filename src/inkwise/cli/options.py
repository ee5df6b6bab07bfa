"""Arguments and options that several commands share."""

from collections.abc import Collection
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import inkwise
from inkwise.errors import InkError

if TYPE_CHECKING:
    from inkwise.settings import Settings


class KindChoice(StrEnum):
    text = "text"
    drawing = "drawing"


Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Notes files, or folders of them.")]
Method = Annotated[
    str, typer.Option("--method", metavar="NAME", help="default, paper, or a paper's variant.")
]
Only = Annotated[KindChoice | None, typer.Option("--only", help="Take every stroke to be of this kind.")]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="KEY=VALUE", help="A parameter of a paper's method. May be repeated."),
]
Index = Annotated[Path | None, typer.Option("--index", metavar="DIR", help="Name objects from this index.")]
Weights = Annotated[
    Path | None, typer.Option("--weights", metavar="DIR", help="Use weights that `inkwise train` wrote.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace output that exists.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes to use. [default: one a core]"),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def settings(
    method: str = "default",
    only: KindChoice | None = None,
    options: list[str] | None = None,
    index: Path | None = None,
    weights: Path | None = None,
) -> "Settings":
    """The options as `analyze` takes them. Bad ones raise InkError now, rather than once a file."""
    from inkwise.settings import Settings

    chosen = Settings(
        method=method, options=dict(map(_parameter, options or ())), index=index, weights=weights
    )
    if only:
        chosen["only"] = "text" if only == KindChoice.text else "drawing"
    if method != "default" or options or index or weights:
        inkwise.Analyzer(**chosen)
    return chosen


def ending(path: Path, allowed: Collection[str]) -> str:
    """The ending of an output's name, in lower case. Raises InkError unless it is allowed."""
    if path.suffix.lower() not in allowed:
        raise InkError(f"{path}: the name must end in one of {', '.join(allowed)}")
    return path.suffix.lower()


def _parameter(text: str) -> tuple[str, float | str]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise InkError(f"--option takes KEY=VALUE, such as k=3, not {text!r}")
    try:
        return key, float(value)
    except ValueError:
        return key, value
