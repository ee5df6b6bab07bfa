"""What an SVG draws: its visible elements, each with its place and its inherited style."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkwise.formats import markup, plane, values
from inkwise.formats.markup import Element
from inkwise.formats.nesting import MARK
from inkwise.formats.source import Source, check_stroke_count
from inkwise.formats.svg import paths as svg_paths
from inkwise.formats.svg.clones import LINES, Clones
from inkwise.formats.svg.paths import length
from inkwise.formats.svg.styles import Rules, Style, matching_rules, own_style
from inkwise.ink import Points

PAGE_CLASS = f"{MARK}-page"

_PAPER_CLASSES = {"ruleline", "js-draw-image-background"}
_PAPER = f"--{MARK}-paper"  # inherited with the style
_CONTAINERS = ("svg", "g", "a", "switch")
_DRAWN = (*LINES, "image", "text")
_TAG_LAYERS = {"names", "words", "lines", "blocks", "figures", "objects"}  # in our pictures of an analysis

DRAWN = tuple(f"{{*}}{tag}" for tag in _DRAWN)


@dataclass(frozen=True)
class Mark:
    """A visible element with its inherited style."""

    element: Element
    matrix: plane.Matrix  # to the page
    style: Style
    fade: float  # its own opacity, times that of the groups round it

    @property
    def is_paper(self) -> bool:
        """Whether the app's own class says so."""
        return _PAPER in self.style

    @property
    def tag(self) -> str:
        return markup.local_name(self.element)

    @property
    def classes(self) -> set[str]:
        return set(self.element.get("class", "").split())

    def paint(self, part: str) -> str | None:
        """The colour of the `stroke` or the `fill`, as written; None if that does not show."""
        return self._name(part) if self.opacity(part) > 0 and (part == "fill" or self.width > 0) else None

    def opacity(self, part: str) -> float:
        if (name := self._name(part)) == "none":
            return 0
        return self.fade * values.paint(name)[1] * _share(self.style.get(f"{part}-opacity"))

    @cached_property
    def width(self) -> float:
        return length(self.style.get("stroke-width"), 1) * plane.zoom(self.matrix)

    @property
    def lines(self) -> list[Points]:
        """The element's subpaths or outline, on the page. Like a viewer, it stops at a fault in its data."""
        return self._drawn[0]

    @property
    def is_whole(self) -> bool:
        return self._drawn[1]

    def _name(self, part: str) -> str:
        name = self.style.get(part, "black" if part == "fill" else "none")
        return self.style.get("color", "black") if name.lower() == "currentcolor" else name

    @cached_property
    def _drawn(self) -> tuple[list[Points], bool]:
        size = {name: length(value) for name, value in self.element.items()} if self.tag != "path" else {}
        is_whole = True
        match self.tag:
            case "path":
                lines, is_whole = svg_paths.drawn_subpaths(self.element.get("d", ""))
            case "polyline" | "polygon":
                points = self.element.get("points", "").strip()
                data = f"M{points}{'z' * (self.tag == 'polygon')}" if points else ""
                lines, is_whole = svg_paths.drawn_subpaths(data)
            case "line":
                lines = [np.reshape([size.get(name, 0) for name in ("x1", "y1", "x2", "y2")], (2, 2))]
            case "circle" | "ellipse":
                rx, ry = (size.get(name, size.get("r", 0)) for name in ("rx", "ry"))
                x, y = size.get("cx", 0) - rx, size.get("cy", 0) - ry
                lines = [plane.outline("ellipse", x, y, 2 * rx, 2 * ry)]
            case _:
                lines = [plane.outline("rectangle", *(size.get(n, 0) for n in ("x", "y", "width", "height")))]
        return [plane.apply(self.matrix, line) for line in lines], is_whole


class Drawing:
    """A file's pages, each with its marks, bottom first. A `use` that shows ink gives way to a copy of it."""

    def __init__(self, source: Source) -> None:
        root = source.xml
        self.rules: Rules = matching_rules(root)
        self._clones = Clones(root, self.rules)
        self._tags = _TAG_LAYERS if root.get("class") == f"{MARK}-picture" else set()
        names = {"write-page", PAGE_CLASS}
        pages = [svg for svg in root.iter("{*}svg") if names.intersection(svg.get("class", "").split())]
        self.has_pages = bool(pages)
        self.pages: dict[Element, list[Mark]] = {}
        for page in pages or [root]:
            check_stroke_count(sum(1 for _ in page.iter("{*}path", "{*}polyline")))
            self.pages[page] = list(self._marks(page, plane.IDENTITY, {}, 1))

    def _marks(self, element: Element, matrix: plane.Matrix, inherited: Style, fade: float) -> Iterator[Mark]:
        tag, own = markup.local_name(element), own_style(element, self.rules)
        classes = element.get("class", "").split()
        if own.get("display") == "none" or self._tags.intersection(classes):
            return
        if _PAPER_CLASSES.intersection(classes):
            own[_PAPER] = "true"
        if tag == "use":
            yield from self._shown_by(element, matrix, inherited, fade)
            return
        style = inherited | {name: value for name, value in own.items() if value not in ("inherit", "unset")}
        fade *= _share(own.get("opacity"))
        if "transform" in element.attrib:
            matrix = matrix @ svg_paths.transform(element.attrib["transform"])
        if tag in _DRAWN and style.get("visibility", "visible") == "visible":
            yield Mark(element, matrix, style, fade)
        elif tag in _CONTAINERS:
            for child in element.iterchildren("{*}*"):
                inner = matrix @ _viewport(child) if markup.local_name(child) == "svg" else matrix
                yield from self._marks(child, inner, style, fade)

    def _shown_by(self, use: Element, matrix: plane.Matrix, inherited: Style, fade: float) -> list[Mark]:
        if (target := self._clones.target(use)) is None or (parent := use.getparent()) is None:
            return []
        group = self._clones.group(use, target)
        marks = list(self._marks(group, matrix, inherited, fade))
        if not marks or _is_letter(target, marks):
            return []
        parent.replace(use, group)
        return marks


def _share(text: str | None) -> float:
    """An opacity, which may be a percentage."""
    return length(text.replace("%", "e-2"), 1) if text else 1


def _is_letter(target: Element, marks: list[Mark]) -> bool:
    """Typed text that was turned into outlines defines each letter once, as one filled path."""
    is_defined = any(markup.local_name(e) in ("defs", "symbol") for e in (target, *target.iterancestors()))
    return is_defined and len(marks) == 1 and not marks[0].paint("stroke")


def view_box(svg: Element) -> list[float]:
    box = svg_paths.numbers(svg.get("viewBox", ""))
    return box if len(box) == 4 else [0, 0, length(svg.get("width")), length(svg.get("height"))]


def _viewport(svg: Element) -> plane.Matrix:
    x, y, width, height = view_box(svg)
    room = np.array([length(svg.get("width"), width), length(svg.get("height"), height)])
    zoom = room / (width, height) if width and height else np.ones(2)
    zoom = zoom if svg.get("preserveAspectRatio") == "none" else np.full(2, zoom.min())
    corner = (length(svg.get("x")), length(svg.get("y"))) + (room - zoom * (width, height)) / 2
    return plane.shift(*corner) @ plane.scale(*zoom) @ plane.shift(-x, -y)
