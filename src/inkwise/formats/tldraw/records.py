"""New tldraw records, with the fields that the release which wrote a file expects."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from string import ascii_letters, digits
from typing import Any

import numpy as np

from inkwise.errors import InkError
from inkwise.formats.diagrams.frames import Frame
from inkwise.formats.outlines import OUTLINES
from inkwise.formats.tldraw.shapes import Record
from inkwise.geometry.polylines import as_path
from inkwise.stages.objects.fitting.plane import Path, gaps_to

_KNOWN = {"geo": (8, 14), "line": (4, 5), "arrow": (3, 8)}  # the oldest and the newest version of each
_NO_TEXT = {"type": "doc", "content": [{"type": "paragraph"}]}
_MIDDLE = 0.5 + 0.5j
_ORDER = sorted(digits[1:] + ascii_letters)
MAX_POINTS = len(_ORDER)  # of a line
LIKE = 0.13  # of its box: a polygon that is nearer to one of the app's becomes that one


@dataclass(frozen=True)
class Schema:
    versions: Mapping[str, int]  # of each type of shape, and of an arrow's `binding`

    @classmethod
    def of(cls, schema: Any) -> "Schema":
        """Raises InkError for a release whose fields are not known, as it would refuse the whole file."""
        sequences = schema.get("sequences", {})
        versions = schema.get("recordVersions", {}).get("shape", {}).get("subTypeVersions") or {
            type: sequences.get(f"com.tldraw.shape.{type}", 0) for type in _KNOWN
        }
        if any(versions.get(type, 0) < oldest for type, (oldest, _) in _KNOWN.items()):
            raise InkError("the file is of too old a tldraw to tidy; open and save it in a newer one")
        if any(versions[type] > newest for type, (_, newest) in _KNOWN.items()):
            raise InkError("the file is of a newer tldraw than inkwise can make shapes for")
        return cls({**versions, "binding": sequences.get("com.tldraw.binding.arrow", 0)})

    @property
    def has_elbows(self) -> bool:
        return self.versions["arrow"] >= 6

    @property
    def has_bindings(self) -> bool:
        """Before, an arrow held its bindings itself."""
        return self.versions["arrow"] >= 4

    def geo(self, pen: Record, geo: str, width: float, height: float) -> Record:
        version = self.versions["geo"]
        props = _style(pen, version >= 9) | _label(version >= 10) | {"fill": pen.get("fill", "none")}
        props |= {"geo": geo, "w": width, "h": height, "growY": 0, "url": ""}
        props |= {"align": "middle", "verticalAlign": "middle"}
        return props | ({"flipX": False, "flipY": False} if version >= 12 else {})

    def line(self, pen: Record, path: Path, is_curved: bool) -> Record:
        names = [f"a{digit}" for digit in _ORDER]
        points = {
            n: {"id": n, "index": n, **xy(point)} for n, point in zip(names, path.tolist(), strict=False)
        }
        spline = "cubic" if is_curved else "line"
        return _style(pen, self.versions["line"] >= 5) | {"spline": spline, "points": points}

    def arrow(
        self, pen: Record, end: complex, heads: tuple[bool, bool], bend: float, elbow: float | None
    ) -> Record:
        """From its own origin. `elbow` is where along it the middle leg lies, if it has square corners."""
        version, kind = self.versions["arrow"], {} if self.has_bindings else {"type": "point"}
        props = _style(pen, version >= 5) | _label(version >= 7) | {"fill": "none", "labelPosition": 0.5}
        props |= {"start": kind | xy(0j), "end": kind | xy(end), "bend": round(bend, 2)}
        for side, has_head in zip(("Start", "End"), heads, strict=True):
            props[f"arrowhead{side}"] = "arrow" if has_head else "none"
        if self.has_elbows:
            props |= {"kind": "arc" if elbow is None else "elbow", "elbowMidPoint": elbow or 0.5}
        return props

    def bind(self, arrow: Record, terminal: str, shape: str, anchor: complex) -> Iterator[Record]:
        """Binds one end of the arrow, and yields the record of that, if it takes one."""
        props = {"normalizedAnchor": xy(anchor, 4), "isExact": False, "isPrecise": True}
        if not self.has_bindings:
            arrow["props"][terminal] = {"type": "binding", "boundShapeId": shape, **props}
            return
        snap = "edge" if arrow["props"].get("kind") == "elbow" else "none"
        props |= {"terminal": terminal} | ({"snap": snap} if self.versions["binding"] else {})
        yield {
            "id": f"binding:{arrow['id'].removeprefix('shape:')}-{terminal}", "typeName": "binding",
            "type": "arrow", "fromId": arrow["id"], "toId": shape, "props": props, "meta": {},
        }  # fmt: skip


def geo_for(name: str, frame: Frame) -> tuple[str, Frame] | None:
    """The app's shape that can stand for this one, and its frame."""
    if name in ("rectangle", "ellipse", "diamond"):
        return name, frame
    if name == "rounded rectangle":
        return "oval" if frame.is_pill else "rectangle", frame
    if name in ("parallelogram", "trapezoid"):
        if not frame.has_level_bases:
            return None
        if name == "parallelogram":
            return "rhombus-2" if frame.is_mirrored else "rhombus", frame
        return name, replace(frame, angle=math.pi * frame.is_mirrored)
    turned = [(as_path(OUTLINES[name]) - _MIDDLE) * 1j**quarters + _MIDDLE for quarters in range(4)]
    gaps = [max(gaps_to(each, frame.outline).max(), gaps_to(frame.outline, each).max()) for each in turned]
    if min(gaps) > LIKE:
        return None
    quarters = next(number for number, gap in enumerate(gaps) if gap < min(gaps) + 0.02)
    width, height = (frame.width, frame.height)[:: -1 if quarters % 2 else 1]
    return name, replace(frame, width=width, height=height, angle=quarters * math.pi / 2)


def xy(point: complex, digits: int = 2) -> dict[str, float]:
    return {"x": float(np.round(point.real, digits)), "y": float(np.round(point.imag, digits))}


def _style(pen: Record, has_scale: bool) -> Record:
    dash = pen.get("dash", "draw")  # whose default is wobbly on purpose
    style = {"color": pen.get("color", "black"), "size": pen.get("size", "m")}
    style |= {"dash": "solid" if dash == "draw" else dash}
    return style | ({"scale": pen.get("scale", 1)} if has_scale else {})


def _label(is_rich: bool) -> Record:
    return {"labelColor": "black", "font": "draw"} | ({"richText": _NO_TEXT} if is_rich else {"text": ""})
