"""Grouping by scored edges, which words, lines, blocks, objects and figures all use."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.arrays import Keys
from inkwise.geometry.compiled import in_place

Part = tuple[int, ...]  # the keys of a group's strokes, ascending


def agglomerate(units: Keys, a: Keys, b: Keys, scores: NDArray[np.floating], levels: Sequence[float]) -> Keys:
    """Average linkage over nodes that start out joined by `units`, along edges from `a` to `b`.

    Returns a row of labels for each of the falling `levels`: clusters join while the mean score of the edges
    between them is above the level.
    """
    a, b = units[a], units[b]
    between = (a != b).nonzero()[0]
    a, b, scores = a[between], b[between], scores[between].astype(np.float64)
    hopeful = (scores > levels[-1]).nonzero()[0]
    labels = np.empty((len(levels), int(units.max()) + 1), np.int64)
    scratch = np.empty((4, labels.shape[1]), np.int64), np.empty(2 * len(a), np.int64)
    _join(a, b, scores, hopeful[np.argsort(-scores[hopeful])], np.array(levels, np.float64), *scratch, labels)
    return labels[:, units]


def parts_of(keys: Keys, labels: Keys) -> list[Part]:
    """The keys gathered by label, each part in the order given."""
    if labels.min() == labels.max():
        return [tuple(keys.tolist())]
    parts: dict[int, list[int]] = {}
    for key, label in zip(keys.tolist(), labels.tolist(), strict=True):
        parts.setdefault(label, []).append(key)
    return [tuple(part) for part in parts.values()]


def distinct(parts: Iterable[Part | None]) -> list[Part]:
    """Each of the disjoint parts once. A set would hash every stroke of a part each time it met the part."""
    return list({part[0]: part for part in parts if part}.values())


def labels_of(keys: Keys, parts: Sequence[Part]) -> Keys:
    """For each of the sorted keys, the number of the part that holds it."""
    labels = np.empty(len(keys), np.int64)
    members = np.fromiter(chain.from_iterable(parts), np.int64)
    labels[np.searchsorted(keys, members)] = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    return labels


@in_place
def _join(
    a: Keys,
    b: Keys,
    scores: NDArray[np.float64],
    strongest: Keys,
    levels: NDArray[np.float64],
    nodes: Keys,
    next_end: Keys,
    rows: Keys,
) -> None:
    # A cluster is a ring of nodes. A node's edges are a linked list of ends, two to an edge.
    ring, sizes, refused, first_end = nodes[0], nodes[1], nodes[2], nodes[3]
    for node in range(len(ring)):
        rows[0, node], ring[node], sizes[node], first_end[node] = node, node, 1, -1
    for end in range(len(next_end)):
        node = b[end // 2] if end % 2 else a[end // 2]
        next_end[end], first_end[node] = first_end[node], end
    for row in range(len(levels)):
        labels, level = rows[row], levels[row]
        for node in range(len(ring)):
            labels[node], refused[node] = rows[max(row - 1, 0), node], -1
        for edge in strongest:
            if scores[edge] <= level:
                break
            small, large = labels[a[edge]], labels[b[edge]]
            if sizes[small] > sizes[large]:
                small, large = large, small
            if small == large or refused[small] == large:
                continue
            surplus, node = 0.0, small
            for _ in range(sizes[small]):
                end = first_end[node]
                while end >= 0:
                    if labels[a[end // 2] + b[end // 2] - node] == large:
                        surplus += scores[end // 2] - level
                    end = next_end[end]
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
