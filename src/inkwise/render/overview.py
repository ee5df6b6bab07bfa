"""A page coloured by its labels."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from inkwise.ink import Stroke
from inkwise.render.picture import Frame, Item, Layer, Lines, Picture, Rectangle, box_around, legible_scale
from inkwise.render.tags import Tag, place_tags

PAGE_SIDE = 1200
PEN = 1.7
WORTH_A_GUESS = 0.3
TEXT_COLOUR = "#1e293b"
UNLABELLED_COLOUR = "#b6bcc6"
OBJECT_COLOURS = (
    *("#e8590c", "#1c7ed6", "#2f9e44", "#d6336c", "#7048e8", "#0c8599"),
    *("#b8860b", "#ae3ec9", "#5c940d", "#c92a2a", "#4263eb", "#a0522d"),
)
OUTLINES = {  # the colour and the padding of each type of group, outermost first
    "figure": ("#f59f00", 9),
    "block": ("#9775fa", 6),
    "line": ("#4dabf7", 3.5),
    "word": ("#38d9a9", 1.5),
}


def overview(
    strokes: Sequence[Stroke], labels: Mapping[str, Any], side: int | None = None, *, outlines: bool = False
) -> Picture:
    """Draws a result, or true labels, in `side` pixels or as large as the handwriting needs.

    With `outlines`, every group also has a box, in a layer named for its type.
    """
    frame = Frame.around(strokes, None, 30, side or PAGE_SIDE, least=0 if side else legible_scale(strokes))
    lines = frame.lines(strokes)
    pen = PEN if side is None else PEN * 0.75
    groups = [group for group in labels.get("groups", ()) if group["strokes"]]
    kinds = labels.get("kinds") or [None] * len(strokes)
    objects = [group for group in groups if group["type"] == "object"]
    in_objects = {stroke for group in objects for stroke in group["strokes"]}

    def loose(kind: str | None, colour: str) -> Lines:
        return Lines(
            [line for n, line in enumerate(lines) if kinds[n] == kind and n not in in_objects], colour, pen
        )

    drawn: list[Item] = [loose("drawing", OBJECT_COLOURS[0]), loose(None, UNLABELLED_COLOUR)]
    tags = []
    for group, colour in zip(objects, cycle(OBJECT_COLOURS)):
        ink = Lines([lines[stroke] for stroke in group["strokes"]], colour, pen * 1.2)
        drawn.append(Layer([ink], title=_title(group)))
        if caption := _caption(group):
            tags.append(Tag(caption, ink, is_sure=bool(group.get("name"))))
    items: list[Item] = [
        Layer([loose("text", TEXT_COLOUR)], "handwriting"),
        Layer(drawn, "drawing"),
        Layer(place_tags(tags, lines, frame.size, 13 if side is None else 10), "names"),
    ]
    if outlines:
        for group_type, (colour, pad) in OUTLINES.items():
            members = [
                [lines[n] for n in group["strokes"]] for group in groups if group["type"] == group_type
            ]
            items.append(
                Layer([Rectangle(box_around(ink, pad), colour) for ink in members], f"{group_type}s")
            )
        boxes = [(box_around([lines[n] for n in group["strokes"]], 4), _title(group)) for group in objects]
        # Small objects come last, so that the pointer finds them inside large ones.
        boxes.sort(key=lambda pair: pair[0][0] + pair[0][1] - pair[0][2] - pair[0][3])
        items.append(
            Layer([Layer([Rectangle(box, "#868e96")], title=title) for box, title in boxes], "objects")
        )
    return Picture(frame, items)


def _caption(group: Mapping[str, Any]) -> str:
    best = group.get("alternatives")
    name = group.get("name") or (f"{best[0][0]}?" if best and best[0][1] >= WORTH_A_GUESS else "")
    return f"{name} {group['confidence']:.0%}" if name and group.get("confidence") is not None else name


def _title(group: Mapping[str, Any]) -> str:
    guesses = ", ".join(f"{name} {probability:.0%}" for name, probability in group.get("alternatives", ()))
    return f"{group.get('name') or 'not sure'}\n{guesses}".strip()
