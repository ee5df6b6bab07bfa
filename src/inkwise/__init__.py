"""Understands pen ink: handwriting or drawing, words and lines, whole named objects."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inkwise.analysis import Analysis, Change, Group
    from inkwise.analyzer import Analyzer, analyze
    from inkwise.errors import InkError, NoReader
    from inkwise.formats import read
    from inkwise.ink import Correction, Document, Page, Stroke
    from inkwise.stages.objects.shapes import Shape, fit_shape

__all__ = [
    "Analysis",
    "Analyzer",
    "Change",
    "Correction",
    "Document",
    "Group",
    "InkError",
    "NoReader",
    "Page",
    "Shape",
    "Stroke",
    "analyze",
    "fit_shape",
    "read",
]

# Names load on first use, so that `inkwise --help` does not wait for NumPy.
_MODULES = {
    "errors": ("InkError", "NoReader"),
    "ink": ("Correction", "Document", "Page", "Stroke"),
    "analysis": ("Analysis", "Change", "Group"),
    "formats": ("read",),
    "analyzer": ("Analyzer", "analyze"),
    "stages.objects.shapes": ("Shape", "fit_shape"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"inkwise.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'inkwise' has no attribute {name!r}")
