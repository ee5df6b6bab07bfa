"""Understands pen ink: handwriting or drawing, words and lines, whole named objects."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inkwise.analysis import Analysis, Change, Group
    from inkwise.analyzer import Analyzer, analyze
    from inkwise.errors import InkError
    from inkwise.formats import read
    from inkwise.ink import Document, Page, Stroke

__all__ = [
    "Analysis",
    "Analyzer",
    "Change",
    "Document",
    "Group",
    "InkError",
    "Page",
    "Stroke",
    "analyze",
    "read",
]

# Names load on first use, so that `inkwise --help` does not wait for NumPy.
_MODULES = ("errors", "ink", "analysis", "formats", "analyzer")


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in _MODULES:
            if found := getattr(import_module(f"inkwise.{module}"), name, None):
                globals()[name] = found
                return found
    raise AttributeError(f"module 'inkwise' has no attribute {name!r}")
