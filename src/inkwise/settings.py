"""The choices that `analyze` and `Analyzer` share."""

import os
from collections.abc import Mapping
from typing import TypedDict

from inkwise.ink import Kind


class Settings(TypedDict, total=False):
    method: str  # "default", "paper", or one of the papers' variants by name
    only: Kind | None  # for a caller who knows that every stroke is of one kind
    options: Mapping[str, float | str] | None  # parameters of a paper's method
    index: str | os.PathLike[str] | None  # an edgel index to name objects from
    weights: str | os.PathLike[str] | None  # a folder that `inkwise train` wrote
