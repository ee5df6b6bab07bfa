"""The groups of one type on a page, with a journal of what changed."""

from collections.abc import Iterable

from inkwise.analysis import Group, GroupType

Found = Group[int]
"""A group inside the pipeline: `strokes` are keys, and a link is the key of any stroke of the linked object."""


class Layer:
    def __init__(self, level: GroupType) -> None:
        self.level = level
        self.owner: dict[int, Found] = {}
        self.lost: dict[int, Found] = {}  # both by first stroke, since the last `settle`
        self.found: dict[int, Found] = {}

    def holding(self, keys: Iterable[int]) -> list[Found]:
        """The groups that hold any of the strokes."""
        return list({group.strokes[0]: group for group in map(self.owner.get, keys) if group}.values())

    def widen(self, keys: set[int]) -> set[int]:
        """The strokes together with the rest of their groups."""
        return keys.union(*(group.strokes for group in self.holding(keys)))

    def replace(self, region: Iterable[int], groups: list[Found]) -> None:
        """Drops every group that holds a stroke of the region, and adds `groups`."""
        fresh = {group.strokes[0]: group for group in groups}
        for old in self.holding(region):
            first = old.strokes[0]
            if fresh.get(first) is old:
                del fresh[first]
                continue
            for key in old.strokes:
                del self.owner[key]
            if self.found.pop(first, None) is None:
                self.lost[first] = old
        for group in fresh.values():
            self.owner.update(dict.fromkeys(group.strokes, group))
        self.found.update(fresh)

    def same(self, strokes: tuple[int, ...]) -> Found | None:
        """The group with exactly these strokes, if there is one."""
        group = self.owner.get(strokes[0])
        return group if group is not None and group.strokes == strokes else None

    def changed(self) -> set[int]:
        """The strokes of every group that came or went."""
        return set().union(*(group.strokes for group in (*self.lost.values(), *self.found.values())))

    def settle(self) -> None:
        self.lost, self.found = {}, {}
