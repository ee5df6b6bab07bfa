"""A picture as PNG. Pillow does not smooth lines, so it is drawn larger and then reduced."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkwise.ink import Box
from inkwise.render.picture import Bitmap, Item, Layer, Lines, Picture, Rectangle, Text

SMALL_PICTURE = 3_000_000  # pixels, under which finer smoothing is cheap

_font = lru_cache(maxsize=32)(ImageFont.load_default)


def encode_png(picture: Picture) -> bytes:
    width, height = picture.frame.size
    zoom = 3 if width * height < SMALL_PICTURE else 2
    image = Image.new("RGB", (width * zoom, height * zoom), picture.background)
    _paint(image, picture.items, zoom, 0, 0)
    file = BytesIO()
    image.reduce(zoom).save(file, "PNG", compress_level=3)
    return file.getvalue()


def _paint(image: Image.Image, items: Sequence[Item], zoom: int, left: float, top: float) -> None:
    def pixels(box: Box) -> list[int]:
        return [round((value + shift) * zoom) for value, shift in zip(box, (left, top) * 2, strict=True)]

    draw = ImageDraw.Draw(image)
    for item in items:
        match item:
            case Lines(lines, colour, width):
                thickness = max(round(width * zoom), 1)
                radius = (thickness - 1) / 2
                for line in lines:
                    points = np.rint(np.add(line, (left, top)) * zoom)
                    draw.line(points.ravel().tolist(), colour, thickness)
                    for x, y in points.tolist():
                        draw.ellipse((x - radius, y - radius, x + radius, y + radius), colour)
            case Rectangle(box, outline, fill):
                draw.rounded_rectangle(pixels(box), 4 * zoom, fill, outline, zoom)
            case Text(_, (x, _), size, colour, centred):
                font, anchor = _font(max(size * zoom, 1)), "ms" if centred else "ls"
                for y, row in item.rows():
                    draw.text(((x + left) * zoom, (y + top) * zoom), row, colour, font, anchor)
            case Bitmap(data, box):
                x0, y0, x1, y1 = pixels(box)
                # An embedded picture that cannot be decoded leaves a gap, as it does in SVG.
                with suppress(OSError, Image.DecompressionBombError):
                    inset = (
                        Image.open(BytesIO(data)).convert("RGBA").resize((max(x1 - x0, 1), max(y1 - y0, 1)))
                    )
                    image.paste(inset, (x0, y0), inset)
            case Layer(children, _, _, (x, y)):
                _paint(image, children, zoom, left + x, top + y)
