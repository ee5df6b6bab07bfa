"""Excalidraw, and the Markdown files of its Obsidian plugin."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias
from zlib import crc32

import numpy as np

from inkwise.errors import InkError
from inkwise.formats import plane
from inkwise.formats.excalidraw import lzstring
from inkwise.formats.faults import place
from inkwise.formats.nesting import (
    MARK,
    Cover,
    Item,
    Node,
    Request,
    group_id,
    in_drawing_order,
    members,
    nest,
)
from inkwise.formats.source import Source, check_stroke_count, decode_json, encode_json
from inkwise.formats.values import colour, embedded_pictures, unit_pressure
from inkwise.ink import Page, Picture, Points, Stroke, TypedText

Element: TypeAlias = dict[str, Any]

_BLOCK = re.compile(r"^##? Drawing *\r?\n[^`]*```(compressed-json|json) *\r?\n(.*?)\r?\n```", re.M | re.S)
_SHAPES = ("rectangle", "diamond", "ellipse", "line", "arrow")


def read(source: Source) -> Iterator[Page]:
    scene = source.parsed(scene_of)
    check_stroke_count(len(scene["elements"]))
    strokes: list[Stroke] = []
    insets: list[TypedText | Picture] = []
    ranks = {}
    for index, element in enumerate(scene["elements"]):
        with place(f"element {index}"):
            if not element.get("isDeleted"):
                strokes += _strokes(element, index)
                insets += _insets(element, scene.get("files") or {})
                ranks[index] = _custom(element).get(MARK, {}).get("rank")
    yield Page(source.tally(in_drawing_order(strokes, ranks)), insets=insets)


def rewrite(source: Source, request: Request) -> bytes:
    scene, (analysis,) = source.parsed(scene_of), request.analyses
    elements = [dict(element) for element in scene["elements"]]
    # Typed text bound to a shape keeps that shape in the file, and must follow it into its groups.
    live = {element["id"]: element for element in elements if not element.get("isDeleted")}
    captions = {e["containerId"]: e for e in live.values() if e.get("containerId") in live}
    items = {n: _item(e) for n, e in enumerate(elements) if captions.get(e.get("containerId")) is not e}
    gone = set()
    for member in members(analysis):
        element = elements[member.stroke.element]
        if request.keep not in (None, member.kind) and element["id"] not in captions:
            gone.add(items.pop(member.stroke.element).element["id"])
            continue
        element["customData"] = _custom(element) | {MARK: member.labels}
        within = element.get("frameId"), *_own_groups(element)  # our groups never reach across these
        items[member.stroke.element].path = tuple((group, within) for group in member.path)
    stacked = []
    for element, groups in _flatten(nest(list(items.values()), lone_groups=False), []):
        for part in filter(None, (element, captions.pop(element["id"], None))):
            if groups or "groupIds" in part:
                part["groupIds"] = groups + _own_groups(part)
            stacked.append(_unbound(part, gone))
    _restack(stacked, [element.get("index") for element in elements if element["id"] not in gone])
    for element, original in zip(elements, scene["elements"], strict=True):
        if element != original:  # or a collaborator's older copy would win
            element["version"] = element.get("version", 0) + 1
            element["versionNonce"] = crc32(encode_json(element)) >> 1
    return _with_scene(source, scene | {"elements": stacked})


def _block(source: Source) -> re.Match[str]:
    if not (blocks := list(_BLOCK.finditer(source.text))):
        raise InkError("there is no whole Drawing block")
    return blocks[-1]


def scene_of(source: Source) -> Any:
    if source.head.startswith("{"):
        return source.json
    language, body = _block(source).groups()
    with place("Drawing block"):
        return decode_json(body if language == "json" else lzstring.unpack(body))


def _with_scene(source: Source, scene: Any) -> bytes:
    if source.head.startswith("{"):
        return encode_json(scene, indent=2)
    block = _block(source)
    if block[1] == "json":
        body = encode_json(scene, indent=2).decode()
    else:
        body = "\n\n".join(re.findall(".{1,256}", lzstring.pack(encode_json(scene).decode())))
    return (source.text[: block.start(2)] + body + source.text[block.end(2) :]).encode()


def _custom(element: Element) -> dict[str, Any]:
    return element.get("customData") or {}


def _own_groups(element: Element) -> list[str]:
    return [name for name in element.get("groupIds") or () if not name.startswith(f"{MARK}-")]


def _points(element: Element) -> Points:
    """The element's line or outline on the canvas."""
    if element.get("points"):
        local = np.array([point[:2] for point in element["points"]], dtype=np.float64)
    else:
        local = plane.outline(element["type"], 0, 0, element.get("width", 0), element.get("height", 0))
    turn = plane.turn(element.get("angle") or 0, *(local.min(axis=0) + local.max(axis=0)) / 2)
    return plane.apply(plane.shift(element["x"], element["y"]) @ turn, local)


def _is_highlighter(element: Element) -> bool:
    return bool((_custom(element).get("strokeOptions") or {}).get("highlighter"))


def _strokes(element: Element, index: int) -> Iterator[Stroke]:
    width, ink = _width(element), colour(element.get("strokeColor"))
    if element["type"] == "freedraw" and element["points"] and not _is_highlighter(element):
        points, pressures = _points(element), element.get("pressures") or ()
        is_real = not element.get("simulatePressure") and len(pressures) == len(points)
        yield Stroke(points, None, unit_pressure(pressures) if is_real else None, width, ink, element=index)
    elif element["type"] in _SHAPES:
        heads = element.get("startArrowhead"), element.get("endArrowhead", element["type"] == "arrow")
        points = plane.with_heads(_points(element), 25, *map(bool, heads))
        yield Stroke(points, width=width, colour=ink, is_shape=True, element=index)


def _width(element: Element) -> float:
    """The app draws a pen's line about three times as wide as a shape's of the same setting."""
    return float(element.get("strokeWidth", 1)) * (3 if element["type"] == "freedraw" else 1)


def _insets(element: Element, files: dict[str, Any]) -> Iterable[TypedText | Picture]:
    if element["type"] == "text":
        box, size = plane.box_of(_points(element)), float(element.get("fontSize", 20))
        return [TypedText(str(element.get("text", "")), box, size, colour(element.get("strokeColor")))]
    if element["type"] == "image":
        url = files.get(element.get("fileId") or "", {}).get("dataURL")
        return embedded_pictures(url, plane.box_of(_points(element)))
    return []


def _item(element: Element) -> Item:
    if element.get("isDeleted") or element["type"].endswith("frame"):
        return Item(element)
    points = _points(element)
    is_filled = element.get("backgroundColor", "transparent") != "transparent" and element["type"] != "text"
    is_closed = np.hypot(*points[0] - points[-1]) <= 8  # the app fills a line only if it closes this well
    is_area = element["type"] in ("image", "embeddable") or (is_filled and is_closed)
    covers: Cover = "area" if is_area else "line" if _is_highlighter(element) else None
    return Item(element, (), points, _width(element), covers, element.get("strokeColor"))


def _flatten(tree: list[Node | Item], groups: list[str]) -> Iterator[tuple[Element, list[str]]]:
    """Each element with the ids of our groups round it, innermost first."""
    for child in tree:
        if isinstance(child, Node):
            yield from _flatten(child.children, [group_id(child), *groups])
        else:
            yield child.element, groups


def _unbound(element: Element, gone: set[str]) -> Element:
    if element.get("boundElements"):
        element["boundElements"] = [bound for bound in element["boundElements"] if bound["id"] not in gone]
    for end in ("startBinding", "endBinding"):
        if element.get(end) and element[end].get("elementId") in gone:
            element[end] = None
    return element


def _restack(elements: list[Element], indices: list[str | None]) -> None:
    """Deals the old `index` values out again, since they must rise along the array."""
    for element, index in zip(elements, indices, strict=False):
        if index is not None or "index" in element:
            element["index"] = index
