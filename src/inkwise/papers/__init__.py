"""The published methods: Avola et al. tell text from drawing, and Sun et al. find its objects."""

import os
from collections.abc import Mapping

from inkwise.papers.avola.separator import SvmSeparator
from inkwise.papers.options import METHODS, resolve
from inkwise.papers.sun.entropy import Memory
from inkwise.papers.sun.segmenter import SunSegmenter
from inkwise.protocols import KnowledgeBase, Segmenter, Separator

__all__ = ["METHODS", "parts"]


def parts(
    method: str,
    options: Mapping[str, float | str] | None,
    knowledge: KnowledgeBase,
    weights: str | os.PathLike[str] | None = None,
) -> tuple[Separator, Segmenter]:
    """Avola et al.'s separator and the named variant of Sun et al. Raises InkError, listing the choices."""
    chosen = resolve(method, options)
    return SvmSeparator(chosen, weights), SunSegmenter(method, chosen, Memory(knowledge), weights)
