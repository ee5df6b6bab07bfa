"""What the user has said about kinds, groups and names, which no later stroke may undo."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from inkwise.analysis import GroupType
from inkwise.ink import Kind

Part = tuple[int, ...]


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
        ties = self.ties.get("object")
        return next((self.names.get(ties[key]) for key in strokes if key in ties), None) if ties else None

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

    def tied_to(self, level: GroupType, strokes: set[int]) -> set[int]:
        """Every stroke that shares a tie with one of these."""
        ties = self.ties.get(level, {})
        wanted = {tie for key, tie in ties.items() if key in strokes}
        return {key for key, tie in ties.items() if tie in wanted}

    def apply(self, level: GroupType, parts: list[Part]) -> list[Part]:
        """The parts, regrouped to honour the ties. A free stroke follows the commonest tie in its part."""
        ties = self.ties.get(level)
        if not ties:
            return parts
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
