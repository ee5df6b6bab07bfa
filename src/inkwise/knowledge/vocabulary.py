"""The knowledge base that settings choose, and the names that objects can get from it."""

import os

from inkwise.knowledge.aliases import canonical
from inkwise.knowledge.recogniser import Recogniser
from inkwise.stages.protocols import KnowledgeBase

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
) -> KnowledgeBase:
    if index is None:
        return Recogniser(weights)
    from inkwise.knowledge.edgel import EdgelIndex

    return EdgelIndex.open(index)


def known_names(
    index: str | os.PathLike[str] | None = None, weights: str | os.PathLike[str] | None = None
) -> list[str]:
    return sorted({*map(canonical, knowledge_base(index, weights).words), *DIAGRAM_NAMES})
