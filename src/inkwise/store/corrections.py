"""What the user has said about kinds, groups and their fields, which no later stroke may undo."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from inkwise.analysis import GROUP_TYPES, Group, GroupType
from inkwise.ink import Kind

Fields: TypeAlias = Mapping[str, Any]  # of a Group, by name

LARGER: dict[GroupType, tuple[GroupType, ...]] = {
    type: tuple(other for other, rules in GROUP_TYPES.items() if type in rules.holds) for type in GROUP_TYPES
}


@dataclass(eq=False, slots=True)
class Tie:
    """Strokes that stay in one group, which they never share with the strokes of another tie of its type."""

    type: GroupType
    strokes: set[int] = field(default_factory=set)
    fields: Fields = field(default_factory=dict)


class Corrections:
    """The strokes of one tie always share their ties of every larger type, so all ties can hold at once.

    Where a new correction contradicts an older one, the older gives way. An erased stroke keeps its
    corrections, in case it comes back.
    """

    def __init__(self) -> None:
        self.pins: dict[int, Kind] = {}
        self.ties: dict[GroupType, dict[int, Tie]] = {type: {} for type in GROUP_TYPES}  # by stroke
        self.kinds: dict[int, Kind] = {}  # as pinned, or as a tie implies
        self.erased: set[int] = set()
        # Since the engine last cleared them:
        self.touched: set[int] = set()
        self.outdated: dict[GroupType, set[int]] = {}  # strokes of groups whose given fields were taken back

    def tied(self, type: GroupType) -> Set[int]:
        return self.ties[type].keys()

    def given(self, type: GroupType, strokes: Iterable[int]) -> Fields:
        """The fields that the user gave the group of those strokes, such as its name."""
        tie = self.tie_of(type, strokes)
        return tie.fields if tie else {}

    def tie_of(self, type: GroupType, strokes: Iterable[int]) -> Tie | None:
        ties = self.ties[type]
        return next(filter(None, map(ties.get, strokes)), None) if ties else None

    def all_ties(self) -> list[Tie]:
        """Smaller types first."""
        return [tie for ties in self.ties.values() for tie in sorted(set(ties.values()), key=_first_stroke)]

    def concern(self, type: GroupType) -> bool:
        """Whether any tie bears on groups of that type."""
        return any(self.ties[other] for other in (type, *LARGER[type], *GROUP_TYPES[type].holds))

    def applied(self, group: Group[Any]) -> Group[Any]:
        """The group with the fields that the user gave it."""
        tie = self.tie_of(group.type, group.strokes)
        if tie is None or not tie.fields:
            return group
        fields = dict(tie.fields)
        if "name" in fields:
            fields["confidence"] = 1.0
        if "text" in fields and tie.strokes.issuperset(group.strokes):
            fields["confidence"] = 1.0
        elif "text" in fields and fields["text"] in (group.text or ""):
            del fields["text"]  # the line has grown since, and the reader has added the new words
        return replace(group, **fields)

    def pin(self, key: int, kind: Kind | None) -> None:
        """None lets go of the pin alone. A kind takes the stroke out of tied groups of the other kind."""
        if kind == self.pins.get(key):
            return
        if kind is None:
            del self.pins[key]
        else:
            self._make_way(key, kind)
            self.pins[key] = kind
        self._refresh(key)

    def forget(self, key: int) -> None:
        self.pins.pop(key, None)
        for type in GROUP_TYPES:
            self._move(type, key, None)
        self._refresh(key)

    def drop(self, key: int) -> None:
        """Forgets an erased stroke that can no longer come back."""
        self.forget(key)
        self.erased.remove(key)
        self.touched.remove(key)

    def tie(self, type: GroupType, strokes: Iterable[int], fields: Fields) -> None:
        keys, rules = set(strokes), GROUP_TYPES[type]
        old = self.tie_of(type, keys)
        if not keys or (old and old.strokes - self.erased == keys and old.fields == fields):
            return
        for other in (type, *rules.holds):
            for old in self._ties_among(other, keys):
                if old.strokes - self.erased <= keys:
                    keys |= old.strokes  # with those that are erased for now
        for smaller in rules.holds:
            for old in self._ties_among(smaller, keys):
                self._cut(old, keys)
        tie, larger = Tie(type, fields=fields), self._commonest_larger_ties(type, keys)
        for key in keys:
            if rules.kind:
                self._make_way(key, rules.kind)
            for other, wanted in {type: tie, **larger}.items():
                self._move(other, key, wanted)
            self._refresh(key)

    def _ties_among(self, type: GroupType, keys: Iterable[int]) -> set[Tie]:
        return set(filter(None, map(self.ties[type].get, keys)))

    def _cut(self, tie: Tie, keys: set[int]) -> None:
        """Parts a tie along the border of `keys`. The larger side keeps its fields, as it does its id."""
        if tie.strokes <= keys:
            return
        smaller, _ = by_size(tie.strokes & keys, tie.strokes - keys, self.erased)
        self._outdate(tie, tie.strokes)
        tie.fields, other = fields_after_cut(tie.fields), Tie(tie.type)
        for key in smaller:
            self._move(tie.type, key, other)
        self.touched |= tie.strokes

    def _commonest_larger_ties(self, type: GroupType, keys: set[int]) -> dict[GroupType, Tie | None]:
        votes = Counter(tuple(self.ties[other].get(key) for other in LARGER[type]) for key in sorted(keys))
        best = max(votes, key=lambda ties: (any(ties), votes[ties]))
        return dict(zip(LARGER[type], best, strict=True))

    def _make_way(self, key: int, kind: Kind) -> None:
        if self.kinds.get(key, kind) != kind:
            self.pins.pop(key, None)
            for type, rules in GROUP_TYPES.items():
                if rules.kind not in (None, kind):
                    self._move(type, key, None)

    def _move(self, type: GroupType, key: int, tie: Tie | None) -> None:
        old = self.ties[type].pop(key, None)
        if old is not None:
            old.strokes.remove(key)
        if tie is not None:
            tie.strokes.add(key)
            self.ties[type][key] = tie
        before, now = old.fields if old else {}, tie.fields if tie else {}
        if old and (before.keys() - now.keys() or before.get("text") != now.get("text")):
            self._outdate(old, [key])
        elif tie and "text" in now and "text" not in before:
            self._outdate(tie, [key])
        self.touched.add(key)

    def _outdate(self, tie: Tie, keys: Iterable[int]) -> None:
        if tie.fields:
            is_typed = "text" in tie.fields  # its words' text goes with it
            for type in (tie.type, *(GROUP_TYPES[tie.type].holds if is_typed else ())):
                self.outdated.setdefault(type, set()).update(keys)

    def _refresh(self, key: int) -> None:
        implied = (rules.kind for type, rules in GROUP_TYPES.items() if key in self.ties[type])
        if kind := self.pins.get(key) or next(filter(None, implied), None):
            self.kinds[key] = kind
        else:
            self.kinds.pop(key, None)
        self.touched.add(key)


def by_size(one: Set[int], other: Set[int], erased: Set[int] = frozenset()) -> tuple[Set[int], Set[int]]:
    """The smaller side of a cut, then the larger. Of equal sides, the one drawn first counts as larger."""
    smaller, larger = sorted((one, other), key=lambda side: (len(side - erased), -min(side)))
    return smaller, larger


def fields_after_cut(fields: Fields) -> Fields:
    """A line's text cannot be shared out between its parts."""
    return {name: value for name, value in fields.items() if name != "text"}


def _first_stroke(tie: Tie) -> int:
    return min(tie.strokes)
