"""Which group holds each stroke. An edit to a group of thousands touches only the strokes that moved."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Generic, Protocol, TypeVar

from inkwise.geometry.arrays import chunks
from inkwise.graph.clustering import Part


class _Holder(Protocol):
    @property
    def strokes(self) -> Part: ...


Holder = TypeVar("Holder", bound=_Holder)


def without(part: Part, other: Part) -> Sequence[int]:
    """The keys of the part that the other lacks. Where few differ, runs compare quicker than sets."""
    if not other:
        return part
    missing: list[int] = []
    for run in chunks(part) if part is not other else ():
        if run != (beside := other[bisect_left(other, run[0]) : bisect_right(other, run[-1])]):
            missing += sorted(set(run).difference(beside))
    return missing


class Roster(Generic[Holder]):
    """Disjoint groups, each known by its first stroke."""

    def __init__(self) -> None:
        self.first_of: dict[int, int] = {}
        self._groups: dict[int, Holder] = {}

    def __getitem__(self, key: int) -> Holder:
        return self._groups[self.first_of[key]]

    def __iter__(self) -> Iterator[Holder]:
        return iter(self._groups.values())

    def get(self, key: int) -> Holder | None:
        return self._groups.get(self.first_of.get(key, -1))

    def starting(self, first: int) -> Part:
        """The strokes of the group that starts with that one; none if no group does."""
        group = self._groups.get(first)
        return group.strokes if group else ()

    def holding(self, keys: Iterable[int]) -> list[Holder]:
        """The groups that hold any of the strokes."""
        firsts = dict.fromkeys(map(self.first_of.get, keys))
        return [self._groups[first] for first in firsts if first is not None]

    def parts_holding(self, keys: Iterable[int]) -> list[Part]:
        return [group.strokes for group in self.holding(keys)]

    def widen(self, keys: set[int]) -> set[int]:
        """The strokes together with the rest of their groups."""
        return keys.union(*self.parts_holding(keys))

    def covering(self, part: Part) -> Part:
        """Enough of the part's strokes to reach every group that holds one of them."""
        return part[0], *without(part, self.starting(part[0]))

    def exchange(self, old: Iterable[Holder], new: Iterable[Holder]) -> None:
        """`old` must include every group that shares a stroke with a `new` one."""
        fresh = {group.strokes[0]: group for group in new}
        for group in old:
            if (heir := fresh.get(group.strokes[0])) is None:
                del self._groups[group.strokes[0]]
            for key in without(group.strokes, heir.strokes if heir else ()):
                del self.first_of[key]
        for first, group in fresh.items():
            self.first_of.update(zip(without(group.strokes, self.starting(first)), repeat(first)))
        self._groups |= fresh
