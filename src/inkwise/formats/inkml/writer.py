"""Groups in InkML. They refer to the traces, which therefore stay where they are."""

from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np

from inkwise.analysis import Analysis
from inkwise.formats import markup
from inkwise.formats.corrections import note_corrections
from inkwise.formats.inkml import reader as inkml
from inkwise.formats.inkml.reader import PAGE, PAPER, SHAPE, XML_ID, page_elements
from inkwise.formats.markup import Element
from inkwise.formats.nesting import GROUP_LABELS, MARK, Node, Request, group_labels, members, nest
from inkwise.formats.source import Source
from inkwise.formats.stacking import Item
from inkwise.formats.values import spell
from inkwise.ink import Kind, Stroke


def rewrite(source: Source, request: Request) -> bytes:
    root = source.xml
    elements = list(root.iter("{*}trace"))
    pages = [[elements[stroke.element] for stroke in analysis.page.strokes] for analysis in request.analyses]
    _ungroup(root)
    _name_all(root, chain.from_iterable(pages))
    if request.keep:
        _remove_unseen(root, elements, set(chain.from_iterable(pages)), request.keep)
    for page, traces, analysis in zip(page_elements(root), pages, request.analyses, strict=True):
        _annotate(page, traces, analysis, request.keep)
    gone = {_name(trace) for trace in elements if trace.getparent() is None}
    for view in list(root.iter("{*}traceView")) if gone else ():
        if view.get("traceDataRef", "").removeprefix("#") in gone:
            markup.remove(view)
    return markup.serialise(root)


def _ungroup(root: Element) -> None:
    """Takes out the tree of an earlier run. A group in it that the user has added to moves out, and stays."""
    for tree in root.findall(f".//{{*}}traceGroup/{{*}}annotation[@type='{MARK}']/.."):
        for label in tree.findall(f"{{*}}annotation[@type='{MARK}']"):
            markup.remove(label)
        edited = _edited_groups(tree)
        for group in edited:
            if group is not tree:
                tree.addprevious(group)
        if tree not in edited:
            markup.remove(tree)


def _edited_groups(group: Element) -> list[Element]:
    def is_ours(child: Element) -> bool:
        is_label = markup.local_name(child) == "annotation" and child.get("type") in ("type", *GROUP_LABELS)
        return is_label or markup.local_name(child) in ("traceGroup", "traceView")

    if group.attrib or not all(map(is_ours, group)):
        return [group]
    return [edited for inner in group.iterfind("{*}traceGroup") for edited in _edited_groups(inner)]


def _remove_unseen(root: Element, elements: list[Element], ink: set[Element], keep: Kind) -> None:
    """Traces that do not show may be of the other kind, and annotations may say what the writing said."""
    found = inkml.traces(root, Source(b"", ""))
    for element in set(elements) - ink - {elements[t.stroke.element] for t in found if not t.is_pen}:
        markup.remove(element)
    for note in list(root.iter("{*}annotation", "{*}annotationXML")) if keep == "drawing" else ():
        if note.get("type") not in (PAGE, PAPER):
            markup.remove(note)


def export(analyses: Sequence[Analysis]) -> bytes:
    root = markup.parse(b'<ink xmlns="http://www.w3.org/2003/InkML">\n</ink>')
    definitions = markup.add(root, "definitions", "\n")
    names: dict[object, str] = {}  # of the contexts and brushes defined so far
    numbers = count()
    for analysis in analyses:
        page = root
        if len(analyses) > 1:
            page = markup.add(root, "traceGroup", "\n")
            markup.add(page, "annotation", str(analysis.page.number), type=PAGE)
        if analysis.page.paper:
            markup.add(page, "annotation", analysis.page.paper, type=PAPER)
        traces = []
        for stroke in analysis.page.strokes:
            channels = zip("XYTF", (*stroke.points.T, stroke.t, stroke.pressure), strict=True)
            columns = {name: values for name, values in channels if values is not None}
            trace = markup.add(page, "trace", spell(np.column_stack(list(columns.values())), ", "))
            trace.set(XML_ID, f"t{next(numbers)}")
            trace.set("contextRef", "#" + _context(definitions, names, "".join(columns)))
            trace.set("brushRef", "#" + _brush(definitions, names, stroke))
            traces.append(trace)
        note_corrections(traces, analysis.page.corrections)
        _annotate(page, traces, analysis, None)
    return markup.serialise(root)


def _context(definitions: Element, names: dict[object, str], channels: str) -> str:
    if channels not in names:
        names[channels] = f"context{channels}"
        context = markup.add(definitions, "context", **{XML_ID: names[channels]})
        trace_format = markup.add(context, "traceFormat")
        for name in channels:
            markup.add(
                trace_format, "channel", name=name, type="decimal", **{"units": "ms"} if name == "T" else {}
            )
    return names[channels]


def _brush(definitions: Element, names: dict[object, str], stroke: Stroke) -> str:
    values = stroke.width and f"{stroke.width:.4g}", stroke.colour, stroke.is_shape and "true"
    if values not in names:
        names[values] = f"brush{len(names)}"
        brush = markup.add(definitions, "brush", **{XML_ID: names[values]})
        for name, value in zip(("width", "color", SHAPE), values, strict=True):
            if value:
                markup.add(brush, "brushProperty", name=name, value=str(value))
    return names[values]


def _name_all(root: Element, traces: Iterable[Element]) -> None:
    taken = {_name(element) for element in root.iter("{*}*")}
    free = (name for n in count() if (name := f"t{n}") not in taken)
    for trace in traces:
        if not _name(trace):
            trace.set(XML_ID, next(free))


def _annotate(page: Element, traces: list[Element], analysis: Analysis, keep: Kind | None) -> None:
    items = []
    for trace, member in zip(traces, members(analysis), strict=True):
        if keep in (None, member.kind):
            items.append(Item(_name(trace), member.path))
        else:
            markup.remove(trace)
    if items:
        ours = markup.add(next(page.iter("{*}ink"), page), "traceGroup", "\n")
        markup.add(ours, "annotation", "analysis", type=MARK)
        _attach(ours, nest(items), analysis)


def _attach(parent: Element, tree: list[Node | Item], analysis: Analysis) -> None:
    for child in tree:
        if isinstance(child, Item):
            markup.add(parent, "traceView", traceDataRef=f"#{child.element}")
            continue
        element, group = markup.add(parent, "traceGroup", "\n"), analysis.groups[child.key]
        for name, value in ({"type": group.type} | group_labels(group)).items():
            markup.add(element, "annotation", value, type=name)
        _attach(element, child.children, analysis)


def _name(element: Element) -> str | None:
    return element.get(XML_ID) or element.get("id")
