"""A PDF's dictionaries and streams, through pypdf, for what PDFium gives no access to."""

import io
import logging
from contextlib import suppress
from typing import Any

import pypdf
import pypdfium2
from pypdf.errors import DependencyError, PyPdfError
from pypdfium2 import raw

from inkwise.errors import InkError
from inkwise.formats.faults import place

FAULTS = (PyPdfError, DependencyError, AssertionError)

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # it warns of flaws that it goes on to repair


def pages_of(document: pypdfium2.PdfDocument, data: bytes) -> list[Any]:
    """If pypdf would need a library for AES, or cannot mend the file, it reads PDFium's copy."""
    if raw.FPDF_GetSecurityHandlerRevision(document) < 0:
        with suppress(InkError), place("the file", *FAULTS):
            return list(pypdf.PdfReader(io.BytesIO(data)).pages)
    with suppress(InkError), place("the copy", *FAULTS):
        document.save(copy := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
        return list(pypdf.PdfReader(copy).pages)
    return []


def fields(value: Any) -> dict[str, Any]:
    """A dictionary's entries. Any of them may be stored by reference."""
    return {key: item.get_object() for key, item in value.items()} if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return [item.get_object() for item in value] if isinstance(value, list) else []
