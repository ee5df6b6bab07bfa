"""The geometry of tldraw's shapes, each in its own coordinates."""

import base64
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from inkwise.formats import plane
from inkwise.ink import Points

Record: TypeAlias = dict[str, Any]

_GEO = {"oval": "ellipse", "rhombus": "parallelogram", "rhombus-2": "parallelogram-left"}


def placement(shape: Record) -> plane.Matrix:
    """From the shape's coordinates to its parent's."""
    return plane.shift(shape["x"], shape["y"]) @ plane.turn(shape.get("rotation", 0))


def pen_rows(props: Record) -> NDArray[np.float64]:
    """The x, y and pressure of a pen stroke."""
    rows: NDArray[np.float64] = np.concatenate([np.empty((0, 3)), *map(_segment, props["segments"])])
    rows[:, :2] *= props.get("scaleX", 1), props.get("scaleY", 1)
    return rows


def outline(shape: Record) -> Points:
    """The shape's line, or else its box. Text has no stored height, so it gets that of one line."""
    props = shape["props"]
    if "segments" in props:
        points = pen_rows(props)[:, :2]
        return points[np.isfinite(points).all(axis=1)]  # half-precision numbers overflow on long strokes
    if shape["type"] == "line":
        handles = props.get("points") or props["handles"]
        if isinstance(handles, dict):
            handles = sorted(handles.values(), key=lambda handle: handle.get("index", ""))
        return np.array([xy(handle) for handle in handles])
    side = 200 * props.get("scale", 1) if shape["type"] == "note" else 30
    geo, height = props.get("geo", ""), float(props.get("h", side)) + float(props.get("growY", 0))
    return plane.outline(_GEO.get(geo, geo), 0, 0, props.get("w", side), height)


def is_filled(shape: Record) -> bool:
    props = shape["props"]
    return props.get("fill", "none") != "none" and bool(props.get("isClosed", shape["type"] == "geo"))


def arc(start: Points, end: Points, bend: float) -> Points:
    """An arrow's shaft, whose middle lies `bend` to one side."""
    dx, dy = (end - start) / (np.hypot(*end - start) or 1)
    control = (start + end) / 2 + 2 * bend * np.array([-dy, dx])
    return np.vstack((start, plane.bezier([start, control, end], 64)))


def elbow(start: Points, end: Points, leaving: Points, entering: Points, middle: float) -> Points:
    """A shaft of level and upright legs. The app may lead it further round the shapes at its ends."""
    first, last = (np.eye(2)[np.abs(way).argmax()] for way in (leaving, entering))
    shares = [middle * first, middle * first + 1 - first] if (first == last).all() else [first]
    corners = start + np.array([(0, 0), *shares, (1, 1)]) * (end - start)
    return np.vstack([np.linspace(a, b, 32) for a, b in pairwise(corners)])


def text(props: Record) -> str:
    return _plain(props["richText"]).rstrip("\n") if "richText" in props else str(props.get("text", ""))


def xy(point: Record) -> tuple[float, float]:
    return float(point["x"]), float(point["y"])


def _plain(node: Record) -> str:
    inner = "".join(map(_plain, node.get("content", ())))
    return str(node.get("text", inner)) + "\n" * (node.get("type") in ("paragraph", "heading", "hardBreak"))


def _segment(segment: Record) -> NDArray[np.float64]:
    if isinstance(points := segment.get("points"), list):
        return np.array([(p["x"], p["y"], p.get("z", 0.5)) for p in points], np.float64).reshape(-1, 3)
    if points is not None:
        return np.frombuffer(base64.b64decode(points), "<f2").astype(np.float64).reshape(-1, 3)
    data, size = base64.b64decode(segment["path"]), 2 if segment.get("dim") == 2 else 3
    first, steps = np.frombuffer(data[: 4 * size], "<f4"), np.frombuffer(data[4 * size :], "<f2")
    rows = np.concatenate((first, steps), dtype=np.float64).reshape(-1, size).cumsum(axis=0)
    return np.pad(rows, ((0, 0), (0, 3 - size)), constant_values=0.5)
