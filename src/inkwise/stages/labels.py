"""The names that marks, lines and figures can get. The networks have an output for each."""

import re
from collections.abc import Mapping
from typing import Any

from inkwise.analysis import Role

MARKS = ("underline", "ring", "brace", "strike", "tick")  # a scribble is a strike that goes to and fro
LINE_ROLES: tuple[Role, ...] = ("heading", "item", "formula")
FIGURE_KINDS = ("diagram", "plot", "table", "circuit", "geometry", "chemistry", "picture")
BULLET = re.compile(r"(-|\(?\d{1,2}[.)]|\(?[a-z]\)|[①-⑳]) ")  # at the start of a transcript


def line_role(line: Mapping[str, Any]) -> str | None:
    """A labelled line's role, which its transcript tells where the label does not."""
    text: str = line.get("text") or ""
    bullet = BULLET.match(text)
    if re.fullmatch(r"\$[^$]*\$", text[bullet.end() if bullet else 0 :]):
        return "formula"
    return line.get("role") or ("item" if bullet else None)
