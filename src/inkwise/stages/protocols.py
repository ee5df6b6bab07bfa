"""What a stage is, and the parts of stages that a method may swap.

They know strokes by key: a number that grows in drawing order. A whole page is one update that adds every
stroke. A key that is both removed and added is a stroke that was replaced, and an erased stroke may come
back under its old key.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from inkwise.analysis import Alternatives
from inkwise.ink import Points, Stroke
from inkwise.store.page import Edit, PageState

Stage: TypeAlias = Callable[[PageState, Edit], None]
"""Brings its part of the page up to date with an edit, and with what the stages before it made of that."""


@dataclass(frozen=True, slots=True)
class Segment:
    """The strokes of one object. Without `alternatives`, the pipeline names it."""

    strokes: tuple[int, ...]  # keys, ascending
    alternatives: Alternatives = ()
    roles: tuple[float, ...] = ()  # how likely it is a thing, a shape, a connector or nameless, if known
    is_symbol: bool = False  # it matches a drawing of the user's index, so it is no piece of anything else
    is_mark: bool = False


class Separator(Protocol):
    def update(self, added: Mapping[int, Stroke], removed: Collection[int]) -> Mapping[int, float]:
        """The probability of text for each added stroke, and for any other whose probability changed."""


class Segmenter(Protocol):
    """Sees drawing strokes only. A stroke that turns into drawing is added late, under its old key."""

    def update(self, added: Mapping[int, Stroke], removed: Collection[int]) -> Sequence[Segment]:
        """The segments that changed: they cover the added strokes, and what is left of those they replace."""


class KnowledgeBase(Protocol):
    @property
    def words(self) -> Sequence[str]: ...

    def distributions(self, drawings: Sequence[Sequence[Points]]) -> NDArray[np.floating]:
        """A row for each drawing and a column for each word. A row sums to 1, less what is on no word."""
