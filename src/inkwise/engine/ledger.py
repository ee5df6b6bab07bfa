"""Gives live groups their stable ids, and works out what a client has to be told."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, filterfalse, repeat
from typing import Any

from inkwise.analysis import Group, GroupType
from inkwise.engine.layers import LINKS, Found, Layer
from inkwise.engine.roster import without

PARENTS: dict[GroupType, GroupType] = {"word": "line", "line": "block", "object": "figure"}
CHILDREN = {parent: child for child, parent in PARENTS.items()}


def resolved(group: Found, refs: Mapping[GroupType, Mapping[int, Any]]) -> dict[str, Any]:
    """The group's parent and links, given what to call the group of each type that holds a stroke."""
    fields = {link: refs["object"].get(key) for link in LINKS if (key := getattr(group, link)) is not None}
    if group.type in PARENTS:
        fields["parent"] = refs[PARENTS[group.type]].get(group.strokes[0])
    return fields


class Ledger:
    def __init__(self, levels: Iterable[GroupType]) -> None:
        self.ids: dict[GroupType, dict[int, str]] = {level: {} for level in levels}  # by stroke
        self.published: dict[str, Group[str]] = {}
        self.last_number = 0

    def record(
        self, layers: Mapping[GroupType, Layer], stroke_ids: Mapping[int, str]
    ) -> tuple[dict[str, Group[str]], tuple[str, ...]]:
        """Reads the layers' journals. Returns the groups that changed and the ids of those that went."""
        gone: list[str] = []
        stale: list[Found] = []
        for level, layer in layers.items():
            before = self.ids[level]
            old = {before[first]: group.strokes for first, group in layer.lost.items()}
            inherited = self._inherit(layer, before)
            gone += sorted(old.keys() - inherited.values())
            moved: list[tuple[int, str]] = []
            for first, group in layer.found.items():
                group_id = inherited.get(first) or self._new_id(level)
                moved += zip(without(group.strokes, old.get(group_id, ())), repeat(group_id))
            loose = (without(group.strokes, layer.starting(first)) for first, group in layer.lost.items())
            left = list(filterfalse(layer.first_of.__contains__, chain.from_iterable(loose)))
            for key in left:
                del before[key]
            before.update(moved)
            stale += layer.found.values()
            rehomed = [*left, *(key for key, _ in moved)]
            if level in CHILDREN:
                stale += layers[CHILDREN[level]].holding(rehomed)
            if level == "object":
                stale += layer.linking_to(rehomed) + layers["block"].linking_to(rehomed)
        for group_id in gone:
            del self.published[group_id]
        changed = {}
        for group_id, group in {self.ids[group.type][group.strokes[0]]: group for group in stale}.items():
            fields = resolved(group, self.ids)
            fields["strokes"] = tuple(map(stroke_ids.__getitem__, group.strokes))
            told: Any = replace(group, id=group_id, **fields)
            if self.published.get(group_id) != told:
                changed[group_id] = self.published[group_id] = told
        return changed, tuple(gone)

    @staticmethod
    def _inherit(layer: Layer, before: Mapping[int, str]) -> dict[int, str]:
        """An old id goes to the new group that has most of its strokes."""
        claims = defaultdict(list)
        for first, group in layer.found.items():
            gained = without(group.strokes, layer.lost[first].strokes if first in layer.lost else ())
            shares = Counter(map(before.get, gained))
            shares[before.get(first)] += len(group.strokes) - len(gained)
            for group_id, shared in shares.items():
                if group_id is not None:
                    claims[shared].append((first, group_id))
        inherited: dict[int, str] = {}
        taken = set()
        for shared in sorted(claims, reverse=True):
            for first, group_id in claims[shared]:
                if first not in inherited and group_id not in taken:
                    inherited[first] = group_id
                    taken.add(group_id)
        return inherited

    def _new_id(self, level: GroupType) -> str:
        self.last_number += 1
        return f"{level}-{self.last_number}"
