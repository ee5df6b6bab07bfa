"""Rnote's endless canvas, as the pages that the app prints."""

import base64
import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkwise.formats import plane
from inkwise.formats.rnote.printing import printed_pages
from inkwise.formats.showing import Paint, shown
from inkwise.formats.source import Source, check_stroke_count
from inkwise.formats.values import hex_colour, typed_text, unit_pressure
from inkwise.ink import Box, Page, Picture, Points, Stroke, TypedText

_CONTROLS = ("cp", "cp1", "cp2")
_STEPS = 3  # points to each curved segment of a pen stroke


@dataclass
class Canvas:
    """All that a document shows, each thing by the index of its slot."""

    paints: dict[int, Paint] = field(default_factory=dict)  # in drawing order
    boxes: dict[int, Box] = field(default_factory=dict)  # of texts and pictures
    insets: list[TypedText | Picture] = field(default_factory=list)
    ink: list[Stroke] = field(default_factory=list)
    not_pen: set[int] = field(default_factory=set)  # highlighter and white-out
    paper: str | None = None


def read(source: Source) -> Iterator[Page]:
    canvas, document = source.parsed(canvas_of), _document(source)
    whole = Page(source.tally(canvas.ink), insets=canvas.insets, paper=canvas.paper)
    if "format" not in document:
        yield whole
        return
    size = float(document["format"]["width"]), float(document["format"]["height"])
    x, y, width, height = (float(document.get(name, 0)) for name in ("x", "y", "width", "height"))
    content = [*canvas.boxes.values(), *(paint.stroke.box for paint in canvas.paints.values())]
    yield from printed_pages(
        whole, size, content, (x, y, x + width, y + height) if width and height else None
    )


def store_of(source: Source) -> Any:
    return source.json["data"].get("engine_snapshot") or source.json["data"]["store_snapshot"]


def user_layer(chrono: Any) -> int | None:
    """The number of a stroke's layer. Highlighter, images and imported documents lie under all of these."""
    layer = chrono.get("layer")
    return int(*layer.values()) if isinstance(layer, dict) else None


def canvas_of(source: Source) -> Canvas:
    store, canvas = store_of(source), Canvas()
    canvas.paper, opacity = _colour(_document(source).get("background", {}).get("color"))
    canvas.paper = canvas.paper if opacity == 1 else None
    slots = [slot["value"] for slot in store["stroke_components"]]
    check_stroke_count(len(slots))
    chrono = {n: slot["value"] for n, slot in enumerate(store["chrono_components"]) if slot["value"]}
    trash = {
        n for n, slot in enumerate(store.get("trash_components", ())) if (slot["value"] or {}).get("trashed")
    }
    for index in sorted(chrono.keys() - trash, key=lambda index: (chrono[index]["t"], index)):
        with source.tolerating("stroke", f"stroke {index}"):
            for kind, body in (slots[index] or {}).items():
                layer = str(chrono[index].get("layer")).lower()
                if kind in ("brushstroke", "shapestroke"):
                    is_under = layer in ("highlighter", "document")
                    for paint in _paints(source, kind, body, index):
                        canvas.paints[index] = replace(paint, is_highlighter=is_under)
                    continue
                insets = list(_insets(kind, body))
                if "rectangle" in body and (frame := _shape("", body["rectangle"], 0)) is not None:
                    canvas.boxes[index] = plane.box_of(frame)
                elif insets:
                    canvas.boxes[index] = insets[0].box
                canvas.insets += insets if layer != "document" else []
    stacked = sorted(canvas.paints, key=lambda index: user_layer(chrono[index]) or 0)
    backdrops = [Picture(b"", box) for box in canvas.boxes.values()]
    seen = shown([canvas.paints[index] for index in stacked], canvas.paper, backdrops)
    canvas.ink = sorted(seen.ink, key=lambda stroke: (chrono[stroke.element]["t"], stroke.element))
    canvas.not_pen = seen.not_pen
    source.deleted += len(trash) + len(seen.unseen)
    return canvas


def _document(source: Source) -> dict[str, Any]:
    document = store_of(source).get("document") or source.json["data"].get("document") or {}
    return dict(document | document.get("config", {}))


def _paints(source: Source, kind: str, body: Any, index: int) -> Iterator[Paint]:
    ((look, style),) = body["style"].items()
    width, (ink, opacity) = float(style.get("stroke_width", 2)), _colour(style.get("stroke_color"))
    if kind == "shapestroke":
        ((name, shape),) = body["shape"].items()
        if (points := _shape(name, shape, width)) is not None:
            fill, depth = _colour(style.get("fill_color"))
            is_filled = depth > 0 and len(points) > 3 and np.allclose(points[0], points[-1])
            stroke = Stroke(points, width=width, colour=ink, is_shape=True, element=index)
            yield Paint(
                stroke, opacity, fill if is_filled else None, depth if look == "smooth" else depth / 2
            )
    elif len(rows := _path(body["path"])):
        rows = rows[source.finite(rows[:, :2], f"stroke {index}")]
        pressure = unit_pressure(rows[:, 2])
        width *= 1 if style.get("pressure_curve") == "const" else float(pressure.mean())
        yield Paint(Stroke(rows[:, :2], None, pressure, width, ink, element=index), opacity if width else 0)


def _path(path: Any) -> NDArray[np.float64]:
    """Rows of x, y and pressure. In old files a path is a bare list, each segment with its own start."""
    segments = [
        body
        for segment in (path if isinstance(path, list) else path["segments"])
        for body in segment.values()
    ]
    if not (head := next(iter(segments), None) if isinstance(path, list) else path):
        return np.empty((0, 3))
    last = head.get("start") or head["element"]
    values = [*last["pos"], last["pressure"]]
    curves: dict[int, dict[int, list[float]]] = defaultdict(dict)  # by their size, then by their first row
    for segment in segments:
        end = segment.get("end") or segment["element"]
        if controls := [value for name in _CONTROLS if name in segment for value in segment[name]]:
            curves[len(controls)][len(values) // 3] = [*last["pos"], *controls, *end["pos"]]
        values += [*end["pos"], end["pressure"]] * (_STEPS if controls else 1)
        last = end
    rows = np.array(values, dtype=np.float64).reshape(-1, 3)
    for alike in curves.values():
        stack = np.reshape(list(alike.values()), (len(alike), -1, 2))
        rows[np.add.outer(list(alike), range(_STEPS)), :2] = plane.bezier(stack, _STEPS)
    return rows


def _shape(name: str, shape: Any, width: float) -> Points | None:
    if "cuboid" in shape or "radii" in shape:
        x, y = shape.get("radii") or shape["cuboid"]["half_extents"]
        return plane.apply(_matrix(shape), plane.outline(name, -x, -y, 2 * x, 2 * y))
    if "tip" in shape:
        return plane.with_heads(np.array([shape["start"], shape["tip"]]), 10 + 2 * width, False, True)
    if "path" in shape:
        return np.array([shape["start"], *shape["path"], *[shape["start"]] * (name == "polygon")])
    if "end" in shape:
        controls = [shape[key] for key in ("start", *_CONTROLS, "end") if key in shape]
        return np.vstack((shape["start"], plane.bezier(controls, 24 if len(controls) > 2 else 1)))
    return None


def _insets(kind: str, body: Any) -> Iterator[TypedText | Picture]:
    if kind == "textstroke":
        matrix, style = _matrix(body), body["text_style"]
        x, y = matrix[:2, 2].tolist()
        yield typed_text(
            body["text"], x, y, style["font_size"] * plane.zoom(matrix), _colour(style.get("color"))[0]
        )
    elif kind == "bitmapimage" and "pixel_width" in (image := body["image"]):
        from PIL import Image

        size, file = (image["pixel_width"], image["pixel_height"]), io.BytesIO()
        order = "BGRa" if image["memory_format"].startswith("B") else "RGBa"
        pixels = base64.b64decode(image["data"])
        if len(pixels) == 4 * size[0] * size[1] and (box := _shape("", body["rectangle"], 0)) is not None:
            Image.frombytes("RGBA", size, pixels, "raw", order).save(file, "PNG", compress_level=1)
            yield Picture(file.getvalue(), plane.box_of(box))


def _matrix(holder: Any) -> plane.Matrix:
    values = holder.get("transform", holder)
    values = values.get("affine") or values["transform"]
    return plane.affine(*values) if len(values) == 6 else np.array(values, dtype=np.float64).reshape(3, 3).T


def _colour(value: Any) -> tuple[str | None, float]:
    """#rrggbb, and the opacity."""
    return (hex_colour(value["r"], value["g"], value["b"]), float(value.get("a", 1))) if value else (None, 1)
