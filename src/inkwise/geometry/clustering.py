"""Grouping by scored edges, which words, lines, blocks, objects and figures all use."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.compiled import compiled
from inkwise.geometry.neighbours import Keys

Part = tuple[int, ...]  # the keys of a group's strokes, ascending


def agglomerate(units: Keys, a: Keys, b: Keys, scores: NDArray[np.floating], levels: Sequence[float]) -> Keys:
    """Average linkage over nodes that start out joined by `units`, along edges from `a` to `b`.

    Returns a row of labels for each of the falling `levels`: clusters join while the mean score of the edges
    between them is above the level.
    """
    count = int(units.max()) + 1
    a, b = units[a], units[b]
    between = a != b
    a, b, weights = a[between], b[between], scores[between].astype(np.float64)
    ends, others = np.concatenate([a, b]), np.concatenate([b, a])
    by_end = np.argsort(ends, kind="stable")
    starts = np.searchsorted(ends[by_end], np.arange(count + 1))
    strongest = np.argsort(-weights, kind="stable")
    state = np.array([np.arange(count), np.arange(count), np.ones(count, np.int64), np.full(count, -1)])
    ranked = a[strongest], b[strongest], weights[strongest]
    adjacent = starts, others[by_end], np.concatenate([weights, weights])[by_end]
    rows = []
    for level in levels:
        _join(*ranked, *adjacent, float(level), state)
        rows.append(state[0, units])
    return np.array(rows)


def parts_of(keys: Keys, labels: Keys) -> list[Part]:
    """The keys gathered by label, each part in the order given."""
    parts: dict[int, list[int]] = {}
    for key, label in zip(keys.tolist(), labels.tolist(), strict=True):
        parts.setdefault(label, []).append(key)
    return [tuple(part) for part in parts.values()]


def labels_of(keys: Keys, parts: Sequence[Part]) -> Keys:
    """For each of the sorted keys, the number of the part that holds it. Any other key is a part of its own."""
    labels = np.arange(len(keys)) + len(parts)
    members = np.fromiter(chain.from_iterable(parts), np.int64)
    labels[np.searchsorted(keys, members)] = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    return labels


@compiled
def _join(
    a: Keys,
    b: Keys,
    weights: NDArray[np.float64],
    starts: Keys,
    others: Keys,
    scores: NDArray[np.float64],
    level: float,
    state: Keys,
) -> None:
    labels, ring, sizes, refused = state[0], state[1], state[2], state[3]
    for node in range(len(refused)):
        refused[node] = -1
    for edge in range(len(a)):
        if weights[edge] <= level:
            break
        small, large = labels[a[edge]], labels[b[edge]]
        if sizes[small] > sizes[large]:
            small, large = large, small
        if small == large or refused[small] == large:
            continue
        surplus, node = 0.0, small
        for _ in range(sizes[small]):
            for slot in range(starts[node], starts[node + 1]):
                if labels[others[slot]] == large:
                    surplus += scores[slot] - level
            node = ring[node]
        if surplus <= 0:
            refused[small] = large
            continue
        for _ in range(sizes[small]):
            labels[node] = large
            node = ring[node]
        ring[small], ring[large] = ring[large], ring[small]
        sizes[large] += sizes[small]
        refused[large] = -1
