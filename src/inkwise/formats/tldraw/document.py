"""tldraw, version 2 and later."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from inkwise.errors import InkError
from inkwise.formats import plane
from inkwise.formats.nesting import MARK, in_drawing_order
from inkwise.formats.showing import Paint, shown
from inkwise.formats.source import Source, check_stroke_count
from inkwise.formats.tldraw import shapes
from inkwise.formats.tldraw.shapes import Record
from inkwise.formats.values import colour, embedded_pictures, typed_text, unit_pressure
from inkwise.ink import Page, Picture, Points, Stroke, TypedText

_WIDTHS = {"s": 2, "m": 3.5, "l": 5, "xl": 10}
_FONT_SIZES = {"s": 18, "m": 24, "l": 36, "xl": 44}
_COLOURS = {
    "black": "#1d1d1d", "grey": "#9fa8b2", "violet": "#ae3ec9", "light-violet": "#e085f4",
    "blue": "#4465e9", "light-blue": "#4ba1f1", "yellow": "#f1ac4b", "orange": "#e16919",
    "green": "#099268", "light-green": "#4cb05e", "red": "#e03131", "light-red": "#f87777",
}  # fmt: skip


class Store:
    """The records as a tree."""

    def __init__(self, source: Source, records: list[Record]) -> None:
        check_stroke_count(len(records))
        self._source = source
        self.records: dict[str, Record] = {}
        for index, record in enumerate(records):
            with source.tolerating("record", f"record {index}"):
                self.records[record["id"]] = dict(record)
        self.pages = _stacked(self._of("page"))
        self.bindings = {
            (b.get("fromId"), b.get("props", {}).get("terminal")): b for b in self._of("binding")
        }
        self.placements = {page["id"]: plane.IDENTITY for page in self.pages}

    def children(self) -> dict[str, list[Record]]:
        """The shapes of each parent, bottom first."""
        children = defaultdict(list)
        for shape in _stacked(self._of("shape")):
            children[shape.get("parentId", "")].append(shape)
        return children

    def walk(self, parent: str, children: dict[str, list[Record]]) -> Iterator[Record]:
        for shape in children.get(parent, ()):
            with self._source.tolerating("shape", shape["id"]):
                self.placements[shape["id"]] = self.placements[parent] @ shapes.placement(shape)
            if shape["id"] in self.placements:
                yield shape
                yield from self.walk(shape["id"], children)

    def points(self, shape: Record) -> Points:
        """A shape's line or outline on its page, which must have been walked."""
        if shape["type"] != "arrow":
            return plane.apply(self.placements[shape["id"]], shapes.outline(shape))
        import shapely

        (start, source), (end, target) = self._terminal(shape, "start"), self._terminal(shape, "end")
        if shape["props"].get("kind") == "elbow":
            outwards = _outwards(start, source, end), _outwards(end, target, start)
            shaft = shapes.elbow(start, end, *outwards, shape["props"].get("elbowMidPoint", 0.5))
        else:
            shaft = shapes.arc(start, end, shape["props"].get("bend", 0))
        shows = ~shapely.contains_xy(source, shaft) & ~shapely.contains_xy(target, shaft)
        heads = (shape["props"].get(f"arrowhead{end}", "none") != "none" for end in ("Start", "End"))
        return plane.with_heads(shaft[shows] if shows.sum() > 1 else shaft, 14, *heads)

    def _terminal(self, arrow: Record, end: str) -> tuple[Points, object]:
        """Where one end of an arrow aims, and the area of the shape at whose edge it stops."""
        import shapely

        terminal = arrow["props"][end]
        binding = self.bindings.get(
            (arrow["id"], end), {"toId": terminal.get("boundShapeId"), "props": terminal}
        )
        if binding["toId"] not in self.placements or self.records[binding["toId"]]["type"] in (
            "arrow",
            "page",
        ):
            return plane.apply(self.placements[arrow["id"]], shapes.xy({"x": 0, "y": 0} | terminal)), None
        local, placement = shapes.outline(self.records[binding["toId"]]), self.placements[binding["toId"]]
        anchor = shapes.xy(binding["props"]["normalizedAnchor"]) if binding["props"].get("isPrecise") else 0.5
        aim = plane.apply(placement, local.min(axis=0) + np.ptp(local, axis=0) * anchor)
        area = shapely.multipoints(plane.apply(placement, local)).convex_hull
        return aim, None if binding["props"].get("isExact") else area

    def _of(self, type_name: str) -> list[Record]:
        return [record for record in self.records.values() if record.get("typeName") == type_name]


def read(source: Source) -> Iterator[Page]:
    return pages_of(source, records_of(source))


def records_of(source: Source) -> list[Record]:
    if "records" not in source.json:
        raise InkError("a file of tldraw 1 must first be opened and saved in a newer tldraw")
    return list(source.json["records"])


def pages_of(source: Source, records: list[Record]) -> Iterator[Page]:
    store = Store(source, records)
    children = store.children()
    for page in store.pages:
        paints: list[Paint] = []
        insets: list[TypedText | Picture] = []
        ranks, opacities = {}, {page["id"]: 1.0}
        for shape in list(store.walk(page["id"], children)):
            with source.tolerating("shape", name := shape["id"]):
                opacities[name] = opacities.get(shape["parentId"], 1) * float(shape.get("opacity", 1))
                paints += (Paint(stroke, opacities[name]) for stroke in _strokes(source, store, shape))
                insets += insets_of(store, shape)
                noted = (shape.get("meta") or {}).get(MARK)
                ranks[name] = noted.get("rank") if isinstance(noted, dict) else None
        yield Page(source.tally(in_drawing_order(shown(paints, None).ink, ranks)), insets=insets)
    for parent in sorted(children.keys() - store.placements.keys(), key=str):
        source.pass_over("shape", f"{children[parent][0]['id']}: it is on no page", len(children[parent]))


def _outwards(aim: Points, area: Any, other: Points) -> Points:
    """How an elbow leaves its shape: by the side that it is bound to, or else towards its other end."""
    if area is not None and area.area:
        low, high = np.reshape(area.bounds, (2, 2))
        if np.abs(offset := (aim - low) / (high - low) - 0.5).max() > 0.1:
            return np.asarray(offset)
    return other - aim


def _stacked(records: list[Record]) -> list[Record]:
    return sorted(records, key=lambda record: str(record.get("index")))


def colour_of(props: Record) -> str | None:
    return _COLOURS.get(props.get("color", "")) or colour(props.get("color"))


def width_of(props: Record) -> float:
    return float(_WIDTHS.get(props.get("size", "m"), 3.5) * props.get("scale", 1))


def _strokes(source: Source, store: Store, shape: Record) -> Iterator[Stroke]:
    props, name = shape["props"], shape["id"]
    if shape["type"] == "draw" and len(rows := shapes.pen_rows(props)):
        rows = rows[source.finite(rows[:, :2], name)]
        points = plane.apply(store.placements[name], rows[:, :2])
        pressure = unit_pressure(rows[:, 2]) if props.get("isPen") else None
        yield Stroke(points, None, pressure, width_of(props), colour_of(props), element=name)
    elif shape["type"] in ("geo", "line", "arrow"):
        yield Stroke(store.points(shape), None, None, width_of(props), colour_of(props), True, name)
    elif shape["type"] not in ("draw", "highlight") and "segments" in props:
        raise InkError(f"a line of the unknown type {shape['type']!r:.40}")


def insets_of(store: Store, shape: Record) -> Iterable[TypedText | Picture]:
    props = shape["props"]
    if shape["type"] == "image":
        url = store.records.get(props.get("assetId"), {}).get("props", {}).get("src")
        return embedded_pictures(url, plane.box_of(store.points(shape)))
    if not (text := shapes.text(props)):
        return []
    size = _FONT_SIZES.get(props.get("size", "m"), 24) * props.get("scale", 1)
    x0, y0, x1, y1 = plane.box_of(store.points(shape))
    if shape["type"] != "text":  # a label, in the middle of its shape
        *_, width, height = typed_text(text, 0, 0, size).box
        x0, y0 = (x0 + x1 - width) / 2, (y0 + y1 - height) / 2
    return [typed_text(text, x0, y0, size, colour_of(props))]
