"""The sheet that an export puts a page's ink on."""

from dataclasses import dataclass
from statistics import median
from typing import Self

from inkwise.ink import Page, background_for, union_box

A4 = (0, 0, 595, 842)


@dataclass(frozen=True)
class Paper:
    x: float
    y: float
    width: float
    height: float
    colour: str
    pen: float  # the width of a stroke that has none

    @classmethod
    def under(cls, page: Page) -> Self:
        """The page's own sheet if all its ink is on it, and else one with a margin round the ink."""
        boxes = [stroke.box for stroke in page.strokes]
        x0, y0, x1, y1 = union_box([*boxes, (0, 0, *page.size)] if page.size else boxes or [A4])
        side = max(x1 - x0, y1 - y0) or 100
        margin = 0 if (x1 - x0, y1 - y0) == page.size and x1 > x0 and y1 > y0 else side / 25
        typical = median([max(box[2] - box[0], box[3] - box[1]) for box in boxes] or [0])
        inks = [stroke.colour or "#000000" for stroke in page.strokes]
        # Ink of the sheet's own colour, which may have lain on a picture, would vanish.
        choices = (page.paper or background_for(inks), "#b0b0b0", "#a0a8b0")
        colour = next((choice for choice in choices if choice not in inks), choices[0])
        pen = min(typical / 12, side / 300) or side / 300
        return cls(x0 - margin, y0 - margin, x1 - x0 + 2 * margin, y1 - y0 + 2 * margin, colour, pen)
