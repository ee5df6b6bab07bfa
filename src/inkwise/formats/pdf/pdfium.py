"""Opens PDFs with PDFium, and gives its functions in a form that is quick to call for every object."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from inkwise.errors import InkError
from inkwise.formats import plane

_LOCK = threading.RLock()  # PDFium is not safe in threads, even on different documents
_TYPES = {"p": ctypes.c_ssize_t, "i": ctypes.c_int}


@contextmanager
def opened(data: bytes | Path) -> Iterator[pypdfium2.PdfDocument]:
    with _LOCK:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InkError("the PDF is encrypted and needs a password; save a copy without one") from None
            raise InkError("cut-off or damaged PDF") from None
        with closing(document):
            yield document


@contextmanager
def page(document: pypdfium2.PdfDocument, index: int) -> Iterator[pypdfium2.PdfPage]:
    """Closing each page keeps memory flat."""
    try:
        loaded = document[index]
    except pypdfium2.PdfiumError:
        raise InkError("it is missing or damaged") from None
    with closing(loaded):
        yield loaded


@contextmanager
def annotation(page: pypdfium2.PdfPage, index: int) -> Iterator[Any]:
    handle = raw.FPDFPage_GetAnnot(page, index)
    try:
        yield handle
    finally:
        raw.FPDFPage_CloseAnnot(handle)


def makers(document: pypdfium2.PdfDocument) -> str:
    """What the file says of the programs that made it. Xournal++ may give only its own file's name."""
    return " ".join(map(document.get_metadata_value, ("Producer", "Creator", "Title")))


@cache
def function(name: str, signature: str) -> Any:
    """A function that takes pointers as plain numbers. Its signature, result first, is of `p` and `i`."""
    return ctypes.CFUNCTYPE(*(_TYPES[letter] for letter in signature))(address(getattr(raw, name)))


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def placement(page: pypdfium2.PdfPage) -> tuple[plane.Matrix, tuple[float, float]]:
    """From the PDF's coordinates to the page as it is shown, cropped and turned, and that page's size."""
    matrix = plane.turn(np.radians(page.get_rotation())).round() @ plane.scale(1, -1)
    # PDFium has single precision; rounding gives back the number that the file spells.
    corners = np.reshape(page.get_bbox(), (2, 2)).round(4)
    x0, y0, x1, y1 = plane.box_of(plane.apply(matrix, corners))
    return plane.shift(-x0, -y0) @ matrix, (x1 - x0, y1 - y0)
