"""Adds invisible words to a PDF of the user's own."""

import io
from collections.abc import Sequence
from contextlib import closing

import numpy as np
import pypdfium2
import shapely
from pypdfium2 import raw

from inkwise.analysis import Analysis
from inkwise.errors import InkError
from inkwise.formats import plane
from inkwise.formats.pdf import contents, pdfium
from inkwise.formats.searchable.document import Document
from inkwise.formats.searchable.placing import Placed, placed_words
from inkwise.render.picture import Frame

NEAR = 0.2  # font sizes from a word's middle, within which invisible text is taken to stand for it


def add_words(pdf: bytes, analyses: Sequence[Analysis]) -> bytes:
    """The PDF that these pages were read from, looking the same, with their words under the ink.

    Ink that has invisible text already, from inkwise or from its app, gets no more.
    """
    with pdfium.opened(pdf) as document:
        is_changed = False
        for analysis in analyses:
            if words := list(placed_words(analysis, Frame((1, 1)))):
                with pdfium.page(document, analysis.page.number - 1) as page:
                    if words := _without_covered(words, page):
                        _lay_over(page, words, document)
                        is_changed = True
        if not is_changed:
            return pdf
        try:
            document.save(file := io.BytesIO())
        except pypdfium2.PdfiumError:
            raise InkError("the PDF is too damaged to be written again") from None
        return file.getvalue()


def _without_covered(words: list[Placed], page: pypdfium2.PdfPage) -> list[Placed]:
    matrix, _ = pdfium.placement(page)
    with closing(page.get_textpage()) as text:
        owners = (pdfium.address(raw.FPDFText_GetTextObject(text, n)) for n in range(text.count_chars()))
        hidden = [n for n, owner in enumerate(owners) if owner and not contents.is_visible(owner)]
        corners = np.reshape([text.get_charbox(n, loose=True) for n in hidden], (-1, 2))
    characters = shapely.STRtree(shapely.box(*plane.apply(matrix, corners).reshape(-1, 4).T))
    middles, reaches = shapely.points([word.middle for word in words]), [NEAR * word.size for word in words]
    covered = set(characters.query(middles, "dwithin", reaches)[0].tolist())
    return [word for n, word in enumerate(words) if n not in covered]


def _lay_over(page: pypdfium2.PdfPage, words: list[Placed], document: pypdfium2.PdfDocument) -> None:
    """The words become a form, in a stream of their own after those that the page has."""
    to_shown, size = pdfium.placement(page)
    sheet = Document()
    sheet.add_page(size, words)
    with pdfium.opened(sheet.encoded()) as source, closing(source.page_as_xobject(0, document)) as xobject:
        form = xobject.as_pageobject()
    matrix = np.linalg.inv(to_shown) @ plane.shift(0, size[1]) @ plane.scale(1, -1)
    form.transform(pypdfium2.PdfMatrix(*matrix[:2].T.ravel().tolist()))
    page.insert_obj(form)
    page.gen_content()
