"""reMarkable pages of version 6, through rmscene."""

import io
import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import rmscene
from rmscene.scene_items import Group
from rmscene.text import TextDocument

from inkwise.errors import InkError
from inkwise.formats.faults import place
from inkwise.formats.remarkable.lines import SLIM_POINT, WIDE_POINT, Line
from inkwise.formats.values import typed_text
from inkwise.ink import TypedText

_TREE_BLOCKS = (1, 4)
_LINE_BLOCK = 5
_TOP, _BOTTOM = rmscene.CrdtId(0, 2**48 - 2), rmscene.CrdtId(0, 2**48 - 1)  # anchors that are no character
# The file does not store the layout of typed text, so these are estimates, in pixels.
_LINE_HEIGHTS = {"HEADING": 150, "PLAIN": 70, "BOLD": 70, "BASIC": 70}
_LIST_LINE_HEIGHT, _FONT_SIZE = 35, 30

logging.getLogger("rmscene").addHandler(logging.NullHandler())  # it warns of every field newer than itself


def read_scene(data: bytes) -> tuple[list[list[Line]], list[TypedText]]:
    """The lines of each visible layer, and the typed text."""
    tree, file = rmscene.SceneTree(), io.BytesIO(data)
    reader = rmscene.TaggedBlockReader(file)
    reader.read_header()
    while (start := file.tell()) < len(data):
        with place(f"byte {start}", AssertionError, rmscene.UnexpectedBlockError, rmscene.BlockOverflowError):
            if start + 8 + int.from_bytes(data[start : start + 4], "little") > len(data):
                raise EOFError
            block = _line_block(reader) if data[start + 7] == _LINE_BLOCK else rmscene.Block.read(reader)
            if isinstance(block, rmscene.UnreadableBlock) and data[start + 7] in _TREE_BLOCKS:
                raise InkError("a layer or group is damaged")
            rmscene.build_tree(tree, [block])
    with place("typed text", AssertionError):
        anchors, insets = _layout(tree.root_text)
    layers = [child for child in tree.root.children.values() if isinstance(child, Group)]
    return [list(_lines(layer, anchors, (0, 0))) for layer in layers], insets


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
                    layout = WIDE_POINT if info.current_version == 1 else SLIM_POINT
                    line = Line(tool, colour, np.frombuffer(reader.data.read_bytes(points.size), layout))
    return rmscene.SceneLineItemBlock(parent, rmscene.CrdtSequenceItem(*ids, deleted, line))


def _layout(text: Any) -> tuple[dict[Any, float], list[TypedText]]:
    """The y of each character that ink may be anchored to, and the paragraphs."""
    if text is None:
        return {}, []
    y, insets = text.pos_y, []
    anchors = {_TOP: y}
    for paragraph in TextDocument.from_scene_item(text).contents:
        anchors |= dict.fromkeys([paragraph.start_id, *(i for span in paragraph.contents for i in span.i)], y)
        if words := str(paragraph).strip():
            insets.append(typed_text(words, text.pos_x, y, _FONT_SIZE))
        y += _LINE_HEIGHTS.get(paragraph.style.value.name, _LIST_LINE_HEIGHT)
    return anchors | {_BOTTOM: max(anchors.values())}, insets


def _lines(group: Any, anchors: dict[Any, float], origin: tuple[float, float]) -> Iterator[Line]:
    if not group.visible.value:
        return
    if group.anchor_id and group.anchor_origin_x:
        y = anchors.get(group.anchor_id.value, anchors.get(_TOP, 0))
        origin = origin[0] + group.anchor_origin_x.value, origin[1] + y
    for child in group.children.values():
        if isinstance(child, Group):
            yield from _lines(child, anchors, origin)
        elif isinstance(child, Line):
            yield replace(child, origin=origin)
