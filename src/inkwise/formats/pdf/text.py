"""The printed text of a page, line by line."""

import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from inkwise.formats import plane
from inkwise.formats.pdf import contents, pdfium
from inkwise.formats.values import hex_colour
from inkwise.ink import TypedText


def typed_lines(page: pypdfium2.PdfPage) -> Iterator[TypedText]:
    matrix, (width, height) = pdfium.placement(page)
    with closing(page.get_textpage()) as text_page:
        # One character for each index, which the text that PDFium gives whole does not promise.
        character, address = pdfium.function("FPDFText_GetUnicode", "ipi"), pdfium.address(text_page.raw)
        codes = (character(address, index) for index in range(text_page.count_chars()))
        text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
        for line in re.finditer(r"\S[^\r\n]*", text):
            owner = pdfium.address(raw.FPDFText_GetTextObject(text_page, line.start()))
            count = text_page.count_rects(line.start(), len(line[0]))
            if not owner or not count or not contents.is_visible(owner):
                continue
            corners = [corner for index in range(count) for corner in text_page.get_rect(index)]
            x0, y0, x1, y1 = box = plane.box_of(
                plane.apply(matrix, list(zip(corners[::2], corners[1::2], strict=True)))
            )
            if x1 > 0 and x0 < width and y1 > 0 and y0 < height and min(x1 - x0, y1 - y0) > 0.1:
                placed = raw.FS_MATRIX()
                raw.FPDFText_GetMatrix(text_page, line.start(), placed)
                zoom = abs(placed.a * placed.d - placed.b * placed.c) ** 0.5
                size = raw.FPDFText_GetFontSize(text_page, line.start()) * zoom
                colour = hex_colour(*(part / 255 for part in contents.fill(owner)[:3]))
                whole = line[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                yield TypedText(whole.replace("\x02", "-").strip(), box, size, colour)
