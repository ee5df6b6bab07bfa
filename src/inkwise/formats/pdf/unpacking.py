"""Holds a PDF to the limits before PDFium opens a page, which it unpacks whole, with every form repeated."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

from pypdf.errors import LimitReachedError
from pypdf.filters import decode_stream_data

from inkwise.errors import InkError
from inkwise.formats.faults import MAX_BYTES, Unreadable, check_limit, place
from inkwise.formats.pdf.objects import FAULTS, fields, items

MAX_PAGE_BYTES = 64 * 2**20  # PDFium takes up to twenty times as much memory

_FORM_BYTES = 100  # what showing a form costs, beyond its contents
_SHOWN = re.compile(rb"(/[^\s/]+)\s+Do\b")


class Unpacking:
    def __init__(self, pages: list[Any]) -> None:
        self._pages = pages
        self._total = 0
        self._forms: dict[int, int] = {}

    def check(self, index: int) -> None:
        """Raises TooLarge if the page is past the limit, or takes the file past it."""
        try:
            with place(f"page {index + 1}", *FAULTS):
                page = fields(self._pages[index])
                streams = items(page.get("/Contents")) or [page["/Contents"]]
                size = sum(self._size(stream, page.get("/Resources")) for stream in streams)
                _check_page(size)
                self._total += size
                check_limit(self._total, MAX_BYTES, "bytes a file, unpacked")
        except Unreadable:
            raise
        except InkError:
            pass  # PDFium is the judge of damage

    def _size(self, stream: Any, resources: Any) -> int:
        data = None
        with suppress(LimitReachedError):
            data = decode_stream_data(stream)
        size = MAX_PAGE_BYTES + 1 if data is None else len(data)
        _check_page(size)
        if not data or b"Do" not in data:
            return size
        resources = fields(stream).get("/Resources", resources)
        objects = resources["/XObject"] if resources and "/XObject" in resources else {}
        for name, count in Counter(_SHOWN.findall(data)).items():
            if name.decode("latin-1") in objects:
                size += count * self._form_size(objects[name.decode("latin-1")], resources)
        return size

    def _form_size(self, form: Any, resources: Any) -> int:
        if id(form) not in self._forms:
            self._forms[id(form)] = 0  # for one that shows itself
            is_form = fields(form).get("/Subtype") == "/Form"
            self._forms[id(form)] = _FORM_BYTES + (self._size(form, resources) if is_form else 0)
        return self._forms[id(form)]


def _check_page(size: int) -> None:
    check_limit(size, MAX_PAGE_BYTES, "bytes a page of a PDF, unpacked")
