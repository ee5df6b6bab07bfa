"""What a search finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any, Literal

import msgspec

from inkwise.batch.sources import Source
from inkwise.ink import Box
from inkwise.stages.reading.folding import plain_letters


class Item(msgspec.Struct, frozen=True, omit_defaults=True):
    """Something on a page that can be found."""

    type: Literal["line", "typed", "object", "figure"]
    box: Box
    strokes: tuple[int, ...] = ()
    name: str | None = None
    text: str | None = None
    confidence: float = 1  # in the text
    names: dict[str, float] = {}  # all that it may be, folded, with their probabilities
    words: tuple[tuple[str, Box], ...] = ()
    marked: tuple[int, ...] = ()  # the strokes of a mark's targets
    continues: bool = False  # the text of the item before it

    @property
    def is_text(self) -> bool:
        return self.type in ("line", "typed")


@dataclass(frozen=True, slots=True)
class Hit:
    source: Source
    page: int
    probability: float  # or, in a search by example, likeness
    item: Item
    terms: tuple[str, ...] = ()  # those of the query that are in this item, folded

    @property
    def place(self) -> str:
        return f"{self.source.name}, page {self.page}"

    def excerpt(self, room: int) -> str:
        """The item's text or, of a long typed paragraph, the part round the first term."""
        text = self.item.text or ""
        if len(text) <= room:
            return text
        found = plain_letters(text).find(self.terms[0].split()[0]) if self.terms else 0
        start = max(min(found - room // 3, len(text) - room), 0)
        return "…" * (start > 0) + text[start : start + room] + "…" * (start + room < len(text))

    def description(self, room: int) -> str:
        """A line's text or a drawing's name, with the text that a mark marks."""
        if self.item.is_text:
            return self.excerpt(room) or "(no clear reading)"
        name = self.item.name or (f"{' '.join(self.terms)}?" if self.terms else self.item.type)
        return f"[{name}] {self.excerpt(room)}".strip()

    def to_dict(self) -> dict[str, Any]:
        """The hit as `find --json` prints it."""
        item = self.item
        fields: dict[str, Any] = {"source": str(self.source.path), "page": self.page}
        fields |= {"probability": self.probability, "type": item.type, "name": item.name}
        fields |= {"box": list(item.box), "strokes": list(item.strokes)}
        if item.is_text or item.text:
            fields["text"] = item.text
        return fields | {"title": self.source.title} if self.source.title else fields


def best_first(hits: Iterable[Hit], limit: int | None) -> list[Hit]:
    """Items that hold more of the query lead, and then the likelier. Memory is flat under a limit."""

    def rank(hit: Hit) -> tuple[int, float, tuple[str, ...], int]:
        return -len(hit.terms), -hit.probability, hit.source.path.parts, hit.page

    return nsmallest(limit, hits, rank) if limit else sorted(hits, key=rank)
