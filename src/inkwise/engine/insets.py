"""A page's typed text and pictures as JSON, which the page format itself does not hold."""

from collections.abc import Iterable

import msgspec

from inkwise.ink import Box, Picture, TypedText


class Inset(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Typed text if it has `text`, and otherwise a picture."""

    box: Box
    text: str | None = None
    size: float = 0.0
    colour: str | None = None
    data: bytes = b""


def to_json(insets: Iterable[TypedText | Picture]) -> list[Inset]:
    return [
        Inset(_floats(inset.box), inset.text, float(inset.size), inset.colour)
        if isinstance(inset, TypedText)
        else Inset(_floats(inset.box), data=inset.data)
        for inset in insets
    ]


def from_json(insets: Iterable[Inset]) -> list[TypedText | Picture]:
    return [
        Picture(inset.data, inset.box)
        if inset.text is None
        else TypedText(inset.text, inset.box, inset.size, inset.colour)
        for inset in insets
    ]


def _floats(box: Box) -> Box:
    x0, y0, x1, y1 = map(float, box)  # a reader's may be NumPy's, which JSON does not take
    return x0, y0, x1, y1
