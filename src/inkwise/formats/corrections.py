"""A user's corrections in our exports. In XML each stroke notes its own, so that they survive other edits."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import msgspec

from inkwise.ink import Correction

if TYPE_CHECKING:
    from inkwise.formats.markup import Element

NOTE = "data-inkwise-corrections"


def correction_to_dict(correction: Correction) -> dict[str, Any]:
    fields = asdict(correction).items()
    return {key: list(v) if isinstance(v, tuple) else v for key, v in fields if v is not None}


def note_corrections(elements: Sequence["Element"], corrections: Sequence[Correction]) -> None:
    """Writes on `elements`, one for each stroke of a page, the numbered corrections that it is in."""
    notes: dict[int, dict[int, Any]] = {}
    for number, correction in enumerate(corrections):
        said = correction_to_dict(replace(correction, strokes=()))
        for stroke in correction.strokes:
            notes.setdefault(stroke, {})[number] = said
    for stroke, note in notes.items():
        elements[stroke].set(NOTE, json.dumps(note))


def noted_corrections(elements: Iterable["Element"]) -> list[Correction]:
    """What `note_corrections` wrote. A note that is damaged counts for nothing."""
    strokes: dict[tuple[int, Correction], list[int]] = {}
    for index, element in enumerate(elements):
        if note := element.get(NOTE):
            with suppress(msgspec.DecodeError):
                for said in msgspec.json.decode(note, type=dict[int, Correction]).items():
                    strokes.setdefault(said, []).append(index)
    return [replace(said[1], strokes=tuple(strokes[said])) for said in sorted(strokes, key=lambda s: s[0])]
