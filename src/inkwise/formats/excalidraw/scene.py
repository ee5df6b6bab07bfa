"""Excalidraw, and the Markdown files of its Obsidian plugin."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np

from inkwise.errors import InkError
from inkwise.formats import plane
from inkwise.formats.excalidraw import lzstring
from inkwise.formats.faults import place
from inkwise.formats.nesting import MARK, in_drawing_order
from inkwise.formats.showing import Paint, shown
from inkwise.formats.source import Source, check_stroke_count, decode_json, encode_json
from inkwise.formats.values import colour, embedded_pictures, paint, unit_pressure
from inkwise.ink import MAX_COORDINATE, Page, Picture, Points, Stroke, TypedText

Element: TypeAlias = dict[str, Any]

PENS = ("freedraw", "draw")  # the second in old files

_BLOCK = re.compile(r"^##? Drawing *\r?\n[^`]*```(compressed-json|json) *\r?\n(.*?)\r?\n```", re.M | re.S)
_SHAPES = ("rectangle", "diamond", "ellipse", "line", "arrow")
_PICTURES = ("image", "embeddable")


def read(source: Source) -> Iterator[Page]:
    yield page_of(source, source.parsed(scene_of))


def page_of(source: Source, scene: Any) -> Page:
    return sheet_of(source, scene)[0]


def sheet_of(source: Source, scene: Any) -> tuple[Page, set[int]]:
    """The scene as a page, with the indices of its elements that are highlighter or white-out."""
    check_stroke_count(len(scene["elements"]))
    paints: list[Paint] = []
    insets: list[TypedText | Picture] = []
    ranks = {}
    for index, element in enumerate(scene["elements"]):
        with source.tolerating("element", where := f"element {index}"):
            if element.get("isDeleted"):
                source.deleted += element.get("type") in (*PENS, *_SHAPES)
            elif element["type"] in _SHAPES or (element["type"] in PENS and element["points"]):
                source.finite(local_points(element), where)
                paints.append(paint_of(element, index))
                noted = custom(element).get(MARK)
                ranks[index] = noted.get("rank") if isinstance(noted, dict) else None
            elif element.get("points"):
                raise InkError(f"a line of the unknown type {element['type']!r:.40}")
            else:
                insets += insets_of(element, scene.get("files") or {})
    paper, opacity = paint((scene.get("appState") or {}).get("viewBackgroundColor"))
    paper = paper if opacity == 1 else None
    # Obsidian keeps its pictures in other files, but white ink on them shows all the same.
    has_pictures = any(isinstance(e, dict) and e.get("type") in _PICTURES for e in scene["elements"])
    seen = shown(paints, None if has_pictures and not scene.get("files") else paper, insets)
    source.deleted += len(seen.unseen)
    return Page(source.tally(in_drawing_order(seen.ink, ranks)), insets=insets, paper=paper), seen.not_pen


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


def with_scene(source: Source, scene: Any) -> bytes:
    if source.head.startswith("{"):
        return encode_json(scene, indent=2)
    block = _block(source)
    if block[1] == "json":
        body = encode_json(scene, indent=2).decode()
    else:
        body = "\n\n".join(re.findall(".{1,256}", lzstring.pack(encode_json(scene).decode())))
    return (source.text[: block.start(2)] + body + source.text[block.end(2) :]).encode()


def custom(element: Element) -> dict[str, Any]:
    return element.get("customData") or {}


def paint_of(element: Element, index: int | None = None) -> Paint:
    """Any element as its line or outline on the canvas."""
    local, pressure = local_points(element), None
    is_sound, is_shape = (np.abs(local) <= MAX_COORDINATE).all(axis=1), element["type"] not in PENS
    points = _placed(element, local[is_sound])
    is_closed = np.hypot(*points[0] - points[-1]) <= 8  # the app fills a line only if it closes this well
    if is_shape:
        heads = element.get("startArrowhead"), element.get("endArrowhead", element["type"] == "arrow")
        points = plane.with_heads(points, 25, *map(bool, heads))
    elif not element.get("simulatePressure") and len(element.get("pressures") or ()) == len(local):
        pressure = unit_pressure(element["pressures"])[is_sound]
    # The app draws a pen's line about three times as wide as a shape's of the same setting.
    width = _number(element, "strokeWidth", 1) * (3 if element["type"] == "freedraw" else 1)
    (ink, strength), opacity = paint(element.get("strokeColor")), _number(element, "opacity", 100) / 100
    fill, depth = paint(element.get("backgroundColor") if is_closed and element["type"] != "arrow" else None)
    depth *= opacity * (1 if element.get("fillStyle") == "solid" else 0.5)
    stroke = Stroke(points, None, pressure, width, ink if strength else fill, is_shape, index)
    return Paint(stroke, strength * opacity, fill if depth else None, depth, _is_highlighter(element))


def local_points(element: Element) -> Points:
    """The element's line or outline, from its own origin."""
    if element.get("points"):
        return np.array([(point or [None, None])[:2] for point in element["points"]], dtype=np.float64)
    return plane.outline(element["type"], 0, 0, _number(element, "width", 0), _number(element, "height", 0))


def _placed(element: Element, local: Points) -> Points:
    turn = plane.turn(_number(element, "angle", 0), *(local.min(axis=0) + local.max(axis=0)) / 2)
    return plane.apply(plane.shift(_number(element, "x", 0), _number(element, "y", 0)) @ turn, local)


def _number(element: Element, name: str, default: float) -> float:
    """The app puts its default in the place of null."""
    return default if element.get(name) is None else float(element[name])


def _is_highlighter(element: Element) -> bool:
    """Obsidian flags any pen that draws behind the rest, and so its tapered pens for mind maps too."""
    pen = custom(element).get("strokeOptions") or {}
    tips = [(pen.get("options") or {}).get(end) or {} for end in ("start", "end")]
    return bool(pen.get("highlighter")) and (
        bool(pen.get("hasOutline")) or not any(t.get("taper") for t in tips)
    )


def insets_of(element: Element, files: dict[str, Any]) -> Iterable[TypedText | Picture]:
    if element["type"] not in ("text", "image"):
        return []
    box = paint_of(element).stroke.box
    if element["type"] == "image":
        return embedded_pictures(files.get(element.get("fileId") or "", {}).get("dataURL"), box)
    size = _number(element, "fontSize", 20)
    return [TypedText(str(element.get("text") or ""), box, size, colour(element.get("strokeColor")))]
