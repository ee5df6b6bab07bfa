"""The reply of OneNote's web service for a page with its ink: HTML and InkML, as parts of one message."""

import email
import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from inkwise.errors import InkError
from inkwise.formats import markup
from inkwise.formats.faults import NotInk
from inkwise.formats.inkml.reader import pages_of
from inkwise.formats.source import Source
from inkwise.formats.values import typed_text
from inkwise.ink import Page, TypedText

_POINTS_PER_PIXEL, _FONT_SIZE = 0.75, 11


def read(source: Source) -> Iterator[Page]:
    # A saved reply has lost the header that names its boundary, which is its first line.
    boundary = source.head.split(maxsplit=1)[0].removeprefix("--")
    header = f'Content-Type: multipart/mixed; boundary="{boundary}"\n\n'
    message = email.message_from_bytes(header.encode() + source.text.lstrip().encode())
    parts: dict[str, Any] = {
        part.get_content_type(): part.get_payload(decode=True) for part in message.walk()
    }
    if "application/inkml+xml" not in parts:
        if f"--{boundary}--" in source.text:
            raise NotInk("the reply has no ink; ask for the page with includeInkML=true")
        raise InkError("the reply is cut off before its ink")
    pages = list(pages_of(source, markup.parse(parts["application/inkml+xml"])))
    pages[0].insets = list(_typed(parts.get("text/html") or b"<html/>"))
    return iter(pages)


def _typed(page: bytes) -> Iterator[TypedText]:
    """The text of each box, which the HTML places in pixels."""
    root = etree.HTML(page, etree.HTMLParser(encoding="utf-8"))
    for box in () if root is None else root.iterfind("body/div"):
        corner = dict(re.findall(r"(?<![\w-])(left|top):\s*(\d+)", box.get("style", "")))
        paragraphs = (" ".join(markup.content(child).split()) for child in box)
        if text := "\n".join(filter(None, paragraphs)):
            x, y = (_POINTS_PER_PIXEL * int(corner.get(side, 0)) for side in ("left", "top"))
            yield typed_text(text, x, y, _FONT_SIZE)
