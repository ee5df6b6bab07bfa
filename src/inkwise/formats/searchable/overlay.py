"""Adds invisible words to a PDF of the user's own."""

import ctypes
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
import pypdfium2
import shapely
from pypdf.errors import PyPdfError
from pypdfium2 import raw

from inkwise.analysis import Analysis
from inkwise.errors import InkError
from inkwise.formats import plane
from inkwise.formats.faults import place
from inkwise.formats.pdf import contents, pdfium
from inkwise.formats.searchable.document import MARK, Document
from inkwise.formats.searchable.placing import Placed, placed_words
from inkwise.render.picture import Frame
from inkwise.stages.reading.folding import fold

NEAR = 0.2  # font sizes from a word's middle, within which our own text is taken to stand for it


def add_words(pdf: bytes, analyses: Sequence[Analysis]) -> bytes:
    """The PDF that these pages were read from, looking the same, with their words under the ink.

    They are appended as an update, so the file's own bytes stay as they are.
    Ink that inkwise has given a word gets no other, and a word that the app put there is not repeated.
    """
    additions: list[tuple[int, list[Placed], Any]] = []
    with pdfium.opened(pdf) as opened:
        for analysis in analyses:
            if words := list(placed_words(analysis, Frame((1, 1)))):
                with pdfium.page(opened, index := analysis.page.number - 1) as page:
                    if words := list(_missing(words, page)):
                        additions.append((index, words, np.linalg.inv(pdfium.placement(page)[0])))
        if additions and raw.FPDF_GetSecurityHandlerRevision(opened) != -1:
            raise InkError("the PDF is encrypted, so words cannot be added; save a copy without encryption")
    if not additions:
        return pdf
    with place("adding words to the PDF", PyPdfError):
        document = Document(pdf)
        for addition in additions:
            document.add_words(*addition)
        return document.encoded()


def _missing(words: list[Placed], page: pypdfium2.PdfPage) -> Iterator[Placed]:
    matrix, _ = pdfium.placement(page)
    with closing(page.get_textpage()) as text:
        owners = [raw.FPDFText_GetTextObject(text, n) for n in range(text.count_chars())]
        hidden = [
            n for n, owner in enumerate(owners) if owner and not contents.is_visible(pdfium.address(owner))
        ]
        letters = [chr(min(raw.FPDFText_GetUnicode(text, n), sys.maxunicode)) for n in hidden]
        are_ours = [_is_ours(owners[n]) for n in hidden]
        corners = np.reshape([text.get_charbox(n, loose=True) for n in hidden], (-1, 2))
    boxes = shapely.STRtree(shapely.box(*plane.apply(matrix, corners).reshape(-1, 4).T))
    for word in words:
        middle = shapely.Point(word.middle)
        is_done = any(are_ours[n] for n in boxes.query(middle, "dwithin", NEAR * word.size))
        around = "".join(
            letters[n] for n in sorted(boxes.query(middle, "dwithin", word.width / 2 + word.size))
        )
        if not is_done and not (around and fold(word.text).replace(" ", "") in fold(around).replace(" ", "")):
            yield word


def _is_ours(text_object: object) -> bool:
    mark = raw.FPDFPageObj_GetMark(text_object, 0)
    name, length = (raw.FPDF_WCHAR * 16)(), ctypes.c_ulong()
    is_named = mark and raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), length)
    return bool(is_named) and bytes(name).decode("utf-16-le", "replace").rstrip("\0") == MARK
