"""Groups in the user's own Excalidraw scene."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from zlib import crc32

from inkwise.analysis import Analysis
from inkwise.errors import InkError
from inkwise.formats.excalidraw import scene as excalidraw
from inkwise.formats.excalidraw.scene import PENS, Element
from inkwise.formats.faults import place
from inkwise.formats.nesting import GROUP_ID, MARK, Node, Request, group_id, members, nest
from inkwise.formats.source import Source, encode_json
from inkwise.formats.stacking import Cover, Item

_TRANSCRIPT = re.compile(
    rb"^taskbone-ocr:.*\n(?:[ \t].*\n)*", re.M
)  # what the Obsidian plugin has read in the ink


def rewrite(source: Source, request: Request) -> bytes:
    data = excalidraw.with_scene(source, sorted_scene(source.parsed(excalidraw.scene_of), request))
    return _TRANSCRIPT.sub(b"", data, count=1) if request.keep == "drawing" else data


def sorted_scene(scene: Any, request: Request) -> Any:
    """A copy of the scene with its ink in groups."""
    (analysis,) = request.analyses
    originals = {n: element for n, element in enumerate(scene["elements"]) if isinstance(element, dict)}
    elements = {n: dict(element) for n, element in originals.items()}
    # Typed text bound to a shape keeps that shape in the file, and must follow it into its groups.
    live = {element["id"]: element for element in elements.values() if _is_live(element)}
    captions = {e["containerId"]: e for e in live.values() if e.get("containerId") in live}
    items = {n: _item(e) for n, e in elements.items() if captions.get(e.get("containerId")) is not e}
    unwanted = _unseen_pens(scene, analysis) if request.keep else set()
    for member in members(analysis):
        element = elements[member.stroke.element]
        if request.keep not in (None, member.kind) and element.get("id") not in captions:
            unwanted.add(member.stroke.element)
            continue
        element["customData"] = excalidraw.custom(element) | {MARK: member.labels}
        within = element.get("frameId"), *own_groups(element)  # our groups never reach across these
        items[member.stroke.element].path = tuple((group, within) for group in member.path)
    gone = {items.pop(n).element.get("id") for n in unwanted}
    stacked = []
    for element, groups in _flatten(nest(list(items.values()), lone_groups=False), []):
        for part in filter(None, (element, captions.pop(element.get("id"), None))):
            if groups or "groupIds" in part:
                part["groupIds"] = groups + own_groups(part)
            stacked.append(_unbound(part, gone))
    _restack(stacked, [element.get("index") for n, element in elements.items() if n not in unwanted])
    for n, element in elements.items():
        if element != originals[n]:  # or a collaborator's older copy would win
            element["version"] = (element.get("version") or 0) + 1
            element["versionNonce"] = crc32(encode_json(element)) >> 1
    return scene | {"elements": stacked}


def _is_live(element: Element) -> bool:
    return "id" in element and not element.get("isDeleted")


def _unseen_pens(scene: Any, analysis: Analysis) -> set[int]:
    """The indices of pen strokes that are deleted, damaged, invisible or painted over."""
    pens = {n for n, e in enumerate(scene["elements"]) if isinstance(e, dict) and e.get("type") in PENS}
    _, not_pen = excalidraw.sheet_of(Source(b"", ""), scene)
    return pens - not_pen - {stroke.element for stroke in analysis.page.strokes}


def own_groups(element: Element) -> list[str]:
    return [name for name in element.get("groupIds") or () if not re.fullmatch(GROUP_ID, name)]


def _item(element: Element) -> Item:
    with suppress(InkError), place("a damaged element, which shows nowhere"):
        if not element.get("isDeleted") and not element["type"].endswith("frame"):
            paint = excalidraw.paint_of(element)
            is_area = element["type"] in ("image", "embeddable") or (paint.fill and element["type"] != "text")
            covers: Cover = "area" if is_area else "line" if paint.is_highlighter else None
            return Item(
                element, (), paint.stroke.points, paint.stroke.width or 0, covers, paint.stroke.colour
            )
    return Item(element)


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
