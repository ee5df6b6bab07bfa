"""Puts each name beside what it names, where it covers no ink."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from inkwise.geometry.polylines import bounds, resample
from inkwise.ink import Box, Points
from inkwise.render.colours import CLEAR, WHITE, contrast, opposite
from inkwise.render.picture import Item, Rectangle, Text, text_width

CELL = 3  # pixels to a cell of the map of what is taken
GAP = 7
STOPS = 12  # places tried along the top of a frame, and along its bottom
SMALLEST_GUESS = 4  # text heights; smaller objects get a tag only if their name is sure


@dataclass(frozen=True, slots=True)
class Tag:
    text: str
    colour: str
    ink: Sequence[Points]
    is_filled: bool = True
    is_guess: bool = False
    frame: Box | None = None  # if the ink has one, the tag goes on that

    @property
    def extent(self) -> float:
        low, high = bounds(self.ink)
        return float((high - low).max())


def place_tags(
    tags: Sequence[Tag], lines: Sequence[Points], size: tuple[int, int], font: int, paper: str
) -> list[Item]:
    """Earlier tags choose first. One that finds no free place is left to the hover text."""
    if not tags:
        return []
    image = Image.new("1", (size[0] // CELL + 1, size[1] // CELL + 1))
    draw = ImageDraw.Draw(image)
    for line in lines:
        draw.line((line / CELL).ravel().tolist(), 1)
    taken = np.array(image)

    def under(box: Box) -> np.ndarray:
        x0, y0, x1, y1 = (int(value / CELL) for value in box)
        return taken[max(y0 - 1, 0) : y1 + 2, max(x0 - 1, 0) : x1 + 2]

    items: list[Item] = []
    for tag in tags:
        if tag.is_guess and tag.extent < SMALLEST_GUESS * font:
            continue
        width, height = text_width(tag.text, font) + 1.2 * font, font * 1.4
        corners = _on_frame(tag.frame, width, height) if tag.frame else _beside(tag.ink, width, height)
        inside = np.minimum(corners, (size[0] - width - 1, size[1] - height - 1)).clip(1)
        places = ((x, y, x + width, y + height) for x, y in inside.tolist())
        if box := next((place for place in places if not under(place).any()), None):
            under(box)[:] = True
            items += _drawn(tag, box, font, paper)
    return items


def _drawn(tag: Tag, box: Box, font: int, paper: str) -> list[Item]:
    fill, letters = paper, tag.colour
    if tag.is_filled:
        fill, letters = tag.colour, WHITE if contrast(WHITE, tag.colour) > CLEAR else opposite(tag.colour)
    at = ((box[0] + box[2]) / 2, box[1] + font * 0.15)
    return [Rectangle(box, tag.colour, fill), Text(tag.text, at, font, letters, centred=True)]


def _on_frame(frame: Box, width: float, height: float) -> list[tuple[float, float]]:
    """Top left corners for a tag: along the frame's top and bottom, outside and inside, then at its sides."""
    x0, y0, x1, y1 = frame
    across = np.linspace(x0, max(x1 - width, x0), STOPS).tolist()
    down = np.linspace(y0, max(y1 - height, y0), STOPS).tolist()
    corners = [(x, y) for y in (y0 - height, y0, y1, y1 - height) for x in across]
    return corners + [(x, y) for x in (x1, x0 - width, x0, x1 - width) for y in down]


def _beside(ink: Sequence[Points], width: float, height: float) -> list[tuple[float, float]]:
    """Top left corners for a tag, beside the ink that is nearest the middle of each side of its own box."""
    points = np.concatenate([resample(line, 33) for line in ink])
    (x0, y0), (x1, y1) = points.min(axis=0), points.max(axis=0)
    middles = ((x0 + x1) / 2, y0), ((x0 + x1) / 2, y1), (x1, (y0 + y1) / 2), (x0, (y0 + y1) / 2)
    top, bottom, right, left = (points[np.hypot(*(points - middle).T).argmin()] for middle in middles)
    corners: list[tuple[float, float]] = []
    for gap in (GAP, 2 * GAP):
        sides = [(right[0] + gap, right[1] - height / 2), (left[0] - width - gap, left[1] - height / 2)]
        ends = [
            corner
            for share in (0.5, 0, 1)
            for corner in (
                (top[0] - width * share, top[1] - height - gap),
                (bottom[0] - width * share, bottom[1] + gap),
            )
        ]
        corners += sides + ends if y1 - y0 > 2 * (x1 - x0) else ends + sides
    return corners
