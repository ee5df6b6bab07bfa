"""The knowledge base that settings choose, and the names that objects can get from it."""

import os

from inkwise.knowledge.aliases import canonical
from inkwise.knowledge.edgel import EdgelIndex
from inkwise.knowledge.recogniser import Recogniser

DIAGRAM_NAMES = (
    "rectangle",
    "ellipse",
    "diamond",
    "parallelogram",
    "triangle",
    "arrow",
    "line",
    "underline",
    "ring",
)


def knowledge_base(
    index: str | os.PathLike[str] | None = None, weights: str | os.PathLike[str] | None = None
) -> Recogniser | EdgelIndex:
    """What Sun et al.'s methods ask: the index alone if there is one, and otherwise the recogniser."""
    return Recogniser(weights) if index is None else EdgelIndex.open(index)


def known_names(
    index: str | os.PathLike[str] | None = None, weights: str | os.PathLike[str] | None = None
) -> list[str]:
    words = {*Recogniser(weights).words, *knowledge_base(index, weights).words}
    return sorted({*map(canonical, words), *DIAGRAM_NAMES})
