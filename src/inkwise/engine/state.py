"""The format in which an Analyzer saves itself.

Version 2 holds the result too, so that it comes back exactly. Version 1 held only which strokes each group
had, so its ink is analysed again and the groups inherit those ids.
"""

from collections import defaultdict
from typing import Any, Self

import msgspec
import numpy as np

from inkwise.analysis import GROUP_TYPES, JSON_NAMES, Group, GroupType
from inkwise.engine.ids import number_in
from inkwise.engine.insets import Inset
from inkwise.errors import InkError, check_version
from inkwise.ink import Correction, Kind, Stroke
from inkwise.settings import UNSAVED, Settings
from inkwise.store.layers import mapped_links

STATE_VERSION = 2


class SavedStroke(msgspec.Struct, omit_defaults=True):
    id: str
    key: int  # its place in the drawing order, which counts erased strokes too
    points: list[tuple[float, float]]
    t: list[float] | None = None
    pressure: list[float] | None = None
    width: float | None = None
    colour: str | None = None
    is_shape: bool = False
    verdict: tuple[Kind, float] | None = None  # its kind, and the confidence in that

    @classmethod
    def of(cls, stroke_id: str, key: int, stroke: Stroke, verdict: tuple[Kind, float]) -> Self:
        t, pressure = (None if values is None else values.tolist() for values in (stroke.t, stroke.pressure))
        width, points = None if stroke.width is None else float(stroke.width), stroke.points.tolist()
        return cls(stroke_id, key, points, t, pressure, width, stroke.colour, bool(stroke.is_shape), verdict)

    def stroke(self) -> Stroke:
        t, pressure = (None if values is None else np.array(values) for values in (self.t, self.pressure))
        return Stroke(np.array(self.points), t, pressure, self.width, self.colour, self.is_shape)


class SavedState(msgspec.Struct, kw_only=True):
    version: int = STATE_VERSION
    settings: dict[str, Any]
    strokes: list[SavedStroke]
    erased: dict[str, int]  # the keys of strokes that may come back, oldest first
    corrections: list[Correction]  # of strokes by key
    groups: list[dict[str, Any]]  # as a Change has them in JSON
    last_stroke: int  # the numbers in the last ids given
    last_group: int
    insets: list[Inset] = []

    @property
    def has_result(self) -> bool:
        return all(stroke.verdict for stroke in self.strokes)

    def parsed_groups(self) -> list[Group[str]]:
        renamed = [
            {name: group[key] for name, key in JSON_NAMES.items() if key in group} for group in self.groups
        ]
        return msgspec.convert(renamed, list[Group[str]])


def encode_state(state: SavedState) -> bytes:
    return msgspec.json.encode(state)


def decode_state(saved: bytes | str) -> SavedState:
    """Of any version so far. Raises InkError unless its parts fit together."""
    try:
        version = msgspec.json.decode(saved, type=_Versioned).version
        check_version(version, STATE_VERSION, "a saved analyzer")
        if version == 1:
            state = _migrated(msgspec.json.decode(saved, type=_Version1))
        else:
            state = msgspec.json.decode(saved, type=SavedState)
        is_whole = _is_consistent(state)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InkError(f"not a saved analyzer: {error}") from None
    if not is_whole:
        raise InkError("not a saved analyzer: its groups and corrections do not match its strokes")
    if unknown := state.settings.keys() - (Settings.__annotations__.keys() - UNSAVED):
        raise InkError(f"not a saved analyzer: unknown setting {min(unknown)!r}")
    return state


def _is_consistent(state: SavedState) -> bool:
    keys = {stroke.id: stroke.key for stroke in state.strokes}
    count, groups = len(state.strokes) + len(state.erased), state.parsed_groups()
    if len(keys | state.erased) != count or {*keys.values(), *state.erased.values()} != set(range(count)):
        return False
    ids = {group.id for group in groups if group.id and group.strokes}
    holders: dict[GroupType, dict[str, str | None]] = {type: {} for type in GROUP_TYPES}
    for group in groups:
        holders[group.type] |= dict.fromkeys(group.strokes, group.id)
    is_disjoint = sum(len(group.strokes) for group in groups) == sum(map(len, holders.values()))
    if (
        len(ids) != len(groups)
        or not is_disjoint
        or any(held.keys() - keys.keys() for held in holders.values())
    ):
        return False
    if not state.has_result:
        return True
    for type, rules in GROUP_TYPES.items():
        of_kind = {
            stroke.id for stroke in state.strokes if stroke.verdict and stroke.verdict[0] == rules.kind
        }
        if rules.kind and holders[type].keys() != of_kind:
            return False
    linked: list[str] = []
    for group in groups:
        mapped_links(group, linked.append)
        parent = GROUP_TYPES[group.type].parent
        if parent and len(set(map(holders[parent].get, group.strokes))) > 1:
            return False
    return ids.issuperset(linked)


class _Versioned(msgspec.Struct):
    version: int


class _Corrections1(msgspec.Struct):
    pins: dict[int, Kind] = {}
    ties: dict[GroupType, dict[int, int]] = {}  # each stroke's tie; they are numbered in the order made
    names: dict[int, str] = {}  # by tie


class _Version1(msgspec.Struct):
    settings: dict[str, Any]
    strokes: list[SavedStroke]
    retired_ids: list[str]
    corrections: _Corrections1
    groups: dict[str, tuple[GroupType, list[str]]]
    last_group: int


def _migrated(old: _Version1) -> SavedState:
    keys = {stroke.key: place for place, stroke in enumerate(old.strokes)}
    ties: dict[tuple[int, GroupType], list[int]] = defaultdict(list)
    for type, tie_of in old.corrections.ties.items():
        for key, tie in tie_of.items():
            ties[tie, type].append(keys.get(key, -1))
    corrections = [Correction((keys.get(key, -1),), kind) for key, kind in old.corrections.pins.items()]
    for (tie, type), strokes in sorted(ties.items()):
        name = old.corrections.names.get(tie, "").strip() if type == "object" else None
        corrections.append(Correction(tuple(strokes), type=type, name=name or None))
    used = [*old.retired_ids, *(stroke.id for stroke in old.strokes)]
    return SavedState(
        settings=old.settings,
        strokes=[msgspec.structs.replace(stroke, key=place) for place, stroke in enumerate(old.strokes)],
        erased={},
        corrections=corrections,
        groups=[
            {"id": group_id, "type": type, "strokes": strokes, "box": (0, 0, 0, 0)}
            for group_id, (type, strokes) in old.groups.items()
        ],
        last_stroke=max([len(used), *map(number_in, used)]),
        last_group=old.last_group,
    )
