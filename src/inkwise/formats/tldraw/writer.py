"""Groups in the user's own tldraw document."""

import re
from contextlib import suppress

from inkwise.analysis import Analysis
from inkwise.errors import InkError
from inkwise.formats import plane
from inkwise.formats.faults import place
from inkwise.formats.nesting import (
    GROUP_ID,
    MARK,
    Node,
    Request,
    group_id,
    group_labels,
    members,
    nest,
    shared_path,
)
from inkwise.formats.source import Source, encode_json
from inkwise.formats.stacking import Cover, Item
from inkwise.formats.tldraw import document, shapes
from inkwise.formats.tldraw.document import Store
from inkwise.formats.tldraw.shapes import Record

_LINKS = {"fromId", "toId"}  # of a binding, which must go when either shape does


def rewrite(source: Source, request: Request) -> bytes:
    records = sorted_records(document.records_of(source), request)
    return encode_json(source.json | {"records": records}, indent=2 if "\n" in source.head.strip() else 0)


def sorted_records(records: list[Record], request: Request) -> list[Record]:
    """Copies of the records, with the ink in groups."""
    store = Store(Source(b"", ""), records)
    _ungroup(store)
    children = store.children()
    if request.keep:
        _keep(store, request)
    for page, analysis in zip(store.pages, request.analyses, strict=True):
        walked = [shape for shape in store.walk(page["id"], children) if shape["id"] in store.records]
        ink = {member.stroke.element: member for member in members(analysis)}
        items: dict[str, Item] = {}
        for shape in reversed(walked):
            inside = [items[child["id"]] for child in children[shape["id"]] if child["id"] in items]
            items[shape["id"]] = item = _item(store, shape, inside)
            if member := ink.get(shape["id"]):
                shape["meta"], item.path = (shape.get("meta") or {}) | {MARK: member.labels}, member.path
            elif _is_ours(shape):  # the user has made it theirs, but it stays inside its line or figure
                item.path = shared_path([child.path for child in inside if child.path])
        for parent in (page, *walked):
            tree = nest(
                [items[s["id"]] for s in children[parent["id"]] if s["id"] in items], lone_groups=False
            )
            if _is_ours(parent) and len(tree) == 1 and isinstance(tree[0], Node):
                tree = tree[0].children
            _group(store, tree, parent["id"], analysis)
    return [r for r in store.records.values() if all(r[end] in store.records for end in r.keys() & _LINKS)]


def _keep(store: Store, request: Request) -> None:
    """Takes out the other kind, and pen strokes that do not show, since they may be of that kind."""
    kinds = {
        s.element: kind for a in request.analyses for s, kind in zip(a.page.strokes, a.kinds, strict=True)
    }
    for name, record in list(store.records.items()):
        is_ink = name in kinds or record.get("type") == "draw"
        if is_ink and kinds.get(name) != request.keep and not shapes.text(record.get("props") or {}):
            del store.records[name]
        elif _is_ours(record):
            labels = {key: value for key, value in record["meta"][MARK].items() if key != "text"}
            record["meta"] = record["meta"] | {MARK: labels}


def _item(store: Store, shape: Record, inside: list[Item]) -> Item:
    with suppress(InkError), place("a damaged shape, which shows nowhere"):
        if shape["type"] != "group" and len(points := store.points(shape)):
            props = shape["props"]
            is_opaque = shape["type"] not in ("draw", "highlight", "geo", "line", "arrow", "text")
            covers: Cover = "area" if shapes.is_filled(shape) or is_opaque else None
            return Item(shape, (), points, document.width_of(props), covers, document.colour_of(props))
    return Item.holding(shape, inside)


def _is_ours(record: Record) -> bool:
    is_named = re.match(f"shape:{GROUP_ID}", record["id"]) and record.get("type") == "group"
    return bool(is_named) and isinstance((record.get("meta") or {}).get(MARK), dict)


def _ungroup(store: Store) -> None:
    """Takes out the groups of an earlier run, even if moved; not those locked, faded, labelled or bound."""
    bound = {record.get("toId") for record in store.records.values()}
    ours = {
        name: store.records.pop(name)
        for name, group in list(store.records.items())
        if _is_ours(group) and name not in bound
        if (group.get("isLocked", False), group.get("opacity", 1), len(group["meta"])) == (False, 1, 1)
    }
    for shape in store.records.values():
        for _ in ours:  # a bound, in case their parents form a circle
            if (group := ours.get(shape.get("parentId", ""))) is None:
                break
            shape["parentId"] = group["parentId"]
            if group["x"] or group["y"] or group["rotation"]:
                shape["x"], shape["y"] = plane.apply(shapes.placement(group), shapes.xy(shape)).tolist()
                shape["rotation"] += group["rotation"]


def _group(store: Store, tree: list[Node | Item], parent: str, analysis: Analysis) -> None:
    for child in tree:
        if isinstance(child, Item):
            child.element["parentId"] = parent
            continue
        name, group = f"shape:{group_id(child)}", analysis.groups[child.key]
        while name in store.records:  # one that the user has made theirs
            name += "0"
        labels = {"type": group.type, "name": group.name} | group_labels(group)
        # A group at its parent's origin leaves its children's coordinates as they are.
        store.records[name] = {
            "id": name, "typeName": "shape", "type": "group", "parentId": parent, "props": {},
            "index": next(child.leaves()).element["index"], "x": 0, "y": 0, "rotation": 0,
            "isLocked": False, "opacity": 1, "meta": {MARK: labels},
        }  # fmt: skip
        _group(store, child.children, name, analysis)
