"""Nested groups in the user's own SVG, and a new SVG in layers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy

import numpy as np

from inkwise.analysis import Analysis
from inkwise.formats import markup
from inkwise.formats.markup import Element
from inkwise.formats.nesting import LAYER_NAMES, MARK, Cover, Item, Member, Node, Request, members, nest
from inkwise.formats.paper import Paper
from inkwise.formats.source import Source
from inkwise.formats.svg import paths as svg_paths
from inkwise.formats.svg import reader as svg
from inkwise.formats.values import spell

_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_NEW = f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="{_INKSCAPE}">\n</svg>'
_PEN = {"fill": "none", "stroke-linecap": "round", "stroke-linejoin": "round"}
_WIDTH = 1000  # of an export, in pixels
_GROUP_TYPE = f"data-{MARK}"
_OUR_ATTRIBUTES = {_GROUP_TYPE, markup.RANKS, "data-name", "class", "id"}


def rewrite(source: Source, request: Request) -> bytes:
    for (page, marks), analysis in zip(svg.pages(source.xml), request.analyses, strict=True):
        _ungroup(page)
        ink, items = {}, {}
        for element, mark, member in _ink_elements(marks, analysis):
            stroke = member.stroke
            if request.keep not in (None, member.kind):
                markup.remove(element)
                continue
            covers: Cover = (
                "area" if mark.paint("fill") and mark.paint("stroke") and stroke.is_shape else None
            )
            items[element] = Item(
                element, member.path, stroke.points, stroke.width or 0, covers, stroke.colour
            )
            ink[element] = member
        items |= {mark.element: _not_ink(mark) for mark in marks if mark.element not in ink}
        _group(ink, items, analysis)
    return markup.serialise(source.xml)


def export(analyses: Sequence[Analysis]) -> bytes:
    root, top = markup.parse(_NEW.encode()), 0.0
    for analysis in analyses:
        paper = Paper.under(analysis.page)
        height = _WIDTH * paper.height / paper.width
        sheet = _frame(paper.x, paper.y, paper.width, paper.height)
        page = markup.add(root, "svg", "\n", **_frame(0, top, _WIDTH, height), **_PEN)
        page.attrib.update({"viewBox": " ".join(sheet.values()), "class": svg.PAGE_CLASS})
        markup.add(page, "rect", fill=paper.colour, **sheet)
        layers = {kind: _add_layer(page, name) for kind, name in LAYER_NAMES.items()}
        ink = {_add_path(layers[member.kind], member, paper): member for member in members(analysis)}
        _group(ink, {element: Item(element, member.path) for element, member in ink.items()}, analysis)
        top += height
    root.attrib.update(_frame(0, 0, _WIDTH, top) | {"viewBox": spell([0, 0, _WIDTH, top])})
    return markup.serialise(root)


def _frame(*box: float) -> dict[str, str]:
    return dict(zip(("x", "y", "width", "height"), spell(box).split(), strict=True))


def _add_layer(page: Element, name: str) -> Element:
    return markup.add(
        page, "g", "\n", **{f"{{{_INKSCAPE}}}groupmode": "layer", f"{{{_INKSCAPE}}}label": name}
    )


def _add_path(layer: Element, member: Member, paper: Paper) -> Element:
    stroke = member.stroke
    style = {"stroke": stroke.colour or "#000000", "stroke-width": spell([stroke.width or paper.pen])}
    style |= {"class": svg.SHAPE_CLASS} if stroke.is_shape else {}
    return markup.add(layer, "path", d="M" + spell(stroke.points) + "z" * (len(stroke.points) == 1), **style)


def _ungroup(page: Element) -> None:
    """Takes out the groups of an earlier run, but not those that the user has since moved or styled."""
    for group in page.findall(f".//*[@{_GROUP_TYPE}]"):
        if set(group.attrib) <= _OUR_ATTRIBUTES:
            for child in list(group):
                group.addprevious(child)
            markup.remove(group)


def _ink_elements(marks: list[svg.Mark], analysis: Analysis) -> Iterator[tuple[Element, svg.Mark, Member]]:
    """Each element of ink with its first stroke. A path that holds strokes of several groups is parted."""
    held: dict[int, dict[int, Member]] = defaultdict(dict)
    for member in members(analysis):
        for index, part in member.stroke.element:
            held[index].setdefault(part, member)
    for index, parts in held.items():
        mark = marks[index]
        if len({member.path for member in parts.values()}) == 1:
            yield mark.element, mark, next(iter(parts.values()))
            continue
        data = svg_paths.part_data(mark.element.attrib.pop("d", ""))
        for part, member in parts.items():
            piece = deepcopy(mark.element)
            piece.set("d", data[part])
            mark.element.attrib.pop("id", "")  # only the first piece keeps it
            mark.element.addprevious(piece)
            yield piece, mark, member
        markup.remove(mark.element)


def _not_ink(mark: svg.Mark) -> Item:
    """It may be what ink was drawn on, or a highlighter over ink."""
    if mark.tag == "text" or not len(points := np.vstack([np.empty((0, 2)), *mark.lines()])):
        return Item(mark.element)
    return Item(
        mark.element, (), points, mark.width, "area" if mark.paint("fill") or mark.tag == "image" else "line"
    )


def _group(ink: dict[Element, Member], items: dict[Element, Item], analysis: Analysis) -> None:
    """Elements stay under their parents, which may style or move them."""

    def item(element: Element) -> Item:
        return items.get(element) or Item.holding(element, filter(None, map(items.get, element.iter())))

    def attach(parent: Element, child: Node | Item, is_outermost: bool) -> None:
        if isinstance(child, Item):
            parent.append(child.element)
            return
        group = analysis.groups[child.key]
        element = markup.add(parent, "g", "\n", **{_GROUP_TYPE: group.type, "class": f"{MARK}-{group.type}"})
        if group.name:
            element.set("data-name", markup.clean(group.name))
        if is_outermost:
            markup.note_ranks(element, [ink[leaf.element].rank for leaf in child.leaves()])
        for grandchild in child.children:
            attach(element, grandchild, False)

    for parent in dict.fromkeys(element.getparent() for element in ink):
        if parent is not None:
            for child in nest(list(map(item, parent))):
                attach(parent, child, True)
