"""Pictures of ink and of results: built once as a Picture, then written as SVG or PNG."""

from inkwise.analysis import Analysis
from inkwise.errors import InkError
from inkwise.render.colours import paper_of
from inkwise.render.overview import overview
from inkwise.render.picture import Picture
from inkwise.render.png import encode_png
from inkwise.render.report import to_html
from inkwise.render.svg import encode_svg
from inkwise.render.tiles import TILE, crop, sheet

__all__ = [
    "SUFFIXES",
    "TILE",
    "Picture",
    "crop",
    "encode",
    "overview",
    "paper_of",
    "picture_of",
    "sheet",
    "to_html",
    "to_png",
    "to_svg",
]

SUFFIXES = (".svg", ".png")


def picture_of(analysis: Analysis) -> Picture:
    """Handwriting in one colour and each object in its own, with tags, on the page's own paper."""
    return overview(analysis.page.strokes, analysis.to_dict(), paper=paper_of(analysis.page))


def to_svg(analysis: Analysis) -> str:
    """The picture of an analysis, as SVG."""
    return encode_svg(picture_of(analysis))


def to_png(analysis: Analysis) -> bytes:
    """The picture that `to_svg` gives, as PNG."""
    return encode_png(picture_of(analysis))


def encode(picture: Picture, suffix: str) -> bytes:
    """The bytes of a file with that ending. Raises InkError unless it is one of SUFFIXES."""
    if suffix.lower() not in SUFFIXES:
        raise InkError(f"a picture's name must end in .svg or .png, not {suffix!r}")
    return encode_png(picture) if suffix.lower() == ".png" else encode_svg(picture).encode()
