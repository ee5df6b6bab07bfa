"""A user's corrections in our XML exports. Each stroke notes its own, so that they survive other edits."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress

import msgspec

from inkwise.analysis import GroupType
from inkwise.formats.markup import Element
from inkwise.ink import Correction, Kind

NOTE = "data-inkwise-corrections"


class _Share(msgspec.Struct, frozen=True):
    """A stroke's share in a correction. Strokes with the same share are in the same one."""

    number: int
    kind: Kind | None = None
    type: GroupType | None = None
    name: str | None = None
    text: str | None = None


def note_corrections(elements: Sequence[Element], corrections: Sequence[Correction]) -> None:
    """Writes on `elements`, one for each stroke of a page, the corrections that it has a part in."""
    shares: dict[int, list[dict[str, object]]] = {}
    for number, correction in enumerate(corrections):
        fields = {name: getattr(correction, name) for name in _Share.__struct_fields__[1:]}
        share = {"number": number} | {name: value for name, value in fields.items() if value is not None}
        for stroke in correction.strokes:
            shares.setdefault(stroke, []).append(share)
    for stroke, own in shares.items():
        elements[stroke].set(NOTE, json.dumps(own))


def noted_corrections(elements: Iterable[Element]) -> list[Correction]:
    """What `note_corrections` wrote. A note that is damaged counts for nothing."""
    strokes: dict[_Share, list[int]] = {}
    for index, element in enumerate(elements):
        if note := element.get(NOTE):
            with suppress(msgspec.DecodeError):
                for share in msgspec.json.decode(note, type=list[_Share]):
                    strokes.setdefault(share, []).append(index)
    return [
        Correction(tuple(strokes[share]), share.kind, share.type, share.name, share.text)
        for share in sorted(strokes, key=lambda share: share.number)
    ]
