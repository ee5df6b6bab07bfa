"""The choices that `analyze` and `Analyzer` share."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict

from inkwise.errors import InkError
from inkwise.ink import KINDS, Kind


class Settings(TypedDict, total=False):
    method: str  # "default", "paper", or one of the papers' variants by name
    only: Kind | None  # for a caller who knows that every stroke is of one kind
    options: Mapping[str, float | str] | None  # parameters of a paper's method
    index: str | os.PathLike[str] | None  # an edgel index to name objects from
    weights: str | os.PathLike[str] | None  # a folder that `inkwise train` wrote
    read: bool  # whether `analyze` also reads the handwriting; a live page reads when it is asked to
    language: str | None  # of the handwriting, such as "de"; found from each page if not given
    reader: str | os.PathLike[str] | None  # the model that reads: a file, a folder or a name on the hub


# What a saved page records even where it was not given, so that `restore` sees when one is changed.
DEFAULTS = Settings(method="default", only=None, options=None, index=None, weights=None)
FOLDERS = ("index", "weights")  # the settings that are paths on this machine
UNSAVED = ("read", "reader")  # opening a saved page must never fetch or load a model that it names


def check_settings(settings: Settings) -> None:
    """Raises an InkError for what is plainly wrong. It loads no model."""
    if unknown := settings.keys() - Settings.__annotations__.keys():
        raise TypeError(f"there is no setting {min(unknown)!r}")
    if (only := settings.get("only")) is not None and only not in KINDS:
        raise InkError(f"only must be 'text', 'drawing' or None, not {only!r}")
    if (weights := settings.get("weights")) is not None and not any(Path(weights).glob("**/*.onnx")):
        raise InkError(f"{weights}: no weights in this folder; `inkwise train` writes them")
    if (options := settings.get("options")) and settings.get("method", "default") == "default":
        raise InkError(f"the default method has no options, but {', '.join(options)} was given")
