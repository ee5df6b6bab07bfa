"""The bounded neighbour graph: each stroke's neighbours in drawing order and on the page."""

import math
from collections.abc import Collection, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.compiled import compiled
from inkwise.geometry.gaps import CLEARLY, SAMPLES, stroke_gap
from inkwise.ink import Box, Points, union_box

Keys: TypeAlias = NDArray[np.int64]

ORDER_STEPS = np.array([-2, -1, 1, 2])
IN_ORDER = len(ORDER_STEPS)
NEIGHBOURS = 16
BUCKET = 64
MAX_TRIES = 300  # in a dense pile any near strokes will do, and time must not grow with the pile
BULK = 1000  # past this many new strokes, asking every stroke again is quicker than finding which to ask


def as_keys(keys: Collection[int]) -> Keys:
    """The keys as a sorted array."""
    array = np.fromiter(keys, np.int64, len(keys))
    array.sort()
    return array


def with_room(array: NDArray[Any], rows: int) -> NDArray[Any]:
    """The array, or a copy padded with zeros, with at least that many rows."""
    if rows <= len(array):
        return array
    larger = np.zeros((max(rows + 256, len(array) * 2), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


class NeighbourGraph:
    """Arrays indexed by key. A stroke with too few neighbours fills the rest of its row with itself."""

    def __init__(self) -> None:
        self.alive: NDArray[np.bool_] = np.zeros(0, np.bool_)
        self.samples: Points = np.zeros((0, SAMPLES, 2))
        self.boxes: NDArray[np.float64] = np.zeros((0, 4))
        self.sizes: NDArray[np.float64] = np.zeros(0)  # the box's diagonal
        self.neighbours: Keys = np.zeros((0, NEIGHBOURS), np.int64)
        self.ranks: Keys = np.zeros(0, np.int64)  # places in the drawing order
        self.keys: Keys = np.zeros(0, np.int64)
        self._reach: NDArray[np.float64] = np.zeros(0)  # to the farthest neighbour on the page
        # The spatial index: keys in buckets that each have a box. An entry is stale once its key has moved.
        self._entries: Keys = np.zeros(0, np.int64)
        self._entry_of: Keys = np.zeros(0, np.int64)
        self._buckets: NDArray[np.float64] = np.zeros((0, 4))

    def make_room(self, keys: int) -> None:
        for name in ("alive", "samples", "boxes", "sizes", "neighbours", "ranks", "_reach", "_entry_of"):
            setattr(self, name, with_room(getattr(self, name), keys))

    def place(self, keys: Keys, samples: Points, boxes: NDArray[np.float64]) -> None:
        """Stores the geometry of strokes that `connect` is about to add."""
        self.make_room(int(keys.max(initial=-1)) + 1)
        self.samples[keys], self.boxes[keys] = samples, boxes
        self.sizes[keys] = np.hypot(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])

    def connect(self, added: Keys, removed: Keys) -> Keys:
        """Returns the strokes that are new, have new neighbours, or have a neighbour that was replaced."""
        self.alive[removed], self._entry_of[removed] = False, -1
        self.alive[added] = True
        self.keys = self.alive.nonzero()[0]
        self.ranks[self.keys] = np.arange(len(self.keys))
        self._index(added, self.boxes[added])
        edited = np.concatenate([added, removed])
        stale = np.zeros(len(self.alive), np.bool_)
        stale[added] = True
        if len(added) < len(self.keys):
            stale[self.readers(edited)] = True
        asked = stale.copy()
        if len(added) > BULK:
            asked[self.keys] = True
        elif len(self.keys) > len(added):
            asked[
                self.keys.take(np.searchsorted(self.keys, edited)[:, None] + np.arange(-2, 3), mode="clip")
            ] = True
            _mark_within_reach(self.keys, self.samples, self.boxes, self.sizes, self._reach, added, asked)
        queries = asked.nonzero()[0]
        places = self.ranks[queries, None] + ORDER_STEPS
        rows = np.repeat(queries[:, None], NEIGHBOURS, axis=1)
        exists = (places >= 0) & (places < len(self.keys))
        rows[:, :IN_ORDER][exists] = self.keys[places[exists]]
        distances = np.full(rows.shape, np.inf)
        index = self._entries, self._entry_of, self._buckets
        _find_nearest(queries, self.samples, self.boxes, self.sizes, *index, rows, distances)
        changed: Keys = queries[stale[queries] | (rows != self.neighbours[queries]).any(axis=1)]
        self.neighbours[queries], self._reach[queries] = rows, distances[:, -1]
        return changed

    def readers(self, keys: Keys, also: Keys | None = None) -> Keys:
        """The strokes that have one of the keys as a neighbour, the living keys themselves, and `also`."""
        marked = np.zeros(len(self.alive), np.bool_)
        marked[keys] = True
        found = marked & self.alive
        if also is not None:
            found[also] = True
        _mark_readers(self.keys, self.neighbours, marked, found)
        return found.nonzero()[0]

    def around(self, keys: Sequence[int]) -> list[int]:
        """The neighbours of each of the keys in turn, repeats included."""
        neighbours: list[int] = self.neighbours.take(keys, axis=0).ravel().tolist()
        return neighbours

    def box(self, keys: Sequence[int]) -> Box:
        boxes = self.boxes.take(keys, axis=0)
        return union_box(
            boxes.tolist() if len(keys) < 24 else [boxes.min(axis=0).tolist(), boxes.max(axis=0).tolist()]
        )

    def _index(self, added: Keys, boxes: NDArray[np.float64]) -> None:
        if len(added) > BUCKET:
            columns = np.argsort(np.argsort(boxes[:, 0] + boxes[:, 2])) // math.isqrt(len(added) * BUCKET)
            tiled = np.lexsort((boxes[:, 1] + boxes[:, 3], columns))
            added, boxes = added[tiled], boxes[tiled]
        places = len(self._entries) + np.arange(len(added))
        self._entries = np.concatenate([self._entries, added])
        self._entry_of[added] = places
        if missing := -(-len(self._entries) // BUCKET) - len(self._buckets):
            self._buckets = np.vstack(
                [self._buckets, np.tile([np.inf, np.inf, -np.inf, -np.inf], (missing, 1))]
            )
        np.minimum.at(self._buckets[:, :2], places // BUCKET, boxes[:, :2])
        np.maximum.at(self._buckets[:, 2:], places // BUCKET, boxes[:, 2:])


@compiled
def _box_gap(boxes: NDArray[np.float64], i: int, others: NDArray[np.float64], j: int) -> float:
    dx = max(max(boxes[i, 0] - others[j, 2], others[j, 0] - boxes[i, 2]), 0.0)
    dy = max(max(boxes[i, 1] - others[j, 3], others[j, 1] - boxes[i, 3]), 0.0)
    return math.sqrt(dx * dx + dy * dy)


@compiled
def _mark_readers(keys: Keys, neighbours: Keys, marked: NDArray[np.bool_], found: NDArray[np.bool_]) -> None:
    for key in keys:
        reads = found[key]
        for slot in range(NEIGHBOURS):
            reads |= marked[neighbours[key, slot]]
        found[key] = reads


@compiled
def _distance(
    samples: Points, boxes: NDArray[np.float64], sizes: NDArray[np.float64], key: int, other: int
) -> float:
    small, large = (key, other) if sizes[key] < sizes[other] * CLEARLY else (other, key)
    # The last two terms rank strokes that all touch, and strokes that tie.
    apart = abs(boxes[key, 0] - boxes[other, 0]) + abs(boxes[key, 1] - boxes[other, 1])
    return float(stroke_gap(samples, small, large)[0] + 0.01 * apart) * (1 + 1e-6 * (other % 1024))


@compiled
def _mark_within_reach(
    keys: Keys,
    samples: Points,
    boxes: NDArray[np.float64],
    sizes: NDArray[np.float64],
    reach: NDArray[np.float64],
    added: Keys,
    found: NDArray[np.bool_],
) -> None:
    for new in added:
        for key in keys:
            if not found[key] and _box_gap(boxes, key, boxes, new) <= reach[key]:
                found[key] = _distance(samples, boxes, sizes, key, new) <= reach[key]


@compiled
def _find_nearest(
    queries: Keys,
    samples: Points,
    boxes: NDArray[np.float64],
    sizes: NDArray[np.float64],
    entries: Keys,
    entry_of: Keys,
    buckets: NDArray[np.float64],
    rows: Keys,
    distances: NDArray[np.float64],
) -> None:
    for row in range(len(queries)):
        key, tries = queries[row], 0
        # Outwards from the stroke's own entry, since near entries are near strokes and tighten the bound.
        for turn in range(2 * len(buckets)):
            bucket = entry_of[key] // BUCKET + (turn // 2 if turn % 2 == 0 else -1 - turn // 2)
            if not 0 <= bucket < len(buckets) or _box_gap(boxes, key, buckets, bucket) > distances[row, -1]:
                continue
            for step in range(BUCKET):
                entry = bucket * BUCKET + (entry_of[key] - 8 + step) % BUCKET
                if entry >= len(entries) or entry_of[entries[entry]] != entry:
                    continue
                other = entries[entry]
                if other == key or _box_gap(boxes, key, boxes, other) > distances[row, -1]:
                    continue
                if (
                    other == rows[row, 0]
                    or other == rows[row, 1]
                    or other == rows[row, 2]
                    or other == rows[row, 3]
                ):
                    continue
                tries += 1
                distance = _distance(samples, boxes, sizes, key, other)
                slot = NEIGHBOURS
                while slot > IN_ORDER and distance < distances[row, slot - 1]:
                    slot -= 1
                    if slot + 1 < NEIGHBOURS:
                        rows[row, slot + 1], distances[row, slot + 1] = rows[row, slot], distances[row, slot]
                    rows[row, slot], distances[row, slot] = other, distance
            if tries > MAX_TRIES:
                break
