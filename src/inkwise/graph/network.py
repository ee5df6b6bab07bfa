"""A graph network kept up to date: an edit recomputes only the strokes that it can reach."""

import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from inkwise.errors import InkError
from inkwise.geometry.arrays import Floats, Keys, Narrow, as_keys, chunks, make_room
from inkwise.graph.clustering import Part, labels_of, link, parts_of
from inkwise.graph.features import STROKE_FEATURES, VERSION_1_COLUMNS, Features
from inkwise.graph.neighbours import NEIGHBOURS, NeighbourGraph
from inkwise.ink import KINDS, Kind
from inkwise.weights import SHIPPED, load

RIPPLE = 0.2  # a stroke's readers are redone once what it tells them has drifted this far (root mean square)


def probability(logits: Floats) -> Floats:
    return np.add(np.tanh(logits / 2) / 2, 0.5, dtype=np.float32)


class GraphNetwork:
    """`nodes` holds each stroke's logits by key, and `edge` gives those of each of its neighbours.

    On a graph for use `once` it keeps nothing that only a later edit would need, which halves its memory.
    It then reports no `sign_changed` or `links_changed`, since every stroke is new.
    Outputs that a user's weights of an earlier release do not give come from the shipped network.
    """

    def __init__(
        self,
        name: str,
        graph: NeighbourGraph,
        weights: str | os.PathLike[str] | None,
        features: Features = STROKE_FEATURES,
    ) -> None:
        self._encode, self._decode = load(f"{name}/encode", weights), load(f"{name}/decode", weights)
        facts: dict[str, Any] = VERSION_1_COLUMNS | self._encode.facts
        self.facts = facts
        self._layers = [load(f"{name}/layer{number}", weights) for number in range(facts["layers"])]
        self.graph, self._features = graph, features
        self._node_columns = self._places_of(facts["node_columns"], features.node_columns)
        self._edge_columns = self._places_of(facts["edge_columns"], features.edge_columns)
        self._shipped: GraphNetwork | None = None
        if not self._encode.path.is_relative_to(SHIPPED) and (SHIPPED / name).exists():
            wanted = load(f"{name}/encode").facts
            if any(set(wanted[outputs]) - set(facts[outputs]) for outputs in ("nodes", "edges")):
                self._shipped = GraphNetwork(name, graph, None, features)
        self.nodes: Floats = np.zeros((0, len(facts["nodes"])), np.float32)
        self._edges = np.zeros((0, NEIGHBOURS, len(facts["edges"])), np.float16)
        self._link_hashes: Keys = np.zeros((0, len(facts["edges"])), np.int64)  # a hash of the positive edges
        self._forget_changes()
        self._reset_activations()

    def update(
        self, added: Collection[int], removed: Collection[int], pins: Mapping[int, Kind | None]
    ) -> Keys:
        """Applies an edit that the outlines have taken in, and any new pins. Returns the strokes it redid."""
        new, gone = as_keys(added), as_keys(removed)
        if not (added or removed or pins):
            for network in filter(None, (self, self._shipped)):
                network._forget_changes()
            return new
        keys = self.graph.connect(new, gone)
        if pins and not all(key in added for key in pins):
            keys = np.union1d(keys, list(pins))
        redone = self._spread(keys, new, gone, pins)
        return np.union1d(redone, self._shipped._spread(keys, new, gone, pins)) if self._shipped else redone

    def node(self, name: str) -> Floats:
        network, column = self._output("nodes", name)
        return network.nodes[:, column]

    def rows(self, names: Sequence[str], keys: Keys) -> Floats:
        """A row of those logits for each of the keys."""
        if self._shipped:
            return np.column_stack([self.node(name)[keys] for name in names])
        return self.nodes.take(keys, axis=0).take([self.facts["nodes"].index(name) for name in names], axis=1)

    def edge(self, level: str, keys: Keys) -> Floats:
        network, column = self._output("edges", level)
        return network._edges[keys, :, column].astype(np.float32)

    def sign_changed(self, name: str) -> set[int]:
        """The strokes for which the last update changed the sign of that logit."""
        network, column = self._output("nodes", name)
        return set(network._redone[network._sign_changed[:, column]].tolist())

    def links_changed(self, level: str) -> set[int]:
        """The strokes that the last update gave other partners at that level."""
        network, column = self._output("edges", level)
        return set(network._redone[network._links_changed[:, column]].tolist())

    def partners(self, level: str, strokes: set[int], above: float = 0) -> set[int]:
        """The strokes, and the neighbours that they are linked to, or were when they were removed."""
        found = set(strokes)
        for chunk in chunks(as_keys(strokes)):
            found.update(self.graph.neighbours[chunk][self.edge(level, chunk) > above].tolist())
        return found

    def among(self, level: str, keys: Keys, units: Narrow) -> tuple[Narrow, Narrow, Floats]:
        """The edges among the keys that run between two of their `units`: both units, and the logits."""
        return self.graph.among(keys, units, self.edge(level, keys))

    def cluster(self, level: str, keys: Keys, within: Sequence[Part] = (), above: float = 0) -> list[Part]:
        """Groups the sorted keys, each group `within` one of those."""
        a, b, scores = self.among(level, keys, np.arange(len(keys), dtype=np.int32))
        if len(within) > 1:
            host = labels_of(keys, within)
            inside = host[a] == host[b]
            a, b, scores = a[inside], b[inside], scores[inside]
        return parts_of(keys, link(len(keys), a, b, scores - above))

    def calibrated_text(self, keys: Keys) -> Floats:
        """The logits of text, as sure as the network proved to be on pages that it had not seen."""
        logits: Floats = (self.node("text")[keys] - self.facts["text_bias"]) / self.facts["temperature"]
        return logits

    def _output(self, outputs: str, name: str) -> tuple["GraphNetwork", int]:
        network = self._shipped if self._shipped and name not in self.facts[outputs] else self
        return network, network.facts[outputs].index(name)

    def _places_of(self, taken: Sequence[str], known: Sequence[str]) -> list[int] | slice:
        if tuple(taken) == tuple(known[: len(taken)]):
            return slice(len(taken))
        if unknown := set(taken) - set(known):
            raise InkError(f"{self._encode.path}: its feature {min(unknown)!r} needs a newer inkwise")
        return [known.index(name) for name in taken]

    def _spread(self, keys: Keys, new: Keys, gone: Keys, pins: Mapping[int, Kind | None]) -> Keys:
        graph = self.graph
        make_room(self, ("nodes", "_edges", "_link_hashes", "_pins", "_rows"), len(graph.alive))
        self._allocate_rows(new, gone)
        self._pins[gone] = False
        if pins:
            self._pins[list(pins)] = [[pin == kind for kind in KINDS] for pin in pins.values()]
        is_whole = len(keys) == len(graph.keys)
        for layer in range(len(self._layers) + 1):
            moved = [self._run_layer(layer, chunk, is_whole) for chunk in chunks(keys)]
            if moved and not is_whole:
                keys = graph.readers(np.concatenate(moved), keys)
        if graph.once:
            self._decode_rows(keys)
            self._reset_activations()
            return keys
        signs, hashes = self.nodes[keys] > 0, self._link_hashes[keys]
        self._decode_rows(keys)
        self._redone, self._links_changed = keys, hashes != self._link_hashes[keys]
        self._sign_changed = signs != (self.nodes[keys] > 0)
        return keys

    def _forget_changes(self) -> None:
        self._redone = np.zeros(0, np.int64)
        self._links_changed, self._sign_changed = self._link_hashes[:0] > 0, self.nodes[:0] > 0

    def _reset_activations(self) -> None:
        facts, depth = self.facts, len(self._layers) + 1
        self._rows: Keys = np.zeros(0, np.int64)  # by key, into the three arrays below
        self._spare_rows: list[int] = []
        self._pins = np.zeros((0, len(KINDS)), np.bool_)
        self._links = np.zeros((0, NEIGHBOURS, facts["link_width"]), np.float16)
        self._states = np.zeros((0, 1 if self.graph.once else depth, facts["width"]), np.float16)
        self._messages = np.zeros((0, 2 if self.graph.once else depth, facts["message_width"]), np.float16)

    def _allocate_rows(self, added: Keys, removed: Keys) -> None:
        """Gives each new stroke a row for its activations. Rows are used again, as they take most memory."""
        spare = self._spare_rows
        spare += self._rows[removed].tolist()
        taken = len(self.graph.keys) - len(added) + len(spare)
        reused = [spare.pop() for _ in range(min(len(added), len(spare)))]
        self._rows[added] = np.concatenate([reused, np.arange(taken, taken + len(added) - len(reused))])
        make_room(self, ("_links", "_states", "_messages"), len(self.graph.keys))
        self._messages[reused] = 0

    def _inputs(self, layer: int, keys: Keys) -> dict[str, np.ndarray]:
        rows, around = self._rows[keys], self._rows.take(self.graph.neighbours.take(keys, axis=0))
        _, kept, width = self._messages.shape
        received = self._messages.reshape(-1, width).take(around * kept + layer % kept, axis=0)
        state = self._states[rows, layer % self._states.shape[1]]
        return {"state": state, "received": received, "links": self._links.take(rows, axis=0)}

    def _decode_rows(self, keys: Keys) -> None:
        for chunk in chunks(keys):
            self.nodes[chunk], edges = self._decode(**self._inputs(len(self._layers), chunk))
            self._edges[chunk] = edges
            if not self.graph.once:
                hashes = np.square(self.graph.neighbours[chunk, None] + np.int64(977))
                self._link_hashes[chunk] = (hashes @ (edges > 0))[:, 0]

    def _run_layer(self, layer: int, keys: Keys, is_whole: bool) -> Keys:
        """Layer 0 is the encoder. Returns the strokes whose message to their readers has moved."""
        rows = self._rows[keys]
        if layer:
            state, message = self._layers[layer - 1](**self._inputs(layer - 1, keys))
        else:
            nodes, edges = self._features.of(self.graph, keys)
            nodes = np.concatenate([nodes, self._pins[keys]], axis=1)
            state, message, self._links[rows] = self._encode(
                nodes=nodes[:, self._node_columns], edges=edges[..., self._edge_columns]
            )
        self._states[rows, layer % self._states.shape[1]] = state
        sent = self._messages[:, layer % self._messages.shape[1]]
        if is_whole:
            sent[rows] = message
            return keys
        # A message that barely moved is not stored, so that small drifts add up until they are passed on.
        drift = np.subtract(message, sent[rows], dtype=np.float32)
        far = np.vecdot(drift, drift) > RIPPLE**2 * drift.shape[1]
        sent[rows[far]] = message[far]
        return keys.compress(far)
