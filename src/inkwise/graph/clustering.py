"""Grouping by scored edges, which words, lines, blocks, objects and figures all use."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.arrays import Floats, Keys, Narrow
from inkwise.geometry.compiled import compiled

Part = tuple[int, ...]  # the keys of a group's strokes, ascending


def agglomerate(count: int, a: Narrow, b: Narrow, scores: Floats, levels: Sequence[float]) -> Narrow:
    """Average linkage over that many nodes, along edges from `a` to `b`.

    Returns a row of labels for each of the falling `levels`: clusters join while the mean score of the edges
    between them is above the level.
    """
    hopeful = (scores > levels[-1]).nonzero()[0].astype(np.int32)
    labels = np.empty((len(levels), count), np.int32)
    scratch = np.empty((4, count), np.int32), np.empty(2 * len(a), np.int32)
    _join(a, b, scores, hopeful[(-scores[hopeful]).argsort()], np.array(levels, np.float64), *scratch, labels)
    return labels


def link(count: int, a: Narrow, b: Narrow, logits: Floats) -> Narrow:
    """A label for each node, by a network's logits of being in one group. The surest join first."""
    labels: Narrow = agglomerate(count, a, b, logits.clip(-6, 6), (3, 1.5, 0))[-1]
    return labels


def parts_of(keys: Keys, labels: NDArray[np.integer]) -> list[Part]:
    """The keys gathered by label, each part in the order given."""
    if labels.min() == labels.max():
        return [tuple(keys.tolist())]
    parts: dict[int, list[int]] = {}
    for key, label in zip(keys.tolist(), labels.tolist(), strict=True):
        parts.setdefault(label, []).append(key)
    return [tuple(part) for part in parts.values()]


def labels_of(keys: Keys, parts: Sequence[Part]) -> Narrow:
    """For each of the sorted keys, the number of the part that holds it."""
    labels = np.empty(len(keys), np.int32)
    members = np.fromiter(chain.from_iterable(parts), np.int64)
    labels[np.searchsorted(keys, members)] = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    return labels


RING, SIZE, REFUSED, FIRST_END = range(4)  # the rows of `nodes`


@compiled
def _join(
    a: Narrow,
    b: Narrow,
    scores: Floats,
    strongest: Narrow,
    levels: NDArray[np.float64],
    nodes: Narrow,
    next_end: Narrow,
    labels: Narrow,
) -> None:
    # A cluster is a ring of nodes and a linked list of the ends of its edges, two to an edge.
    for node in range(nodes.shape[1]):
        labels[0, node] = nodes[RING, node] = node
        nodes[SIZE, node], nodes[FIRST_END, node] = 1, -1
    for end in range(len(next_end)):
        node = b[end // 2] if end % 2 else a[end // 2]
        next_end[end], nodes[FIRST_END, node] = nodes[FIRST_END, node], end
    for row in range(len(levels)):
        level = levels[row]
        for node in range(nodes.shape[1]):
            labels[row, node], nodes[REFUSED, node] = labels[row - (row > 0), node], -1
        for place, edge in enumerate(strongest):
            if edge < 0:
                continue
            if scores[edge] <= level:
                break
            small, large = labels[row, a[edge]], labels[row, b[edge]]
            if nodes[SIZE, small] > nodes[SIZE, large]:
                small, large = large, small
            if small == large:
                strongest[place] = -1  # on a large page, looking it up at every level would miss the cache
                continue
            if nodes[REFUSED, small] == large:
                continue
            surplus, last = 0.0, nodes[FIRST_END, small]
            end = last
            while end >= 0:
                other = labels[row, a[end // 2] if end % 2 else b[end // 2]]
                if other == large:
                    surplus += scores[end // 2] - level
                if other == small:  # dropped, or asking a large cluster would cost its area, not its border
                    next_end[last] = next_end[end]
                else:
                    last = end
                end = next_end[end]
            if surplus <= 0:
                nodes[REFUSED, small] = large
                continue
            node = small
            for _ in range(nodes[SIZE, small]):
                labels[row, node] = large
                node = nodes[RING, node]
            nodes[RING, small], nodes[RING, large] = nodes[RING, large], nodes[RING, small]
            next_end[last], nodes[FIRST_END, large] = nodes[FIRST_END, large], nodes[FIRST_END, small]
            nodes[SIZE, large] += nodes[SIZE, small]
            nodes[REFUSED, large] = -1
