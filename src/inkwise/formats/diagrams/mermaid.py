"""Mermaid flowcharts, in the syntax that all its releases know."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from inkwise.formats.diagrams.frames import frame_of
from inkwise.formats.diagrams.graph import Diagram, Edge, Label, Node

_BOX = ("[", "]")
_BRACKETS = {
    "rounded rectangle": ("(", ")"),
    "ellipse": ("([", "])"),
    "diamond": ("{", "}"),
    "hexagon": ("{{", "}}"),
    "parallelogram": ("[/", "/]"),
    "trapezoid": ("[/", "\\]"),
}
_ARROWS = {(False, False): "---", (False, True): "-->", (True, True): "<-->"}
# Whatever Mermaid, its Markdown or HTML could act on. A dash or a full stop may start a list.
_SPECIAL = re.compile(r"[^\w ,.?!'()/=+\-\x80-\U0010ffff]|_|^[-+=]|(?<=\d)[.)](?= )|[\ud800-\udfff]")


def write(diagrams: Sequence[Diagram]) -> str:
    """Nodes and links. Mermaid has no place for ink, or for a connector with a loose end."""
    links = [edge for diagram in diagrams for edge in diagram.links]
    linked = {node for edge in links for node in (edge.source, edge.target)}
    nodes = [
        node for diagram in diagrams for node in diagram.nodes if node in linked or _says_something(node)
    ]
    names = {node: f"n{number}" for number, node in enumerate(nodes, 1)}
    children: dict[Node | None, list[Node]] = defaultdict(list)
    for node in nodes:
        children[node.parent].append(node)

    def declared(parent: Node | None) -> Iterator[str]:
        for node in children[parent]:
            if children[node]:
                yield f"subgraph {names[node]} [{_quoted(node.label)}]"
                yield from (f"    {line}" for line in declared(node))
                yield "end"
            else:
                yield names[node] + _shape(node)

    lines = [*declared(None), *(_link(edge, names) for edge in links)]
    if bare := [names[node] for node in nodes if not node.geometry]:
        lines += ["classDef bare fill:none,stroke:none", f"class {','.join(bare)} bare"]
    return f"flowchart {_direction(links)}\n" + "".join(f"    {line}\n" for line in lines)


def _says_something(node: Node) -> bool:
    return bool(node.geometry or (node.label and not node.label.ink))


def _direction(links: Sequence[Edge]) -> str:
    steps = [complex(edge.path[-1] - edge.path[0]) for edge in links]
    return "LR" if sum(abs(step.real) > abs(step.imag) for step in steps) > 0.6 * len(steps) else "TD"


def _shape(node: Node) -> str:
    opening, closing = _BRACKETS.get(node.name or "", _BOX) if node.geometry else _BOX
    if node.name and node.geometry:
        frame = frame_of(node.name, node.geometry)
        if node.name == "ellipse" and frame.width < 1.3 * frame.height:
            opening, closing = "((", "))"
        elif frame.is_pill:
            opening, closing = _BRACKETS["ellipse"]
        elif node.name in ("parallelogram", "trapezoid") and frame.is_mirrored:
            opening, closing = (part.translate(str.maketrans("/\\", "\\/")) for part in (opening, closing))
    return opening + _quoted(node.label or (Label(node.name or "", node.box) if node.ink else None)) + closing


def _link(edge: Edge, names: dict[Node, str]) -> str:
    assert edge.source and edge.target
    label = f"|{_quoted(edge.label)}|" if edge.label else ""
    return f"{names[edge.source]} {_ARROWS[edge.heads]}{label} {names[edge.target]}"


def _quoted(label: Label | None) -> str:
    lines = [" ".join(line.split()) for line in label.text.splitlines()] if label else []
    return (
        '"'
        + ("<br>".join(_SPECIAL.sub(lambda found: f"#{ord(found[0])};", line) for line in lines) or " ")
        + '"'
    )
