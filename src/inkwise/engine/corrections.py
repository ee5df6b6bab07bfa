"""What the user has said about kinds, groups and names, which no later stroke may undo."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set

import msgspec

from inkwise.analysis import GroupType
from inkwise.graph.clustering import Part
from inkwise.ink import Kind

KIND_OF_LEVEL: dict[GroupType, Kind | None] = {
    "word": "text",
    "line": "text",
    "block": "text",
    "object": "drawing",
    "figure": None,
}


class Corrections(msgspec.Struct):
    """Strokes with the same tie stay in one group of that type; strokes with different ties stay apart."""

    pins: dict[int, Kind] = {}
    ties: dict[GroupType, dict[int, int]] = {}
    names: dict[int, str] = {}  # by the tie of an object
    last_tie: int = 0

    def tie(self, level: GroupType, strokes: Iterable[int], name: str | None = None) -> None:
        self.last_tie += 1
        self.ties.setdefault(level, {}).update(dict.fromkeys(strokes, self.last_tie))
        if name is not None:
            self.names[self.last_tie] = name

    def name_of(self, strokes: Iterable[int]) -> str | None:
        ties = map(self.ties.get("object", {}).get, strokes if self.names else ())
        return next((self.names[tie] for tie in ties if tie in self.names), None)

    def forget(self, key: int) -> None:
        self.pins.pop(key, None)
        for ties in self.ties.values():
            ties.pop(key, None)

    def restore(self, saved: "Corrections", keys: Sequence[int]) -> None:
        """Takes over saved corrections, with the strokes that had `keys` numbered from 0."""
        renumbered = {key: index for index, key in enumerate(keys)}
        self.pins = {renumbered[key]: kind for key, kind in saved.pins.items()}
        self.ties = {
            level: {renumbered[key]: tie for key, tie in ties.items()} for level, ties in saved.ties.items()
        }
        self.names, self.last_tie = saved.names, saved.last_tie

    def tied(self, level: GroupType) -> Set[int]:
        return self.ties.get(level, {}).keys()

    def tied_to(self, level: GroupType, strokes: set[int]) -> set[int]:
        """The strokes, and all that share a tie with one of them."""
        ties = self.ties.get(level, {})
        wanted = {tie for key, tie in ties.items() if key in strokes}
        return strokes.union(key for key, tie in ties.items() if tie in wanted)

    def keep_whole(self, level: GroupType, parts: list[Part]) -> list[Part]:
        """The parts of a larger type, joined wherever a tied group of `level` would straddle them."""
        ties = self.ties.get(level)
        if not ties:
            return parts
        joined: list[tuple[set[int], Part]] = []
        free = []
        for part in parts:
            held = {ties[key] for key in part if key in ties}
            if not held:
                free.append(part)
                continue
            for other in [other for other in joined if other[0] & held]:
                joined.remove(other)
                held, part = held | other[0], tuple(sorted(part + other[1]))
            joined.append((held, part))
        return free + [part for _, part in joined]

    def apply(self, level: GroupType, parts: list[Part], units: Iterable[Part] = ()) -> list[Part]:
        """The parts, regrouped to honour the ties. A free stroke follows the commonest tie in its part.

        Each of the `units`, the smaller groups that the parts are made of, moves as one.
        """
        ties = self.ties.get(level)
        if not ties:
            return parts
        ties = dict(ties)
        for unit in units:
            if held := [ties[key] for key in unit if key in ties]:
                ties.update(dict.fromkeys(unit, max(held)))
        free, tied = [], defaultdict(list)
        for part in parts:
            votes = Counter(ties[key] for key in part if key in ties)
            if not votes:
                free.append(part)
                continue
            commonest = votes.most_common(1)[0][0]
            for key in part:
                tied[ties.get(key, commonest)].append(key)
        return free + [tuple(sorted(keys)) for keys in tied.values()]
