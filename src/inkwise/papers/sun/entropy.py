"""Section 2.2: word distributions, sketch entropy, and merging by its descent."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b
from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.polylines import pack
from inkwise.ink import Points
from inkwise.papers.sun.sketch import Keys
from inkwise.stages.protocols import KnowledgeBase

Distribution: TypeAlias = NDArray[np.floating]

MEMORY_NUMBERS = 20_000_000


class Memory:
    """A knowledge base that keeps its answers by the drawing's form, whatever its place and size."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self.knowledge = knowledge
        self.queries = 0
        self._answers: dict[bytes, Distribution] = {}

    @property
    def words(self) -> Sequence[str]:
        return self.knowledge.words

    def distributions(self, drawings: Sequence[Sequence[Points]]) -> Distribution:
        if len(self._answers) * len(self.words) > MEMORY_NUMBERS:
            self._answers.clear()
        forms = [_form(lines) for lines in drawings]
        if new := {
            form: lines for form, lines in zip(forms, drawings, strict=True) if form not in self._answers
        }:
            self._answers.update(
                zip(new, self.knowledge.distributions(list(new.values())).astype(np.float32), strict=True)
            )
            self.queries += len(new)
        return np.array([self._answers[form] for form in forms])

    def recall(self, lines: Sequence[Points]) -> Distribution:
        return self.distributions([lines]).ravel()


def _form(lines: Sequence[Points]) -> bytes:
    points, starts = pack(lines)
    points -= points[0]
    cells = np.rint(points * (1e6 / max(np.abs(points).max(), 1e-200))).astype(np.int32)
    return blake2b(cells.tobytes() + starts.tobytes(), digest_size=16).digest()


def smoothed(distribution: Distribution, smoothing: float) -> Distribution:
    """Spreads a share of the probability, and whatever is on no word, evenly over all words."""
    kept = distribution.astype(np.float64) * (1 - smoothing)
    spread: Distribution = kept + max(1 - kept.sum(), smoothing) / len(kept)
    return spread


def sketch_entropy(distribution: Distribution) -> float:
    """Eq. 8, in nats."""
    present = distribution[distribution > 0]
    return float(-present @ np.log(present))


def divergence(first: Distribution, second: Distribution) -> float:
    """Eq. 9, for smoothed distributions."""
    return float(first @ np.log(first / second))


def descends(whole: Distribution, parts: Iterable[Distribution], beta: float) -> bool:
    """Robust entropy descent: H(whole) < H(part) + β / KL(part, whole) for every part."""
    entropy = sketch_entropy(whole)
    for part in parts:
        rise, moved = entropy - sketch_entropy(part), divergence(part, whole)
        if moved > 0 and rise >= beta / moved:
            return False
    return True


def greedy_backward(segments: Sequence[Keys], words: Callable[[Keys], Distribution], beta: float) -> int:
    """One round of Algorithm 1, whose last segment is the new stroke: from which segment on they merge."""
    for first in range(len(segments) - 1):
        if descends(words(union(segments[first:])), map(words, segments[first:]), beta):
            return first
    return len(segments) - 1


def union(segments: Iterable[Keys]) -> Keys:
    return tuple(sorted(chain.from_iterable(segments)))
