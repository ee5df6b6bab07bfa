"""Handwriting and drawing on numbered layers, in the user's own Rnote file."""

from collections import defaultdict
from typing import Any

from inkwise.errors import InkError
from inkwise.formats import plane
from inkwise.formats.nesting import Request
from inkwise.formats.rnote import reader as rnote
from inkwise.formats.source import Source, encode_json
from inkwise.formats.stacking import Cover, Item, tiers

# Layers have no names, so ours are told by their numbers. The app draws on layer 0, where the drawing stays,
# so that its fills hide no new ink. The handwriting goes to 100002.
_STACK = 100_000


def rewrite(source: Source, request: Request) -> bytes:
    store, canvas = rnote.store_of(source), source.parsed(rnote.canvas_of)
    kinds = {
        s.element: kind for a in request.analyses for s, kind in zip(a.page.strokes, a.kinds, strict=True)
    }
    for index, slot in enumerate(store["stroke_components"] if request.keep else ()):
        # Pen strokes that do not show go too, since they may be of the other kind.
        is_ink = index in kinds or ("brushstroke" in (slot["value"] or ()) and index not in canvas.not_pen)
        if is_ink and kinds.get(index) != request.keep:
            empty_slot(store, index)
    chrono = {n: slot["value"] for n, slot in enumerate(store["chrono_components"]) if slot["value"]}
    stacks = defaultdict(list)
    for index, entry in chrono.items():
        if (layer := rnote.user_layer(entry)) is not None:
            base, tier = (layer // _STACK - 1, layer % _STACK) if layer >= _STACK else (layer, 0)
            stacks[base].append((entry["t"], index, tier))
        elif index in kinds and "layer" not in entry:
            raise InkError("a file of so old an Rnote has no layers; open and save it in a newer one")
    for base, stack in stacks.items():
        # Within a layer the app stacks by time, so ink drawn since the last run goes on top again.
        _, indices, present = zip(*sorted(stack), strict=True)
        found = tiers([_item(canvas, n) for n in indices], list(map(kinds.get, indices)), present)
        for index, tier in zip(indices, found, strict=True):
            number = _STACK * (base + 1) + tier if tier > 1 or base else 0
            chrono[index]["layer"] = dict.fromkeys(chrono[index]["layer"], number)
    return encode_json(source.json)


def empty_slot(store: Any, index: int) -> None:
    """Slots keep their places, and an empty one must have an even version."""
    for name, slots in store.items():
        if name.endswith("_components") and index < len(slots):
            version = slots[index].get("version", 0)
            slots[index] = {"value": None, "version": version + version % 2}


def _item(canvas: rnote.Canvas, index: int) -> Item:
    if paint := canvas.paints.get(index):
        covers: Cover = "area" if paint.fill else "line" if index in canvas.not_pen else None
        return Item(index, (), paint.stroke.points, paint.stroke.width or 0, covers, paint.stroke.colour)
    if index not in canvas.boxes:
        return Item(index)
    x0, y0, x1, y1 = canvas.boxes[index]
    return Item(index, points=plane.outline("rectangle", x0, y0, x1 - x0, y1 - y0), covers="area")
