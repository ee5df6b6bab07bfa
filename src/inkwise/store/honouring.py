"""Regroups what a stage proposes, so that it honours the user's ties."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from inkwise.analysis import GROUP_TYPES, GroupType
from inkwise.graph.clustering import Part
from inkwise.graph.outlines import Outlines
from inkwise.graph.regions import thinned
from inkwise.store.corrections import LARGER, Corrections, Tie
from inkwise.store.roster import Roster


def honour_ties(
    corrections: Corrections,
    type: GroupType,
    region: set[int],
    parts: list[Part],
    groups: Roster[Any],
    units: Sequence[Roster[Any]],
    outlines: Outlines,
) -> list[Part]:
    """The parts, joined where a tie straddles them and cut where they hold two ties of one type.

    They are to replace the `groups` that hold the region, which grows to reach the rest of each tie.
    The groups of `units` stay whole.
    """
    rules = GROUP_TYPES[type]
    joining = [corrections.ties[other] for other in (type, *(() if units else rules.holds))]
    parting = [corrections.ties[other] for other in (type, *LARGER[type])]
    parts = _with_rest_of_ties(region, parts, joining, corrections.erased, groups, units)
    free: list[Part] = []
    bound: list[Part] = []
    for part in parts:
        is_free = all(ties.keys().isdisjoint(part) for ties in (*joining, *parting))
        (free if is_free else bound).append(part)
    clusters = _Clusters((key for part in bound for key in part), parting)
    for layer in units:
        clusters.join_alike(layer.first_of)
    for ties in joining:
        clusters.join_alike(ties)
    for part in bound:
        clusters.join_within(part, outlines)
    return free + clusters.parts()


def _with_rest_of_ties(
    region: set[int],
    parts: list[Part],
    joining: list[dict[int, Tie]],
    erased: set[int],
    groups: Roster[Any],
    units: Sequence[Roster[Any]],
) -> list[Part]:
    parts, placed, dropped = list(parts), set().union(*parts), groups.widen(region)
    pending = {ties[key] for ties in joining for key in ties.keys() & (placed | dropped)}
    while pending:
        for key in sorted(pending.pop().strokes - placed - erased):
            if key in placed:
                continue
            # Its group as it stands if the stage has left that alone, or else the least that can hold it.
            holders = [layer.get(key) for layer in (units if key in dropped else (groups, *units))]
            part = next((holder.strokes for holder in holders if holder), (key,))
            parts.append(part := tuple(other for other in part if other not in placed))
            placed.update(part)
            region.update(part)
            pending.update(ties[other] for ties in joining for other in ties.keys() & part)
    return parts


@dataclass(eq=False, slots=True)
class _Cluster:
    strokes: list[int]
    ties: dict[GroupType, Tie]

    def agrees_with(self, other: "_Cluster") -> bool:
        return all(self.ties.get(type, tie) is tie for type, tie in other.ties.items())


class _Clusters:
    def __init__(self, keys: Iterable[int], parting: list[dict[int, Tie]]) -> None:
        self._of = {
            key: _Cluster([key], {ties[key].type: ties[key] for ties in parting if key in ties})
            for key in keys
        }

    def join_alike(self, labels: Mapping[int, Hashable]) -> None:
        first_with: dict[Hashable, int] = {}
        for key in self._of:
            if (label := labels.get(key)) is not None:
                self._join(key, first_with.setdefault(label, key))

    def join_within(self, part: Part, outlines: Outlines) -> None:
        """Joins as much of the part as ties allow. What has no tie goes with the nearest strokes that do."""
        clusters = list(dict.fromkeys(map(self._of.__getitem__, part)))
        hosts: list[int] = []
        for cluster in (cluster for cluster in clusters if cluster.ties):
            key = cluster.strokes[0]
            if agreeing := [host for host in hosts if self._of[host].agrees_with(cluster)]:
                self._join(agreeing[0], key)
            else:
                hosts.append(key)
        anchors = [key for host in hosts for key in thinned(tuple(self._of[host].strokes))] or [part[0]]
        boxes = outlines.boxes.take(anchors, axis=0)
        for key in [cluster.strokes[0] for cluster in clusters if not cluster.ties]:
            nearest = int(np.abs(boxes - outlines.boxes[key]).sum(axis=1).argmin()) if len(hosts) > 1 else 0
            self._join(anchors[nearest], key)

    def parts(self) -> list[Part]:
        return [tuple(sorted(cluster.strokes)) for cluster in dict.fromkeys(self._of.values())]

    def _join(self, key: int, other: int) -> None:
        small, large = self._of[key], self._of[other]
        if small is large:
            return
        if len(small.strokes) > len(large.strokes):
            small, large = large, small
        large.strokes += small.strokes
        large.ties |= small.ties
        self._of.update(dict.fromkeys(small.strokes, large))
