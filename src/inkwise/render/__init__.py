"""Pictures of ink and of results: built once as a Picture, then written as SVG or PNG."""

from inkwise.analysis import Analysis
from inkwise.errors import InkError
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
    "sheet",
    "to_html",
    "to_png",
    "to_svg",
]

SUFFIXES = (".svg", ".png")


def to_svg(analysis: Analysis) -> str:
    """Handwriting in one colour and each object in its own, with its name and probability."""
    return encode_svg(overview(analysis.page.strokes, analysis.to_dict()))


def to_png(analysis: Analysis) -> bytes:
    """The picture that `to_svg` gives, as PNG."""
    return encode_png(overview(analysis.page.strokes, analysis.to_dict()))


def encode(picture: Picture, suffix: str) -> bytes:
    """The bytes of a file with that ending. Raises InkError unless it is one of SUFFIXES."""
    if suffix.lower() not in SUFFIXES:
        raise InkError(f"a picture's name must end in .svg or .png, not {suffix!r}")
    return encode_png(picture) if suffix.lower() == ".png" else encode_svg(picture).encode()
