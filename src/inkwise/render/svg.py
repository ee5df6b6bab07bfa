"""A picture as SVG."""

import html
from base64 import b64encode

from inkwise.formats.markup import clean
from inkwise.formats.output import PICTURE_MARK
from inkwise.render.picture import Bitmap, Item, Layer, Lines, Picture, Rectangle, Text


def encode_svg(picture: Picture) -> str:
    width, height = picture.frame.size
    title = f"<title>{escape(picture.title)}</title>\n" * bool(picture.title)
    return (
        f'<svg {PICTURE_MARK} xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" fill="none" stroke-linecap="round" stroke-linejoin="round" '
        'font-family="Helvetica, Arial, sans-serif">\n'
        f'{title}<rect width="{width}" height="{height}" fill="{picture.background}"/>\n'
        f"{''.join(map(_element, picture.items))}</svg>\n"
    )


def escape(text: str) -> str:
    """Text that stays text in XML and HTML, in content and in attributes."""
    return html.escape(clean(text, "\ufffd"))


def _element(item: Item) -> str:
    match item:
        case Lines(lines, colour, width):
            path = "".join("M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in line.tolist()) for line in lines)
            return f'<path stroke="{escape(colour)}" stroke-width="{width:.2f}" d="{path}"/>\n'
        case Rectangle(_, outline, fill):
            return f'<rect {_place(item)} rx="4" stroke="{outline or "none"}" fill="{fill or "none"}"/>\n'
        case Text(_, (x, _), size, colour, centred):
            style = f'font-size="{size:.1f}" fill="{escape(colour)}"' + ' text-anchor="middle"' * centred
            return "".join(
                f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(row)}</text>\n' for y, row in item.rows()
            )
        case Bitmap(data):
            # Viewers tell one raster format from another by its bytes.
            link = f"data:image/png;base64,{b64encode(data).decode()}"
            return f'<image {_place(item)} preserveAspectRatio="none" href="{link}"/>\n'
        case Layer(items, name, title, (x, y)):
            attributes = f' class="{name}"' * bool(name) + f' transform="translate({x} {y})"' * bool(x or y)
            hover = f"<title>{escape(title)}</title>" * bool(title)
            return f"<g{attributes}>{hover}{''.join(map(_element, items))}</g>\n"


def _place(item: Rectangle | Bitmap) -> str:
    x0, y0, x1, y1 = item.box
    return f'x="{x0:.1f}" y="{y0:.1f}" width="{x1 - x0:.1f}" height="{y1 - y0:.1f}"'
