"""The default segmenter: edge scores propose objects, and recognition chooses among them."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain

import numpy as np

from inkwise.geometry.arrays import Floats, as_keys, chunks
from inkwise.graph.clustering import Part
from inkwise.graph.neighbours import IN_ORDER, NeighbourGraph
from inkwise.graph.network import GraphNetwork, probability
from inkwise.graph.regions import regroup, thinned
from inkwise.ink import Points, Stroke
from inkwise.knowledge.own_words import OwnWords
from inkwise.knowledge.recogniser import look
from inkwise.stages.objects.candidates import Candidates, best_cut, propose, role_chances
from inkwise.stages.objects.steering import steered
from inkwise.stages.protocols import Segment
from inkwise.store.roster import Roster
from inkwise.weights import Model, load

RIVAL = -2.0  # an object is reconsidered when an edit has an edge to it with a logit above this
REMEMBERED = 4096  # answers, beside eight for each stroke


class NetworkSegmenter:
    def __init__(
        self, graph: NeighbourGraph, weights: str | os.PathLike[str] | None, own: OwnWords | None = None
    ) -> None:
        """`graph` is that of all strokes, handwriting included. Matches with `own` words steer the choice."""
        self.network = GraphNetwork("objects", NeighbourGraph(graph.outlines, graph.once, graph), weights)
        self._weights, self._own = weights, own if own and own.most_strokes else None
        self._strokes: dict[int, Stroke] = {}
        self._segments: Roster[Segment] = Roster()
        # Not by key, which a replaced stroke keeps.
        self._glances: dict[tuple[Stroke, ...], Floats] = {}
        self._matches: dict[tuple[Stroke, ...], Floats] = {}

    @cached_property
    def _glance(self) -> Model:
        return load("candidates/glance", self._weights)

    @cached_property
    def _judge(self) -> Model:
        return load("candidates/judge", self._weights)

    def update(self, added: Mapping[int, Stroke], removed: Collection[int]) -> Sequence[Segment]:
        network = self.network
        for key in removed:
            del self._strokes[key]
        self._strokes |= added
        network.update(added, removed, pins={})
        seeds = network.partners("object", self._strokes_to_regroup().union(added, removed), RIVAL)
        if self._own:  # a symbol may be of parts that no edge binds
            seeds.update(network.graph.neighbours[as_keys({*added, *removed}), :IN_ORDER].ravel().tolist())
        loosened = network.partners("object", set(removed))
        region, parts = regroup(self, network.graph, seeds, loosened)
        segments = [
            Segment(part, roles=roles, is_symbol=is_symbol)
            for part, roles, is_symbol in zip(parts, self._roles(parts), self._symbols(parts), strict=True)
        ]
        self._segments.exchange(self._segments.holding(region), segments)
        return segments

    def parts_holding(self, strokes: set[int]) -> list[Part]:
        return self._segments.parts_holding(strokes)

    def whole_units(self, strokes: set[int]) -> set[int]:
        return set(strokes)

    def find_parts(self, region: set[int]) -> list[Part]:
        if not (region := self._strokes.keys() & region):
            return []
        candidates = propose(self.network, as_keys(region))
        scores = self._scores(candidates)
        if self._own:
            match = partial(self._recalled, self._matches, self._own.best_words)
            return steered(candidates, scores, self._own.most_strokes, self.network.graph.ranks, match)
        return [candidates.parts[number] for number in best_cut(candidates.runs, scores)]

    def _roles(self, parts: list[Part]) -> list[tuple[float, ...]]:
        if not parts:
            return []
        samples = [thinned(part) for part in parts]
        sizes = np.array([len(sample) for sample in samples])
        chances = role_chances(self.network, np.fromiter(chain.from_iterable(samples), np.int64))
        return list(map(tuple, (np.add.reduceat(chances, sizes.cumsum() - sizes) / sizes[:, None]).tolist()))

    def _symbols(self, parts: list[Part]) -> list[bool]:
        if not self._own or not parts:
            return [False] * len(parts)
        return [
            margin > 0 for margin, _ in self._recalled(self._matches, self._own.best_words, parts).tolist()
        ]

    def _strokes_to_regroup(self) -> set[int]:
        """The strokes with new partners whose edges now disagree with the object that they are in."""
        network, first_of = self.network, self._segments.first_of
        keys = as_keys(network.links_changed("object") & first_of.keys())
        columns = keys, network.graph.neighbours[keys], network.edge("object", keys) > 0
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return {
            key
            for key, others, bonds in rows
            if any(
                bond != (first_of.get(other) == first_of[key])
                for other, bond in zip(others, bonds, strict=True)
                if other != key
            )
        }

    def _scores(self, candidates: Candidates) -> list[float]:
        """Each one's chance of being exactly an object, so the best cut expects the most exact objects."""
        scores = np.zeros(len(candidates.parts))
        if len(contested := candidates.contested.nonzero()[0]):
            parts = [candidates.parts[number] for number in contested.tolist()]
            glances = self._recalled(self._glances, partial(look, self._glance), parts)
            logits = self._judge(glances=glances, features=candidates.features[contested])
            scores[contested] = probability(logits[0])
        return list(scores.tolist())

    def _recalled(
        self,
        memory: dict[tuple[Stroke, ...], Floats],
        ask: Callable[[list[list[Points]]], Floats],
        parts: list[Part],
    ) -> Floats:
        """The answer for each part's ink, which is asked for once while its strokes stay."""
        groups = [tuple(map(self._strokes.__getitem__, thinned(part))) for part in parts]
        if len(memory) > REMEMBERED + 8 * len(self._strokes):
            memory.clear()
        for unseen in chunks([group for group in groups if group not in memory]):
            memory.update(
                zip(unseen, ask([[stroke.points for stroke in group] for group in unseen]), strict=True)
            )
        return np.array([memory[group] for group in groups])
