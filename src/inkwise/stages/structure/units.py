"""Units: the runs of writing and pieces of drawing that the stroke network is sure of, as a graph."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np
import shapely

from inkwise.geometry.arrays import Floats, Keys, Narrow, as_keys, chunks, make_room
from inkwise.graph.clustering import Part, agglomerate, parts_of
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.network import GraphNetwork
from inkwise.graph.outlines import SAMPLES, Outlines
from inkwise.ink import Points

SURE_LINK = 3.7  # the logit above which strokes share a unit
SURE_DRAWING = -2.5  # the logit of text below which a stroke may be joined as drawing
DRAWING_RUN = 256  # keys; no unit of drawing spans two runs, so that an edit to a large one stays quick
HOLLOWNESS = 0.15  # so a label deep inside a figure has that figure as a neighbour
LAG = 3  # strokes that one unit may gain in a row before it is looked at again
CLOUD = 40  # points that stand for a unit's ink


@dataclass(frozen=True, slots=True)
class UnitEdit:
    added: list[int]
    removed: list[int]
    kept: list[int]  # as they were, but the stroke network now says something else of their strokes


class Units:
    """A unit is known by its first stroke or, on a page for use once, by its place, which takes less room."""

    def __init__(self, strokes: GraphNetwork) -> None:
        self.strokes = strokes
        self.graph = NeighbourGraph(Outlines(), strokes.graph.once, hollowness=HOLLOWNESS)
        self.parts: dict[int, Part] = {}
        self.of: Narrow = np.zeros(0, np.int32)  # by stroke
        self.drafts: Floats = np.zeros(0, np.float32)  # each stroke's logit of text
        self.clouds: Points = np.zeros((0, CLOUD, 2))
        self._grown: list[int] = []  # the unit that has gained strokes since it was traced, once for each
        self._redrafted: set[int] = set()  # the units whose strokes have been redone since then

    def holding(self, strokes: Iterable[int]) -> set[int]:
        return set(self.of.take(np.fromiter(strokes, np.int64)).tolist())

    def strokes_of(self, units: Iterable[int]) -> set[int]:
        return set(chain.from_iterable(map(self.parts.__getitem__, units)))

    def members(self, units: Keys) -> tuple[Keys, Keys]:
        """The units' strokes end to end, and how many each has."""
        parts = list(map(self.parts.__getitem__, units.tolist()))
        return np.fromiter(chain.from_iterable(parts), np.int64), np.array(list(map(len, parts)), np.int64)

    def update(
        self, redone: Keys, drafts: Floats, added: Collection[int], removed: set[int], may_lag: bool = False
    ) -> UnitEdit:
        """Follows the stroke network, which has `redone` some strokes and given them new `drafts`.

        If it `may_lag`, a stroke that only lengthens a unit is no news until something else happens.
        """
        graph = self.strokes.graph
        make_room(self, ("of", "drafts"), len(graph.alive))
        turned = redone[(self.drafts[redone] > 0) != (drafts > 0)]
        self.drafts[redone] = drafts
        reached = self._reached(redone).union(removed)
        old = {unit: self.parts.pop(unit) for unit in self.holding(reached.difference(added) | removed)}
        keys = as_keys(reached.union(*old.values()))
        parts = self._gather(keys[graph.alive[keys]])
        new = dict(enumerate(parts)) if graph.once else {part[0]: part for part in parts}
        self.parts |= new
        same = {unit for unit, part in new.items() if old.get(unit) == part and removed.isdisjoint(part)}
        fresh, gone = ([unit for unit in units if unit not in same] for units in (new, old))
        if same:
            self._redrafted |= same.intersection(self.of[redone].tolist())
        is_alone = may_lag and len(fresh) == 1 and fresh == gone and set(turned.tolist()) <= set(added)
        if is_alone and self._is_slight(old[fresh[0]], new[fresh[0]]):
            self.of[as_keys(added)] = fresh[0]
            self._grown += fresh
            return UnitEdit([], [], [])
        behind = list(set(self._grown).difference(gone))
        kept = (self._redrafted & self.parts.keys()).difference(fresh, behind)
        self._grown, self._redrafted = [], set()
        for some in chunks(np.array(fresh + behind, np.int64)):
            self._trace(some)
        return UnitEdit(fresh + behind, gone + behind, list(kept))

    def _is_slight(self, before: Part, now: Part) -> bool:
        unit, sizes = now[0], self.strokes.graph.outlines.sizes
        return (
            now[:-1] == before
            and set(self._grown) <= {unit}
            and len(self._grown) < min(LAG, len(before) // 3)
            and sizes[now[-1]] < self.graph.outlines.sizes[unit] / 2
        )

    def _reached(self, redone: Keys) -> set[int]:
        if len(redone) == len(self.strokes.graph.keys):
            return set(redone.tolist())
        neighbours = self.strokes.graph.neighbours[redone]
        return set(redone.tolist()).union(neighbours[self._scores(redone) > SURE_LINK].tolist())

    def _scores(self, keys: Keys) -> Floats:
        """For each link of the strokes, the logit of their being one unit."""
        network = self.strokes
        neighbours = network.graph.neighbours[keys]
        own, other = self.drafts[keys, None] < SURE_DRAWING, self.drafts.take(neighbours) < SURE_DRAWING
        drawn = np.maximum(network.edge("object", keys), network.edge("figure", keys))
        scores: Floats = np.where(own, drawn, network.edge("line", keys))
        is_apart = own & (keys[:, None] // DRAWING_RUN != neighbours // DRAWING_RUN)
        scores[(own != other) | is_apart] = -np.inf
        return scores

    def _gather(self, keys: Keys) -> list[Part]:
        if not len(keys):
            return []
        a, b, scores = self.strokes.graph.among(
            keys, np.arange(len(keys), dtype=np.int32), self._scores(keys)
        )
        labels = agglomerate(len(keys), a, b, (scores - SURE_LINK).clip(-8, 3), (2, 0))
        return parts_of(keys, labels[-1])

    def _trace(self, units: Keys) -> None:
        """The outline of a unit of several strokes is its convex hull."""
        members, counts = self.members(units)
        self.of[members] = units.repeat(counts)
        outlines, starts = self.strokes.graph.outlines, counts.cumsum() - counts
        samples = outlines.samples.take(members, axis=0)
        ink = shapely.linestrings(
            samples[:, ::2].reshape(-1, 2), indices=np.arange(len(units)).repeat(counts * (SAMPLES // 2 + 1))
        )
        corners, owners = shapely.get_coordinates(shapely.convex_hull(ink), return_index=True)
        hulls = np.split(corners, owners.searchsorted(np.arange(1, len(units))))
        lines = [
            hull if count > 1 else samples[at] for hull, count, at in zip(hulls, counts, starts, strict=True)
        ]
        self.graph.outlines.trace(units.tolist(), lines)
        self.graph.outlines.pens[units] = outlines.pens[members[starts + counts // 2]]
        make_room(self, ["clouds"], len(self.graph.outlines.sizes))
        spots = starts[:, None] * SAMPLES + np.linspace(0, 1, CLOUD) * (counts[:, None] * SAMPLES - 1)
        self.clouds[units] = samples.reshape(-1, 2).take(spots.round().astype(np.int64), axis=0)
