"""Writes the pages of a PDF: a picture, and invisible words in fonts that can stand for any character."""

import io
from collections.abc import Iterable
from typing import Any

import PIL.Image
from anyascii import anyascii
from pypdf import PageObject, PdfWriter
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    IndirectObject,
    NameObject,
    NumberObject,
    PdfObject,
    StreamObject,
)

from inkwise.formats.plane import Matrix
from inkwise.formats.searchable.placing import GLYPH_WIDTH, Placed
from inkwise.render.picture import Bitmap, Item, Lines, Picture, Text
from inkwise.render.tiles import MARGIN

MARK = "Inkwise"  # on the invisible words, by which a later run knows them
FAR = 30_000  # points, beyond any page
CODES = range(33, 127)  # that one font has for characters, besides the space


class Document:
    def __init__(self, original: bytes | None = None) -> None:
        if original:
            self._writer = PdfWriter(io.BytesIO(original), incremental=True)
        else:
            self._writer = PdfWriter()
            self._writer.add_metadata({"/Producer": "inkwise"})
        self._characters: dict[str, int] = {}  # each has a place in one of the invisible fonts
        self._fonts = DictionaryObject()
        self._shared_fonts = self._stored(self._fonts)

    def add_page(
        self,
        size: tuple[float, float],
        words: Iterable[Placed],
        picture: Picture | None = None,
        shrink: float = 1,
    ) -> None:
        """`shrink` takes the picture's pixels to points."""
        page, images = self._writer.add_page(PageObject.create_blank_page(None, *size)), dict[str, Any]()
        rows = [f"q 1 0 0 -1 0 {size[1]:.3f} cm"]
        if picture:
            rows.append(f"q {_colour(picture.background)} rg 0 0 {size[0]:.3f} {size[1]:.3f} re f 1 J 1 j")
            rows.append(f"{shrink:.6f} 0 0 {shrink:.6f} {-MARGIN * shrink:.3f} {-MARGIN * shrink:.3f} cm")
            rows += [*(self._drawn(item, images) for item in picture.items), "Q"]
        rows += [self._invisible(words), "Q"]
        page[NameObject("/Resources")] = _pdf({"/Font": self._shared_fonts, "/XObject": images})
        page[NameObject("/Contents")] = self._stream("\n".join(rows).encode(), {})

    def add_words(self, index: int, words: Iterable[Placed], to_page: Matrix) -> None:
        """To a page that is there. They come before its contents, whatever state those may leave behind."""
        page = self._writer.pages[index]
        fields = {
            "/Subtype": "/Form",
            "/BBox": [-FAR, -FAR, FAR, FAR],
            "/Resources": {"/Font": self._shared_fonts},
        }
        form = self._stream(self._invisible(words).encode(), fields)
        resources = _entry(page, "/Resources")  # a copy, since pages may share theirs
        name = f"/{MARK}{form.idnum}"
        page[NameObject("/Resources")] = _pdf(
            resources | {"/XObject": _entry(resources, "/XObject") | {name: form}}
        )
        matrix = " ".join(f"{value:.4f}" for value in to_page[:2].T.ravel())
        own = page.raw_get("/Contents") if "/Contents" in page else ArrayObject()
        streams = several if isinstance(several := own.get_object(), list) else [own]
        page[NameObject("/Contents")] = _pdf(
            [self._stream(f"q {matrix} cm {name} Do Q\n".encode(), {}), *streams]
        )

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
        self._writer.write(file := io.BytesIO())
        return file.getvalue()

    def _invisible(self, words: Iterable[Placed]) -> str:
        rows = (
            f"{' '.join(f'{n:.3f}' for n in word.matrix)} Tm {self._shown(word.text + ' ')}" for word in words
        )
        return "\n".join([f"/{MARK} BMC BT 3 Tr", *rows, "ET EMC"])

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

    def _stream(self, data: bytes, fields: dict[str, Any]) -> IndirectObject:
        stream = StreamObject()
        stream.set_data(data)
        stream.update(_pdf(fields))
        return self._stored(stream.flate_encode())

    def _stored(self, value: PdfObject) -> IndirectObject:
        return self._writer._add_object(value)  # pypdf has no public way to make a reference


def _entry(owner: dict[str, Any], key: str) -> dict[str, Any]:
    """A plain copy of the dictionary under that key, or an empty one."""
    value = owner[key].get_object() if key in owner else None
    return dict(value.items()) if isinstance(value, dict) else {}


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
