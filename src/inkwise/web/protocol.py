"""The messages that a client sends over the WebSocket. Each gets exactly one reply, in order."""

from typing import Annotated, Any

import msgspec

from inkwise.analysis import GroupType
from inkwise.errors import InkError
from inkwise.ink import Kind

Id = Annotated[str, msgspec.Meta(min_length=1, max_length=128)]
Name = Annotated[str, msgspec.Meta(max_length=200, pattern=r"\S")]


class _Message(msgspec.Struct, tag=str.lower, forbid_unknown_fields=True):
    pass


class Open(_Message):
    """Starts afresh: with an empty page, or with one that Save gave."""

    method: str | None = None
    only: Kind | None = None
    options: dict[str, float | str] | None = None
    saved: str | None = None


class Tie(msgspec.Struct, forbid_unknown_fields=True):
    type: GroupType
    strokes: Annotated[list[Id], msgspec.Meta(min_length=1)]
    name: Name | None = None


class Edit(_Message):
    add: dict[Id, Any] | list[Any] = []
    replace: dict[Id, Any] = {}
    remove: list[Id] = []
    pin: dict[Id, Kind | None] = {}
    tie: list[Tie] = []


class Merge(_Message):
    groups: list[Id]


class Split(_Message):
    group: Id
    strokes: list[Id]


class Rename(_Message):
    group: Id
    name: Name | None


class Clear(_Message):
    pass


class Snapshot(_Message):
    pass


class Save(_Message):
    pass


class Export(_Message):
    ending: str
    page: dict[str, Any] = {}  # fields for the page, such as its id and size


class Nearest(_Message):
    strokes: list[Id]
    count: Annotated[int, msgspec.Meta(ge=1, le=100)] = 6


Message = Open | Edit | Merge | Split | Rename | Clear | Snapshot | Save | Export | Nearest
_DECODER: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


def decode(data: bytes) -> Message:
    try:
        return _DECODER.decode(data)
    except (ValueError, RecursionError) as error:
        raise InkError(f"bad message: {error}") from None


def reply(type: str, **fields: object) -> str:
    return msgspec.json.encode({"type": type, **fields}).decode()
