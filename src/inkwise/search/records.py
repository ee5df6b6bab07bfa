"""What is kept of each page for searching it again, with no need of its ink or of any model."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec

from inkwise.analysis import Analysis, Group
from inkwise.ink import TypedText
from inkwise.knowledge.aliases import canonical
from inkwise.search.hits import Item
from inkwise.stages.reading.folding import fold


class PageRecord(msgspec.Struct, frozen=True):
    """Most pages hold no hit, so their items stay packed until they do."""

    number: int
    packed_items: bytes
    texts: list[str] = []  # folded, of the first items
    lattices: dict[int, bytes] = {}  # by item
    names: set[str] = set()  # all that any item may be
    embeddings: bytes = b""  # a row an item, for a search by example

    def items(self) -> list[Item]:
        return _ITEMS.decode(self.packed_items)


_ITEMS = msgspec.msgpack.Decoder(list[Item])


def packed(items: list[Item]) -> bytes:
    return msgspec.msgpack.encode(items, enc_hook=float)


def words_record(analysis: Analysis) -> PageRecord:
    """For a search by words: the page's lines, its typed text, and the names of its drawings."""
    written = list(_lines(analysis))
    typed = [inset for inset in analysis.page.insets if isinstance(inset, TypedText)]
    texts = [item for item, _ in written] + [row for inset in typed for row in _rows(inset)]
    named = [item for item in drawings(analysis) if item.names]
    return PageRecord(
        analysis.page.number,
        packed(texts + named),
        [fold(item.text or "") for item in texts],
        {n: lattice for n, (_, lattice) in enumerate(written) if lattice},
        {name for item in named for name in item.names},
    )


def drawings(analysis: Analysis) -> list[Item]:
    def item(group: Group[int]) -> Item:
        targets = [analysis.groups[n] for n in group.targets]
        return Item(
            "figure" if group.type == "figure" else "object",
            group.box,
            group.strokes,
            group.name,
            text=" ".join(target.text for target in targets if target.text) or None,
            names=_names(group),
            marked=tuple(stroke for target in targets for stroke in target.strokes),
        )

    return list(map(item, analysis.objects + analysis.figures))


def _names(group: Group[int]) -> dict[str, float]:
    own = [(group.name, group.confidence or 1)] if group.name else []
    guesses = sorted([*own, *group.alternatives], key=lambda guess: guess[1])  # so the likelier alias stays
    return {fold(canonical(name)): probability for name, probability in guesses}


def _lines(analysis: Analysis) -> Iterator[tuple[Item, bytes | None]]:
    words = defaultdict(list)
    for word in analysis.words:
        if word.text:
            words[word.parent].append((word.text, word.box))
    block = None
    for index, line in enumerate(analysis.groups):
        if line.type == "line" and (line.text or line.lattice):
            item = Item(
                "line",
                line.box,
                line.strokes,
                text=line.text,
                confidence=1 if line.confidence is None else line.confidence,
                words=tuple(words[index]),
                continues=line.parent == block,
            )
            block = line.parent
            yield item, line.lattice if item.confidence < 1 else None


def _rows(typed: TypedText) -> Iterator[Item]:
    x0, y0, x1, y1 = typed.box
    rows = typed.text.encode(errors="replace").decode().splitlines()  # a lone surrogate cannot be packed
    for n, row in enumerate(rows):
        top, bottom = (y0 + (y1 - y0) * edge / len(rows) for edge in (n, n + 1))
        yield Item("typed", (x0, top, x1, bottom), text=row.strip(), continues=n > 0)
