"""The diagrams on a page, as nodes and edges."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Any

import numpy as np
import shapely
from shapely.ops import substring

from inkwise.analysis import Analysis, Group
from inkwise.formats.diagrams.layout import Layout
from inkwise.geometry.polylines import as_path
from inkwise.ink import Box, Page, Stroke, TypedText, diagonal, union_box
from inkwise.stages.objects.fitting.plane import Path, as_rows, length, simplified
from inkwise.stages.objects.wiring import Route, Stop, Terminal, Wire, is_inside

MOSTLY = 0.75  # the share of arrows among its links that makes a chart one of flow
NODE_SIZE = 70  # pixels across a typical shape, in formats that have a scale


@dataclass(slots=True)
class Label:
    """Text, or ink where some of it is not read. `text` then has an ellipsis for each such line."""

    text: str
    box: Box
    ink: Sequence[Stroke] = ()


@dataclass(eq=False, slots=True)
class Node:
    """A shape, or else a drawing of something (`ink`), or else bare words."""

    box: Box
    label: Label | None = None
    name: str | None = None
    geometry: Mapping[str, Any] | None = None
    ink: Sequence[Stroke] = ()
    colour: str | None = None
    parent: "Node | None" = None  # the shape that is drawn round it


@dataclass(eq=False, slots=True)
class Edge:
    source: Node | None
    target: Node | None
    path: Path
    heads: tuple[bool, bool]  # at the source, and at the target
    is_curved: bool
    label: Label | None = None
    colour: str | None = None


@dataclass(slots=True)
class Diagram:
    page: Page
    nodes: list[Node] = field(default_factory=list)  # in the order of the page's groups
    edges: list[Edge] = field(default_factory=list)
    strokes: set[int] = field(default_factory=set)
    kinds: set[str | None] = field(default_factory=set)  # the names of the figures that it lies in

    @property
    def links(self) -> list[Edge]:
        """The edges that join two nodes."""
        return [edge for edge in self.edges if edge.source and edge.target]

    @property
    def box(self) -> Box:
        paths = [(*as_rows(edge.path).min(axis=0), *as_rows(edge.path).max(axis=0)) for edge in self.edges]
        labels = [edge.label.box for edge in self.edges if edge.label]
        return union_box([*(node.box for node in self.nodes), *labels, *paths])

    @property
    def scale(self) -> float:
        """Pixels to a unit of the page."""
        shapes = [node.box for node in self.nodes if node.geometry]
        sizes = [min(x1 - x0, y1 - y0) for x0, y0, x1, y1 in shapes or [node.box for node in self.nodes]]
        return NODE_SIZE * (1 if shapes else 0.5) / (median(sizes) or 1)

    @property
    def is_diagram(self) -> bool:
        """A plot's axis or a margin's arrow may join two things too, so it takes more than that."""
        if any(
            edge.heads[1] and edge.source.geometry and edge.target.geometry
            for edge in self.edges
            if edge.source and edge.target
        ):
            return True
        if "diagram" in self.kinds:
            return bool(self.links) or any(node.geometry for node in self.nodes)
        return self.kinds <= {None} and len(self.links) + bool(self.kinds) > 1

    @property
    def is_flowchart(self) -> bool:
        """Whether nodes and links say nearly all that the drawing does."""
        linked = {node for edge in self.links for node in (edge.source, edge.target)}
        lost = len(self.edges) - len(self.links) + sum(bool(node.ink) for node in self.nodes)
        shapes = [node for node in self.nodes if node.geometry]
        is_labelled = 2 * sum(bool(node.label) for node in shapes) >= len(shapes)
        # A box or a ring with a pointer or two is a remark.
        is_chart = len(shapes) > 1 or len(self.links) > 2
        return (
            is_chart
            and is_labelled
            and len(self.links) >= max(4 * lost, 1)
            and 2 * len(linked) > len(self.nodes)
        )

    def summary(self) -> dict[str, Any]:
        where = {"source": self.page.source, "page": self.page.number, "type": "diagram"}
        counts = {"nodes": len(self.nodes), "edges": len(self.links)}
        return where | {"strokes": sorted(self.strokes), "box": list(map(float, self.box))} | counts


def diagrams_in(analysis: Analysis) -> list[Diagram]:
    """What connectors join is one diagram, with the rest of each figure that it lies in."""
    return [diagram for diagram in _Builder(analysis).diagrams() if diagram.nodes and diagram.is_diagram]


class _Builder:
    def __init__(self, analysis: Analysis) -> None:
        self.page, self.groups, self.layout = analysis.page, analysis.groups, Layout(analysis)
        self.lines: dict[int | None, list[Group[int]]] = defaultdict(list)
        for line in analysis.lines:
            self.lines[line.parent].append(line)
        self.labels: dict[Hashable, list[int]] = defaultdict(list)  # blocks, by what they label
        for index, group in enumerate(self.groups):
            if group.label_of is not None:
                self.labels[group.label_of].append(index)
        self.figures = {index: group for index, group in enumerate(self.groups) if group.type == "figure"}
        self.figure_of = {stroke: index for index, group in self.figures.items() for stroke in group.strokes}

    def diagrams(self) -> Iterator[Diagram]:
        nets = list(self.layout.routes())
        drawn = {index for index, group in enumerate(self.groups) if self._is_in_figure(group)}
        keys: list[Hashable] = [
            *sorted(drawn.union(self.layout.stops)),
            *(stop.key for stop in self.layout.typed),
        ]
        parts = _Parts()
        for net, _ in nets:
            stops = [end.key for wire in net for end in self.layout.landings[wire] if isinstance(end, Stop)]
            parts.join([*(wire.owner for wire in net), *stops])
        for key in (*keys, *(wire.owner for wire in self.layout.wires)):
            parts.join([key, *self._figures_holding(key)])
        diagrams: dict[Hashable, Diagram] = defaultdict(lambda: Diagram(self.page))
        nodes = {key: self._node(key) for key in keys}
        for key, node in nodes.items():
            self._take(diagrams[parts.root(key)], key).nodes.append(node)
        for net, routes in nets:
            for wire in net:
                diagram = self._take(diagrams[parts.root(wire.owner)], wire.owner)
            diagram.edges += self._edges(net, routes, nodes)
        for diagram in diagrams.values():
            _nest(diagram.nodes)
            _add_missing_heads(diagram.links)
        return iter(sorted(diagrams.values(), key=lambda diagram: min(diagram.strokes, default=0)))

    def _is_in_figure(self, group: Group[int]) -> bool:
        """Whether it is a drawing or bare words in a figure, which are nodes though nothing joins them."""
        is_bare = group.category == "thing" or (group.type == "block" and group.label_of is None)
        return is_bare and all(stroke in self.figure_of for stroke in group.strokes)

    def _figures_holding(self, key: Hashable) -> list[int]:
        if isinstance(key, int):
            return [
                self.figure_of[stroke] for stroke in self.groups[key].strokes[:1] if stroke in self.figure_of
            ]
        assert isinstance(key, TypedText)
        return [
            index
            for index, figure in self.figures.items()
            if is_inside(figure.box, Stop(key, key.box).centre)
        ][:1]

    def _take(self, diagram: Diagram, key: Hashable) -> Diagram:
        if isinstance(key, int):
            diagram.strokes.update(*(self.groups[index].strokes for index in (key, *self.labels[key])))
            diagram.kinds.update(self.groups[figure].name for figure in self._figures_holding(key))
        return diagram

    def _ink(self, index: int) -> list[Stroke]:
        return [self.page.strokes[number] for number in self.groups[index].strokes]

    def _node(self, key: Hashable) -> Node:
        if isinstance(key, TypedText):
            return Node(key.box, self._label([], [key]), colour=key.colour)
        assert isinstance(key, int)
        group, ink = self.groups[key], self._ink(key)
        if group.type != "object":
            return Node(group.box, self._label([key], []), colour=ink[0].colour)
        if group.category != "shape" or not group.geometry:
            return Node(group.box, name=group.name, ink=ink)
        box = shapely.linestrings(group.geometry["points"]).bounds
        return Node(box, self._label_of([key]), group.name, group.geometry, colour=ink[0].colour)

    def _label_of(self, keys: Sequence[Hashable]) -> Label | None:
        typed = [text for key in keys for text in self.layout.typed_labels.get(key, ())]
        return self._label([block for key in keys for block in self.labels[key]], typed)

    def _label(self, blocks: Sequence[int], typed: Sequence[TypedText]) -> Label | None:
        lines = [line for block in blocks for line in self.lines[block] or [self.groups[block]]]
        if not lines and not typed:
            return None
        box = union_box([*(line.box for line in lines), *(text.box for text in typed)])
        texts = [text.text for text in typed]
        if all(line.text for line in lines):
            return Label("\n".join([*texts, *(line.text or "" for line in lines)]), box)
        ink = [stroke for block in blocks for stroke in self._ink(block)]
        return Label("\n".join([*texts, *(line.text or "…" for line in lines)]), box, ink)

    def _edges(
        self, net: Sequence[Wire], routes: Sequence[Route], nodes: Mapping[Hashable, Node]
    ) -> list[Edge]:
        """One for each route between two nodes, and one for each wire that those leave out."""
        routes = [route for route in routes if route.source.stop and route.target.stop]
        for wire in net:
            if not any(wire in route.wires for route in routes):
                stops = [each if isinstance(each, Stop) else None for each in self.layout.landings[wire]]
                routes.append(Route(Terminal(wire, 0, stops[0]), Terminal(wire, 1, stops[1]), [wire]))
        edges, labelled = [], set[Hashable]()
        for route in sorted(routes, key=lambda route: len(route.wires)):
            source, target = (
                nodes[end.stop.key] if end.stop else None for end in (route.source, route.target)
            )
            owners = [
                owner for owner in dict.fromkeys(wire.owner for wire in route.wires) if owner not in labelled
            ]
            labelled.update(owners)
            heads, first = (route.source.has_head, route.target.has_head), route.wires[0]
            assert isinstance(first.owner, int)
            path, colour = self._path(route), self._ink(first.owner)[0].colour
            is_curved = len(route.wires) == 1 and first.is_curved
            edges.append(Edge(source, target, path, heads, is_curved, self._label_of(owners), colour))
        return edges

    def _path(self, route: Route) -> Path:
        """Along each wire of the route, from one junction to the next."""
        paths = [self.layout.docked(wire) for wire in route.wires]
        if len(paths) == 1:
            return paths[0][:: 1 if route.target.end else -1]
        lines = [shapely.linestrings(as_rows(path)) for path in paths]
        entry, pieces = route.source.end * lines[0].length, []
        for line, following in zip(lines, [*lines[1:], None], strict=True):
            if following is None:
                pieces.append(substring(line, entry, route.target.end * line.length))
                break
            here, there = shapely.points(shapely.get_coordinates(shapely.shortest_line(line, following)))
            pieces.append(substring(line, entry, line.project(here)))
            entry = following.project(there)
        path = as_path(np.concatenate([shapely.get_coordinates(piece) for piece in pieces]))
        return simplified(path, 0.002 * length(path))


class _Parts:
    """Sets that grow together."""

    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}

    def root(self, key: Hashable) -> Hashable:
        while (parent := self._parents.setdefault(key, key)) != key:
            self._parents[key] = self._parents[parent]
            key = parent
        return key

    def join(self, keys: Sequence[Hashable]) -> None:
        for key in keys[1:]:
            self._parents[self.root(key)] = self.root(keys[0])


def _nest(nodes: Sequence[Node]) -> None:
    shapes = sorted((node for node in nodes if node.geometry), key=lambda node: diagonal(node.box))
    tree = shapely.STRtree([shapely.box(*shape.box) for shape in shapes])
    for node in nodes:
        around = (shapes[number] for number in sorted(tree.query(shapely.box(*node.box), "within")))
        node.parent = next(
            (shape for shape in around if diagonal(shape.box) > 1.3 * diagonal(node.box)), None
        )


def _add_missing_heads(links: Sequence[Edge]) -> None:
    """In a chart of arrows, a line that carries the flow on from one step to another runs as the pen did."""
    arrows = [edge for edge in links if edge.heads[1]]
    if len(arrows) < MOSTLY * len(links):
        return
    steps = {node for edge in arrows for node in (edge.source, edge.target)}
    for edge in links:
        ends = [node for node in (edge.source, edge.target) if node and node.geometry]
        if len(ends) == 2 and all(
            node in steps or node.name in ("ellipse", "rounded rectangle") for node in ends
        ):
            edge.heads = edge.heads[0], True
