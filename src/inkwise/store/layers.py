"""The groups of one type on a page, with a journal of what the current edit changed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from inkwise.analysis import GROUP_TYPES, LINK_FIELDS, Group, GroupType
from inkwise.graph.clustering import Part
from inkwise.graph.outlines import Outlines
from inkwise.graph.regions import LARGE
from inkwise.store.corrections import Corrections
from inkwise.store.honouring import honour_ties
from inkwise.store.roster import Roster, without

Found: TypeAlias = Group[Any]
"""A group in the store: its `strokes` are keys, it refers to other groups by Link, and it has no `parent`."""


class Link(NamedTuple):
    """Whichever group of that type holds that stroke, so a link outlives the regrouping of its target."""

    type: GroupType
    stroke: int


def link_to(group: Found) -> Link:
    return Link(group.type, group.strokes[0])


def mapped_links(group: Found, convert: Callable[[Any], Any]) -> dict[str, Any]:
    """The group's link fields that are set, converted. A target that converts to None is left out."""
    fields: dict[str, Any] = {}
    for name in LINK_FIELDS:
        value = getattr(group, name)
        if type(value) is tuple:  # of links
            if value:
                fields[name] = tuple(dict.fromkeys(ref for ref in map(convert, value) if ref is not None))
        elif value is not None:
            fields[name] = convert(value)
    return fields


class Layer(Roster[Found]):
    """Stages change it through `regroup` and `revise`, which both honour the user's corrections.

    The journal is net: `lost` holds groups as they were before the edit and `found` as they are now, by
    first stroke, wherever the two differ. `redone` holds all strokes that were regrouped, changed or not.
    """

    def __init__(
        self,
        type: GroupType,
        outlines: Outlines,
        corrections: Corrections,
        layers: Mapping[GroupType, "Layer"],
    ) -> None:
        super().__init__()
        self.type = type
        self.lost: dict[int, Found] = {}
        self.found: dict[int, Found] = {}
        self.redone: set[int] = set()
        self._outlines, self._corrections = outlines, corrections
        self._units = [layers[smaller] for smaller in GROUP_TYPES[type].made_of]
        self._linked_from: dict[int, set[int]] = {}
        self._caches: list[dict[Part, Any]] = []
        self._dropped: list[Part] = []
        self._outdated: set[int] = set()  # the first strokes of groups whose old fields no longer hold

    def regroup(self, region: Iterable[int], parts: list[Part]) -> list[Found]:
        """Drops every group that holds a stroke of the region, and makes groups of the parts. Returns those.

        A part with the very strokes of a group from before keeps all its fields, whichever stage set them.
        """
        region = set(region)
        if self._corrections.concern(self.type):
            parts = honour_ties(
                self._corrections, self.type, region, parts, self, self._units, self._outlines
            )
        groups = [self._corrections.applied(self._same(part) or self._bare(part)) for part in parts]
        self.replace(region, groups)
        self.redone |= region
        return groups

    def revise(self, groups: Iterable[Found]) -> None:
        """Puts each group, with its new fields, in the place of the one with the same strokes."""
        if revised := list(map(self._corrections.applied, groups)):
            self.replace([group.strokes[0] for group in revised], revised)

    def new_cache(self) -> dict[Part, Any]:
        """For a stage's slow results by a group's strokes. An entry goes when its group does, or moves."""
        self._caches.append({})
        return self._caches[-1]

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

    def existed(self, group: Found) -> bool:
        """Whether a group of these very strokes was there before the edit."""
        first = group.strokes[0]
        return first not in self.found or (first in self.lost and self.lost[first].strokes == group.strokes)

    def linking_to(self, keys: Iterable[int]) -> list[Found]:
        """The groups with a Link that names one of the strokes."""
        if not self._linked_from:
            return []
        return self.holding(first for key in keys for first in self._linked_from.get(key, ()))

    # The rest is for the engine.

    def begin(self, outdated: Iterable[int]) -> None:
        """Starts a journal. Groups that hold an `outdated` stroke lose their fields and cached results."""
        for part in self._dropped:
            if self.starting(part[0]) != part:
                self._uncache(part)
        self.lost, self.found, self.redone, self._dropped, self._outdated = {}, {}, set(), [], set()
        if parts := self.parts_holding(outdated):
            for part in parts:
                self._uncache(part)
            self._outdated = {part[0] for part in parts}
            self.replace(self._outdated, list(map(self._bare, parts)))

    def report(self, first: int) -> None:
        """Puts the group in the journal even if it has not changed."""
        if first not in self.found:
            self.lost[first] = self.found[first] = self[first]

    def revert(self, lost: Mapping[int, Found], found: Iterable[int]) -> None:
        """Takes back the edit that had this journal, which must be the last one not yet taken back."""
        self.replace(list(found), list(lost.values()))

    def replace(self, region: Iterable[int], groups: list[Found]) -> None:
        """Drops every group that holds a stroke of the region, and adds `groups` as they are."""
        fresh, dropped = {group.strokes[0]: group for group in groups}, []
        for old in self.holding(region):
            first = old.strokes[0]
            if (new := fresh.get(first)) is old or new == old:
                del fresh[first]
                continue
            dropped.append(old)
            if self.found.pop(first, None) is None:
                self.lost[first] = old
            for target in set(_linked_strokes(old)):
                self._linked_from[target].remove(first)
                if not self._linked_from[target]:
                    del self._linked_from[target]
        self.exchange(dropped, fresh.values())
        if self._caches:
            self._dropped += [old.strokes for old in dropped]
        for first, group in fresh.items():
            for target in _linked_strokes(group):
                self._linked_from.setdefault(target, set()).add(first)
            if self.lost.get(first) == group:
                del self.lost[first]
            else:
                self.found[first] = group

    def _same(self, part: Part) -> Found | None:
        first = part[0]
        if (group := self.get(first)) is not None and group.strokes == part:
            return group
        group = None if first in self._outdated else self.lost.get(first)
        return group if group is not None and group.strokes == part else None

    def _bare(self, part: Part) -> Found:
        return Group(self.type, part, self._outlines.box(part))

    def _uncache(self, part: Part) -> None:
        for cache in self._caches:
            cache.pop(part, None)


def _footprint(group: Found) -> tuple[object, ...]:
    return group.strokes, group.box, group.category, group.geometry


def _linked_strokes(group: Found) -> Iterator[int]:
    for name in LINK_FIELDS:
        if value := getattr(group, name):
            yield from (link.stroke for link in (value if type(value) is tuple else [value]))
