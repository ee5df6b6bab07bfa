"""Runs the structure network on the units that an edit reaches, and answers the later stages by stroke."""

import os
from collections.abc import Iterable, Sequence

import numpy as np

from inkwise.geometry.arrays import Floats, Keys, as_keys
from inkwise.graph.clustering import Part
from inkwise.graph.network import GraphNetwork
from inkwise.graph.regions import thinned
from inkwise.stages.structure.features import UnitFeatures
from inkwise.stages.structure.units import Units
from inkwise.store.page import Edit, PageState, kind_for


class Structure:
    def __init__(self, strokes: GraphNetwork, weights: str | os.PathLike[str] | None) -> None:
        self.units = Units(strokes)
        self._features = UnitFeatures(self.units)
        self.network = GraphNetwork("structure", self.units.graph, weights, self._features.features)
        self._added: set[int] = set()  # by the last edit

    def review(self, page: PageState, edit: Edit, redone: Keys, drafts: Floats) -> tuple[Keys, Floats]:
        """Follows the stroke network. Returns the strokes that it redid in turn, and their logits of text."""
        units = self.units
        may_lag = len(edit.added) == 1 and not (edit.removed or edit.corrected)
        change = units.update(redone, drafts, edit.added, edit.removed, may_lag)
        self._features.update(change)
        chances = {unit: page.settled.get(units.parts[unit][0]) for unit in (*change.added, *change.kept)}
        pins = {unit: None if chance is None else kind_for(chance) for unit, chance in chances.items()}
        keys = self.network.update(change.added, change.removed, pins)
        self._added = set(change.added)
        strokes = units.members(keys)[0] if len(keys) else as_keys(edit.added)
        return strokes, self.network.calibrated_text(units.of.take(strokes).astype(np.int64))

    def reached(self, edited: Iterable[int], level: str, flag: str | None = None) -> set[int]:
        """The strokes of the units that may now be grouped otherwise at that level, and of their partners.

        `flag` is the logit that says whether a unit is in any group of the level.
        """
        network, alive = self.network, self.units.strokes.graph.alive
        moved = self._added | network.links_changed(level) | self.units.holding(k for k in edited if alive[k])
        if flag:
            moved |= network.sign_changed(flag)
        return self.units.strokes_of(network.partners(level, moved))

    def turned(self, flags: Iterable[str]) -> set[int]:
        """The strokes of the units for which one of those logits changed sign."""
        return self.units.strokes_of(set().union(*map(self.network.sign_changed, flags)))

    def widen(self, strokes: set[int]) -> set[int]:
        """The strokes with the rest of their units."""
        alive = self.units.strokes.graph.alive
        return strokes | self.units.strokes_of(self.units.holding(key for key in strokes if alive[key]))

    def group(self, level: str, strokes: set[int], above: float = 0) -> list[Part]:
        """The strokes, gathered as the network gathers their units."""
        if not strokes:
            return []
        parts = self.units.parts
        clusters = self.network.cluster(level, as_keys(self.units.holding(strokes)), above=above)
        return [
            tuple(sorted(k for unit in cluster for k in parts[unit] if k in strokes)) for cluster in clusters
        ]

    def where(self, flag: str, strokes: set[int], above: float = 0) -> set[int]:
        """Those of the strokes whose unit has that logit set."""
        keys = np.fromiter(strokes, np.int64, len(strokes))
        return set(keys[self.network.node(flag).take(self.units.of.take(keys)) > above].tolist())

    def logits(self, names: Sequence[str], strokes: Part) -> Floats:
        """A row for each of the strokes, or of an even sample if they are many: that of its unit."""
        return self.network.rows(names, self.units.of.take(thinned(strokes)).astype(np.int64))

    def beside(self, strokes: Iterable[int]) -> set[int]:
        """The strokes of the units that are neighbours of theirs, either way round."""
        keys, graph = self.units.holding(strokes), self.units.graph
        return self.units.strokes_of({*graph.beside(keys), *graph.readers(as_keys(keys)).tolist()})
