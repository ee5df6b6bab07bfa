"""A graph network kept up to date: an edit recomputes only the strokes that it can reach."""

import os
from collections.abc import Callable, Sequence

import numpy as np

from inkwise.geometry.clustering import Part, agglomerate, parts_of
from inkwise.geometry.features import SHAPE_FEATURES, Floats, Sampled, surroundings
from inkwise.geometry.neighbours import NEIGHBOURS, Keys, NeighbourGraph, as_keys, with_room
from inkwise.weights import load

CHUNK = 256  # strokes a run, which keeps the work inside the processor's cache
RIPPLE = 0.12  # a stroke's readers are redone once what it tells them has drifted this far (root mean square)


def probability(logits: Floats) -> Floats:
    return np.add(np.tanh(logits / 2) / 2, 0.5, dtype=np.float32)


class GraphNetwork:
    """`nodes` holds each stroke's logits and `edges` those of each of its neighbours, by key."""

    def __init__(self, name: str, weights: str | os.PathLike[str] | None) -> None:
        self._encode, self._decode = load(f"{name}/encode", weights), load(f"{name}/decode", weights)
        self.facts = self._encode.facts
        self._layers = [load(f"{name}/layer{number}", weights) for number in range(self.facts["layers"])]
        self.graph = NeighbourGraph()
        self.nodes: Floats = np.zeros((0, len(self.facts["nodes"])), np.float32)
        self.edges: Floats = np.zeros((0, NEIGHBOURS, len(self.facts["edges"])), np.float32)
        self.pins: Floats = np.zeros((0, 2), np.float32)  # 1 under text or under drawing
        self._bonds: Keys = np.zeros((0, len(self.facts["edges"])), np.int64)  # a hash of the positive edges
        self._redone: Keys = np.zeros(0, np.int64)
        self._rebonded = np.zeros((0, len(self.facts["edges"])), np.bool_)
        self._turned = np.zeros((0, len(self.facts["nodes"])), np.bool_)
        self._places: Keys = np.zeros(0, np.int64)  # scratch for `among`
        self._shapes: Floats = np.zeros((0, SHAPE_FEATURES), np.float32)
        self._links = np.zeros((0, NEIGHBOURS, self.facts["link_width"]), np.float16)
        stages = len(self._layers) + 1
        self._states = np.zeros((0, stages, self.facts["width"]), np.float16)
        self._messages = np.zeros((0, stages, self.facts["message_width"]), np.float16)

    def update(self, added: Keys, sampled: Sampled, removed: Keys, pinned: Keys, pins: Floats) -> Keys:
        """Applies an edit, with `pins` for the `pinned`, added strokes among them.

        Returns the strokes whose logits were redone.
        """
        graph = self.graph
        keys = graph.update(added, sampled.samples, sampled.boxes, removed)
        if len(pinned) > len(added):
            keys = np.union1d(keys, pinned)
        for name in (
            "nodes",
            "edges",
            "pins",
            "_bonds",
            "_places",
            "_shapes",
            "_links",
            "_states",
            "_messages",
        ):
            setattr(self, name, with_room(getattr(self, name), len(graph.alive)))
        self._shapes[added], self.pins[pinned] = sampled.shapes, pins
        whole = len(keys) == len(graph.keys)

        def encode(chunk: Keys) -> Sequence[Floats]:
            sizes, edges = surroundings(graph, chunk)
            nodes = np.concatenate([self._shapes[chunk], sizes, self.pins[chunk]], axis=1)
            state, message, self._links[chunk] = self._encode(nodes=nodes, edges=edges)
            return state, message

        moved = self._run(0, keys, encode)
        for stage, layer in enumerate(self._layers):
            keys = keys if whole else graph.readers(moved, keys)
            moved = self._run(stage + 1, keys, lambda chunk: layer(**self._inputs(stage, chunk)))  # noqa: B023
        keys = keys if whole else graph.readers(moved, keys)
        before = self.nodes[keys] > 0
        for start in range(0, len(keys), CHUNK):
            chunk = keys[start : start + CHUNK]
            self.nodes[chunk], self.edges[chunk] = self._decode(**self._inputs(len(self._layers), chunk))
        bonds = ((self.edges[keys] > 0) * np.square(graph.neighbours[keys, :, None] + 977)).sum(axis=1)
        self._redone, self._rebonded = keys, bonds != self._bonds[keys]
        self._bonds[keys], self._turned = bonds, before != (self.nodes[keys] > 0)
        return keys

    def node(self, name: str) -> Floats:
        return self.nodes[:, self.facts["nodes"].index(name)]

    def edge(self, level: str) -> Floats:
        return self.edges[..., self.facts["edges"].index(level)]

    def turned(self, name: str) -> set[int]:
        """The strokes for which the last update changed the sign of that logit."""
        return set(self._redone[self._turned[:, self.facts["nodes"].index(name)]].tolist())

    def rebonded(self, level: str) -> set[int]:
        """The strokes that the last update gave other partners at that level."""
        return set(self._redone[self._rebonded[:, self.facts["edges"].index(level)]].tolist())

    def partners(self, level: str, strokes: set[int], above: float = 0) -> set[int]:
        """The strokes, and the neighbours that they are bound to."""
        keys = as_keys(strokes)
        keys = keys[self.graph.alive[keys]]
        return strokes.union(self.graph.neighbours[keys][self.edge(level)[keys] > above].tolist())

    def among(self, level: str, keys: Keys, apart: Keys | None = None) -> tuple[Keys, Keys, Floats]:
        """The edges among the keys, between those that differ in `apart`: both places, and the logits."""
        self._places[keys] = np.arange(1, len(keys) + 1)
        places = self._places.take(self.graph.neighbours[keys]) - 1
        self._places[keys] = 0
        apart = np.arange(len(keys)) if apart is None else apart
        edges = ((places >= 0) & (apart.take(places) != apart[:, None])).ravel().nonzero()[0]
        return edges // NEIGHBOURS, places.take(edges), self.edge(level)[keys].take(edges)

    def cluster(self, level: str, keys: Keys, units: Keys, within: Keys | None = None) -> list[Part]:
        """Groups the sorted keys, keeping each of the `units` whole and never joining across `within`."""
        a, b, scores = self.among(level, keys, units)
        if within is not None:
            inside = within[a] == within[b]
            a, b, scores = a[inside], b[inside], scores[inside]
        return parts_of(keys, agglomerate(units, a, b, scores.clip(-6, 6), (3, 1.5, 0))[-1])

    def _inputs(self, stage: int, keys: Keys) -> dict[str, np.ndarray]:
        received = self._messages[self.graph.neighbours[keys], stage]
        return {"state": self._states[keys, stage], "received": received, "links": self._links[keys]}

    def _run(self, stage: int, keys: Keys, compute: Callable[[Keys], Sequence[Floats]]) -> Keys:
        moved = np.zeros(len(keys), np.bool_)
        for start in range(0, len(keys), CHUNK):
            chunk = keys[start : start + CHUNK]
            self._states[chunk, stage], message = compute(chunk)
            drift = np.square(message - self._messages[chunk, stage], dtype=np.float32).mean(axis=1)
            # A message that barely moved is not stored, so that small drifts add up until they are passed on.
            far = moved[start : start + CHUNK] = (drift > RIPPLE**2) | (drift > 0) & (
                len(keys) == len(self.graph.keys)
            )
            self._messages[chunk[far], stage] = message[far]
        return keys[moved]
