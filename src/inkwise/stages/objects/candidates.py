"""Candidate objects, and the best way to cut a drawing into them.

Average linkage over the edge scores lays the strokes in a row, close to drawing order, in which every
cluster is a run. So a stroke added late stands beside its object, and dynamic programming over the runs
finds the best cut.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.arrays import Flags, Floats, Keys, Narrow
from inkwise.geometry.compiled import compiled
from inkwise.graph.clustering import Part, agglomerate
from inkwise.graph.network import GraphNetwork

Scores: TypeAlias = NDArray[np.float64]

LEVELS = (4.0, 3.0, 2.0, 1.0, 0.0, -1.0, -2.0, -3.0)  # atoms join at the first; no object spans the last
SUREST = 7.0  # no edge's logit counts for more
MAX_ATOMS = 10  # in a run that is not a cluster
MAX_RIVALRY = 9.0  # a run is dropped if the best cut that holds it is this many logits worse than the best
ROLES = 4
FEATURES = 20  # the roles come first


@dataclass(frozen=True, slots=True)
class Candidates:
    """Runs of atoms."""

    runs: list[list[int]]  # start and stop
    parts: list[Part]
    features: Floats
    contested: Flags  # whether another candidate overlaps it
    row: list[int]  # the strokes
    starts: Keys  # of each atom in the row, and the row's end

    def short_runs(self, most: int) -> Iterator[tuple[list[int], Part]]:
        """Every run of two to `most` strokes, however unlikely the edge scores make it."""
        starts = self.starts.tolist()
        for stop, end in enumerate(starts):
            for start in range(max(stop - most, 0), stop):
                if 2 <= end - starts[start] <= most:
                    yield [start, stop], tuple(sorted(self.row[starts[start] : end]))


def best_cut(runs: list[list[int]], scores: list[float]) -> list[int]:
    """Which of the runs cover every atom once with the greatest total score."""
    totals: dict[int, tuple[float, int]] = {0: (0.0, -1)}
    for number, (start, stop) in sorted(enumerate(runs), key=lambda pair: pair[1][1]):
        if (
            start in totals
            and (total := totals[start][0] + scores[number]) > totals.get(stop, (-math.inf,))[0]
        ):
            totals[stop] = total, number
    chosen, stop = [], max(totals)
    while stop:
        chosen.append(totals[stop][1])
        stop = runs[chosen[-1]][0]
    return chosen[::-1]


def propose(network: GraphNetwork, keys: Keys) -> Candidates:
    a, b, logits = network.among("object", keys, np.arange(len(keys), dtype=np.int32))
    scores = logits.clip(-SUREST, SUREST)
    order, depths = _laid_out(agglomerate(len(keys), a, b, scores, LEVELS))
    starts = depths.nonzero()[0]  # of each atom in the row, and the row's end
    cuts, laid = depths[starts], keys[order]
    atom_of = np.empty(len(keys), np.int32)
    atom_of[order] = (depths[:-1] > 0).cumsum() - 1
    pairs = _between_atoms(atom_of[a], atom_of[b], scores, len(cuts))

    room = len(cuts) * (MAX_ATOMS + len(LEVELS))
    runs, rivalries = np.empty((room, 2), np.int64), np.empty(room)
    found = _list_runs(cuts, *pairs[:3], np.full((2, len(cuts)), -np.inf), runs, rivalries)
    kept = (rivalries[:found] < MAX_RIVALRY).nonzero()[0]
    runs, rivalries = runs[kept], rivalries[kept]
    opened, closed = (np.bincount(ends, minlength=len(cuts)) for ends in runs.T)
    is_shared = (opened - closed).cumsum() > 1
    shared_before = is_shared.cumsum() - is_shared
    contested = shared_before[runs[:, 1]] > shared_before[runs[:, 0]]

    roles = np.zeros((len(keys) + 1, ROLES))
    role_chances(network, laid).cumsum(axis=0, dtype=np.float64, out=roles[1:])
    first, stop = spans = starts[runs.T]
    features = np.zeros((len(runs), FEATURES), np.float32)
    features[:, :ROLES] = (roles[stop] - roles[first]) / (stop - first)[:, None]
    features[:, ROLES] = rivalries / 3
    _describe_runs(contested.nonzero()[0], runs, cuts, starts, network.graph.ranks[laid], *pairs, features)
    row = laid.tolist()
    parts = [tuple(sorted(row[start:end])) for start, end in spans.T.tolist()]
    return Candidates(runs.tolist(), parts, features, contested, row, starts)


def role_chances(network: GraphNetwork, keys: Keys) -> Floats:
    """How likely each stroke is part of a thing, a shape, a connector or something nameless."""
    odds = np.exp(network.nodes[keys].clip(-30, 30))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances


def _laid_out(labels: Narrow) -> tuple[Keys, Keys]:
    """The row of strokes, and how many levels part it before each stroke and at its end."""
    levels, count = labels.shape
    clusters = labels + np.arange(levels)[:, None] * count
    firsts = np.full(labels.size, count)
    np.minimum.at(firsts, clusters.ravel(), np.arange(labels.size) % count)
    firsts = firsts[clusters]
    order = np.lexsort(firsts)
    firsts = firsts.take(order, axis=1)
    depths = np.full(count + 1, levels)
    depths[1:-1] = (firsts[:, 1:] != firsts[:, :-1]).sum(axis=0)
    return order, depths


def _between_atoms(a: Narrow, b: Narrow, scores: Floats, count: int) -> tuple[Keys, Keys, Scores, Keys]:
    """Where each atom's pairs start; and for each pair the other atom, and its edges' mean and number."""
    between = (a != b).nonzero()[0]
    a, b, scores = a[between].astype(np.int64), b[between].astype(np.int64), scores[between]
    codes, pair = np.unique(np.concatenate([a * count + b, b * count + a]), return_inverse=True)
    edges = np.bincount(pair)
    means = np.bincount(pair, np.concatenate([scores, scores])) / edges
    return codes.searchsorted(np.arange(count) * count), codes % count, means, edges


@compiled
def _list_runs(
    cuts: Keys, firsts: Keys, others: Keys, means: Scores, best: Scores, runs: Keys, rivalries: Scores
) -> int:
    """Lists every short run and every cluster, with how much worse than the best is the best cut with it.

    A cut is worth the sum of the scores between the atoms within its runs.
    """
    found, last = 0, len(cuts) - 1
    best[0, 0] = best[1, last] = 0.0  # the best cuts of what is before, and of what is after, each atom
    for stop in range(1, last + 1):
        gain, deepest, start = 0.0, 0, stop
        while deepest < len(LEVELS) and (stop - start < MAX_ATOMS or deepest < cuts[stop]):
            start -= 1
            for pair in range(firsts[start], firsts[start + 1]):
                if start < others[pair] < stop:
                    gain += means[pair]
            if stop - start <= MAX_ATOMS or cuts[start] > deepest:
                runs[found, 0], runs[found, 1], rivalries[found] = start, stop, gain
                best[0, stop] = max(best[0, stop], best[0, start] + gain)
                found += 1
            deepest = max(deepest, cuts[start])
    for run in range(found - 1, -1, -1):
        start, onward = runs[run, 0], rivalries[run] + best[1, runs[run, 1]]
        best[1, start] = max(best[1, start], onward)
        rivalries[run] = best[0, last] - best[0, start] - onward
    return found


@compiled
def _describe_runs(
    wanted: Keys,
    runs: Keys,
    cuts: Keys,
    starts: Keys,
    ranks: Keys,
    firsts: Keys,
    others: Keys,
    means: Scores,
    edges: Keys,
    features: Floats,
) -> None:
    """Fills in each wanted run's size, its place in the tree, and the scores within it and out of it."""
    for run in wanted:
        start, stop, out = runs[run, 0], runs[run, 1], features[run]
        earliest = latest = ranks[starts[start]]
        for place in range(starts[start], starts[stop]):
            earliest, latest = min(earliest, ranks[place]), max(latest, ranks[place])
        strokes, span = starts[stop] - starts[start], latest - earliest + 1
        out[5], out[6], out[7] = math.log(strokes), math.log(stop - start), math.log(span / strokes)
        out[8] = span == strokes
        deepest, loosest, weakest, strongest = 0, SUREST, SUREST, -SUREST
        inside = across = inside_sum = across_sum = doubts = pulls = 0.0
        for atom in range(start, stop):
            deepest, hold = max(deepest, cuts[atom] * (atom > start)), -math.inf
            for pair in range(firsts[atom], firsts[atom + 1]):
                mean, number = means[pair], edges[pair]
                chance = 1 / (1 + math.exp(-mean))
                if start <= others[pair] < stop:
                    inside, inside_sum = inside + number, inside_sum + mean * number
                    doubts, weakest, hold = doubts + 1 - chance, min(weakest, mean), max(hold, mean)
                else:
                    across, across_sum = across + number, across_sum + mean * number
                    pulls, strongest = pulls + chance, max(strongest, mean)
            loosest = min(loosest, hold if hold > -math.inf else SUREST)
        out[9], out[10], out[11] = deepest, min(cuts[start], cuts[stop]), max(cuts[start], cuts[stop])
        out[12], out[13], out[14] = loosest, inside_sum / inside if inside else SUREST, weakest
        out[15], out[16] = across_sum / across if across else -SUREST, strongest
        for feature in range(9, 17):
            out[feature] /= 3
        out[17], out[18], out[19] = math.log(1 + doubts), math.log(1 + pulls), math.log(1 + across) / 2
