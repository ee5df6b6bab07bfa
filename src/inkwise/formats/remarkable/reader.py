"""reMarkable: single pages, notebook archives and the folders of a backup."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from inkwise.errors import InkError
from inkwise.formats import plane
from inkwise.formats.faults import Unreadable
from inkwise.formats.remarkable.lines import WIDE_POINT, Line, visible_strokes
from inkwise.formats.source import Source, check_stroke_count, decode_json
from inkwise.ink import Page

_HEADER = 43
_CRUMB = 8  # points; erasing and moving ink leave short lines of no width, which the tablet does not show
_WIDTH, _HEIGHT = 1404, 1872


def read(source: Source) -> Iterator[Page]:
    if source.members:
        for name in sorted(
            name for name in source.members if name.endswith(".content") and "__MACOSX" not in name
        ):
            folder = name.removesuffix(".content")
            files = {n.removeprefix(f"{folder}/"): n for n in source.members if n.startswith(f"{folder}/")}
            yield from _notebook(source, decode_json(source.member(name)), files, source.member)
    elif source.name.endswith(".content"):
        if source.path is None:
            raise InkError("this is only a notebook's index; give the whole notebook as an archive")
        paths = {path.name: path for path in source.path.with_suffix("").glob("*.rm")}
        yield from _notebook(source, source.json, paths, source.side_file)
    else:
        index = source.path and Path(f"{source.path.absolute().parent}.content")
        content = decode_json(source.side_file(index)) if index and index.is_file() else {}
        yield _page(source, source.data, content)


def _notebook(
    source: Source, content: Any, files: dict[str, Any], load: Callable[[Any], bytes]
) -> Iterator[Page]:
    """Page ids only pick among the files that are there, so they never reach the disk."""
    if "cPages" in content:
        pages = [page for page in content["cPages"]["pages"] if not page.get("deleted", {}).get("value")]
        source.deleted += len(content["cPages"]["pages"]) - len(pages)
        ids = [page["id"] for page in sorted(pages, key=lambda page: page["idx"]["value"])]
    else:
        ids = content.get("pages") or list(range(min(content.get("pageCount", 0), 100_000)))
    for number, page_id in enumerate(ids):
        file = files.get(f"{page_id}.rm") or files.get(f"{number}.rm")
        page = Page([])
        with source.tolerating("page", where := f"page {number + 1}"):
            page = _page(source, load(file), content, f"{where}: ") if file else page
        yield page


def _page(source: Source, data: bytes, content: Any, where: str = "") -> Page:
    version = data[32:33].decode("latin-1") if data.startswith(b"reMarkable .lines") else ""
    if version == "6":
        try:
            from inkwise.formats.remarkable.scene import read_scene
        except ModuleNotFoundError:
            raise Unreadable("pages of version 6 need an extra: pip install 'inkwise[remarkable]'") from None
        layers, insets = read_scene(source, data, where)
        return Page(source.tally(visible_strokes(source, layers, where)), insets=insets)
    if version not in ("3", "5"):
        raise InkError("not a reMarkable page of version 3, 5 or 6")
    strokes = visible_strokes(source, _layers(data, int(version)), where)
    if content.get("orientation") != "landscape":
        return Page(source.tally(strokes), size=(_WIDTH, _HEIGHT))
    upright = plane.affine(0, 1, -1, 0, _HEIGHT, 0)
    strokes = (replace(stroke, points=plane.apply(upright, stroke.points)) for stroke in strokes)
    return Page(source.tally(strokes), size=(_HEIGHT, _WIDTH))


def _layers(data: bytes, version: int) -> Iterator[list[Line]]:
    offset = _HEADER

    def take(layout: str) -> tuple[int, ...]:
        nonlocal offset
        offset += struct.calcsize(layout)
        return struct.unpack_from(layout, data, offset - struct.calcsize(layout))

    for _ in range(*take("<I")):
        (count,) = take("<I")
        check_stroke_count(count)
        layer = []
        for _ in range(count):
            tool, colour, length = take("<II8xI" if version == 3 else "<II12xI")
            start = offset
            take(f"{length * WIDE_POINT.itemsize}x")
            points = np.frombuffer(data, WIDE_POINT, length, start)
            if points["width"].any() or length > _CRUMB:
                layer.append(Line(tool, colour, points))
        yield layer
