"""tldraw, version 2 and later."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from inkwise.analysis import Analysis
from inkwise.errors import InkError
from inkwise.formats import plane
from inkwise.formats.faults import place
from inkwise.formats.nesting import (
    MARK,
    Item,
    Node,
    Request,
    group_id,
    in_drawing_order,
    members,
    nest,
)
from inkwise.formats.source import Source, check_stroke_count, encode_json
from inkwise.formats.tldraw import shapes
from inkwise.formats.tldraw.shapes import Record
from inkwise.formats.values import colour, embedded_pictures, typed_text, unit_pressure
from inkwise.ink import Page, Picture, Points, Stroke, TypedText

_LINKS = {"fromId", "toId"}  # of a binding, which must go when either shape does
_WIDTHS = {"s": 2, "m": 3.5, "l": 5, "xl": 10}
_FONT_SIZES = {"s": 18, "m": 24, "l": 36, "xl": 44}
_COLOURS = {
    "black": "#1d1d1d", "grey": "#9fa8b2", "violet": "#ae3ec9", "light-violet": "#e085f4",
    "blue": "#4465e9", "light-blue": "#4ba1f1", "yellow": "#f1ac4b", "orange": "#e16919",
    "green": "#099268", "light-green": "#4cb05e", "red": "#e03131", "light-red": "#f87777",
}  # fmt: skip


class _Store:
    """The records as a tree."""

    def __init__(self, source: Source) -> None:
        if "records" not in source.json:
            raise InkError("a file of tldraw 1 must first be opened and saved in a newer tldraw")
        records = source.json["records"]
        check_stroke_count(len(records))
        self.records: dict[str, Record] = {record["id"]: dict(record) for record in records}
        self.pages = _stacked(self._of("page"))
        self.bindings = {(b["fromId"], b["props"].get("terminal")): b for b in self._of("binding")}
        self.placements = {page["id"]: plane.IDENTITY for page in self.pages}

    def children(self) -> dict[str, list[Record]]:
        """The shapes of each parent, bottom first."""
        children = defaultdict(list)
        for shape in _stacked(self._of("shape")):
            children[shape["parentId"]].append(shape)
        return children

    def walk(self, parent: str, children: dict[str, list[Record]]) -> Iterator[Record]:
        for shape in children.get(parent, ()):
            with place(shape["id"]):
                self.placements[shape["id"]] = self.placements[parent] @ shapes.placement(shape)
            yield shape
            yield from self.walk(shape["id"], children)

    def points(self, shape: Record) -> Points:
        """A shape's line or outline on its page, which must have been walked."""
        if shape["type"] != "arrow":
            return plane.apply(self.placements[shape["id"]], shapes.outline(shape))
        import shapely

        (start, source), (end, target) = self._terminal(shape, "start"), self._terminal(shape, "end")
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
        return [record for record in self.records.values() if record["typeName"] == type_name]


def read(source: Source) -> Iterator[Page]:
    store = _Store(source)
    children = store.children()
    for page in store.pages:
        strokes: list[Stroke] = []
        insets: list[TypedText | Picture] = []
        ranks = {}
        for shape in list(store.walk(page["id"], children)):
            with place(shape["id"]):
                strokes += _strokes(store, shape)
                insets += _insets(store, shape)
                ranks[shape["id"]] = shape.get("meta", {}).get(MARK, {}).get("rank")
        yield Page(source.tally(in_drawing_order(strokes, ranks)), insets=insets)


def rewrite(source: Source, request: Request) -> bytes:
    store = _Store(source)
    _ungroup(store)
    children = store.children()
    for page, analysis in zip(store.pages, request.analyses, strict=True):
        walked = list(store.walk(page["id"], children))
        items: dict[str, Item] = {}
        for shape in reversed(walked):
            items[shape["id"]] = _item(store, shape, [items[child["id"]] for child in children[shape["id"]]])
        for member in members(analysis):
            shape = store.records[member.stroke.element]
            shape["meta"] = shape.get("meta", {}) | {MARK: member.labels}
            items[shape["id"]].path = member.path
            if request.keep not in (None, member.kind) and not shapes.text(shape["props"]):
                del store.records[shape["id"]], items[shape["id"]]
        for parent in (page, *walked):
            siblings = [items[s["id"]] for s in children.get(parent["id"], ()) if s["id"] in items]
            _group(store, nest(siblings, lone_groups=False), parent["id"], analysis)
    records = [r for r in store.records.values() if all(r[end] in store.records for end in r.keys() & _LINKS)]
    return encode_json(source.json | {"records": records}, indent=2 if "\n" in source.head.strip() else 0)


def _stacked(records: list[Record]) -> list[Record]:
    return sorted(records, key=lambda record: record["index"])


def _colour(props: Record) -> str | None:
    return _COLOURS.get(props.get("color", "")) or colour(props.get("color"))


def _width(props: Record) -> float:
    return float(_WIDTHS.get(props.get("size", "m"), 3.5) * props.get("scale", 1))


def _strokes(store: _Store, shape: Record) -> Iterator[Stroke]:
    props, name = shape["props"], shape["id"]
    if shape["type"] == "draw" and len(rows := shapes.pen_rows(props)):
        points = plane.apply(store.placements[name], rows[:, :2])
        pressure = unit_pressure(rows[:, 2]) if props.get("isPen") else None
        yield Stroke(points, None, pressure, _width(props), _colour(props), element=name)
    elif shape["type"] in ("geo", "line", "arrow"):
        yield Stroke(store.points(shape), None, None, _width(props), _colour(props), True, name)


def _insets(store: _Store, shape: Record) -> Iterable[TypedText | Picture]:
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
    return [typed_text(text, x0, y0, size, _colour(props))]


def _item(store: _Store, shape: Record, inside: list[Item]) -> Item:
    props = shape["props"]
    if shape["type"] == "group" or not len(points := store.points(shape)):
        return Item.holding(shape, inside)
    is_filled = props.get("fill", "none") != "none" and props.get("isClosed", shape["type"] == "geo")
    is_opaque = shape["type"] not in ("draw", "highlight", "geo", "line", "arrow", "text")
    return Item(shape, (), points, _width(props), "area" if is_filled or is_opaque else None, _colour(props))


def _ungroup(store: _Store) -> None:
    """Takes out the groups of an earlier run, which the user may have moved since."""
    ours = {
        name: store.records.pop(name) for name in list(store.records) if name.startswith(f"shape:{MARK}-")
    }
    for shape in store.records.values():
        for _ in ours:  # a bound, in case their parents form a circle
            if (group := ours.get(shape.get("parentId", ""))) is None:
                break
            shape["parentId"] = group["parentId"]
            if group["x"] or group["y"] or group["rotation"]:
                shape["x"], shape["y"] = plane.apply(shapes.placement(group), shapes.xy(shape)).tolist()
                shape["rotation"] += group["rotation"]


def _group(store: _Store, tree: list[Node | Item], parent: str, analysis: Analysis) -> None:
    for child in tree:
        if isinstance(child, Item):
            child.element["parentId"] = parent
            continue
        name, group = f"shape:{group_id(child)}", analysis.groups[child.key]
        # A group at its parent's origin leaves its children's coordinates as they are.
        store.records[name] = {
            "id": name, "typeName": "shape", "type": "group", "parentId": parent, "props": {},
            "index": next(child.leaves()).element["index"], "x": 0, "y": 0, "rotation": 0,
            "isLocked": False, "opacity": 1, "meta": {MARK: {"type": group.type, "name": group.name}},
        }  # fmt: skip
        _group(store, child.children, name, analysis)
