"""Where the tablet sets typed text, and so the ink anchored to it. The file does not store the layout."""

import textwrap
from typing import Any

import rmscene
from rmscene.text import TextDocument, expand_text_items

from inkwise.formats.values import typed_text
from inkwise.ink import TypedText

TOP, BOTTOM = rmscene.CrdtId(0, 2**48 - 2), rmscene.CrdtId(0, 2**48 - 1)  # anchors that are no character

# In pixels: the step down to a paragraph's first line, the size of its font, and its indent.
_BODY = (70, 32, 0)
_STYLES = {"HEADING": (150, 60, 0), "PLAIN": _BODY, "BOLD": _BODY, "BASIC": _BODY, "BULLET2": (70, 32, 100)}
_ITEM = (70, 32, 50)
_LETTER_WIDTH, _LINE_STEP = 0.48, 1.4  # of the font's size


def layout(text: Any) -> tuple[dict[Any, float], list[TypedText]]:
    """The y of each character that ink may be anchored to, and the paragraphs."""
    if text is None:
        return {}, []
    anchors, insets = {TOP: text.pos_y}, []
    y = text.pos_y - _BODY[0]
    for paragraph in TextDocument.from_scene_item(text).contents:
        step, size, indent = _STYLES.get(paragraph.style.value.name, _ITEM)
        y += step
        anchors[paragraph.start_id] = y
        letters = max(int((text.width - indent) / (_LETTER_WIDTH * size)), 1)
        lines = textwrap.wrap(str(paragraph), letters, expand_tabs=False, drop_whitespace=False)
        heights = [y + row * _LINE_STEP * size for row, line in enumerate(lines) for _ in line]
        anchors.update(zip((name for span in paragraph.contents for name in span.i), heights, strict=False))
        if words := "\n".join(map(str.strip, lines)).strip():
            insets.append(typed_text(words, text.pos_x + indent, y, size))
        y = max(heights, default=y)
    # Ink stays where it is when the character that it was anchored to is deleted.
    before = text.pos_y
    for name in rmscene.CrdtSequence(expand_text_items(text.items.sequence_items())):
        before = anchors.setdefault(name, before)
    return anchors | {BOTTOM: max(anchors.values())}, insets
