"""Rnote."""

import base64
import io
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkwise.formats import plane
from inkwise.formats.faults import place
from inkwise.formats.source import Source, check_stroke_count
from inkwise.formats.values import hex_colour, typed_text, unit_pressure
from inkwise.ink import Page, Picture, Points, Stroke, TypedText

_CONTROLS = ("cp", "cp1", "cp2")
_STEPS = 3  # points to each curved segment of a pen stroke


def read(source: Source) -> Iterator[Page]:
    data = source.json["data"]
    store = data.get("engine_snapshot") or data["store_snapshot"]
    slots = [slot["value"] for slot in store["stroke_components"]]
    check_stroke_count(len(slots))
    chrono = {n: slot["value"] for n, slot in enumerate(store["chrono_components"]) if slot["value"]}
    trash = {
        n for n, slot in enumerate(store.get("trash_components", ())) if (slot["value"] or {}).get("trashed")
    }
    strokes: list[Stroke] = []
    insets: list[TypedText | Picture] = []
    for index in sorted(chrono.keys() - trash, key=lambda index: (chrono[index]["t"], index)):
        with place(f"stroke {index}"):
            if slots[index] and str(chrono[index].get("layer")).lower() not in ("highlighter", "document"):
                ((kind, body),) = slots[index].items()
                strokes += _strokes(kind, body, index)
                insets += _insets(kind, body)
    yield Page(source.tally(strokes), insets=insets)


def _strokes(kind: str, body: Any, index: int) -> Iterator[Stroke]:
    if kind not in ("brushstroke", "shapestroke"):
        return
    (style,) = body["style"].values()
    width, ink = float(style.get("stroke_width", 2)), _colour(style.get("stroke_color"))
    if kind == "shapestroke":
        ((name, shape),) = body["shape"].items()
        if (points := _shape(name, shape, width)) is not None:
            yield Stroke(points, width=width, colour=ink, is_shape=True, element=index)
    elif len(rows := _path(body["path"])):
        pressure = unit_pressure(rows[:, 2])
        width *= 1 if style.get("pressure_curve") == "const" else float(pressure.mean())
        yield Stroke(rows[:, :2], None, pressure, width, ink, element=index)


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
            body["text"], x, y, style["font_size"] * plane.zoom(matrix), _colour(style.get("color"))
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


def _colour(value: Any) -> str | None:
    return hex_colour(value["r"], value["g"], value["b"]) if value else None
