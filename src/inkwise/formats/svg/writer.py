"""Nested groups in the user's own SVG, and a new SVG in layers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy

import numpy as np

from inkwise.analysis import Analysis
from inkwise.errors import InkError
from inkwise.formats import markup
from inkwise.formats.corrections import note_corrections
from inkwise.formats.markup import Element
from inkwise.formats.nesting import Member, Request, members
from inkwise.formats.paper import Paper
from inkwise.formats.source import Source
from inkwise.formats.stacking import LAYER_NAMES, Cover, Item
from inkwise.formats.svg import paths as svg_paths
from inkwise.formats.svg import reader as svg
from inkwise.formats.svg.grouping import GROUP_TYPE, regroup, ungroup
from inkwise.formats.svg.marks import DRAWN, PAGE_CLASS, Drawing, Mark
from inkwise.formats.svg.styles import Rules, keep_styles, matching_rules
from inkwise.formats.values import spell
from inkwise.ink import Kind

_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_NEW = f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="{_INKSCAPE}">\n</svg>'
_PEN = {"fill": "none", "stroke-linecap": "round", "stroke-linejoin": "round"}
_WIDTH = 1000  # of an export, in pixels
_PEN_TAGS = ("{*}path", "{*}polyline", "{*}line")
_TOOLS = ("clipPath", "mask", "marker", "pattern", "font")  # whose paths are never ink
_LINK = re.compile(r"""url\(\s*['"]?#([^)'"]+)|^#(.+)""")


def rewrite(source: Source, request: Request) -> bytes:
    root, drawing = source.xml, source.parsed(Drawing)
    linked = linked_ids(root)
    for (page, marks), sheet, analysis in zip(
        drawing.pages.items(), source.parsed(svg.sheets), request.analyses, strict=True
    ):
        ungroup(page, drawing.rules)
        ink, items = {}, {mark.element: _not_ink(mark) for mark in marks}
        unseen = sheet.unseen if request.keep else set()
        held = _held(marks, analysis, request.keep, linked)
        for element, mark, member in _ink_elements(marks, held, unseen, linked, drawing.rules):
            if request.keep not in (None, member.kind) and element.get("id") not in linked:
                markup.remove(element)
                continue
            stroke, ink[element] = member.stroke, member
            is_area = mark.paint("fill") and mark.paint("stroke") and stroke.is_shape
            covers: Cover = "area" if is_area else None
            items[element] = Item(
                element, member.path, stroke.points, stroke.width or 0, covers, stroke.colour
            )
        if request.keep:
            _forget_labels(page, request.keep)
        regroup(page, ink, items, analysis)
    keep_styles(root, drawing.rules)
    if request.keep == "drawing":
        rules = matching_rules(root)
        _remove_unshown(source)
        keep_styles(root, rules)
    for group in root.iterfind(f".//*[@{markup.RANKS}][@style]"):  # last, where a second run would put it
        group.set(markup.RANKS, group.attrib.pop(markup.RANKS, ""))
    return markup.serialise(root)


def export(analyses: Sequence[Analysis]) -> bytes:
    root, top = markup.parse(_NEW.encode()), 0.0
    for analysis in analyses:
        paper = Paper.under(analysis.page)
        height = _WIDTH * paper.height / paper.width
        sheet = _frame(paper.x, paper.y, paper.width, paper.height)
        page = markup.add(root, "svg", "\n", **_frame(0, top, _WIDTH, height), **_PEN)
        page.attrib.update({"viewBox": " ".join(sheet.values()), "class": PAGE_CLASS})
        markup.add(page, "rect", fill=paper.colour, **sheet)
        layers = {kind: _add_layer(page, kind) for kind in LAYER_NAMES}
        ink = {_add_path(layers[member.kind], member, paper): member for member in members(analysis)}
        note_corrections(list(ink), analysis.page.corrections)
        regroup(page, ink, {element: Item(element, member.path) for element, member in ink.items()}, analysis)
        top += height
    root.attrib.update(_frame(0, 0, _WIDTH, top) | {"viewBox": spell([0, 0, _WIDTH, top])})
    return markup.serialise(root)


def _frame(*box: float) -> dict[str, str]:
    return dict(zip(("x", "y", "width", "height"), spell(box).split(), strict=True))


def _add_layer(page: Element, kind: Kind) -> Element:
    inkscape = {f"{{{_INKSCAPE}}}groupmode": "layer", f"{{{_INKSCAPE}}}label": LAYER_NAMES[kind]}
    return markup.add(page, "g", "\n", **inkscape, **{svg.KIND: kind})


def _add_path(layer: Element, member: Member, paper: Paper) -> Element:
    stroke = member.stroke
    style = {"stroke": stroke.colour or "#000000", "stroke-width": spell([stroke.width or paper.pen])}
    style |= {svg.KIND: member.kind} | ({"class": svg.SHAPE_CLASS} if stroke.is_shape else {})
    for channel, name in svg.CHANNELS.items():
        style |= {} if (values := getattr(stroke, channel)) is None else {name: spell(values)}
    return markup.add(layer, "path", d="M" + spell(stroke.points) + "z" * (len(stroke.points) == 1), **style)


def linked_ids(root: Element) -> set[str]:
    """The ids that something refers to, as typed text does to the path that it follows."""
    users = (element for element in root.iter("{*}*") if markup.local_name(element) != "a")
    texts = [value for e in users for name, value in e.items() if name.endswith("href") or "url(" in value]
    texts += map(markup.content, root.iter("{*}style"))
    return {first or second for text in texts for first, second in _LINK.findall(text)}


def _held(
    marks: list[Mark], analysis: Analysis, keep: Kind | None, linked: set[str]
) -> dict[int, dict[int, Member]]:
    """The stroke of each subpath of each mark. An outline in which strokes merge counts as its writing."""
    held: dict[int, dict[int, Member]] = defaultdict(dict)
    for member in members(analysis):
        for index, part in member.stroke.element:
            if part not in held[index] or (keep == "drawing" and member.kind == "text"):
                held[index][part] = member
    for index, parts in held.items() if keep == "drawing" else ():
        element, ranks = marks[index].element, {m.rank for m in parts.values() if m.kind == "text"}
        if len(ranks) > 1 and element.get("id") in linked:
            raise InkError(f"line {element.sourceline}: this writing cannot go, as another element uses it")
    return held


def _ink_elements(
    marks: list[Mark],
    held: dict[int, dict[int, Member]],
    unwanted: set[tuple[int, int]],
    linked: set[str],
    rules: Rules,
) -> Iterator[tuple[Element, Mark, Member]]:
    """Each element of ink with its first stroke, once the `unwanted` pieces are out.

    A stroked path that holds strokes of several groups, or paper as well, is parted.
    """
    for index in sorted(held.keys() | {index for index, _ in unwanted}):
        mark, element, parts = marks[index], marks[index].element, held.get(index, {})
        rest = [n for n, line in enumerate(mark.lines) if n not in parts and len(line) > 1]
        is_uniform = len({member.path for member in parts.values()}) == 1
        if mark.paint("stroke"):
            is_uniform &= not rest
        else:  # an outline's other rings may be its holes
            is_uniform &= not any((index, n) in unwanted for n in rest)
        if is_uniform or element.get("id") in linked or mark.tag != "path":
            yield from ((element, mark, member) for member in list(parts.values())[:1])
            if parts or element.get("id") in linked:
                continue
        else:
            yield from _parted(mark, parts, [n for n in rest if (index, n) not in unwanted], rules)
        markup.remove(element)


def _parted(
    mark: Mark, parts: dict[int, Member], rest: list[int], rules: Rules
) -> Iterator[tuple[Element, Mark, Member]]:
    """A copy of the path for each stroke, after one for the `rest` of its subpaths, which are no ink."""
    data = svg_paths.part_data(mark.element.attrib.pop("d", ""))
    strokes: dict[int, list[int]] = defaultdict(list, {-1: rest} if rest else {})
    for part, member in sorted(parts.items()):
        strokes[member.rank].append(part)
    for rank, own in strokes.items():
        piece = deepcopy(mark.element)
        piece.set("d", "".join(data[part] for part in own))
        mark.element.attrib.pop("id", "")  # only the first piece keeps it
        mark.element.addprevious(piece)
        rules |= {piece: rules[mark.element]} if mark.element in rules else {}
        if rank >= 0:
            yield piece, mark, parts[own[0]]


def _not_ink(mark: Mark) -> Item:
    """It may be what ink was drawn on, or a highlighter over ink."""
    if mark.tag == "text" or not mark.lines:
        return Item(mark.element)
    covers: Cover = "area" if mark.paint("fill") or mark.tag == "image" else "line"
    return Item(mark.element, (), np.vstack(mark.lines), mark.width, covers)


def _forget_labels(page: Element, keep: Kind) -> None:
    """Of the groups that the user added to, those now empty go, and none says what the writing said."""
    for group in page.findall(f".//*[@{GROUP_TYPE}]"):
        if next(group.iter(*DRAWN, "{*}use"), None) is None:
            markup.remove(group)
        elif keep == "drawing":
            group.attrib.pop("data-text", "")


def _remove_unshown(source: Source) -> None:
    """Takes out what does not show and may hold writing: hidden lines, previews and plug-ins' metadata."""
    marks = Drawing(source).pages.values()
    root, shown = (
        source.xml,
        {m.element for page in marks for m in page if m.paint("stroke") or m.paint("fill")},
    )
    for element in list(root.iter("{*}metadata", "{*}image", "{*}img")):
        is_licence = [markup.local_name(child) for child in element] == ["RDF"]
        if "thumbnail" in element.get("id", "") or (
            markup.local_name(element) == "metadata" and not is_licence
        ):
            markup.remove(element)
    root.attrib.pop("content", "")  # where draw.io keeps its own copy
    linked = linked_ids(root)
    for line in list(root.iter(*_PEN_TAGS)):
        if line not in shown and not any(_is_needed(e, linked) for e in (line, *line.iterancestors())):
            markup.remove(line)


def _is_needed(element: Element, linked: set[str]) -> bool:
    return element.get("id") in linked or markup.local_name(element) in _TOOLS
