"""A picture as PNG. Pillow does not smooth lines, so it is drawn larger and then reduced."""

from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from inkwise.formats.markup import clean
from inkwise.ink import Box
from inkwise.render.fonts import runs
from inkwise.render.picture import Bitmap, Item, Layer, Lines, Picture, Rectangle, Text

SMALL_PICTURE = 3_000_000  # pixels, under which finer smoothing is cheap


def encode_png(picture: Picture) -> bytes:
    width, height = picture.frame.size
    zoom = 3 if width * height < SMALL_PICTURE else 2
    image = Image.new("RGB", (width * zoom, height * zoom), picture.background)
    _paint(image, picture.items, zoom, 0, 0)
    file, metadata = BytesIO(), PngInfo()
    if picture.title:
        metadata.add_itxt("Title", clean(picture.title, "\ufffd"))
    image.reduce(zoom).save(file, "PNG", compress_level=3, pnginfo=metadata)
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
                for y, row in item.rows():
                    pieces = runs(row, max(size * zoom, 1))
                    start = (x + left) * zoom - centred * sum(font.getlength(t) for t, font in pieces) / 2
                    for text, font in pieces:
                        draw.text((start, (y + top) * zoom), text, colour, font, "ls")
                        start += font.getlength(text)
            case Bitmap(data, box):
                _paste(image, data, *pixels(box))
            case Layer(children, _, _, (x, y)):
                _paint(image, children, zoom, left + x, top + y)


def _paste(image: Image.Image, data: bytes, x0: int, y0: int, x1: int, y1: int) -> None:
    """Scales only the part that shows. A picture that cannot be decoded leaves a gap, as it does in SVG."""
    left, top, right, bottom = max(x0, 0), max(y0, 0), min(x1, image.width), min(y1, image.height)
    if left < right and top < bottom:
        with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            whole = Image.open(BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP")).convert("RGBA")
            across, down = whole.width / (x1 - x0), whole.height / (y1 - y0)
            shown = ((left - x0) * across, (top - y0) * down, (right - x0) * across, (bottom - y0) * down)
            part = whole.resize((right - left, bottom - top), box=shown)
            image.paste(part, (left, top), part)
