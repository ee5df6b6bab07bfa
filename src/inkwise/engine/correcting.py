"""Corrections as users state them: checked, put into the store, and listed again."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, cast

import msgspec

from inkwise.analysis import FIGURE_NAMES, GROUP_TYPES, ROLES, GroupType
from inkwise.errors import InkError
from inkwise.ink import KINDS, Correction, Kind
from inkwise.store.corrections import Corrections, Fields

PLAIN = "plain"  # says that a line has no role, where None would leave that to the analysis
_STATED = sorted({name for rules in GROUP_TYPES.values() for name in rules.correctable})
_CHOICES: dict[tuple[str, str], tuple[str, ...]] = {
    ("line", "role"): (*ROLES, PLAIN),
    ("figure", "name"): FIGURE_NAMES,
}
_Place = Annotated[int, msgspec.Meta(ge=0, lt=1000)]
_Count = Annotated[int, msgspec.Meta(ge=1, le=1000)]
_NUMBERS: dict[str, Any] = {"cell": tuple[_Place, _Place], "rows": _Count, "columns": _Count}


def checked_kind(kind: Kind | None) -> Kind | None:
    if kind is not None and kind not in KINDS:
        raise InkError(f"kind must be 'text', 'drawing' or None, not {kind!r}")
    return kind


def checked_text(text: object, what: str) -> str:
    if not isinstance(text, str):
        raise InkError(f"{what} must be a string, not {text!r}")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InkError(f"{what} holds half of a surrogate pair: {text!a}") from None
    return text


def checked_fields(type: GroupType, stated: Mapping[str, Any] | str | None) -> Fields:
    """A tie's fields as a Group has them. Just a name may be stated, and a field of None is unsaid."""
    if not isinstance(type, str) or type not in GROUP_TYPES:
        raise InkError(f"a group's type must be one of {', '.join(GROUP_TYPES)}, not {type!r}")
    stated = stated if isinstance(stated, Mapping) else {"name": stated}
    return {name: _checked_field(type, name, value) for name, value in stated.items() if value is not None}


def _checked_field(type: GroupType, name: str, value: object) -> object:
    check_has(type, name)
    if name in _NUMBERS:
        try:
            return msgspec.convert(value, _NUMBERS[name])
        except msgspec.ValidationError as error:
            raise InkError(f"{name} cannot be {value!r}: {error}") from None
    if not (text := " ".join(checked_text(value, f"a {name}").split())):
        raise InkError(f"a {name} must be some text or None, not blank")
    choices = _CHOICES.get((type, name))
    if choices and text not in choices:
        raise InkError(f"a {type}'s {name} must be one of {', '.join(choices)}, not {text!r}")
    return None if (name, text) == ("role", PLAIN) else text


def check_has(type: GroupType, name: str) -> None:
    if name not in GROUP_TYPES[type].correctable:
        raise InkError(f"{'an' if type == 'object' else 'a'} {type} has no {name} to correct")


def as_stated(fields: Fields) -> dict[str, Any]:
    return {name: PLAIN if value is None else value for name, value in fields.items()}


def corrections_from(stated: Sequence[Correction], count: int) -> Corrections:
    """For strokes with the keys 0 to `count`. Raises an InkError that names a bad one."""
    corrections = Corrections()
    for number, correction in enumerate(stated):
        try:
            if strays := [key for key in correction.strokes if key not in range(count)]:
                raise InkError(f"there is no stroke {strays[0]!r}")
            for key in correction.strokes if checked_kind(correction.kind) else ():
                corrections.pin(key, correction.kind)
            if (type := cast(GroupType | None, correction.type)) is not None:
                fields = checked_fields(type, {name: getattr(correction, name) for name in _STATED})
                corrections.tie(type, correction.strokes, fields)
        except InkError as error:
            raise InkError(f"correction {number}: {error}") from None
    return corrections


def listed(corrections: Corrections, keys: Sequence[int]) -> list[Correction]:
    """The corrections of the strokes with those keys, which they refer to by their places in `keys`."""
    places = {key: place for place, key in enumerate(keys)}
    stated = []
    for kind in KINDS:
        pinned = sorted(places[key] for key, pin in corrections.pins.items() if pin == kind and key in places)
        stated.append(Correction(tuple(pinned), kind))
    for tie in corrections.all_ties():
        strokes = tuple(sorted(places[key] for key in tie.strokes if key in places))
        stated.append(Correction(strokes, type=tie.type, **as_stated(tie.fields)))
    return [correction for correction in stated if correction.strokes]
