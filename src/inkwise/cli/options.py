"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable, Collection
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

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
Read = Annotated[bool, typer.Option("--read", help="Read the handwriting too.")]
Language = Annotated[
    str | None,
    typer.Option(
        "--language", metavar="L", help="Of the handwriting, such as de. [default: found on each page]"
    ),
]
Reader = Annotated[
    str | None,
    typer.Option(
        "--reader",
        metavar="R",
        help="The model that reads: a file, a folder or a hub name. [env: INKWISE_READER]",
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Replace output that exists.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes to use. [default: one a core]"),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def settings(
    method: Method = "default",
    only: Only = None,
    option: Options = None,
    index: Index = None,
    weights: Weights = None,
    read: Read = False,
    language: Language = None,
    reader: Reader = None,
) -> "Settings":
    """The options as `analyze` takes them. Bad ones raise InkError now, rather than once a file."""
    from inkwise.settings import Settings, check_settings

    chosen = Settings(
        method=method, options=dict(map(_parameter, option or ())), index=index, weights=weights
    )
    if only:
        chosen["only"] = "text" if only == KindChoice.text else "drawing"
    check_settings(chosen)
    if language:
        from inkwise.stages.reading.languages import checked_language

        chosen["language"] = checked_language(language)
    if reader:
        chosen["reader"] = reader
    if read:
        chosen = with_reading(chosen)
    if method != "default" or index or weights:
        inkwise.Analyzer(**chosen)
    return chosen


def with_reading(settings: "Settings") -> "Settings":
    """The settings with `read`. The model is fetched now, so that a fault is told only once."""
    from inkwise.stages.reading.models import fetch

    fetch(settings.get("reader"))
    return {**settings, "read": True}


def with_settings(*, without: Collection[str] = ()) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command the options of `settings` above, in place of its own parameter of that name."""
    shared = [each for each in inspect.signature(settings).parameters.values() if each.name not in without]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**given: Any) -> None:
            if "read" not in without and (given.get("language") or given.get("reader")):
                given["read"] = True
            command(settings=settings(**{each.name: given.pop(each.name) for each in shared}), **given)

        own = [each for each in inspect.signature(command).parameters.values() if each.name != "settings"]
        parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *shared)]
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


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
