"""The bounded neighbour graph: each stroke's neighbours in drawing order and on the page."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.arrays import Flags, Floats, Keys, Narrow, as_keys, chunks, make_room
from inkwise.geometry.compiled import compiled, inlined
from inkwise.geometry.gaps import CLEARLY, stroke_gap
from inkwise.graph.outlines import Outlines
from inkwise.ink import Points

ORDER_STEPS = np.array([-2, -1, 1, 2])
IN_ORDER = len(ORDER_STEPS)
NEIGHBOURS = 16
BUCKET = 64  # strokes in a bucket, and buckets in a crate
MAX_TRIES = 300  # in a dense pile any near strokes will do, and time must not grow with the pile
ZONES = 512  # a run of BUCKET keys is a zone; zones this far apart share a number
BULK = 1000  # past this many new strokes, asking every stroke again is quicker than offering them to each


class NeighbourGraph:
    """Arrays indexed by key. A stroke with too few neighbours fills the rest of its row with itself."""

    def __init__(
        self,
        outlines: Outlines,
        once: bool = False,
        wider: "NeighbourGraph | None" = None,
        hollowness: float = 1.0,
    ) -> None:
        """One for use `once` takes one edit. A `wider` graph holds all its strokes, and is edited first.

        At a `hollowness` of 1 a gap is measured between outlines, and at 0 between their boxes.
        """
        self._hollowness = hollowness
        self.outlines, self.once, self._wider = outlines, once, wider
        self.alive: Flags = np.zeros(0, np.bool_)
        self.neighbours: Narrow = np.zeros((0, NEIGHBOURS), np.int32)
        self.ranks: Keys = np.zeros(0, np.int64)  # places in the drawing order
        self.keys: Keys = np.zeros(0, np.int64)
        self._places: Narrow = np.zeros(0, np.int32)  # scratch for `among`
        self._distances: NDArray[np.float64] = np.zeros((0, NEIGHBOURS))  # to the neighbours on the page
        # For each run of keys, the zones where it has had neighbours, so that `readers` can skip the rest.
        self._reach: Flags = np.zeros((0, ZONES), np.bool_)
        # The spatial index: keys in buckets in crates, each with a box. An entry is stale once its key moves.
        self._entries: Keys = np.zeros(0, np.int64)
        self._entry_of: Keys = np.zeros(0, np.int64)
        self._buckets: NDArray[np.float64] = np.zeros((0, 4))
        self._crates: NDArray[np.float64] = np.zeros((0, 4))

    def connect(self, added: Keys, removed: Keys) -> Keys:
        """Returns the strokes that are new, have new neighbours, or have a neighbour that was replaced."""
        outlines = self.outlines
        make_room(self, ("alive", "neighbours", "ranks", "_entry_of", "_places"), len(outlines.sizes))
        if not self.once:
            make_room(self, ["_distances"], len(outlines.sizes))
        make_room(self, ["_reach"], len(self.alive) // BUCKET + 1)
        self.alive[removed], self._entry_of[removed] = False, -1
        self.alive[added] = True
        self.keys = self.alive.nonzero()[0]
        self.ranks[self.keys] = np.arange(len(self.keys))
        if len(self._entries) > 2 * len(self.keys) + BULK:  # mostly stale, after many erasures and moves
            self._entries, self._buckets, self._crates = (
                self._entries[:0],
                self._buckets[:0],
                self._crates[:0],
            )
            self._index(self.keys, outlines.boxes[self.keys])
        else:
            self._index(added, outlines.boxes[added])
        changed = np.zeros(len(self.alive), np.bool_)
        changed[added] = True
        if len(removed):
            changed[self.readers(removed)] = True
        asked = changed.copy()
        lists = outlines.samples, outlines.boxes, outlines.sizes, self._hollowness, self.neighbours
        if len(added) > BULK:
            asked[self.keys] = True
        elif len(self.keys) > len(added):
            places = self.keys.searchsorted(np.concatenate([added, removed]))
            asked[self.keys.take(places[:, None] + np.arange(-2, 3), mode="clip")] = True
            _offer_to_all(self.keys[~asked[self.keys]], added, *lists, self._distances, changed)
        for queries in chunks(asked.nonzero()[0]):
            before, places = self.neighbours[queries], self.ranks[queries, None] + ORDER_STEPS
            exists = (places >= 0) & (places < len(self.keys))
            self.neighbours[queries] = queries[:, None]
            in_order = np.where(exists, self.keys.take(places, mode="clip"), queries[:, None])
            self.neighbours[queries, :IN_ORDER] = in_order
            unknown = self._adopt(self._wider, queries) if self._wider else queries
            distances = np.full((len(unknown), NEIGHBOURS), np.inf)
            _find_nearest(
                unknown, *lists, distances, self._entries, self._entry_of, self._buckets, self._crates
            )
            if not self.once:
                self._distances[unknown] = distances
            changed[queries] |= (self.neighbours[queries] != before).any(axis=1)
        keys = changed.nonzero()[0]
        for some in chunks(keys):
            self._reach[some[:, None] // BUCKET, self.neighbours[some] // BUCKET % ZONES] = True
        return keys

    def readers(self, keys: Keys, also: Keys | None = None) -> Keys:
        """The strokes that have one of the keys as a neighbour, the living keys themselves, and `also`."""
        marked = np.zeros(len(self.alive), np.bool_)
        marked[keys] = True
        found = marked & self.alive
        if also is not None:
            found[also] = True
        zones = np.bincount(keys // BUCKET % ZONES).nonzero()[0]
        _mark_readers(zones, self._reach, self.alive, self.neighbours, marked, found)
        return found.nonzero()[0]

    def among(self, keys: Keys, units: Narrow, scores: Floats) -> tuple[Narrow, Narrow, Floats]:
        """The links among the keys that run between two of their `units`: both units, and their scores."""
        self._places[keys] = units + 1
        others = self._places.take(self.neighbours[keys]) - 1
        self._places[keys] = 0
        own = units.repeat(NEIGHBOURS).reshape(others.shape)
        wanted = (others >= 0) & (others != own)
        return own[wanted], others[wanted], scores[wanted]

    def around(self, keys: Sequence[int]) -> list[int]:
        """The neighbours of each of the keys in turn, repeats included."""
        neighbours: list[int] = self.neighbours.take(keys, axis=0).ravel().tolist()
        return neighbours

    def beside(self, keys: Collection[int]) -> list[int]:
        """The neighbours of any of the keys, each once."""
        marked = np.zeros(len(self.alive), np.bool_)
        marked[self.neighbours[as_keys(keys)]] = True
        neighbours: list[int] = marked.nonzero()[0].tolist()
        return neighbours

    def _adopt(self, wider: "NeighbourGraph", keys: Keys) -> Keys:
        """Copies the rows of the wider graph that name only strokes of this one. Returns the other keys."""
        rows = wider.neighbours.take(keys, axis=0)
        fits = self.alive.take(rows).all(axis=1)
        known = keys[fits]
        self.neighbours[known] = rows[fits]
        if not self.once:
            self._distances[known] = wider._distances[known]
        return keys[~fits]

    def _index(self, added: Keys, boxes: NDArray[np.float64]) -> None:
        if len(added) > BUCKET:
            columns = np.argsort(np.argsort(boxes[:, 0] + boxes[:, 2])) // math.isqrt(len(added) * BUCKET)
            tiled = np.lexsort((boxes[:, 1] + boxes[:, 3], columns))
            added, boxes = added[tiled], boxes[tiled]
        places = len(self._entries) + np.arange(len(added))
        self._entries = np.concatenate([self._entries, added])
        self._entry_of[added] = places
        self._buckets = _widened(self._buckets, places // BUCKET, boxes)
        self._crates = _widened(self._crates, places // BUCKET**2, boxes)


def _widened(holders: NDArray[np.float64], places: Keys, boxes: NDArray[np.float64]) -> NDArray[np.float64]:
    """The holders' boxes, with each of `boxes` put in the one at its place. The places ascend."""
    if len(places) and (missing := places[-1] + 1 - len(holders)):
        holders = np.vstack([holders, np.tile([np.inf, np.inf, -np.inf, -np.inf], (missing, 1))])
    np.minimum.at(holders[:, :2], places, boxes[:, :2])
    np.maximum.at(holders[:, 2:], places, boxes[:, 2:])
    return holders


@inlined
def _box_gap(boxes: NDArray[np.float64], i: int, others: NDArray[np.float64], j: int) -> float:
    dx = max(max(boxes[i, 0] - others[j, 2], others[j, 0] - boxes[i, 2]), 0.0)
    dy = max(max(boxes[i, 1] - others[j, 3], others[j, 1] - boxes[i, 3]), 0.0)
    return math.sqrt(dx * dx + dy * dy)


@compiled
def _mark_readers(
    zones: Keys, reach: Flags, alive: Flags, neighbours: Narrow, marked: Flags, found: Flags
) -> None:
    for run in range(len(alive) // BUCKET + 1):
        is_near = False
        for zone in zones:
            is_near |= reach[run, zone]
        for key in range(run * BUCKET, min((run + is_near) * BUCKET, len(alive))):
            reads = False
            for slot in range(NEIGHBOURS):
                reads |= marked[neighbours[key, slot]]
            found[key] |= reads and alive[key]


@inlined
def _offer(
    key: int,
    other: int,
    samples: Points,
    boxes: NDArray[np.float64],
    sizes: NDArray[np.float64],
    hollowness: float,
    neighbours: Narrow,
    distances: NDArray[np.float64],
) -> bool:
    """Puts `other` among the key's neighbours on the page, if it is nearer than one of their `distances`."""
    small, large = (key, other) if sizes[key] < sizes[other] * CLEARLY else (other, key)
    # The last two terms rank strokes that all touch, and strokes that tie.
    apart = abs(boxes[key, 0] - boxes[other, 0]) + abs(boxes[key, 1] - boxes[other, 1])
    gap = hollowness * stroke_gap(samples, small, large)[0] + (1 - hollowness) * _box_gap(
        boxes, key, boxes, other
    )
    distance = (gap + 0.01 * apart) * (1 + 1e-6 * (other % 1024))
    slot = NEIGHBOURS
    while slot > IN_ORDER and distance < distances[slot - 1]:
        slot -= 1
        if slot + 1 < NEIGHBOURS:
            neighbours[key, slot + 1], distances[slot + 1] = neighbours[key, slot], distances[slot]
        neighbours[key, slot], distances[slot] = other, distance
    return slot < NEIGHBOURS


@compiled
def _offer_to_all(
    keys: Keys,
    added: Keys,
    samples: Points,
    boxes: NDArray[np.float64],
    sizes: NDArray[np.float64],
    hollowness: float,
    neighbours: Narrow,
    distances: NDArray[np.float64],
    changed: Flags,
) -> None:
    for key in keys:
        for new in added:
            if _box_gap(boxes, key, boxes, new) <= distances[key, -1]:
                changed[key] |= _offer(
                    key, new, samples, boxes, sizes, hollowness, neighbours, distances[key]
                )


@compiled
def _find_nearest(
    queries: Keys,
    samples: Points,
    boxes: NDArray[np.float64],
    sizes: NDArray[np.float64],
    hollowness: float,
    neighbours: Narrow,
    distances: NDArray[np.float64],
    entries: Keys,
    entry_of: Keys,
    buckets: NDArray[np.float64],
    crates: NDArray[np.float64],
) -> None:
    for row in range(len(queries)):
        key = queries[row]
        tries, home = 0, entry_of[key] // BUCKET
        # Outwards from the stroke's own entry, since near entries are near strokes and tighten the bound.
        below, above = home - 1, home
        while tries <= MAX_TRIES and (below >= 0 or above < len(buckets)):
            upwards = below < 0 or (above < len(buckets) and above - home < home - below)
            bucket = above if upwards else below
            is_far = _box_gap(boxes, key, crates, bucket // BUCKET) > distances[row, -1]
            if upwards:
                above = (bucket // BUCKET + 1) * BUCKET if is_far else bucket + 1
            else:
                below = bucket // BUCKET * BUCKET - 1 if is_far else bucket - 1
            if _box_gap(boxes, key, buckets, bucket) > distances[row, -1]:
                continue
            for step in range(BUCKET):
                entry = bucket * BUCKET + (entry_of[key] - 8 + step) % BUCKET
                if entry >= len(entries) or entry_of[entries[entry]] != entry:
                    continue
                other = entries[entry]
                if other == key or _box_gap(boxes, key, boxes, other) > distances[row, -1]:
                    continue
                is_in_order = False
                for slot in range(IN_ORDER):
                    is_in_order |= neighbours[key, slot] == other
                if not is_in_order:
                    tries += 1
                    _offer(key, other, samples, boxes, sizes, hollowness, neighbours, distances[row])
