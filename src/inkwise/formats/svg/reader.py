"""SVG with centre lines or filled outlines, and the pages of Stylus Labs Write."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median
from typing import TypeAlias

import numpy as np

from inkwise.formats import centre_lines, markup, plane
from inkwise.formats.faults import NotInk, place
from inkwise.formats.markup import Element
from inkwise.formats.nesting import MARK, in_drawing_order
from inkwise.formats.source import Source, check_stroke_count
from inkwise.formats.svg import paths as svg_paths
from inkwise.formats.svg.clones import LINES, Clones, link
from inkwise.formats.svg.paths import length
from inkwise.formats.values import colour, embedded_pictures, typed_text
from inkwise.ink import Page, Picture, Points, Stroke, TypedText

Sheet: TypeAlias = dict[str, dict[str, str]]  # the declarations of each CSS selector

PAGE_CLASS, SHAPE_CLASS = f"{MARK}-page", f"{MARK}-shape"

_CONTAINERS = ("svg", "g", "a", "switch")
_DRAWN = (*LINES, "image", "text")
_SEE_THROUGH = 0.55  # highlighters have an opacity of a half or less
_PAPER = {"ruleline", "js-draw-image-background"}
_STYLES = re.compile("(fill|stroke)(-opacity|-width)?|opacity|color|display|visibility|font-size")


@dataclass(frozen=True)
class Mark:
    """A visible element with its inherited style."""

    element: Element
    matrix: plane.Matrix  # to the page
    style: dict[str, str]

    @property
    def tag(self) -> str:
        return markup.local_name(self.element)

    @property
    def classes(self) -> set[str]:
        return set(self.element.get("class", "").split())

    def paint(self, part: str) -> str | None:
        """The colour of the `stroke` or the `fill`, as written; None if it has none."""
        name = self.style.get(part, "black" if part == "fill" else "none")
        name = self.style.get("color", "black") if name == "currentColor" else name
        return None if name in ("none", "transparent") else name

    @property
    def opacity(self) -> float:
        part = "stroke" if self.paint("stroke") else "fill"
        name = self.paint(part) or ""
        alpha = int(name[7:], 16) / 255 if re.fullmatch("#[0-9a-fA-F]{8}", name) else 1
        return alpha * length(self.style.get("opacity"), 1) * length(self.style.get(f"{part}-opacity"), 1)

    @property
    def width(self) -> float:
        return length(self.style.get("stroke-width"), 1) * plane.zoom(self.matrix)

    def lines(self) -> list[Points]:
        """The element's subpaths or outline, on the page."""
        size = {name: length(value) for name, value in self.element.items()} if self.tag != "path" else {}
        match self.tag:
            case "path":
                lines = svg_paths.subpaths(self.element.get("d", ""))
            case "polyline" | "polygon":
                points = svg_paths.pairs(self.element.get("points", ""))
                lines = [np.vstack((points, points[: self.tag == "polygon"]))]
            case "line":
                lines = [np.reshape([size.get(name, 0) for name in ("x1", "y1", "x2", "y2")], (2, 2))]
            case "circle" | "ellipse":
                rx, ry = (size.get(name, size.get("r", 0)) for name in ("rx", "ry"))
                x, y = size.get("cx", 0) - rx, size.get("cy", 0) - ry
                lines = [plane.outline("ellipse", x, y, 2 * rx, 2 * ry)]
            case _:
                lines = [plane.outline("rectangle", *(size.get(n, 0) for n in ("x", "y", "width", "height")))]
        return [plane.apply(self.matrix, line) for line in lines]


def read(source: Source) -> Iterator[Page]:
    read_pages = [_page(source, page, marks) for page, marks in pages(source.xml)]
    if not any(page.strokes for page in read_pages) and not _page_elements(source.xml):
        raise NotInk("the picture has no pen strokes")
    yield from read_pages


def pages(root: Element) -> Iterator[tuple[Element, list[Mark]]]:
    """Each page with its marks, bottom first. Each `use` that shows ink gives way to a copy of that ink."""
    sheet: Sheet = {}
    for style in root.iter("{*}style"):
        for rule in re.sub(r"/\*.*?(\*/|$)", "", markup.content(style), flags=re.S).split("}"):
            selectors, _, body = rule.partition("{")
            for selector in selectors.split(","):
                sheet.setdefault(selector.strip(), {}).update(_declarations(body))
    clones = Clones(root, sheet)
    for page in _page_elements(root) or [root]:
        check_stroke_count(sum(1 for _ in page.iter("{*}path", "{*}polyline")))
        yield page, list(_marks(page, plane.IDENTITY, {}, sheet, clones))


def _page_elements(root: Element) -> list[Element]:
    names = {"write-page", PAGE_CLASS}
    return [svg for svg in root.iter("{*}svg") if names.intersection(svg.get("class", "").split())]


def _declarations(text: str) -> dict[str, str]:
    parts = (declaration.partition(":") for declaration in text.split(";"))
    return {name.strip(): value.replace("!important", "").strip() for name, _, value in parts}


def _marks(
    element: Element, matrix: plane.Matrix, inherited: dict[str, str], sheet: Sheet, clones: Clones
) -> Iterator[Mark]:
    tag, classes = markup.local_name(element), element.get("class", "").split()
    own = {name: value for name, value in element.items() if _STYLES.fullmatch(name)}
    for selector in (tag, *(f".{name}" for name in classes), f"#{element.get('id')}") if sheet else ():
        own |= sheet.get(selector, {})
    own |= _declarations(element.get("style", ""))
    style = inherited | {name: value for name, value in own.items() if value != "inherit"}
    if style.get("display") == "none" or _PAPER.intersection(classes):
        return
    if "transform" in element.attrib and tag != "use":  # whose group gets it
        matrix = matrix @ svg_paths.transform(element.attrib["transform"])
    if tag in _DRAWN and style.get("visibility", "visible") == "visible":
        yield Mark(element, matrix, style)
    elif tag in _CONTAINERS:
        for child in element.iterchildren("{*}*"):
            inner = matrix @ _viewport(child) if markup.local_name(child) == "svg" else matrix
            yield from _marks(child, inner, style, sheet, clones)
    elif tag == "use" and (target := clones.target(element)) is not None:
        group = clones.group(element, target)
        marks = list(_marks(group, matrix, inherited, sheet, clones))
        if marks and not _is_letter(target, marks) and (parent := element.getparent()) is not None:
            parent.replace(element, group)
            yield from marks


def _is_letter(target: Element, marks: list[Mark]) -> bool:
    """Typed text that was turned into outlines defines each letter once, as one filled path."""
    is_defined = any(markup.local_name(e) in ("defs", "symbol") for e in (target, *target.iterancestors()))
    return is_defined and len(marks) == 1 and not marks[0].paint("stroke")


def _view_box(svg: Element) -> list[float]:
    box = svg_paths.numbers(svg.get("viewBox", ""))
    return box if len(box) == 4 else [0, 0, length(svg.get("width")), length(svg.get("height"))]


def _viewport(svg: Element) -> plane.Matrix:
    x, y, width, height = _view_box(svg)
    room = np.array([length(svg.get("width"), width), length(svg.get("height"), height)])
    zoom = room / (width, height) if width and height else np.ones(2)
    zoom = zoom if svg.get("preserveAspectRatio") == "none" else np.full(2, zoom.min())
    corner = (length(svg.get("x")), length(svg.get("y"))) + (room - zoom * (width, height)) / 2
    return plane.shift(*corner) @ plane.scale(*zoom) @ plane.shift(-x, -y)


def _page(source: Source, page: Element, marks: list[Mark]) -> Page:
    *_, width, height = _view_box(page)
    pieces: list[Stroke] = []
    insets: list[TypedText | Picture] = []
    for index, mark in enumerate(marks):
        with place(f"line {mark.element.sourceline}: {mark.tag}"):
            if mark.tag in ("text", "image"):
                insets += _insets(mark)
            elif mark.opacity > 0:
                pieces += _strokes(mark, index, (width, height))
    strokes = list(_joined(_without_highlighter(pieces, marks, width)))
    noted = markup.noted_ranks(page, *(f"{{*}}{tag}" for tag in _DRAWN))
    ranks = {stroke.element: noted.get(marks[stroke.element[0][0]].element) for stroke in strokes}
    size = (width, height) if width and height else None
    return Page(source.tally(in_drawing_order(strokes, ranks)), size=size, insets=insets)


def _strokes(mark: Mark, index: int, page_size: tuple[float, float]) -> Iterator[Stroke]:
    """A stroke's `element` lists its pieces, each as the index of a mark and of a subpath in it."""
    is_shape = mark.tag not in ("path", "polyline", "line") or SHAPE_CLASS in mark.classes
    if ink := mark.paint("stroke"):
        lines = mark.lines()
        for part, line in enumerate(lines):
            if len(line) > 1 or len(line) == len(lines) == 1:
                yield Stroke(line, None, None, mark.width, colour(ink), is_shape, ((index, part),))
    elif (ink := mark.paint("fill")) and mark.tag != "rect":
        for line, width in _centre_lines(mark, [ring for ring in mark.lines() if len(ring) > 2]):
            is_background = all(page_size) and (np.ptp(line, axis=0) > 0.98 * np.array(page_size)).all()
            if not is_background:
                yield Stroke(line, None, None, width, colour(ink), element=((index, 0),))


def _centre_lines(mark: Mark, rings: list[Points]) -> list[tuple[Points, float]]:
    if not rings:
        return []
    if mark.classes & {"write-flat-pen", "write-fstroke"}:
        return [(centre_lines.of_flat_pen(ring), mark.width) for ring in rings]
    if mark.classes & {"write-round-pen", "write-chisel-pen"}:
        return [(centre_lines.of_stamps(rings), mark.width)]
    return centre_lines.of_outlines(rings) or [(np.vstack((rings[0], rings[0][:1])), mark.width)]


def _without_highlighter(strokes: list[Stroke], marks: list[Mark], page_width: float) -> Iterator[Stroke]:
    """A highlighter is see-through, and much wider than the page's pens."""
    own = [marks[stroke.element[0][0]] for stroke in strokes]
    is_solid = [mark.opacity > _SEE_THROUGH for mark in own]
    pen = median([s.width or 0 for s, solid in zip(strokes, is_solid, strict=True) if solid] or [np.inf])
    widest_pen = max(3 * pen, page_width / 300)
    for stroke, mark, solid in zip(strokes, own, is_solid, strict=True):
        if solid or not ((stroke.width or 0) > widest_pen or "write-chisel-pen" in mark.classes):
            yield stroke


def _joined(pieces: Iterator[Stroke]) -> Iterator[Stroke]:
    """To show pressure, apps cut a stroke into end-to-end pieces of different widths."""
    runs: list[list[Stroke]] = []
    for piece in pieces:
        last = runs[-1][-1] if runs else piece
        follows = (last.colour, *last.points[-1]) == (piece.colour, *piece.points[0]) and not piece.is_shape
        if runs and follows and not last.is_shape and (last.width != piece.width or len(runs[-1]) > 1):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    for first, *rest in runs:
        if rest:
            points = np.vstack([first.points, *(piece.points[1:] for piece in rest)])
            parts = tuple(piece.element[0] for piece in (first, *rest))
            first = replace(first, points=points, width=rest[len(rest) // 2].width, element=parts)
        yield first


def _insets(mark: Mark) -> list[TypedText] | list[Picture]:
    box = plane.box_of(mark.lines()[0])
    if mark.tag == "image":
        return embedded_pictures(link(mark.element), box)
    size = length(mark.style.get("font-size"), 16) * plane.zoom(mark.matrix)
    text = " ".join(markup.content(mark.element).split())
    return [typed_text(text, box[0], box[1] - 0.9 * size, size, colour(mark.paint("fill")))]
