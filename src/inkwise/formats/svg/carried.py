"""A picture of an analysis as SVG, which carries its page so that it reads back as the same ink."""

from collections.abc import Iterator
from html import escape

from inkwise.formats import markup
from inkwise.formats.pages import page_from_dict, page_to_dict
from inkwise.formats.source import Source, decode_json, encode_json
from inkwise.ink import Page

_ID = "inkwise-ink"


def with_page(svg: bytes, page: Page) -> bytes:
    """The picture with the page's ink, paper and corrections in its metadata."""
    ink = Page(page.strokes, size=page.size, paper=page.paper, corrections=page.corrections)
    text = escape(markup.clean(encode_json(page_to_dict(ink)).decode()), quote=False)
    start, end, _ = svg.rpartition(b"</svg>")
    return start + f'<metadata id="{_ID}">{text}</metadata>\n'.encode() + end + b"\n"


def read(source: Source) -> Iterator[Page]:
    page = page_from_dict(decode_json(source.xml.findtext(f"{{*}}metadata[@id='{_ID}']", "")))
    source.tally(page.strokes)
    yield page
