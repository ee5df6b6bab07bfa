"""The classes that the networks have outputs for, and how labelled pages spell them."""

import re
from collections.abc import Mapping
from typing import Any

from inkwise.analysis import MARK_NAMES

MARKS = tuple(name for name in MARK_NAMES if name != "scribble")  # which is a strike that goes to and fro
BULLET = re.compile(r"(-|\(?\d{1,2}[.)]|\(?[a-z]\)|[①-⑳]) ")  # at the start of a transcript


def line_role(line: Mapping[str, Any]) -> str | None:
    """A labelled line's role, which its transcript tells where the label does not."""
    text: str = line.get("text") or ""
    bullet = BULLET.match(text)
    if re.fullmatch(r"\$[^$]*\$", text[bullet.end() if bullet else 0 :]):
        return "formula"
    return line.get("role") or ("item" if bullet else None)
