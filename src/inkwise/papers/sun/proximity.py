"""Section 2.1: segmentation by distance alone, and the Normalized Cut baseline."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inkwise.graph.clustering import parts_of
from inkwise.papers.sun.sketch import PANEL, Keys, Sketch

LEAST_EIGENVALUE = 0.7


@dataclass(eq=False, slots=True)
class Cluster:
    keys: list[int]
    length: float
    internal: float = 0.0  # Int(S): the longest edge of its spanning tree

    def tolerance(self, k: float) -> float:
        """τ(S) = k / |S|, where |S| is the length of the ink over the panel's side."""
        return k * PANEL / self.length


def megis(sketch: Sketch, keys: Iterable[int], k: float) -> list[Keys]:
    """Felzenszwalb and Huttenlocher's segmentation, with strokes for pixels (Eq. 1 and 2)."""

    def merges(a: Cluster, b: Cluster, distance: float) -> bool:
        return distance <= min(a.internal + a.tolerance(k), b.internal + b.tolerance(k))

    return [tuple(sorted(cluster.keys)) for cluster in _grow(sketch, keys, merges)]


def proximity(sketch: Sketch, keys: Iterable[int], k: float, lambda_: float = 0.0) -> list[Keys]:
    """Eq. 5, which is Eq. 3 when λ is 0."""

    def merges(a: Cluster, b: Cluster, distance: float) -> bool:
        excess = distance - min(a.internal, b.internal) - max(a.tolerance(k), b.tolerance(k))
        if not 0 < excess <= lambda_:
            return excess <= 0
        return excess <= lambda_ * sketch.enclosure(tuple(sorted(a.keys)), tuple(sorted(b.keys)))

    return [tuple(sorted(cluster.keys)) for cluster in _grow(sketch, keys, merges)]


def internal_difference(sketch: Sketch, keys: Keys) -> float:
    """Int(S): the longest edge of the strokes' minimum spanning tree."""
    return max(cluster.internal for cluster in _grow(sketch, keys, lambda *_: True))


def normalized_cut(sketch: Sketch, keys: Iterable[int], sigma: float) -> list[Keys]:
    """Shi and Malik's cut on affinities exp(-(d / sigma)²), into a segment for each eigenvalue over 0.7."""
    segments = []
    # Strokes over 3 sigma apart have next to no affinity, so each island is a small problem of its own.
    for island in _grow(sketch, keys, lambda _a, _b, distance: distance <= 3 * sigma):
        places = {key: place for place, key in enumerate(sorted(island.keys))}
        affinity = np.eye(len(places))
        for distance, a, b in sketch.edges(places):
            affinity[places[a], places[b]] = affinity[places[b], places[a]] = np.exp(
                -((distance / sigma) ** 2)
            )
        scale = affinity.sum(axis=1) ** -0.5
        values, vectors = np.linalg.eigh(affinity * scale * scale[:, None])
        vectors = vectors[:, values > LEAST_EIGENVALUE]
        left, _, right = np.linalg.svd(vectors[_pivots(vectors)].T)
        segments += parts_of(np.array(list(places)), np.abs(vectors @ left @ right).argmax(axis=1))
    return segments


def _pivots(vectors: NDArray[np.float64]) -> list[int]:
    """The rows that pivoted QR picks: one stroke for each segment, without the random starts of k-means."""
    rest, pivots = vectors.copy(), []
    for _ in range(vectors.shape[1]):
        pivots.append(int(np.vecdot(rest, rest).argmax()))
        row = rest[pivots[-1]]
        rest -= np.outer(rest @ row, row / (row @ row))
    return pivots


def _grow(
    sketch: Sketch, keys: Iterable[int], merges: Callable[[Cluster, Cluster, float], bool]
) -> list[Cluster]:
    """Takes the edges from the shortest, and joins the clusters at their ends if `merges` says so."""
    owner = {key: Cluster([key], sketch.strokes[key].length) for key in keys}
    refused = set()
    for distance, first, second in sketch.edges(owner):
        small, large = owner[first], owner[second]
        if small is large:
            continue
        if len(small.keys) > len(large.keys):
            small, large = large, small
        if (pair := (small, len(small.keys), large, len(large.keys))) in refused:
            continue
        if not merges(small, large, distance):
            refused.add(pair)
            continue
        large.keys += small.keys
        large.length += small.length
        large.internal = distance
        owner.update(dict.fromkeys(small.keys, large))
    return list(dict.fromkeys(owner.values()))
