"""The messages that a client sends over the WebSocket. Each gets exactly one reply, in order."""

from typing import Annotated, Any, NamedTuple

import msgspec

from inkwise.analysis import GroupType
from inkwise.engine.insets import Inset
from inkwise.errors import InkError
from inkwise.ink import Kind

Id = Annotated[str, msgspec.Meta(min_length=1, max_length=128)]
Name = Annotated[str, msgspec.Meta(max_length=200, pattern=r"\S")]
Text = Annotated[str, msgspec.Meta(max_length=2000, pattern=r"\S")]
Tag = Id | int


class _Message(msgspec.Struct, tag=str.lower, forbid_unknown_fields=True, kw_only=True):
    tag: Tag | None = None  # comes back in the reply


class _Tagged(msgspec.Struct):
    tag: Tag | None = None


class Open(_Message):
    """Starts afresh: with an empty page, or with one that Save gave."""

    method: str | None = None
    only: Kind | None = None
    options: dict[str, float | str] | None = None
    saved: str | None = None
    insets: list[Inset] = []
    language: str | None = None
    read: bool = False  # asks for `text` messages whenever the pen rests


class Tie(msgspec.Struct, forbid_unknown_fields=True):
    type: GroupType
    strokes: Annotated[list[Id], msgspec.Meta(min_length=1)]
    name: Name | None = None
    role: Name | None = None
    text: Text | None = None
    cell: tuple[int, int] | None = None
    rows: int | None = None
    columns: int | None = None

    @property
    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__struct_fields__[2:]}


class Edit(_Message):
    add: dict[Id, Any] | list[Any] = []
    replace: dict[Id, Any] = {}
    remove: list[Id] = []
    forget: list[Id] = []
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


class Retype(_Message):
    group: Id
    text: Text | None


class Role(_Message):
    group: Id
    role: Name | None


class At(_Message):
    x: float
    y: float
    reach: float | None = None


class Within(_Message):
    polygon: list[tuple[float, float]]


class Clear(_Message):
    pass


class Snapshot(_Message):
    pass


class Save(_Message):
    pass


class Read(_Message):
    lines: Annotated[int, msgspec.Meta(ge=1)] | None = None  # at most


class Pen(_Message):
    """While it is down, it is not at rest."""

    down: bool


class Ping(_Message):
    pass


class Fit(_Message):
    strokes: list[Any]


class OnPage(_Message):
    page: dict[str, Any] = {}  # fields for the page, such as its id and size
    insets: list[Inset] = []


class Collect(OnPage):
    """Sets the page aside for the next Export."""


class Export(OnPage, kw_only=True):
    ending: str


class Markdown(OnPage):
    pass


class Nearest(_Message):
    strokes: list[Id]
    count: Annotated[int, msgspec.Meta(ge=1, le=100)] = 6


Correcting = Merge | Split | Rename | Retype | Role
Asking = Ping | At | Within | Snapshot | Save | Fit | Collect | Export | Markdown | Nearest
Message = Open | Edit | Clear | Read | Pen | Correcting | Asking
_DECODER: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


class Answer(NamedTuple):
    text: str | None
    pause: float | None  # seconds without a message after which the session has work of its own


def decode(data: bytes) -> Message:
    try:
        return _DECODER.decode(data)
    except (ValueError, RecursionError) as error:
        raise InkError(f"bad message: {error}") from None


def refusal(data: bytes, error: InkError) -> str:
    """The reply to a bad message, with its tag if that much can be read."""
    try:
        tag = msgspec.json.decode(data, type=_Tagged).tag
    except (ValueError, RecursionError):
        tag = None
    return reply("error", tag, message=str(error).encode(errors="backslashreplace").decode())


def reply(type: str, tag: Tag | None = None, **fields: object) -> str:
    return msgspec.json.encode({"type": type, **({} if tag is None else {"tag": tag}), **fields}).decode()
