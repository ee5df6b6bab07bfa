"""Nested groups in the user's own SVG, and a new SVG in layers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy

import numpy as np

from inkwise.analysis import Analysis
from inkwise.formats import markup, svg, svg_paths
from inkwise.formats.markup import Element
from inkwise.formats.nesting import LAYER_NAMES, MARK, Item, Node, Request, group_paths, nest, paper
from inkwise.formats.source import Source
from inkwise.formats.values import is_light_ink, spell
from inkwise.ink import Kind

_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_GROUP_TYPE = f"data-{MARK}"
_OUR_ATTRIBUTES = {_GROUP_TYPE, markup.RANKS, "data-name", "class", "id"}
_NEW = f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="{_INKSCAPE}" fill="none" stroke="#000000" '
_NEW += 'stroke-linecap="round" stroke-linejoin="round">\n</svg>'


def rewrite(source: Source, request: Request) -> bytes:
    for (page, marks), analysis in zip(svg.pages(source.xml), request.analyses, strict=True):
        _ungroup(page)
        items, ranks = {mark.element: _item(mark) for mark in marks}, {}
        paths = group_paths(analysis)
        for element, rank in list(_own_elements(marks, analysis, paths)):
            stroke = analysis.page.strokes[rank]
            ranks[element] = rank
            covers = (
                "area" if element in items and items[element].covers == "area" and stroke.is_shape else None
            )
            items[element] = Item(element, paths[rank], stroke.points, stroke.width, covers)
        _group_siblings(items, ranks, analysis, request.keep)
    return markup.serialise(source.xml)


def export(analyses: Sequence[Analysis]) -> bytes:
    root, top, widest = markup.parse(_NEW.encode()), 0.0, 1.0
    for analysis in analyses:
        x, y, width, height, pen = paper(analysis.page)
        zoom = 1000 / width
        frame = {
            "y": spell([top]),
            "width": "1000",
            "height": spell([height * zoom]),
            "class": svg.PAGE_CLASS,
        }
        page = markup.add(root, "svg", "\n", viewBox=spell([x, y, width, height]), **frame)
        page.attrib.update({name: root.attrib[name] for name in ("fill", "stroke")})
        if is_light_ink(analysis.page.strokes):
            box = dict(zip(("x", "y", "width", "height"), spell([x, y, width, height]).split(), strict=True))
            markup.add(page, "rect", fill="#202020", stroke="none", **box)
        layers = {kind: markup.add(page, "g", "\n") for kind in LAYER_NAMES}
        for kind, layer in layers.items():
            layer.attrib.update(
                {f"{{{_INKSCAPE}}}groupmode": "layer", f"{{{_INKSCAPE}}}label": LAYER_NAMES[kind]}
            )
        items = {}
        for stroke, kind, path in zip(
            analysis.page.strokes, analysis.kinds, group_paths(analysis), strict=True
        ):
            data = "M" + spell(stroke.points) + "z" * (len(stroke.points) == 1)
            style = {"stroke": stroke.colour or "#000000", "stroke-width": spell([stroke.width or pen])}
            element = markup.add(
                layers[kind], "path", d=data, **style, **{"class": svg.SHAPE_CLASS} if stroke.is_shape else {}
            )
            items[element] = Item(element, path)
        _group_siblings(items, {element: rank for rank, element in enumerate(items)}, analysis, None)
        top, widest = top + height * zoom, 1000
    root.attrib.update(
        {"width": spell([widest]), "height": spell([top]), "viewBox": spell([0, 0, widest, top])}
    )
    return markup.serialise(root)


def _ungroup(page: Element) -> None:
    """Takes out the groups of an earlier run, but not those that the user has since moved or styled."""
    for group in page.findall(f".//*[@{_GROUP_TYPE}]"):
        if set(group.attrib) <= _OUR_ATTRIBUTES:
            for child in list(group):
                group.addprevious(child)
            markup.remove(group)


def _item(mark: svg.Mark) -> Item:
    """Whatever is not ink may be what ink was drawn over, or a highlighter over ink."""
    lines = [] if "write" in mark.element.get("class", "") and mark.opacity > 0.8 else mark.lines()
    if not sum(map(len, lines)):
        return Item(mark.element)
    is_area = mark.tag == "image" or (mark.tag != "text" and mark.paint("fill"))
    return Item(mark.element, (), np.vstack(lines), mark.width, "area" if is_area else "line")


def _own_elements(
    marks: list[svg.Mark], analysis: Analysis, paths: list[tuple[int, ...]]
) -> Iterator[tuple[Element, int]]:
    """Each element of ink with its first stroke. A path that holds strokes of several groups is parted."""
    held: dict[int, dict[int | None, int]] = defaultdict(dict)
    for rank, stroke in enumerate(analysis.page.strokes):
        for index, part in stroke.element:
            held[index].setdefault(part, rank)
    for index, ranks in held.items():
        element = marks[index].element
        if len({paths[rank] for rank in ranks.values()}) == 1 or marks[index].paint("fill"):
            yield element, min(ranks.values())
            continue
        parts = svg_paths.part_data(element.attrib.pop("d", ""))
        for number, (part, rank) in enumerate(ranks.items()):
            piece = deepcopy(element)
            piece.set("d", parts[part or 0])
            if number:
                piece.attrib.pop("id", "")
            element.addprevious(piece)
            yield piece, rank
        markup.remove(element)


def _group_siblings(
    items: dict[Element, Item], ranks: dict[Element, int], analysis: Analysis, keep: Kind | None
) -> None:
    """Elements stay under their parents, which may style or move them."""
    parents = dict.fromkeys(element.getparent() for element in ranks)
    for element, rank in ranks.items():
        if keep not in (None, analysis.kinds[rank]):
            markup.remove(element)
    for parent in parents:
        if parent is not None:
            tree = nest([items.get(child) or Item(child) for child in parent])
            for child, element in zip(tree, list(_attach(parent, tree, analysis)), strict=True):
                if isinstance(child, Node):
                    markup.note_ranks(element, [ranks[item.element] for item in child.leaves()])


def _attach(parent: Element, tree: list[Node | Item], analysis: Analysis) -> Iterator[Element]:
    for child in tree:
        if isinstance(child, Item):
            parent.append(child.element)
            yield child.element
            continue
        group = analysis.groups[child.key]
        attributes = {_GROUP_TYPE: group.type, "class": f"{MARK}-{group.type}"}
        element = markup.add(
            parent, "g", "\n", **attributes, **{"data-name": group.name} if group.name else {}
        )
        list(_attach(element, child.children, analysis))
        yield element
