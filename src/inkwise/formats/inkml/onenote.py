"""The reply of OneNote's web service for a page with its ink: HTML and InkML, as parts of one message."""

import email
from collections.abc import Iterator

from inkwise.errors import InkError
from inkwise.formats import markup
from inkwise.formats.inkml.reader import pages_of
from inkwise.formats.source import Source
from inkwise.ink import Page


def read(source: Source) -> Iterator[Page]:
    # A saved reply has lost the header that names its boundary, which is its first line.
    boundary = source.head.split(maxsplit=1)[0].removeprefix("--")
    header = f'Content-Type: multipart/mixed; boundary="{boundary}"\n\n'
    message = email.message_from_bytes(header.encode() + source.text.lstrip().encode())
    parts = [part for part in message.walk() if part.get_content_type() == "application/inkml+xml"]
    if not parts or not isinstance(data := parts[0].get_payload(decode=True), bytes):
        raise InkError("the reply is cut off before its ink")
    return pages_of(source, markup.parse(data))
