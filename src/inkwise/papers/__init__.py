"""The published methods: Avola et al. tell text from drawing, and Sun et al. find its objects."""

import os
from collections.abc import Mapping

from inkwise.papers.avola.separator import SvmSeparator
from inkwise.papers.options import METHODS, SEMANTIC, resolve
from inkwise.papers.sun.entropy import Memory
from inkwise.papers.sun.segmenter import SunSegmenter
from inkwise.stages.protocols import KnowledgeBase, Segmenter, Separator

__all__ = ["METHODS", "SEMANTIC", "parts"]


def parts(
    method: str,
    options: Mapping[str, float | str] | None,
    knowledge: KnowledgeBase,
    weights: str | os.PathLike[str] | None = None,
) -> tuple[Separator, Segmenter, KnowledgeBase]:
    """Avola et al.'s separator, the named variant of Sun et al., and the knowledge with the answers it gave.

    Raises InkError, listing the choices.
    """
    chosen, memory = resolve(method, options), Memory(knowledge)
    return SvmSeparator(chosen, weights), SunSegmenter(method, chosen, memory, weights), memory
