"""A new Excalidraw scene, with the diagrams one under another."""

from collections.abc import Sequence
from dataclasses import replace

from inkwise.formats.diagrams.frames import frame_of
from inkwise.formats.diagrams.graph import Diagram, Edge, Label, Node
from inkwise.formats.excalidraw import elements
from inkwise.formats.excalidraw.elements import Element, Style
from inkwise.formats.source import encode_json
from inkwise.geometry.polylines import as_path
from inkwise.ink import Box, Stroke, background_for
from inkwise.stages.objects.fitting.plane import even

GAP = 120  # pixels between diagrams
FONT_SIZES = (9, 20)
_ROOM = {"ellipse": 0.7, "diamond": 0.5}  # the share of its width and height that the app lets a label take


def write(diagrams: Sequence[Diagram]) -> str:
    made: list[Element] = []
    top = 0.0
    for diagram in diagrams:
        _Scene(diagram, top, made).fill()
        top += (diagram.box[3] - diagram.box[1]) * diagram.scale + GAP
    paper = diagrams[0].page.paper or background_for(
        [each["strokeColor"] for each in made if each["type"] != "rectangle"]
    )
    scene = {"type": "excalidraw", "version": 2, "source": "inkwise", "elements": made}
    return encode_json(scene | {"appState": {"viewBackgroundColor": paper}, "files": {}}, indent=2).decode()


class _Scene:
    def __init__(self, diagram: Diagram, top: float, made: list[Element]) -> None:
        self.diagram, self.made, self.scale = diagram, made, diagram.scale
        self.origin = complex(*diagram.box[:2]) - 1j * top / self.scale
        self.holders: dict[Node, Element] = {}

    def fill(self) -> None:
        linked = {node for edge in self.diagram.edges for node in (edge.source, edge.target)}
        parents = {node.parent for node in self.diagram.nodes}
        for node in self.diagram.nodes:
            self.holders[node] = self._node(node, node in linked, node in parents)
        for edge in self.diagram.edges:
            self._edge(edge)

    @property
    def _name(self) -> str:
        return f"e{len(self.made)}"

    def _placed(self, box: Box) -> tuple[complex, complex]:
        """Its centre and its size, in the scene."""
        corner, far = complex(*box[:2]), complex(*box[2:])
        return ((corner + far) / 2 - self.origin) * self.scale, (far - corner) * self.scale

    def _node(self, node: Node, is_linked: bool, is_parent: bool) -> Element:
        label, style = node.label, _style(node.colour)
        centre, size = self._placed(node.box)
        ink = node.ink or (label.ink if label else ())
        grouped = {**style, "groupIds": [f"{self._name}-ink"]} if ink else style
        if node.name and node.geometry:
            frame = frame_of(node.name, node.geometry)
            centre, size = (
                (frame.centre - self.origin) * self.scale,
                complex(frame.width, frame.height) * self.scale,
            )
            frame = replace(
                frame, centre=centre, width=size.real, height=size.imag, radius=frame.radius * self.scale
            )
            parts = elements.shape(self._name, node.name, frame, grouped, is_linked or bool(label))
        elif label and not ink:
            return self._text(label, centre, size * 1.2, style, None)
        else:  # an unseen box, for arrows to hold on to
            parts = [
                elements.element(
                    self._name, "rectangle", centre - size / 2, size, grouped, strokeColor="transparent"
                )
            ]
        self.made += parts
        self._ink(ink, grouped)
        if label and not ink and is_parent:
            self._text(label, *self._placed(label.box), style, None)
        elif label and not ink:
            self._text(label, centre, size * _ROOM.get(node.name or "", 0.9) - (10 + 10j), style, parts[0])
        return parts[0]

    def _edge(self, edge: Edge) -> None:
        path, style = (edge.path - self.origin) * self.scale, _style(edge.colour)
        ends = [self.holders[node] if node else None for node in (edge.source, edge.target)]
        self.made.append(
            arrow := elements.connector(self._name, path, edge.heads, edge.is_curved, ends, style)
        )
        if edge.label and edge.label.ink:
            self._ink(edge.label.ink, style)
        elif edge.label:
            centre, size = self._placed(edge.label.box)
            holder = arrow if arrow["type"] == "arrow" else None
            self._text(edge.label, complex(even(path, 3)[1]) if holder else centre, size * 1.2, style, holder)

    def _text(
        self, label: Label, centre: complex, room: complex, style: Style, holder: Element | None
    ) -> Element:
        lines = label.text.split("\n")
        fitting = (
            room.real / elements.LETTER_WIDTH / max(map(len, lines)),
            room.imag / elements.LINE_HEIGHT / len(lines),
        )
        size = max(int(min(*fitting, FONT_SIZES[1])), FONT_SIZES[0])
        self.made.append(elements.text(self._name, label.text, centre, size, style, holder))
        return self.made[-1]

    def _ink(self, strokes: Sequence[Stroke], style: Style) -> None:
        for stroke in strokes:
            path = (as_path(stroke.points) - self.origin) * self.scale
            pen = {
                **style,
                **_style(stroke.colour),
                "strokeWidth": 0.5,
                "pressures": [],
                "simulatePressure": True,
            }
            self.made.append(elements.along(self._name, "freedraw", path, pen))


def _style(colour: str | None) -> Style:
    return {"strokeColor": colour or "#1e1e1e"}
