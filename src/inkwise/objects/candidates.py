"""Candidate objects, and the best way to cut a drawing into them.

Average linkage over the edge scores lays the strokes in a row, close to drawing order, in which every
cluster is a run. So a stroke added late stands beside its object, and dynamic programming over the runs
finds the best cut.
"""

import math
from dataclasses import dataclass

import numpy as np

from inkwise.geometry.clustering import Part, agglomerate
from inkwise.geometry.features import Floats
from inkwise.geometry.neighbours import Keys
from inkwise.network import GraphNetwork

LEVELS = (
    4.0,
    3.0,
    2.0,
    1.0,
    0.0,
    -1.0,
    -2.0,
    -3.0,
)  # atoms are joined at the first; no object spans the last
MAX_ATOMS = 10  # in a run that is not a cluster
MAX_RIVALRY = (
    9.0  # in logits: a run is dropped if the best cut that holds it is this much worse than the best
)
FEATURES = 20


@dataclass(frozen=True, slots=True)
class Candidates:
    """Runs of atoms, sorted by their end."""

    runs: list[tuple[int, int]]
    parts: list[Part]
    features: Floats
    contested: list[bool]  # whether another candidate overlaps it

    def best(self, scores: list[float]) -> list[int]:
        """The candidates that cover every atom once with the greatest total score."""
        totals: dict[int, tuple[float, int]] = {0: (0.0, -1)}
        for number, (start, stop) in enumerate(self.runs):
            if (
                start in totals
                and (total := totals[start][0] + scores[number]) > totals.get(stop, (-math.inf,))[0]
            ):
                totals[stop] = total, number
        chosen, stop = [], self.runs[-1][1]
        while stop:
            chosen.append(totals[stop][1])
            stop = self.runs[chosen[-1]][0]
        return chosen[::-1]


def propose(network: GraphNetwork, keys: Keys) -> Candidates:
    a, b, logits = network.among("object", keys)
    scores = logits.clip(-7, 7).astype(np.float64)
    labels = agglomerate(np.arange(len(keys)), a, b, scores, LEVELS)
    firsts = np.empty_like(labels)
    for level, row in zip(firsts, labels, strict=True):
        level[row[::-1]] = np.arange(len(keys))[::-1]
        level[:] = level[row]
    order = np.lexsort(firsts)
    # How many of the levels keep each stroke apart from the one before it.
    depths = np.concatenate([[len(LEVELS)], (firsts[:, order[1:]] != firsts[:, order[:-1]]).sum(axis=0)])
    starts = [*depths.nonzero()[0].tolist(), len(keys)]
    cuts = [*depths[starts[:-1]].tolist(), len(LEVELS)]
    atom_of = np.empty(len(keys), np.int64)
    atom_of[order] = np.cumsum(depths > 0) - 1

    pairs = _between_atoms(atom_of[a], atom_of[b], scores, len(cuts))
    runs, gains = _runs(cuts, pairs)
    rivalries = _rivalries(runs, gains, len(cuts))
    laid = keys[order].tolist()
    roles = np.exp(network.nodes[keys[order]].clip(-30, 30))
    roles = np.vstack([np.zeros(4), np.cumsum(roles / roles.sum(axis=1, keepdims=True), axis=0)])
    ranks = network.graph.ranks[keys[order]].tolist()
    kept = [(run, rivalry) for run, rivalry in zip(runs, rivalries, strict=True) if rivalry < MAX_RIVALRY]
    covers = [0] * len(cuts)
    for (start, stop), _ in kept:
        for atom in range(start, stop):
            covers[atom] += 1
    contested = [covers[start] > 1 or max(covers[start:stop]) > 1 for (start, stop), _ in kept]
    features = np.zeros((len(kept), FEATURES), np.float32)
    for number, ((start, stop), rivalry) in enumerate(kept):
        first, last = starts[start], starts[stop]
        features[number, :4] = (roles[last] - roles[first]) / (last - first)
        if contested[number]:
            span = max(ranks[first:last]) - min(ranks[first:last]) + 1
            size = (
                math.log(last - first),
                math.log(stop - start),
                math.log(span / (last - first)),
                span == last - first,
            )
            tree = max(cuts[start + 1 : stop], default=0), *sorted((cuts[start], cuts[stop]))
            features[number, 4:] = (
                rivalry / 3,
                *size,
                *(depth / 3 for depth in tree),
                *_boundary(start, stop, pairs),
            )
    parts = [tuple(sorted(laid[starts[start] : starts[stop]])) for (start, stop), _ in kept]
    return Candidates([run for run, _ in kept], parts, features, contested)


Pairs = list[
    list[tuple[int, float, int]]
]  # for each atom: another atom, and the mean and number of edges between


def _between_atoms(a: Keys, b: Keys, scores: np.ndarray, count: int) -> Pairs:
    between = a != b
    codes, inverse = np.unique((np.minimum(a, b) * count + np.maximum(a, b))[between], return_inverse=True)
    edges = np.bincount(inverse)
    means = np.bincount(inverse, scores[between]) / np.maximum(edges, 1)
    pairs: Pairs = [[] for _ in range(count)]
    for code, mean, number in zip(codes.tolist(), means.tolist(), edges.tolist(), strict=True):
        low, high = divmod(code, count)
        pairs[low].append((high, mean, number))
        pairs[high].append((low, mean, number))
    return pairs


def _runs(cuts: list[int], pairs: Pairs) -> tuple[list[tuple[int, int]], list[float]]:
    """Every short run and every cluster, with the sum of the scores between its atoms."""
    runs, gains = [], []
    for stop in range(1, len(cuts)):
        gain, deepest = 0.0, 0
        for start in range(stop - 1, -1, -1):
            is_long = stop - start > MAX_ATOMS
            if is_long and deepest >= cuts[stop]:
                break
            gain += sum(mean for other, mean, _ in pairs[start] if start < other < stop)
            if not is_long or cuts[start] > deepest:
                runs.append((start, stop))
                gains.append(gain)
            deepest = max(deepest, cuts[start])
            if deepest == len(LEVELS):
                break
    return runs, gains


def _rivalries(runs: list[tuple[int, int]], gains: list[float], count: int) -> list[float]:
    """How much worse than the best cut is the best cut that holds each run."""
    before, after = [0.0] + [-math.inf] * (count - 1), [-math.inf] * (count - 1) + [0.0]
    for (start, stop), gain in zip(runs, gains, strict=True):
        before[stop] = max(before[stop], before[start] + gain)
    for (start, stop), gain in zip(runs[::-1], gains[::-1], strict=True):
        after[start] = max(after[start], after[stop] + gain)
    return [
        before[-1] - before[start] - gain - after[stop]
        for (start, stop), gain in zip(runs, gains, strict=True)
    ]


def _boundary(start: int, stop: int, pairs: Pairs) -> list[float]:
    """The scores within the run and across its boundary."""
    inside, across, hold = [], [], []
    for atom in range(start, stop):
        own = [(mean, edges) for other, mean, edges in pairs[atom] if start <= other < stop]
        across += [(mean, edges) for other, mean, edges in pairs[atom] if not start <= other < stop]
        inside += own
        hold.append(max(own, default=(7.0,))[0])
    summary = [min(hold) / 3]
    for edges, extreme, absent in ((inside, min, 7.0), (across, max, -7.0)):
        total = sum(number for _, number in edges)
        summary.append(sum(mean * number for mean, number in edges) / total / 3 if total else absent / 3)
        summary.append(extreme(edges, default=(absent,))[0] / 3)
    summary.append(math.log1p(sum(1 / (1 + math.exp(mean)) for mean, _ in inside)))
    summary.append(math.log1p(sum(1 / (1 + math.exp(-mean)) for mean, _ in across)))
    summary.append(math.log1p(sum(number for _, number in across)) / 2)
    return summary
