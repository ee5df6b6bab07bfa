"""The shipped knowledge base: a convolutional network over the Quick, Draw! classes and `person`."""

import os
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from inkwise.geometry.arrays import Floats, chunks
from inkwise.geometry.raster import rasterize
from inkwise.ink import Points
from inkwise.weights import Model, load

BATCH = 32


def look(model: Model, drawings: Sequence[Sequence[Points]]) -> Floats:
    """A network's output for the raster of each drawing."""
    batches = chunks(drawings, BATCH)
    return np.concatenate([model(images=rasterize(batch, model.facts["side"]))[0] for batch in batches])


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances


class Recogniser:
    """No class is favoured. What a row lacks of 1 is the chance of something nameless, such as a plot."""

    def __init__(self, weights: str | os.PathLike[str] | None = None) -> None:
        self._weights = weights

    @cached_property
    def _model(self) -> Model:
        return load("recogniser", self._weights)

    @property
    def words(self) -> Sequence[str]:
        labels: list[str] = self._model.facts["labels"]
        return labels

    def distributions(self, drawings: Sequence[Sequence[Points]]) -> Floats:
        if not drawings:
            return np.zeros((0, len(self.words)), np.float32)
        return softmax(look(self._model, drawings))[:, :-1]
