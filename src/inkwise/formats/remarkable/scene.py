"""reMarkable pages of version 6, through rmscene."""

import io
import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import rmscene
from rmscene.scene_items import Group

from inkwise.errors import InkError
from inkwise.formats.remarkable.lines import SLIM_POINT, WIDE_POINT, Line
from inkwise.formats.remarkable.typed import TOP, layout
from inkwise.formats.source import Source
from inkwise.ink import TypedText

_TREE_BLOCKS = (1, 4)
_LINE_BLOCK = 5
_FAULTS = (AssertionError, rmscene.UnexpectedBlockError, rmscene.BlockOverflowError)

logging.getLogger("rmscene").addHandler(logging.NullHandler())  # it warns of every field newer than itself


def read_scene(source: Source, data: bytes, where: str) -> tuple[list[list[Line]], list[TypedText]]:
    """The lines of each visible layer, and the typed text."""
    tree, file = rmscene.SceneTree(), io.BytesIO(data)
    rmscene.TaggedBlockReader(file).read_header()
    end = file.tell()
    while (start := end) < len(data):
        end = start + 8 + int.from_bytes(data[start : start + 4], "little")
        if end > len(data):
            raise InkError(f"byte {start}: the file is cut off")
        with source.tolerating("block", f"{where}byte {start}", *_FAULTS):
            file.seek(start)
            reader = rmscene.TaggedBlockReader(file)
            block = _line_block(reader) if data[start + 7] == _LINE_BLOCK else rmscene.Block.read(reader)
            if isinstance(block, rmscene.UnreadableBlock) and data[start + 7] in _TREE_BLOCKS:
                raise InkError("a layer or group is damaged")
            source.deleted += data[start + 7] == _LINE_BLOCK and block.item.value is None
            rmscene.build_tree(tree, [block])
    anchors: dict[Any, float] = {}
    insets: list[TypedText] = []
    with source.tolerating("text", f"{where}typed text", *_FAULTS):
        anchors, insets = layout(tree.root_text)
    layers = [child for child in _children(tree.root) if isinstance(child, Group)]
    return [list(_lines(layer, anchors, (0, 0))) for layer in layers], insets


def _children(group: Any) -> list[Any]:
    try:
        return list(group.children.values())
    except ValueError:  # their links go round in a circle, so the file's own order must do
        return [item.value for item in group.children.sequence_items()]


def _line_block(reader: Any) -> Any:
    """rmscene would drop a line with an unknown pen or colour, and makes an object of every point."""
    with reader.read_block() as info:
        parent, *ids = (reader.read_id(index) for index in range(1, 5))
        deleted, line = reader.read_int(5), None
        if reader.has_subblock(6):
            with reader.read_subblock(6):
                reader.data.read_uint8()
                tool, colour, *_ = (
                    reader.read_int(1),
                    reader.read_int(2),
                    reader.read_double(3),
                    reader.read_float(4),
                )
                with reader.read_subblock(5) as points:
                    form = WIDE_POINT if info.current_version == 1 else SLIM_POINT
                    line = Line(tool, colour, np.frombuffer(reader.data.read_bytes(points.size), form))
    return rmscene.SceneLineItemBlock(parent, rmscene.CrdtSequenceItem(*ids, deleted, line))


def _lines(group: Any, anchors: dict[Any, float], origin: tuple[float, float]) -> Iterator[Line]:
    if not group.visible.value:
        return
    if group.anchor_id and group.anchor_origin_x:
        y = anchors.get(group.anchor_id.value, anchors.get(TOP, 0))
        origin = origin[0] + group.anchor_origin_x.value, origin[1] + y
    for child in _children(group):
        if isinstance(child, Group):
            yield from _lines(child, anchors, origin)
        elif isinstance(child, Line):
            yield replace(child, origin=origin)
