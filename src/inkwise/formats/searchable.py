"""A PDF of the ink as vectors, with an invisible word under each written one."""

import io
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import PIL.Image
from anyascii import anyascii
from pypdf import PageObject, PdfWriter
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    PdfObject,
    StreamObject,
)

from inkwise import render
from inkwise.analysis import Analysis, Group
from inkwise.ink import Box, Page, union_box
from inkwise.render.picture import Bitmap, Frame, Item, Lines, Text, legible_scale
from inkwise.render.tiles import MARGIN

A4 = (595.0, 842.0)
LONGEST_SIDE = 7900  # points; viewers refuse pages over 14,400
PAPER_SIDES = (200, 1500)  # a page whose longer side lies between these is taken to be measured in points
PIXELS_A_POINT = 2  # of the picture that is drawn, which sets the thinnest pen
GLYPH_WIDTH = 0.5  # of every invisible character, in font sizes
DESCENT = 0.2
CODES = range(33, 127)  # that one font has for characters, besides the space


def export(analyses: Sequence[Analysis]) -> bytes:
    """A page for each analysis, which must have been read."""
    document = _Document()
    for analysis in analyses:
        page = analysis.page
        (x0, y0, x1, y1), scale = _sheet(page)
        side = round(max(x1 - x0, y1 - y0) * scale * PIXELS_A_POINT) + 2 * MARGIN
        paper = render.paper_of(page)
        picture = render.crop(page.strokes, (x0, y0, x1, y1), side=side, insets=page.insets, paper=paper)
        sheet = Frame((1, 1), (x0, y0), scale)
        document.add_page(((x1 - x0) * scale, (y1 - y0) * scale), analysis, sheet, picture)
    if not analyses:
        document.writer.add_blank_page(*A4)
    return document.encoded()


def words_pdf(analyses: Sequence[Analysis]) -> bytes:
    """Pages of the analyses' own sizes that hold only the invisible words, to lay over other pages."""
    document = _Document()
    for analysis in analyses:
        document.add_page(analysis.page.size or A4, analysis, Frame((1, 1)), None)
    return document.encoded()


def _sheet(page: Page) -> tuple[Box, float]:
    """What to print, which takes in any ink beyond the page's edge, and the points to a unit."""
    boxes = [each.box for each in (*page.strokes, *page.insets)]
    paper = [(0.0, 0.0, *(page.size or A4))] if page.size or not boxes else []
    x0, y0, x1, y1 = union_box(boxes + paper)
    longest = max(x1 - x0, y1 - y0) or 1.0
    is_in_points = paper and PAPER_SIDES[0] <= max(paper[0]) <= PAPER_SIDES[1]
    scale = 1.0 if is_in_points else 0.7 * legible_scale(page.strokes) or A4[1] / longest
    scale = min(scale, LONGEST_SIDE / longest)
    pad = 0 if paper == [(x0, y0, x1, y1)] else 24 / scale
    return (x0 - pad, y0 - pad, x1 + pad, y1 + pad), scale


class _Document:
    def __init__(self) -> None:
        self.writer = PdfWriter()
        self._characters: dict[str, int] = {}  # each has a place in one of the invisible fonts
        self._fonts = DictionaryObject()
        self._shared_fonts = self._stored(self._fonts)

    def add_page(
        self, size: tuple[float, float], analysis: Analysis, sheet: Frame, picture: render.Picture | None
    ) -> None:
        """`sheet` takes the analysis's units to points from the top left."""
        page, images = self.writer.add_page(PageObject.create_blank_page(None, *size)), dict[str, Any]()
        rows = [f"q 1 0 0 -1 0 {size[1]:.3f} cm"]
        if picture:
            shrink = sheet.scale / picture.frame.scale
            rows.append(f"q {_colour(picture.background)} rg 0 0 {size[0]:.3f} {size[1]:.3f} re f 1 J 1 j")
            rows.append(f"{shrink:.6f} 0 0 {shrink:.6f} {-MARGIN * shrink:.3f} {-MARGIN * shrink:.3f} cm")
            rows += [*(self._drawn(item, images) for item in picture.items), "Q"]
        rows += ["BT 3 Tr", *self._words(analysis, sheet), "ET Q"]
        page[NameObject("/Resources")] = _pdf({"/Font": self._shared_fonts, "/XObject": images})
        page[NameObject("/Contents")] = self._stream("\n".join(rows).encode(), {})

    def encoded(self) -> bytes:
        characters = list(self._characters)
        font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
        self._fonts.update(_pdf({"/Typed": font | {"/Encoding": "/WinAnsiEncoding"}}))
        # Every viewer has Helvetica. Its glyphs are never drawn, and ToUnicode says what each code means.
        for number, first in enumerate(range(0, len(characters), len(CODES))):
            meanings = {32: " "} | dict(zip(CODES, characters[first:], strict=False))
            own = {
                "/FirstChar": 32,
                "/LastChar": CODES[-1],
                "/Widths": [round(1000 * GLYPH_WIDTH)] * (len(CODES) + 1),
            }
            own["/ToUnicode"] = self._stream(_to_unicode(meanings), {})
            self._fonts.update(_pdf({f"/Ink{number}": self._stored(_pdf(font | own))}))
        self.writer.add_metadata({"/Producer": "inkwise"})
        self.writer.write(file := io.BytesIO())
        return file.getvalue()

    def _words(self, analysis: Analysis, sheet: Frame) -> Iterator[str]:
        words: defaultdict[int | None, list[Group[int]]] = defaultdict(list)
        for word in analysis.words:
            if word.text:
                words[word.parent].append(word)
        for index, line in enumerate(analysis.groups):
            if line.type == "line" and line.text:
                yield from self._line(line, words[index] or [line], analysis.page, sheet)

    def _line(self, line: Group[int], words: list[Group[int]], page: Page, sheet: Frame) -> Iterator[str]:
        """The words share a baseline and a size, or viewers would not take them for one line."""
        x0, y0, x1, y1 = line.baseline or (0, 0, 1, 0)
        angle = math.atan2(y1 - y0, x1 - x0)
        cos, sin = math.cos(angle), math.sin(angle)
        turn = np.array([[cos, -sin], [sin, cos]])
        inks = [
            sheet.apply(np.concatenate([page.strokes[n].points for n in w.strokes])) @ turn for w in words
        ]
        top, bottom = np.quantile(np.concatenate(inks)[:, 1], [0.01, 0.99])
        size = max(bottom - top, 1.0)
        lefts = [ink[:, 0].min() for ink in inks]
        for word, ink, left, following in zip(words, inks, lefts, [*lefts[1:], math.inf], strict=True):
            text, right = str(word.text), ink[:, 0].max()
            if following > left + 0.4 * size:  # a gap tells viewers where a word ends
                right = min(right, following - 0.2 * size)
            width = max(right - left, 0.1 * size) / (GLYPH_WIDTH * len(text))
            x, y = turn @ (left, bottom - DESCENT * size)
            matrix = (width * cos, width * sin, size * sin, -size * cos, x, y)
            yield f"{' '.join(f'{value:.3f}' for value in matrix)} Tm {self._shown(text + ' ')}"

    def _shown(self, text: str) -> str:
        runs: list[tuple[int, bytearray]] = []
        for character in text:
            font, code = runs[-1][0] if runs else 0, 32
            if not character.isspace():
                font, place = divmod(
                    self._characters.setdefault(character, len(self._characters)), len(CODES)
                )
                code = CODES[place]
            if not runs or runs[-1][0] != font:
                runs.append((font, bytearray()))
            runs[-1][1].append(code)
        return " ".join(f"/Ink{font} 1 Tf <{codes.hex()}> Tj" for font, codes in runs)

    def _drawn(self, item: Item, images: dict[str, Any]) -> str:
        match item:
            case Lines(lines, colour, width):
                paths = [[f"{x:.1f} {y:.1f}" for x, y in line.tolist()] for line in lines]
                steps = " ".join(f"{path[0]} m {' l '.join(path[1:])} l" for path in paths)
                return f"{_colour(colour)} RG {width:.2f} w {steps} S"
            case Text(_, (x, _), size, colour):
                rows = (
                    f"{size:.2f} 0 0 {-size:.2f} {x:.1f} {y:.1f} Tm {_typed(row)}" for y, row in item.rows()
                )
                return f"BT {_colour(colour)} rg /Typed 1 Tf {' '.join(rows)} ET"
            case Bitmap(data, (x0, y0, x1, y1)) if image := self._image(data):
                images[name := f"/Picture{len(images)}"] = image
                return f"q {x1 - x0:.1f} 0 0 {y0 - y1:.1f} {x0:.1f} {y1:.1f} cm {name} Do Q"
        return ""

    def _image(self, data: bytes) -> PdfObject | None:
        try:
            image = PIL.Image.open(io.BytesIO(data)).convert("RGBA")
        except (OSError, ValueError, PIL.Image.DecompressionBombError):
            return None
        fields = {
            "/Subtype": "/Image",
            "/Width": image.width,
            "/Height": image.height,
            "/BitsPerComponent": 8,
        }
        mask = self._stream(image.getchannel("A").tobytes(), fields | {"/ColorSpace": "/DeviceGray"})
        return self._stream(
            image.convert("RGB").tobytes(), fields | {"/ColorSpace": "/DeviceRGB", "/SMask": mask}
        )

    def _stream(self, data: bytes, fields: dict[str, Any]) -> PdfObject:
        stream = StreamObject()
        stream.set_data(data)
        stream.update(_pdf(fields))
        return self._stored(stream.flate_encode())

    def _stored(self, value: PdfObject) -> PdfObject:
        return self.writer._add_object(value)  # pypdf has no public way to make a reference


def _pdf(value: Any) -> Any:
    """Plain dictionaries, lists, names and whole numbers as pypdf's."""
    if isinstance(value, PdfObject):
        return value
    if isinstance(value, dict):
        return DictionaryObject({NameObject(key): _pdf(each) for key, each in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(_pdf, value))
    return NameObject(value) if isinstance(value, str) else NumberObject(value)


def _typed(row: str) -> str:
    """Helvetica shows what it lacks in Latin letters, but searching and copying give the row as typed."""
    shown = b"".join(sign.encode("cp1252", "ignore") or anyascii(sign).encode() for sign in row)
    return f"/Span <</ActualText <feff{_utf16(row)}>>> BDC <{shown.hex()}> Tj EMC"


def _to_unicode(meanings: dict[int, str]) -> bytes:
    pairs = "".join(f"<{code:02x}> <{_utf16(character)}>\n" for code, character in meanings.items())
    return (
        "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n"
        "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
        "/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n"
        "1 begincodespacerange\n<00> <ff>\nendcodespacerange\n"
        f"{len(meanings)} beginbfchar\n{pairs}endbfchar\n"
        "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n"
    ).encode()


def _utf16(text: str) -> str:
    return text.encode("utf-16-be", "replace").hex()


def _colour(colour: str) -> str:
    return " ".join(f"{value / 255:.3f}" for value in bytes.fromhex(colour[1:]))
