"""The default segmenter: edge scores propose objects, and recognition chooses among them."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import numpy as np

from inkwise.geometry.clustering import Part, distinct
from inkwise.geometry.features import Floats
from inkwise.geometry.neighbours import as_keys
from inkwise.ink import Points, Stroke
from inkwise.knowledge.recogniser import look
from inkwise.network import GraphNetwork, probability
from inkwise.objects.candidates import Candidates, propose
from inkwise.protocols import Segment
from inkwise.weights import Model, load

RIVAL = -2.0  # an object is reconsidered when an edit has an edge to it with a logit above this
REMEMBERED = 4096


class NetworkSegmenter:
    def __init__(self, weights: str | os.PathLike[str] | None, once: bool) -> None:
        self.network = GraphNetwork("objects", weights, once)
        self._weights = weights
        self._lines: dict[int, Points] = {}
        self._part_of: dict[int, Part] = {}
        self._glances: dict[Part, Floats] = {}

    @cached_property
    def _glance(self) -> Model:
        return load("candidates/glance", self._weights)

    @cached_property
    def _judge(self) -> Model:
        return load("candidates/judge", self._weights)

    def update(self, added: Mapping[int, Stroke], removed: Collection[int]) -> Sequence[Segment]:
        network, lines = self.network, {key: stroke.points for key, stroke in added.items()}
        if removed:
            self._glances.clear()  # a replaced stroke keeps its key
        for key in removed:
            del self._lines[key]
        self._lines |= lines
        network.update(lines, removed, pins={})
        seeds = network.partners("object", self._discontented().union(added, removed), RIVAL)
        region = seeds.union(*distinct(map(self._part_of.get, seeds)))
        for key in removed:
            del self._part_of[key]
        if not (region := region & self._lines.keys()):
            return []
        candidates = propose(network, as_keys(region))
        segments = []
        for number in candidates.best(self._scores(candidates)):
            part = candidates.parts[number]
            self._part_of |= dict.fromkeys(part, part)
            segments.append(Segment(part, roles=tuple(candidates.features[number, :4].tolist())))
        return segments

    def _discontented(self) -> set[int]:
        """The strokes with new partners whose edges now disagree with the object that they are in."""
        network, part_of = self.network, self._part_of.get
        keys = list(network.rebonded("object") & self._part_of.keys())
        rows = zip(
            keys,
            network.graph.neighbours[keys].tolist(),
            (network.edge("object")[keys] > 0).tolist(),
            strict=True,
        )
        return {
            key
            for key, others, bonds in rows
            if any(
                bond != (part_of(other) is part_of(key))
                for other, bond in zip(others, bonds, strict=True)
                if other != key
            )
        }

    def _scores(self, candidates: Candidates) -> list[float]:
        """Each one's chance of being exactly an object, so the best cut expects the most exact objects."""
        scores = np.zeros(len(candidates.parts))
        if len(contested := np.flatnonzero(candidates.contested)):
            parts = [candidates.parts[number] for number in contested]
            if len(self._glances) > REMEMBERED:
                self._glances.clear()
            if unseen := [part for part in parts if part not in self._glances]:
                drawings = [[self._lines[key] for key in part] for part in unseen]
                self._glances |= zip(unseen, look(self._glance, drawings), strict=True)
            glances = np.array([self._glances[part] for part in parts])
            logits = self._judge(glances=glances, features=candidates.features[contested])
            scores[contested] = probability(logits[0])
        return list(scores.tolist())
