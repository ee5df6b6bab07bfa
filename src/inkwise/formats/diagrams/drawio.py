"""draw.io files, with a page for each diagram."""

import base64
import math
import zlib
from collections.abc import Mapping, Sequence
from itertools import count
from urllib.parse import quote

import numpy as np
from lxml import etree

from inkwise.formats import markup
from inkwise.formats.diagrams.frames import Frame, frame_of
from inkwise.formats.diagrams.graph import Diagram, Edge, Label, Node
from inkwise.formats.markup import Element
from inkwise.ink import Box, Stroke, background_for, diagonal, union_box
from inkwise.stages.objects.fitting.plane import length, simplified

MARGIN = 40
_STYLES = {"rectangle": "rounded=0", "ellipse": "ellipse", "diamond": "rhombus"}


def write(diagrams: Sequence[Diagram]) -> str:
    root = markup.parse(b'<mxfile host="inkwise">\n</mxfile>')
    for number, diagram in enumerate(diagrams, 1):
        page = markup.add(root, "diagram", id=f"d{number}", name=f"Diagram {number}")
        colours = [node.colour for node in diagram.nodes if node.colour]
        model = markup.add(page, "mxGraphModel", background=diagram.page.paper or background_for(colours))
        _Sheet(markup.add(model, "root", "\n"), diagram).fill()
    return markup.serialise(root).decode()


class _Sheet:
    def __init__(self, root: Element, diagram: Diagram) -> None:
        self.root, self.diagram, self.scale = root, diagram, diagram.scale
        self.origin = complex(*diagram.box[:2]) - complex(MARGIN, MARGIN) / self.scale
        self.ids: dict[Node, str] = {}
        self.numbers, self.parents = count(2), {node.parent for node in diagram.nodes}

    def fill(self) -> None:
        markup.add(self.root, "mxCell", id="0")
        markup.add(self.root, "mxCell", id="1", parent="0")
        for node in sorted(self.diagram.nodes, key=lambda node: -diagonal(node.box)):  # the small on top
            self.ids[node] = self._node(node)
        for edge in self.diagram.edges:
            self._edge(edge)

    def _cell(self, style: str, label: Label | None, **attributes: str) -> Element:
        # Without html=1 in its style, a label is plain text.
        value = markup.clean(label.text) if label and not label.ink else ""
        fields = {"id": str(next(self.numbers)), "value": value, "style": style, "parent": "1"}
        return markup.add(self.root, "mxCell", **fields | attributes)

    def _vertex(
        self, style: str, label: Label | None, corner: complex, size: complex, parent: str = "1"
    ) -> str:
        cell = self._cell(style, label, vertex="1", parent=parent)
        numbers = {"x": corner.real, "y": corner.imag, "width": size.real, "height": size.imag}
        markup.add(cell, "mxGeometry", **_spelt(numbers, self.scale), **{"as": "geometry"})
        return cell.attrib["id"]

    def _node(self, node: Node) -> str:
        label = node.label
        if not (node.name and node.geometry):
            if ink := node.ink or (label.ink if label else ()):
                return self._ink(ink, self.origin)
            style = (
                f"text;align=center;verticalAlign=middle;fontSize=14;fontColor={node.colour or 'default'};"
            )
            return self._vertex(style, label, complex(*node.box[:2]) - self.origin, _size(node.box))
        frame = frame_of(node.name, node.geometry)
        size, colour = complex(frame.width, frame.height), node.colour or "default"
        style = f"{self._form(node.name, frame)};whiteSpace=wrap;fillColor=none;fontSize=14;"
        style += f"strokeColor={colour};fontColor={colour};rotation={math.degrees(frame.angle):.1f};"
        style += "verticalAlign=top;" * (node in self.parents)
        name = self._vertex(style, label, frame.centre - size / 2 - self.origin, size)
        if label and label.ink:
            self._ink(label.ink, frame.centre - size / 2, name)
        return name

    def _form(self, name: str, frame: Frame) -> str:
        if name in _STYLES:
            return _STYLES[name]
        if name == "rounded rectangle":
            return f"rounded=1;absoluteArcSize=1;arcSize={2 * frame.radius * self.scale:.0f}"
        corners = frame.outline[:-1]
        if name in ("parallelogram", "trapezoid") and frame.has_level_bases:
            inset = np.sort(corners.real)[1:3] - [0, 1]
            if abs(inset.sum()) < 0.02:
                flip = f"flip{'H' if name == 'parallelogram' else 'V'}={frame.is_mirrored:d}"
                size = inset[0] * frame.width * self.scale
                return f"shape={name};perimeter={name}Perimeter;fixedSize=1;size={size:.0f};{flip}"
        return f"shape=stencil({_stencil(corners.tolist())})"

    def _ink(self, strokes: Sequence[Stroke], origin: complex, parent: str = "1") -> str:
        """As a picture, since draw.io has no pen strokes."""
        x0, y0, x1, y1 = union_box(stroke.box for stroke in strokes)
        corner, size = np.array([x0, y0]) - 2 / self.scale, complex(x1 - x0, y1 - y0) + (4 + 4j) / self.scale
        svg = markup.parse(b'<svg xmlns="http://www.w3.org/2000/svg" fill="none" stroke-linecap="round"/>')
        svg.attrib.update(
            _spelt({"width": size.real, "height": size.imag}, self.scale) | {"stroke-width": "1.5"}
        )
        for stroke in strokes:
            points = ((stroke.points[[0, *range(len(stroke.points))]] - corner) * self.scale).ravel()
            markup.add(
                svg, "polyline", points=" ".join(f"{n:.1f}" for n in points), stroke=stroke.colour or "#000"
            )
        picture = base64.b64encode(etree.tostring(svg)).decode()
        style = f"shape=image;imageAspect=0;image=data:image/svg+xml,{picture};"
        return self._vertex(style, None, complex(*corner) - origin, size, parent)

    def _edge(self, edge: Edge) -> None:
        path = simplified(edge.path, 0.01 * length(edge.path)) if edge.is_curved else edge.path
        start, end = ("classic" if has_head else "none" for has_head in edge.heads)
        colour = edge.colour or "default"
        style = f"startArrow={start};endArrow={end};rounded=0;curved={edge.is_curved:d};fontSize=14;"
        style += f"strokeColor={colour};fontColor={colour};"
        ends = {}
        for role, side, node, tip in (
            ("source", "exit", edge.source, path[0]),
            ("target", "entry", edge.target, path[-1]),
        ):
            if node:
                ends[role] = self.ids[node]
                style += _anchor(side, node, complex(tip))
        geometry = markup.add(self._cell(style, edge.label, edge="1", **ends), "mxGeometry", relative="1")
        geometry.set("as", "geometry")
        for role, tip in (("sourcePoint", path[0]), ("targetPoint", path[-1])):
            self._point(geometry, tip).set("as", role)
        bends = markup.add(geometry, "Array", **{"as": "points"})
        for bend in path[1:-1].tolist():
            self._point(bends, bend)
        if edge.label and edge.label.ink:
            self._ink(edge.label.ink, self.origin)

    def _point(self, parent: Element, point: complex) -> Element:
        offset = point - self.origin
        return markup.add(parent, "mxPoint", **_spelt({"x": offset.real, "y": offset.imag}, self.scale))


def _size(box: Box) -> complex:
    return complex(box[2] - box[0], box[3] - box[1])


def _spelt(numbers: Mapping[str, float], scale: float) -> dict[str, str]:
    return {name: f"{number * scale:.1f}" for name, number in numbers.items()}


def _anchor(side: str, node: Node, tip: complex) -> str:
    """Keeps an edge's end where it was drawn on a shape."""
    if not (node.name and node.geometry):
        return ""
    frame = frame_of(node.name, node.geometry)
    if node.name in ("parallelogram", "trapezoid") and frame.is_mirrored:
        return ""  # the app would flip the anchor with the shape
    place = frame.to_local(tip)
    x, y = (min(max(share, 0), 1) for share in (place.real, place.imag))
    return f"{side}X={x:.3f};{side}Y={y:.3f};{side}Perimeter=0;"


def _stencil(corners: Sequence[complex]) -> str:
    """Any polygon as a shape of its own, packed as draw.io packs them."""
    steps = (
        f'<{"line" if number else "move"} x="{100 * corner.real:.1f}" y="{100 * corner.imag:.1f}"/>'
        for number, corner in enumerate(corners)
    )
    shape = '<shape w="100" h="100" aspect="variable" strokewidth="inherit"><background><path>'
    shape += f"{''.join(steps)}<close/></path></background><foreground><fillstroke/></foreground></shape>"
    return base64.b64encode(zlib.compress(quote(shape).encode(), wbits=-15)).decode()
