"""The groups of one type on a page, with a journal of what changed."""

from collections.abc import Collection, Iterable
from itertools import repeat

from inkwise.analysis import Group
from inkwise.geometry.clustering import Part
from inkwise.regions import LARGE

Found = Group[int]
"""A group inside the pipeline: `strokes` are keys, and a link is the key of a stroke of that object."""
LINKS = ("from_", "to", "label_of")


def _footprint(group: Found) -> tuple[object, ...]:
    return group.strokes, group.box, group.category, group.geometry


class Layer:
    def __init__(self) -> None:
        self.owner: dict[int, Found] = {}
        self.lost: dict[int, Found] = {}  # both by first stroke, since the last `settle`
        self.found: dict[int, Found] = {}
        self._linked_from: dict[int, set[int]] = {}  # may still list groups whose links have moved on

    def holding(self, keys: Iterable[int]) -> list[Found]:
        """The groups that hold any of the strokes."""
        groups = list(filter(None, map(self.owner.get, keys)))
        return list(dict(zip(map(id, groups), groups, strict=True)).values())

    def parts_holding(self, keys: Iterable[int]) -> list[Part]:
        return [group.strokes for group in self.holding(keys)]

    def linking_to(self, keys: Iterable[int]) -> list[Found]:
        return self.holding(first for key in keys for first in self._linked_from.get(key, ()))

    def widen(self, keys: set[int]) -> set[int]:
        """The strokes together with the rest of their groups."""
        return keys.union(*self.parts_holding(keys))

    def replace(self, region: Collection[int], groups: list[Found]) -> None:
        """Drops every group that holds a stroke of the region, and adds `groups`.

        Any stroke that is left without a group must be in the region.
        """
        fresh = {group.strokes[0]: group for group in groups}
        for old in self.holding(region):
            first = old.strokes[0]
            if fresh.get(first) == old:
                del fresh[first]
                continue
            if self.found.pop(first, None) is None:
                self.lost[first] = old
        for group in fresh.values():
            self.owner.update(zip(group.strokes, repeat(group)))
            for link in LINKS:
                if (target := getattr(group, link)) is not None:
                    self._linked_from.setdefault(target, set()).add(group.strokes[0])
        self.found.update(fresh)
        for key in (self.owner.keys() & region).difference(*(group.strokes for group in groups)):
            del self.owner[key]

    def revise(self, groups: list[Found]) -> None:
        """Puts each group in the place of the one with the same strokes."""
        if groups:
            self.replace([group.strokes[0] for group in groups], groups)

    def same(self, strokes: Part) -> Found | None:
        """The group with exactly these strokes, if there is one."""
        group = self.owner.get(strokes[0])
        return group if group is not None and group.strokes == strokes else None

    def changed(self) -> set[int]:
        """The strokes of every group that came, went, moved or changed category.

        Of a large group that stays, they are only those that it gained or lost.
        """
        changed: set[int] = set()
        for first in self.lost.keys() | self.found.keys():
            old, new = self.lost.get(first), self.found.get(first)
            if old and new and len(old.strokes) > LARGE and old.category == new.category:
                changed.update(set(old.strokes).symmetric_difference(new.strokes))
            elif not (old and new and _footprint(old) == _footprint(new)):
                changed.update(old.strokes if old else (), new.strokes if new else ())
        return changed

    def settle(self) -> None:
        self.lost, self.found = {}, {}
