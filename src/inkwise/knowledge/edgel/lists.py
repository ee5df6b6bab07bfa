"""The first pass: inverted lists on a coarser grid, one bit a drawing, in blocks of drawings.

For each coarse edgel there are two lists: the drawings that have ink there, and those whose hit map covers
its centre. So the first pass estimates both directions of the match.
"""

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.arrays import Flags
from inkwise.geometry.compiled import compiled
from inkwise.knowledge.edgel.edgels import GRID, ORIENTATIONS, RADIUS, Edgels, Outline, scratch, trace

SIDE = 16
COARSE_EDGELS = ORIENTATIONS * SIDE * SIDE
LIST_BYTES = 1024  # drawing d of a block is bit d // LIST_BYTES of byte d % LIST_BYTES
BLOCK = 8 * LIST_BYTES
LOW_BITS = np.uint64(0x0101010101010101)
LEAST_INK = 4  # edgels; a line that only clips a cell's corner is not listed there


@compiled
def coarsen(edgels: Edgels) -> tuple[NDArray[np.int32], Flags]:
    """For each coarse edgel: how many of the edgels lie in it, and whether any hits its centre."""
    ink, hit = np.zeros(COARSE_EDGELS, np.int32), np.zeros(COARSE_EDGELS, np.bool_)
    for edgel in edgels:
        plane, y, x = edgel // (GRID * GRID) * SIDE, edgel // GRID % GRID, edgel % GRID
        row, column = y * SIDE // GRID, x * SIDE // GRID
        ink[(plane + row) * SIDE + column] += 1
        # RADIUS is under a coarse cell and a half, so no centre further off is in reach.
        for i in range(max(row - 1, 0), min(row + 2, SIDE)):
            for j in range(max(column - 1, 0), min(column + 2, SIDE)):
                dx, dy = (j + 0.5) * (GRID / SIDE) - x - 0.5, (i + 0.5) * (GRID / SIDE) - y - 0.5
                hit[(plane + i) * SIDE + j] |= dx * dx + dy * dy <= RADIUS * RADIUS
    return ink, hit


@compiled
def invert(rows: Outline, starts: NDArray[np.int64]) -> tuple[NDArray[np.uint8], NDArray[np.uint16]]:
    """The lists of one block of outlines, and in how many ink lists each is."""
    lists, sizes = np.zeros((2, COARSE_EDGELS, LIST_BYTES), np.uint8), np.ones(BLOCK, np.uint16)
    seen, found = scratch()
    for drawing in range(len(starts) - 1):
        ink, hit = coarsen(found[: trace(rows[starts[drawing] : starts[drawing + 1]], seen, found)])
        inked = np.flatnonzero(ink >= LEAST_INK)
        sizes[drawing] = max(len(inked), 1)
        for side, members in enumerate((inked, np.flatnonzero(hit))):
            for coarse in members:
                lists[side, coarse, drawing % LIST_BYTES] |= 1 << drawing // LIST_BYTES
    return lists, sizes


def estimates(
    lists: NDArray[np.uint8], sizes: NDArray[np.uint16], edgels: Edgels, parts: NDArray[np.int64]
) -> NDArray[np.float32]:
    """A number for each drawing that grows with its likely similarity to the query."""
    ink = np.array([coarsen(edgels[parts == part])[0] for part in np.unique(parts)])
    weights = np.vstack([coarsen(edgels)[1], np.minimum((ink + 1) // LEAST_INK, 255)]).astype(np.uint8)
    return _walk_blocks(lists.view(np.uint64), sizes, weights).ravel()


@compiled
def _walk_blocks(
    lists: NDArray[np.uint64], sizes: NDArray[np.uint16], weights: NDArray[np.uint8]
) -> NDArray[np.float32]:
    scores = np.ones(sizes.shape, np.float32)
    forward, backward = np.empty(BLOCK, np.float32), np.empty(BLOCK, np.float32)
    wanted = [np.flatnonzero(row) for row in weights]
    for block in range(len(lists)):
        _walk(lists[block, 0], weights[0], wanted[0], forward)
        for drawing in range(BLOCK):
            forward[drawing] /= np.float32(sizes[block, drawing])
        for part in range(1, len(weights)):
            _walk(lists[block, 1], weights[part], wanted[part], backward)
            for drawing in range(BLOCK):
                scores[block, drawing] *= forward[drawing] * backward[drawing]
    return scores


@compiled
def _walk(
    lists: NDArray[np.uint64],
    weights: NDArray[np.uint8],
    wanted: NDArray[np.intp],
    totals: NDArray[np.float32],
) -> None:
    """Sums for each drawing the weights of the lists that hold it.

    For as long as they fit, the sums are kept in bytes, so one addition serves eight drawings.
    """
    totals[:] = 0.1
    counts, room = np.zeros(LIST_BYTES, np.uint64), 255
    for coarse in wanted:
        if weights[coarse] > room:
            _flush(counts.view(np.uint8), totals)
            room = 255
        room -= weights[coarse]
        weight = np.uint64(weights[coarse])
        for word in range(LIST_BYTES // 8):
            members = lists[coarse, word]
            for bit in range(8):
                counts[bit * (LIST_BYTES // 8) + word] += ((members >> np.uint64(bit)) & LOW_BITS) * weight
    _flush(counts.view(np.uint8), totals)


@compiled
def _flush(counts: NDArray[np.uint8], totals: NDArray[np.float32]) -> None:
    for drawing in range(BLOCK):
        totals[drawing] += np.float32(counts[drawing])
        counts[drawing] = 0
