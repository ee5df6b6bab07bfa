"""A page coloured by its labels."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle

from inkwise.ink import Box, Points, Stroke
from inkwise.render.colours import CLEAR, WHITE, contrast, mixed, opposite, visible
from inkwise.render.picture import (
    Frame,
    Item,
    Layer,
    Lines,
    Picture,
    Rectangle,
    Text,
    box_around,
    legible_scale,
    text_width,
)
from inkwise.render.summary import Fields, figure_name, notable_objects
from inkwise.render.tags import Tag, place_tags

PAGE_SIDE = 1200
MARGIN = 36
PEN = 1.7
WORTH_A_GUESS = 0.3
TEXT_COLOUR = "#1e293b"
ROLE_COLOURS = {"heading": "#1739c4", "item": "#0b6b50", "formula": "#8a1f9e"}
MARK_COLOUR = "#e03131"
UNLABELLED_COLOUR = "#b6bcc6"
OBJECT_COLOURS = (
    *("#e8590c", "#1c7ed6", "#2f9e44", "#d6336c", "#7048e8", "#0c8599"),
    *("#b8860b", "#5c940d", "#4263eb", "#a0522d"),
)
OUTLINES = {  # the colour and the padding of each type of group, outermost first
    "figure": ("#b86e00", 9),
    "block": ("#9775fa", 6),
    "line": ("#4dabf7", 3.5),
    "word": ("#38d9a9", 1.5),
    "object": ("#868e96", 4),
}


def overview(
    strokes: Sequence[Stroke],
    labels: Fields,
    side: int | None = None,
    *,
    outlines: bool = False,
    paper: str = WHITE,
) -> Picture:
    """Draws a result, or true labels, in `side` pixels or as large as the handwriting needs.

    Figures have a box. With `outlines`, so has every other group, in a layer named for its type.
    """
    least = 0 if side else legible_scale(strokes)
    frame = Frame.around(strokes, None, MARGIN, side or PAGE_SIDE, least)
    page = _LabelledPage(frame.lines(strokes), labels, paper, PEN * 0.75 if side else PEN)
    font = 10 if side else 13
    tags = place_tags(page.tags(), page.lines, frame.size, font, paper)
    items: list[Item] = [
        Layer(page.boxes("figure"), "figures"),
        Layer(page.handwriting(), "handwriting"),
        Layer(page.drawing(), "drawing"),
        *(Layer(page.boxes(name), f"{name}s") for name in OUTLINES if outlines and name != "figure"),
        Layer([*tags, *page.legend(frame.size[1] - 1.4 * font, font)], "names"),
    ]
    return Picture(frame, items, paper)


class _LabelledPage:
    def __init__(self, lines: list[Points], labels: Fields, paper: str, pen: float) -> None:
        self.lines, self._labels, self._paper, self._pen = lines, labels, paper, pen
        self._groups: defaultdict[str, list[Fields]] = defaultdict(list)
        for group in labels.get("groups", ()):
            if group["strokes"]:
                self._groups[group["type"]].append(group)
        colours = cycle(OBJECT_COLOURS)
        self._objects = [
            (group, self._clear(MARK_COLOUR if group.get("category") == "mark" else next(colours)))
            for group in self._groups["object"]
        ]
        # Strokes in no object go by their line's role, or else by their kind.
        in_objects = {n for group in self._groups["object"] for n in group["strokes"]}
        roles = {n: g["role"] for g in self._groups["line"] if g.get("role") for n in g["strokes"]}
        self._loose: defaultdict[str | None, list[Points]] = defaultdict(list)
        for n, kind in enumerate(labels.get("kinds") or [None] * len(lines)):
            if n not in in_objects:
                self._loose[roles[n] if roles.get(n) in ROLE_COLOURS else kind].append(lines[n])

    def handwriting(self) -> list[Item]:
        is_clear = contrast(TEXT_COLOUR, self._paper) > 2 * CLEAR
        plain = Lines(self._loose["text"], TEXT_COLOUR if is_clear else opposite(self._paper), self._pen)
        return [plain, *(Lines(self._loose[role], colour, self._pen) for role, colour in self._roles())]

    def drawing(self) -> list[Item]:
        return [
            Lines(self._loose["drawing"], self._clear(OBJECT_COLOURS[0]), self._pen),
            Lines(self._loose[None], visible(UNLABELLED_COLOUR, self._paper), self._pen),
            *(
                Layer([Lines(self._ink(group), colour, self._pen * 1.2)], title=_title(group))
                for group, colour in self._objects
            ),
        ]

    def boxes(self, group_type: str) -> list[Item]:
        colour = mixed(self._clear(OUTLINES[group_type][0]), self._paper, 0.4 * (group_type == "figure"))
        boxes = [(self._box(group), _title(group)) for group in self._groups[group_type]]
        # Small boxes come last, so that the pointer finds them inside large ones.
        boxes.sort(key=lambda pair: pair[0][0] + pair[0][1] - pair[0][2] - pair[0][3])
        return [Layer([Rectangle(box, colour)], title=title) for box, title in boxes]

    def tags(self) -> list[Tag]:
        """In the order in which they get room: figures, marks, and then other objects."""
        figure_colour = self._clear(OUTLINES["figure"][0])
        figures = [
            Tag(figure_name(group), figure_colour, self._ink(group), frame=self._box(group))
            for group in self._groups["figure"]
            if group.get("name")
        ]
        marks, objects = [], []
        notable = {id(group) for group in notable_objects(self._labels) if group.get("name") != "line"}
        for group, colour in self._objects:
            if group.get("category") == "mark" and group.get("name"):
                marks.append(Tag(group["name"], colour, self._ink(group), is_filled=False))
            elif id(group) in notable and (caption := _caption(group)):
                is_sure = bool(group.get("name"))
                objects.append(Tag(caption, colour, self._ink(group), is_sure, is_guess=not is_sure))
        return figures + marks + sorted(objects, key=lambda tag: (tag.is_guess, -tag.extent))

    def legend(self, top: float, font: int) -> list[Item]:
        """The roles by colour. A tag on each formula would bury a page of mathematics."""
        items: list[Item] = []
        left = 8.0
        for role, colour in self._roles():
            items.append(Text(role, (left, top), font, colour))
            left += text_width(role, font) + font
        return items

    def _roles(self) -> list[tuple[str, str]]:
        return [(r, visible(c, self._paper, 2 * CLEAR)) for r, c in ROLE_COLOURS.items() if self._loose[r]]

    def _ink(self, group: Fields) -> list[Points]:
        return [self.lines[n] for n in group["strokes"]]

    def _box(self, group: Fields) -> Box:
        return box_around(self._ink(group), OUTLINES[group["type"]][1])

    def _clear(self, colour: str) -> str:
        return visible(colour, self._paper, CLEAR)


def _caption(group: Fields) -> str:
    best = group.get("alternatives")
    name = group.get("name") or (f"{best[0][0]}?" if best and best[0][1] >= WORTH_A_GUESS else "")
    return f"{name} {group['confidence']:.0%}" if name and group.get("confidence") is not None else name


def _title(group: Fields) -> str:
    """What shows on hover. The report's search box looks at the first line."""
    if group["type"] == "figure":
        return figure_name(group)
    if group["type"] != "object":
        return f"{group.get('text') or ''}\n{group.get('role') or ''}".strip()
    guesses = ", ".join(f"{name} {probability:.0%}" for name, probability in group.get("alternatives", ()))
    return f"{group.get('name') or '?'}\n{guesses}".strip()
