"""The format in which an Analyzer saves itself."""

from typing import Any, Self

import msgspec
import numpy as np

from inkwise.analysis import GroupType
from inkwise.engine.corrections import Corrections
from inkwise.errors import InkError
from inkwise.ink import Stroke
from inkwise.settings import Settings

STATE_VERSION = 1


class SavedStroke(msgspec.Struct, omit_defaults=True):
    id: str
    key: int  # what the corrections call it
    points: list[tuple[float, float]]
    t: list[float] | None = None
    pressure: list[float] | None = None
    width: float | None = None
    colour: str | None = None
    is_shape: bool = False

    @classmethod
    def of(cls, stroke_id: str, key: int, stroke: Stroke) -> Self:
        t, pressure = (None if values is None else values.tolist() for values in (stroke.t, stroke.pressure))
        width = None if stroke.width is None else float(stroke.width)
        return cls(stroke_id, key, stroke.points.tolist(), t, pressure, width, stroke.colour, stroke.is_shape)

    def stroke(self) -> Stroke:
        t, pressure = (None if values is None else np.array(values) for values in (self.t, self.pressure))
        return Stroke(np.array(self.points), t, pressure, self.width, self.colour, self.is_shape)


class _Versioned(msgspec.Struct):
    version: int


class SavedState(msgspec.Struct, kw_only=True):
    version: int = STATE_VERSION
    settings: dict[str, Any]
    strokes: list[SavedStroke]
    retired_ids: list[str]
    corrections: Corrections
    groups: dict[str, tuple[GroupType, tuple[str, ...]]]  # so that they keep their ids
    last_group: int


def encode_state(state: SavedState) -> bytes:
    return msgspec.json.encode(state)


def decode_state(saved: bytes | str) -> SavedState:
    try:
        version = msgspec.json.decode(saved, type=_Versioned).version
        if version > STATE_VERSION:
            raise InkError(f"a saved analyzer of format version {version} needs a newer inkwise")
        state = msgspec.json.decode(saved, type=SavedState)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InkError(f"not a saved analyzer: {error}") from None
    ids, keys = {stroke.id for stroke in state.strokes}, {stroke.key for stroke in state.strokes}
    corrected = set(state.corrections.pins).union(*state.corrections.ties.values())
    grouped = {name for _, members in state.groups.values() for name in members}
    if len(ids) != len(state.strokes) or not corrected <= keys or not grouped <= ids:
        raise InkError("not a saved analyzer: its groups and corrections do not match its strokes")
    if unknown := state.settings.keys() - Settings.__annotations__.keys():
        raise InkError(f"not a saved analyzer: unknown setting {min(unknown)!r}")
    return state
