"""Each stroke's kind: the network's verdict, unless the user, the file or a paper's method has settled it."""

import os
from collections.abc import Collection, Mapping
from itertools import chain

import numpy as np

from inkwise.engine.corrections import Corrections
from inkwise.geometry.arrays import Floats, Keys, as_keys
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.network import GraphNetwork, probability
from inkwise.ink import Kind, Stroke
from inkwise.stages.protocols import Separator

PIN_PULL = 4.0  # in logits, on a stroke that lies as close as in one word
VOTES = {"text": 1, "drawing": -1, None: 0}
WORTH_TELLING = 0.02  # a smaller change of confidence is not sent to clients


class Kinds:
    def __init__(
        self,
        graph: NeighbourGraph,
        corrections: Corrections,
        only: Kind | None,
        separator: Separator | None,
        weights: str | os.PathLike[str] | None,
    ) -> None:
        self.network = GraphNetwork("strokes", graph, weights)
        self.of: dict[int, Kind] = {}
        self.confidence: dict[int, float] = {}
        self._corrections, self._only = corrections, only
        self._separator = None if only else separator
        self._separated: dict[int, float] = {}
        self._settled: dict[int, float] = {}  # the probability of text, where the network has no say

    def update(
        self,
        strokes: Mapping[int, Stroke],
        added: Mapping[int, Stroke],
        removed: Collection[int],
        touched: set[int],
    ) -> tuple[list[int], set[int]]:
        """Returns the strokes whose kind or confidence is news, and those of them whose kind is."""
        for key in removed:
            del self.of[key], self.confidence[key]
            self._settled.pop(key, None)
            self._separated.pop(key, None)
        if self._separator is not None:
            verdicts = self._separator.update(added, removed)
            touched = touched | verdicts.keys()
            self._separated |= verdicts
        # A stroke that was replaced or touched may have lost its pin.
        pins: dict[int, Kind | None] = dict.fromkeys(touched.union(added.keys() & removed))
        for key in chain(touched, added):
            kind = self._corrections.pins.get(key) or ("drawing" if strokes[key].is_shape else self._only)
            settled = float(kind == "text") if kind else self._separated.get(key)
            if settled is None:
                self._settled.pop(key, None)
            else:
                self._settled[key], pins[key] = settled, _kind(settled)
        redone = self.network.update(added, removed, pins)
        if touched:
            redone = self.network.graph.readers(as_keys(touched), redone)
        chances = self._chances(redone)
        news, flipped = [], set()
        for key, chance in zip(redone.tolist(), chances.tolist(), strict=True):
            chance = self._settled.get(key, chance)
            found = _kind(chance)
            confidence = round(max(chance, 1 - chance), 3)
            if found != self.of.get(key):
                flipped.add(key)
            elif abs(confidence - self.confidence[key]) < WORTH_TELLING and key not in touched:
                continue
            news.append(key)
            self.of[key], self.confidence[key] = found, confidence
        return news, flipped

    def _chances(self, keys: Keys) -> Floats:
        network, pins = self.network, self._corrections.pins
        logits = network.node("text")[keys] - network.facts["text_bias"]
        if pins:
            # Users pin where the network is wrong. Training seldom shows that, so it listens too little.
            around = network.graph.neighbours[keys]
            votes = np.reshape([VOTES[pins.get(key)] for key in around.ravel().tolist()], around.shape)
            logits += PIN_PULL * (votes * probability(network.edge("word", keys))).sum(axis=1).clip(-1, 1)
        return probability(logits / network.facts["temperature"])


def _kind(chance_of_text: float) -> Kind:
    return "text" if chance_of_text > 0.5 else "drawing"
