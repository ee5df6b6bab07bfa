"""The groups of one type on a page, with a journal of what changed."""

from collections.abc import Iterable

from inkwise.analysis import Group
from inkwise.engine.roster import Roster, without
from inkwise.graph.clustering import Part
from inkwise.graph.regions import LARGE

Found = Group[int]
"""A group inside the pipeline: `strokes` are keys, and a link is the key of a stroke of that object."""
LINKS = ("from_", "to", "label_of")


def _footprint(group: Found) -> tuple[object, ...]:
    return group.strokes, group.box, group.category, group.geometry


def _targets(group: Found) -> set[int]:
    return {key for link in LINKS if (key := getattr(group, link)) is not None}


class Layer(Roster[Found]):
    def __init__(self) -> None:
        super().__init__()
        self.lost: dict[int, Found] = {}  # both by first stroke, since the last `settle`
        self.found: dict[int, Found] = {}
        self._linked_from: dict[int, set[int]] = {}

    def linking_to(self, keys: Iterable[int]) -> list[Found]:
        return self.holding(first for key in keys for first in self._linked_from.get(key, ()))

    def replace(self, region: Iterable[int], groups: list[Found]) -> None:
        """Drops every group that holds a stroke of the region, and adds `groups`."""
        fresh, dropped = {group.strokes[0]: group for group in groups}, []
        for old in self.holding(region):
            first = old.strokes[0]
            if fresh.get(first) == old:
                del fresh[first]
                continue
            dropped.append(old)
            if self.found.pop(first, None) is None:
                self.lost[first] = old
            for target in _targets(old):
                self._linked_from[target].remove(first)
                if not self._linked_from[target]:
                    del self._linked_from[target]
        for first, group in fresh.items():
            for target in _targets(group):
                self._linked_from.setdefault(target, set()).add(first)
        self.exchange(dropped, fresh.values())
        self.found |= fresh

    def revise(self, groups: list[Found]) -> None:
        """Puts each group in the place of the one with the same strokes."""
        if groups:
            self.replace([group.strokes[0] for group in groups], groups)

    def same(self, strokes: Part) -> Found | None:
        """The group with exactly these strokes, if there is one."""
        group = self.get(strokes[0])
        return group if group is not None and group.strokes == strokes else None

    def changed(self) -> set[int]:
        """The strokes of every group that came, went, moved or changed category.

        Of a large group that stays, they are only those that it gained or lost.
        """
        changed: set[int] = set()
        for first in self.lost.keys() | self.found.keys():
            old, new = self.lost.get(first), self.found.get(first)
            if old and new and len(old.strokes) > LARGE and old.category == new.category:
                changed.update(without(old.strokes, new.strokes), without(new.strokes, old.strokes))
            elif not (old and new and _footprint(old) == _footprint(new)):
                changed.update(old.strokes if old else (), new.strokes if new else ())
        return changed

    def settle(self) -> None:
        self.lost, self.found = {}, {}
