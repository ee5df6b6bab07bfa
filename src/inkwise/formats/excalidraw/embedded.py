"""The scene that Excalidraw embeds in a PNG or an SVG, so that the picture opens as a drawing again."""

import base64
import io
import json
import re
import struct
import zlib
from collections.abc import Iterator
from typing import IO, Any

from inkwise.errors import InkError
from inkwise.formats.excalidraw.scene import page_of
from inkwise.formats.excalidraw.writer import sorted_scene
from inkwise.formats.faults import MAX_BYTES, NotInk, check_limit, place
from inkwise.formats.nesting import Request
from inkwise.formats.source import Source, decode_json, encode_json
from inkwise.ink import Page

_KEYWORD = b"application/vnd.excalidraw+json\0"
_PAYLOAD = re.compile(rb"(?:payload-version:(\d+) -->\s*)?<!-- payload-start -->([^<]*)<!-- payload-end -->")


def read(source: Source) -> Iterator[Page]:
    yield page_of(source, source.parsed(_scene))


def rewrite(source: Source, request: Request) -> bytes:
    """The SVG with groups in its scene. Its picture stays as it is."""
    if request.keep:
        raise InkError("only Excalidraw can draw its picture again; for --keep, use an .excalidraw file")
    text = zlib.compress(encode_json(sorted_scene(source.parsed(_scene), request))).decode("latin-1")
    wrapper = {"version": "1", "encoding": "bstring", "compressed": True, "encoded": text}
    found = _payload(source)
    return (
        source.data[: found.start(2)]
        + base64.b64encode(json.dumps(wrapper).encode())
        + source.data[found.end(2) :]
    )


def _scene(source: Source) -> Any:
    with place("embedded scene"):
        if source.data.startswith(b"\x89PNG"):
            if (chunk := text_chunk(io.BytesIO(source.data))) is None:
                raise NotInk("the picture has none")
            text = chunk.decode("latin-1")
        else:
            version, payload = _payload(source).groups()
            text = base64.b64decode(payload).decode("utf-8" if version in (None, b"1") else "latin-1")
        wrapper = decode_json(text)
        if "encoded" not in wrapper:  # the oldest exports hold the scene itself
            return wrapper
        data = wrapper["encoded"].encode("latin-1")
        if wrapper.get("compressed"):
            data = zlib.decompressobj().decompress(data, MAX_BYTES + 1)
            check_limit(len(data), MAX_BYTES, "bytes a file, unpacked")
        return decode_json(data)


def _payload(source: Source) -> re.Match[bytes]:
    if not (found := _PAYLOAD.search(source.data)):
        raise InkError("the file is cut off")
    return found


def text_chunk(png: IO[bytes]) -> bytes | None:
    """The scene's. Pillow would decode the whole picture to reach it, and refuses a long one."""
    png.seek(8)
    while len(header := png.read(8)) == 8:
        size, kind = struct.unpack(">I4s", header)
        end = png.tell() + size + 4
        if kind == b"tEXt" and png.read(len(_KEYWORD)) == _KEYWORD:
            return png.read(min(size, MAX_BYTES) - len(_KEYWORD))
        png.seek(end)
    return None
