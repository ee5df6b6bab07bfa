"""Puts each object's name beside it, where it covers the least ink."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from inkwise.geometry.polylines import resample
from inkwise.ink import Box, Points
from inkwise.render.picture import Item, Lines, Rectangle, Text

CELL = 3  # pixels to a cell of the map of what is taken
GAP = 7
TAKEN_BY_TAG = 255
MOST_INK = 0.12  # of a tag's area; a name with no better place is left to the hover text
SMALLEST_GUESS = 4  # text heights; smaller objects get a tag only if their name is sure


@dataclass(frozen=True, slots=True)
class Tag:
    text: str
    ink: Lines
    is_sure: bool


def place_tags(tags: Sequence[Tag], lines: Sequence[Points], size: tuple[int, int], font: int) -> list[Item]:
    if not tags:
        return []
    image = Image.new("L", (size[0] // CELL + 1, size[1] // CELL + 1))
    draw = ImageDraw.Draw(image)
    for line in lines:
        draw.line((line / CELL).ravel().tolist(), 1)
    taken = np.array(image)

    def under(box: Box) -> np.ndarray:
        x0, y0, x1, y1 = (int(value / CELL) for value in box)
        return taken[y0 : y1 + 1, x0 : x1 + 1]

    items: list[Item] = []
    points = [np.concatenate([resample(line, 33) for line in tag.ink.lines]) for tag in tags]
    extents = [np.ptp(ink, axis=0).max() for ink in points]
    for index in sorted(range(len(tags)), key=lambda n: (not tags[n].is_sure, -extents[n])):
        tag, colour = tags[index], tags[index].ink.colour
        if not tag.is_sure and extents[index] < SMALLEST_GUESS * font:
            continue
        places = _places(points[index], font * (0.53 * len(tag.text) + 1.2), font * 1.4, size)
        box = min(places, key=lambda place: under(place).mean())
        if under(box).mean() <= MOST_INK and under(box).max() < TAKEN_BY_TAG:
            under(box)[:] = TAKEN_BY_TAG
            fill, letters = (colour, "#ffffff") if tag.is_sure else ("#ffffff", colour)
            at = ((box[0] + box[2]) / 2, box[1] + font * 0.15)
            items += [Rectangle(box, colour, fill), Text(tag.text, at, font, letters, centred=True)]
    return items


def _places(points: Points, width: float, height: float, size: tuple[int, int]) -> list[Box]:
    """Boxes inside the picture, beside the ink that is nearest the middle of each side of its own box."""
    (x0, y0), (x1, y1) = points.min(axis=0), points.max(axis=0)
    middles = ((x0 + x1) / 2, y0), ((x0 + x1) / 2, y1), (x1, (y0 + y1) / 2), (x0, (y0 + y1) / 2)
    top, bottom, right, left = (points[np.hypot(*(points - middle).T).argmin()] for middle in middles)
    corners = [(right[0] + GAP, right[1] - height / 2), (left[0] - width - GAP, left[1] - height / 2)]
    for share in (1, 0, 0.5):
        corners[:0] = (
            (top[0] - width * share, top[1] - height - GAP),
            (bottom[0] - width * share, bottom[1] + GAP),
        )
    if y1 - y0 > 2 * (x1 - x0):
        corners = corners[-2:] + corners[:-2]
    inside = np.minimum(corners, (size[0] - width - 1, size[1] - height - 1)).clip(1)
    return [(x, y, x + width, y + height) for x, y in inside.tolist()]
