"""Oriented chamfer matching of a query against stored outlines, in both directions."""

import math

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.compiled import compiled
from inkwise.knowledge.edgel.edgels import EDGELS, GRID, PEN_UP, RADIUS, Edgels, Outline, scratch, trace

MOST_PARTS = 4


@compiled
def query_edgels(outline: Outline) -> tuple[Edgels, NDArray[np.int64]]:
    """The query's edgels, and the part of each. Parts are runs of whole strokes, none of them small."""
    seen, found = scratch()
    total = trace(outline, seen, found)
    lengths = np.zeros(len(outline))
    for row in range(1, len(outline)):
        if PEN_UP not in (outline[row, 0], outline[row - 1, 0]):
            lengths[row] = np.abs(outline[row].astype(np.int64) - outline[row - 1]).max()
    drawn, least = lengths.cumsum(), max(lengths.sum() / MOST_PARTS, 1)
    parts, last = np.zeros(total, np.int64), 0.0
    for end in np.flatnonzero(outline[:, 0] == PEN_UP):
        if min(drawn[end] - last, drawn[-1] - drawn[end]) >= least:
            parts[trace(outline[:end], seen, found) :] += 1
            last = drawn[end]
    return found[:total], parts


@compiled
def hit_map(edgels: Edgels) -> tuple[NDArray[np.int32], NDArray[np.uint64]]:
    """Which of the edgels hit each edgel of the grid, as bits: `masks[:, slots[edgel]]`. Slot 0 is a miss."""
    runs = np.zeros((len(edgels), 2 * RADIUS + 1, 2), np.int32)
    hit = np.zeros(EDGELS, np.bool_)
    for index, edgel in enumerate(edgels):
        y, x = edgel // GRID % GRID, edgel % GRID
        for dy in range(max(-RADIUS, -y), min(RADIUS + 1, GRID - y)):
            reach, centre = int(math.sqrt(RADIUS * RADIUS - dy * dy)), edgel + dy * GRID
            start, stop = centre - min(reach, x), centre + min(reach + 1, GRID - x)
            runs[index, dy] = start, stop - start
            hit[start:stop] = True
    slots, count = np.empty(EDGELS, np.int32), 0
    for edgel in range(EDGELS):
        count += hit[edgel]
        slots[edgel] = count * hit[edgel]
    masks = np.zeros(((len(edgels) + 63) // 64, count + 1), np.uint64)
    for index in range(len(edgels)):
        for start, length in runs[index]:
            run = masks[index // 64, slots[start] : slots[start] + length]
            run |= np.uint64(1) << np.uint64(index % 64)
    return slots, masks


@compiled
def similarities(
    edgels: Edgels, parts: NDArray[np.int64], rows: Outline, spans: NDArray[np.int64], floor: float
) -> NDArray[np.float64]:
    """The query's likeness, from 0 to 1, to each outline `rows[start:stop]`; 0 for some below `floor`.

    It is the geometric mean of the share of the drawing's edgels that the query hits, and of the share of the
    query's that the drawing hits. The second is itself a geometric mean, over the query's parts.
    """
    slots, masks = hit_map(edgels)
    sizes = np.maximum(np.bincount(parts), 1)
    members = np.zeros((len(masks), len(sizes)), np.uint64)
    for index, part in enumerate(parts):
        members[index // 64, part] |= np.uint64(1) << np.uint64(index % 64)
    scores, matched = np.zeros(len(spans)), np.zeros(len(sizes))
    seen, found = scratch()
    for drawing, (start, stop) in enumerate(spans):
        count, hits = trace(rows[start:stop], seen, found), 0
        for edgel in found[:count]:
            slot = slots[np.uint64(edgel)]
            found[np.uint64(hits)] = slot
            hits += slot > 0
        if hits <= floor * floor * count:
            continue
        matched[:] = 0
        for word in range(len(masks)):
            reached = np.uint64(0)
            for slot in found[:hits]:
                reached |= masks[word, np.uint64(slot)]
            for part in range(len(sizes)):
                matched[part] += _ones(reached & members[word, part])
        backward = 1.0
        for part in range(len(sizes)):
            backward *= max(matched[part], 1) / sizes[part]
        scores[drawing] = math.sqrt(hits / count * backward ** (1 / len(sizes)))
    return scores


@compiled
def _ones(bits: np.uint64) -> int:
    count = 0
    while bits:
        bits &= bits - np.uint64(1)
        count += 1
    return count
