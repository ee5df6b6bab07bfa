"""Cropped pictures of chosen strokes, and sheets of pictures."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain
from statistics import median

from inkwise import ink
from inkwise.ink import Box, Stroke
from inkwise.render.colours import BLACK, WHITE, checked, visible
from inkwise.render.picture import (
    Bitmap,
    Frame,
    Item,
    Layer,
    Lines,
    Picture,
    Rectangle,
    Text,
    legible_scale,
    text_width,
)

TILE = 260
CROP_SIDE = 800
PEN = 2.2
WIDEST_PEN = 6
MARGIN = 16
GAP = 14
CAPTION_SIZE = 12
CAPTION_COLOUR = "#475569"


def crop(
    strokes: Sequence[Stroke],
    box: Box | None = None,
    *,
    plain: bool = False,
    side: int | None = None,
    insets: Iterable[ink.TypedText | ink.Picture] = (),
    paper: str | None = None,
    backdrop: ink.Backdrop | None = None,
) -> Picture:
    """The strokes in their own colours and widths or, if `plain`, black on white in an even pen.

    `box` (by default, the strokes') and `insets`, which lie under the ink, are in the page's units.
    A `backdrop` is shown in place of the insets.
    Ink that would be lost in the `paper` is made darker or lighter.
    """
    if side:
        frame = Frame.around(strokes, box, MARGIN, side)
    else:
        # A small thing is not blown up until its pen is a smear, or its letters are too large for the pen.
        least, widths = legible_scale(strokes), [stroke.width for stroke in strokes if stroke.width]
        most = 2.5 * least if plain else WIDEST_PEN / median(widths) if widths else 0
        frame = Frame.around(strokes, box, MARGIN, CROP_SIDE, least, most or math.inf)
    paper = WHITE if plain else paper or ink.background_for([checked(s.colour) or BLACK for s in strokes])
    if backdrop:
        x0, y0 = (start - frame.margin / frame.scale for start in frame.origin)
        shown = (x0, y0, x0 + frame.size[0] / frame.scale, y0 + frame.size[1] / frame.scale)
        insets = [backdrop.picture(shown, frame.scale)]
    items: list[Item] = [_in_pixels(inset, frame, paper) for inset in insets]
    colours = [BLACK if plain else visible(stroke.colour, paper) for stroke in strokes]
    for stroke, line, colour in zip(strokes, frame.lines(strokes), colours, strict=True):
        width = PEN if plain or not stroke.width else min(max(stroke.width * frame.scale, 1), 2 * MARGIN)
        items.append(Lines([line], colour, width))
    return Picture(frame, items, paper)


def sheet(tiles: Sequence[tuple[Picture, str]], columns: int | None = None) -> Picture:
    """Pictures in rows, each over its caption. A caption may have several lines."""
    columns = columns or max(math.ceil(math.sqrt(len(tiles))), 1)
    width = max([TILE, *(picture.frame.size[0] for picture, _ in tiles)])
    items: list[Item] = []
    top = GAP
    for first in range(0, len(tiles), columns):
        row = tiles[first : first + columns]
        height = max(picture.frame.size[1] for picture, _ in row)
        for column, (picture, caption) in enumerate(row):
            centred = ((width - picture.frame.size[0]) / 2, (height - picture.frame.size[1]) / 2)
            card: list[Item] = [
                Rectangle((0, 0, width, height), "#d9dee5", picture.background),
                Layer(picture.items, at=centred),
                Text(_shortened(caption, width), (2, height + 5), CAPTION_SIZE, CAPTION_COLOUR),
            ]
            items.append(Layer(card, title=caption, at=(GAP + column * (width + GAP), top)))
        top += height + GAP + 15 * max(len(caption.splitlines()) for _, caption in row) + 5
    return Picture(Frame((GAP + columns * (width + GAP), top)), items, "#f3f5f8")


def _in_pixels(inset: ink.TypedText | ink.Picture, frame: Frame, paper: str) -> Item:
    (x0, y0), (x1, y1) = frame.apply([inset.box[:2], inset.box[2:]]).tolist()
    if isinstance(inset, ink.Picture):
        return Bitmap(inset.data, (x0, y0, x1, y1))
    return Text(
        inset.text, (x0, y0), min(inset.size * frame.scale, min(frame.size)), visible(inset.colour, paper)
    )


def _shortened(caption: str, width: int) -> str:
    """Keeps the end of a long line, where a path has its file name."""

    def fitted(row: str) -> str:
        choices = chain([row], (f"...{row[start:]}" for start in range(max(len(row) - width, 1), len(row))))
        return next(choice for choice in choices if text_width(choice, CAPTION_SIZE) <= width)

    return "\n".join(map(fitted, caption.splitlines()))
