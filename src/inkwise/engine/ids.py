"""The ids of a live page's strokes and groups."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain, filterfalse, islice, repeat
from typing import Any

from inkwise.analysis import GROUP_TYPES, GroupType
from inkwise.engine.results import references
from inkwise.errors import InkError
from inkwise.store.layers import Found, Layer, Link, link_to
from inkwise.store.roster import without

ERASED_KEPT = 10_000  # so many erased strokes can come back to their places, or all of one larger erasure
_OUR_ID = re.compile(r"s([0-9]{1,15})")


class StrokeIds:
    def __init__(self) -> None:
        self.keys: dict[str, int] = {}
        self.ids: dict[int, str] = {}
        self.erased: dict[str, int] = {}  # oldest first
        self.next_key = 0
        self.last_number = 0

    def key(self, stroke_id: str) -> int:
        if not isinstance(stroke_id, str) or stroke_id not in self.keys:
            raise InkError(f"there is no stroke {stroke_id!r}")
        return self.keys[stroke_id]

    def spare(self, count: int) -> list[str]:
        """Ids that no stroke has ever had."""
        return [f"s{self.last_number + number}" for number in range(1, count + 1)]

    def keys_for(self, stroke_ids: Iterable[str]) -> dict[str, int]:
        """The keys that `add` should give these strokes. An erased stroke gets its old one."""
        keys, next_key = {}, self.next_key
        for stroke_id in stroke_ids:
            if stroke_id in self.keys:
                raise InkError(f"stroke {stroke_id!r}: the page has a stroke with that id")
            keys[stroke_id] = self.erased.get(stroke_id, next_key)
            next_key += stroke_id not in self.erased
        return keys

    def add(self, keys: Mapping[str, int]) -> None:
        for stroke_id, key in keys.items():
            self.keys[stroke_id], self.ids[key] = key, stroke_id
            if self.erased.pop(stroke_id, None) is None:
                self.next_key = max(self.next_key, key + 1)
                self.last_number = max(self.last_number + 1, number_in(stroke_id))

    def erase(self, keys: Iterable[int]) -> list[int]:
        """Returns the keys of the strokes that were erased too long ago to come back."""
        gone = {self.ids.pop(key): key for key in keys}
        for stroke_id in gone:
            del self.keys[stroke_id]
        self.erased |= gone
        surplus = len(self.erased) - max(ERASED_KEPT, len(gone)) if gone else 0
        return [self.erased.pop(stroke_id) for stroke_id in list(islice(self.erased, max(surplus, 0)))]


def number_in(stroke_id: str) -> int:
    """The number of an id like those that `spare` gives, or else 0."""
    return int(match[1]) if (match := _OUR_ID.fullmatch(stroke_id)) else 0


class GroupIds:
    """Follows the layers' journals. An old id goes to the new group that has most of its strokes."""

    def __init__(self, layers: Mapping[GroupType, Layer], last_number: int = 0) -> None:
        self.last_number = last_number
        self.by_stroke: dict[GroupType, dict[int, str]] = {type: {} for type in layers}
        self.places: dict[str, Link] = {}
        self.lost: dict[Link, str] = {}  # the ids that the last edit's lost groups had
        self._layers = layers
        self._references: dict[str, dict[str, Any]] = {}  # as clients were last told them

    def __getitem__(self, group_id: str) -> Found:
        if not isinstance(group_id, str) or group_id not in self.places:
            raise InkError(f"there is no group {group_id!r}")
        type, first = self.places[group_id]
        return self._layers[type][first]

    def of(self, group: Found) -> str:
        return self.by_stroke[group.type][group.strokes[0]]

    def record(self, wanted: Mapping[Link, str]) -> tuple[list[Found], list[str]]:
        """Returns the groups that clients must be told of, and the ids that went.

        `wanted` has the old ids of groups that an undo brings back.
        """
        self.lost = {}
        for (type, first), group_id in wanted.items():
            layer = self._layers[type]
            if layer.starting(first) and self.by_stroke[type].get(first) != group_id:
                layer.report(first)  # it may have come apart and formed again, under a new id
        gone: list[str] = []
        found: list[Found] = []
        referring: list[Found] = []
        for type, layer in self._layers.items():
            if layer.lost or layer.found:
                rehomed = self._hand_on(layer, wanted, gone)
                found += layer.found.values()
                for other in self._layers.values():
                    referring += other.linking_to(rehomed)
                    referring += other.holding(rehomed) if GROUP_TYPES[other.type].parent == type else ()
        for group_id in gone:
            del self.places[group_id], self._references[group_id]
        news = {self.of(group): group for group in found}
        for group_id, group in ({self.of(group): group for group in referring} | news).items():
            if (now := references(group, self.by_stroke)) != self._references.get(group_id):
                news[group_id], self._references[group_id] = group, now
        return list(news.values()), gone

    def _hand_on(self, layer: Layer, wanted: Mapping[Link, str], gone: list[str]) -> list[int]:
        """Gives the found groups their ids. Returns the strokes that are now under another id, or none."""
        ids = self.by_stroke[layer.type]
        old = {ids[first]: group.strokes for first, group in layer.lost.items()}
        self.lost |= {Link(layer.type, strokes[0]): group_id for group_id, strokes in old.items()}
        heirs = {}
        for first in layer.found if wanted else ():
            group_id = wanted.get(Link(layer.type, first))
            if group_id and (group_id in old or group_id not in self.places):
                heirs[first] = group_id
        _inherit(layer, ids, heirs)
        gone += sorted(old.keys() - heirs.values())
        moved: list[tuple[int, str]] = []
        for first, group in layer.found.items():
            group_id = heirs.get(first) or self._new_id(layer.type)
            self.places[group_id] = link_to(group)
            moved += zip(without(group.strokes, old.get(group_id, ())), repeat(group_id))
        loose = (without(group.strokes, layer.starting(first)) for first, group in layer.lost.items())
        left = list(filterfalse(layer.first_of.__contains__, chain.from_iterable(loose)))
        for key in left:
            del ids[key]
        ids.update(moved)
        return [*left, *(key for key, _ in moved)]

    def _new_id(self, type: GroupType) -> str:
        self.last_number += 1
        return f"{type}-{self.last_number}"


def _inherit(layer: Layer, ids: Mapping[int, str], heirs: dict[int, str]) -> None:
    """Adds to `heirs`, by first stroke. Of two groups with equal claims, the one drawn first wins."""
    claims = defaultdict(list)
    for first, group in layer.found.items():
        gained = without(group.strokes, layer.lost[first].strokes if first in layer.lost else ())
        shares = Counter(map(ids.get, gained))
        shares[ids.get(first)] += len(group.strokes) - len(gained)
        for group_id, shared in shares.items():
            if group_id is not None:
                claims[shared].append((first, group_id))
    taken = set(heirs.values())
    for shared in sorted(claims, reverse=True):
        for first, group_id in sorted(claims[shared], key=lambda claim: claim[0]):
            if first not in heirs and group_id not in taken:
                heirs[first] = group_id
                taken.add(group_id)
