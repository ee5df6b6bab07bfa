"""New Excalidraw elements: shapes, arrows that are bound to them, text and ink."""

import cmath
from collections.abc import Mapping
from typing import Any, TypeAlias
from zlib import crc32

from inkwise.formats.diagrams.frames import Frame
from inkwise.stages.objects.fitting.plane import Path, as_list, length, simplified

Element: TypeAlias = dict[str, Any]
Style: TypeAlias = Mapping[str, Any]

LINE_HEIGHT = 1.25
LETTER_WIDTH = 0.6  # of the font's size
_TYPES = {
    "rectangle": "rectangle",
    "rounded rectangle": "rectangle",
    "ellipse": "ellipse",
    "diamond": "diamond",
}
_PLAIN = {
    "angle": 0, "strokeColor": "#1e1e1e", "backgroundColor": "transparent", "fillStyle": "solid",
    "strokeWidth": 2, "strokeStyle": "solid", "roughness": 0, "opacity": 100, "groupIds": [], "frameId": None,
    "roundness": None, "version": 1, "isDeleted": False, "boundElements": None, "updated": 1, "link": None,
    "locked": False,
}  # fmt: skip


def element(name: str, type: str, corner: complex, size: complex, style: Style, **fields: Any) -> Element:
    seed = crc32(name.encode(errors="replace")) >> 1
    place = {"x": corner.real, "y": corner.imag, "width": size.real, "height": size.imag}
    return {
        "id": name,
        "type": type,
        **place,
        **_PLAIN,
        "seed": seed,
        "versionNonce": seed,
        **style,
        **fields,
    }


def along(name: str, type: str, path: Path, style: Style, **fields: Any) -> Element:
    """A line, an arrow or a pen stroke."""
    start = complex(path[0])
    size = complex(path.real.max() - path.real.min(), path.imag.max() - path.imag.min())
    return element(name, type, start, size, style, points=as_list((path - start).round(2)), **fields)


def shape(name: str, kind: str, frame: Frame, style: Style, is_bound: bool) -> list[Element]:
    """The first element is the one that takes arrows and a label.

    Only three of the app's shapes can, so any other that `is_bound` is grouped with an unseen box.
    """
    size = complex(frame.width, frame.height)
    corner = frame.centre - size / 2
    if kind in _TYPES:
        roundness = {"type": 3, "value": frame.radius} if frame.radius else None
        return [element(name, _TYPES[kind], corner, size, style, angle=frame.angle, roundness=roundness)]
    outline = corner + frame.outline.real * frame.width + 1j * frame.outline.imag * frame.height
    if not is_bound:
        return [along(name, "line", outline, style)]
    style = {**style, "groupIds": [f"{name}-group", *style.get("groupIds", ())]}
    box = element(
        name, "rectangle", corner, size, style, strokeColor="transparent", backgroundColor="transparent"
    )
    return [box, along(f"{name}-outline", "line", outline, style)]


def connector(
    name: str, path: Path, heads: tuple[bool, bool], is_curved: bool, ends: list[Element | None], style: Style
) -> Element:
    """Binds it to the `ends`, which are changed to know of it."""
    path = simplified(path, 0.008 * length(path)) if is_curved else path
    type = "arrow" if any(heads) or any(ends) else "line"  # a line cannot be bound
    arrow = along(name, type, path, style, roundness={"type": 2} if is_curved else None)
    for side, has_head, end, leg in zip(("start", "end"), heads, ends, (path[1::-1], path[-2:]), strict=True):
        arrow[f"{side}Arrowhead"] = "arrow" if has_head else None
        arrow[f"{side}Binding"] = end and {
            "elementId": end["id"],
            "focus": _focus(end, *leg.tolist()),
            "gap": 1,
        }
        if end:
            bind(end, arrow)
    return arrow


def _focus(holder: Element, before: complex, tip: complex) -> float:
    """How far to one side of the holder's centre an arrow aims, which the app keeps when either moves."""
    half = complex(holder["width"], holder["height"]) / 2
    turn = cmath.exp(1j * (holder.get("angle") or 0))
    offset, heading = (tip - complex(holder["x"], holder["y"]) - half) / turn, (tip - before) / turn
    corners = (half.real, 1j * half.imag) if holder["type"] == "diamond" else (half, half.conjugate())
    widest = max(abs((heading.conjugate() * corner).imag) for corner in corners)
    return round(min(max(-(heading.conjugate() * offset).imag / widest, -1), 1), 3) if widest else 0


def text(
    name: str, words: str, centre: complex, size: float, style: Style, holder: Element | None
) -> Element:
    lines = words.split("\n")
    extent = size * complex(LETTER_WIDTH * max(map(len, lines)), LINE_HEIGHT * len(lines))
    made = element(name, "text", centre - extent / 2, extent, style, text=words, originalText=words)
    made |= {"fontSize": size, "fontFamily": 5, "lineHeight": LINE_HEIGHT, "autoResize": True}
    made |= {"textAlign": "center", "verticalAlign": "middle", "containerId": holder and holder["id"]}
    if holder:
        made |= {"groupIds": holder["groupIds"], "angle": holder["angle"]}
        bind(holder, made)
    return made


def bind(holder: Element, bound: Element) -> None:
    others = [each for each in holder.get("boundElements") or () if each["id"] != bound["id"]]
    holder["boundElements"] = [*others, {"id": bound["id"], "type": bound["type"]}]
