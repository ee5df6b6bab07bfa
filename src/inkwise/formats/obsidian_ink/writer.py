"""Sorts the ink in a file of the plugin: both the strokes that it loads, and the preview."""

from collections.abc import Iterable
from typing import Any

from inkwise.analysis import Analysis
from inkwise.formats import markup
from inkwise.formats.markup import Element
from inkwise.formats.nesting import MARK, Request, members
from inkwise.formats.obsidian_ink import reader
from inkwise.formats.source import Source, encode_json
from inkwise.formats.stacking import Item
from inkwise.formats.svg.grouping import regroup, ungroup
from inkwise.formats.svg.styles import matching_rules
from inkwise.formats.tldraw import snapshot
from inkwise.formats.values import spell
from inkwise.ink import Kind, Stroke

_STROKE = f"data-{MARK}-stroke"  # on a path of the preview, whose place changes when it is grouped
_PEN = {"fill": "none", "stroke-linecap": "round", "stroke-linejoin": "round"}


def rewrite(source: Source, request: Request) -> bytes:
    root, (holder, saved) = source.xml, source.parsed(reader.content)
    if "strokes" in saved:
        saved = _sorted_canvas(root, saved, request.analyses[0], request.keep)
    else:
        saved = snapshot.sorted_snapshot(saved, request)
        if request.keep:
            redraw(root, _of_kind(request.analyses[0], request.keep))
    holder[:], holder.text = [], markup.clean(encode_json(saved).decode())
    if request.keep == "drawing":
        _remove_transcript(root)
    return markup.serialise(root)


def _sorted_canvas(root: Element, saved: Any, analysis: Analysis, keep: Kind | None) -> Any:
    """The plugin has no groups, so only the preview gets them."""
    entries = saved["strokes"]
    kept = {member.stroke.element: member for member in members(analysis) if keep in (None, member.kind)}
    ungroup(root, matching_rules(root))
    paths = preview_paths(root)
    order = sorted(kept) if keep else range(len(entries))
    if len(paths) == len(entries):
        for path in set(paths).difference(paths[index] for index in order):
            markup.remove(path)
        for number, index in enumerate(order):
            paths[index].set(_STROKE, str(number))
        ink = {paths[index]: member for index, member in kept.items()}
        regroup(root, ink, {path: Item(path, member.path) for path, member in ink.items()}, analysis)
    elif keep:
        redraw(root, _of_kind(analysis, keep))
    return saved | {"strokes": [entries[index] for index in order]}


def preview_paths(root: Element) -> list[Element]:
    """In the order of the plugin's strokes, if there is one for each."""
    paths = list(root.iter("{*}path"))
    if all(path.get(_STROKE, "").isdecimal() for path in paths):
        paths.sort(key=lambda path: int(path.attrib[_STROKE]))
    return paths


def redraw(root: Element, strokes: Iterable[Stroke]) -> None:
    """For paths that cannot be matched with the strokes. The plugin draws its own at the next edit."""
    for element in list(root.iter("{*}path", "{*}polyline", "{*}circle")):
        markup.remove(element)
    for stroke in strokes:
        markup.add(root, "path", **drawn(stroke))


def drawn(stroke: Stroke) -> dict[str, str]:
    """The attributes of its path in the preview."""
    style = {"stroke": stroke.colour or "#000000", "stroke-width": spell([stroke.width or 1])}
    return {"d": f"M{spell(stroke.points)}l0 0", **style, **_PEN}


def _of_kind(analysis: Analysis, keep: Kind) -> list[Stroke]:
    return [
        stroke for stroke, kind in zip(analysis.page.strokes, analysis.kinds, strict=True) if kind == keep
    ]


def _remove_transcript(root: Element) -> None:
    for element in root.findall("{*}metadata//{*}*"):
        if "transcript" in markup.local_name(element):
            markup.remove(element)
        for name in [name for name in element.attrib if "transcript" in name]:
            del element.attrib[name]
