"""Handwriting and drawing on named layers, in the user's own Xournal++ file or in a new one."""

import io
import os
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from inkwise.analysis import Analysis
from inkwise.formats import markup, plane
from inkwise.formats.markup import Element
from inkwise.formats.nesting import LAYER_NAMES, Cover, Item, Request, underlying
from inkwise.formats.paper import A4, Paper
from inkwise.formats.source import Source, compress
from inkwise.formats.values import spell
from inkwise.formats.xournal import reader as xournal
from inkwise.ink import Kind, Stroke

_KINDS, _NAMES = list(LAYER_NAMES), list(LAYER_NAMES.values())
_OUR_LAYER = re.compile(rf"(.+: )?({'|'.join(_NAMES)})( \d+)?")


def rewrite(source: Source, request: Request) -> bytes:
    root = source.parsed(xournal.root_of)
    for page, analysis in zip(root.iterfind("page"), request.analyses, strict=True):
        elements = page.findall("layer/stroke")
        _sort(page, [elements[stroke.element] for stroke in analysis.page.strokes], analysis, request.keep)
    if source.path and request.folder:
        _repoint_backgrounds(root, source.path.parent, request.folder)
    if not source.members:
        return markup.serialise(root)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, entry in source.members.items():
            data = markup.serialise(root) if name == xournal.CONTENT else source.member(name)
            archive.writestr(zipfile.ZipInfo(name, entry.date_time), data, entry.compress_type)
    return file.getvalue()


def export(analyses: Sequence[Analysis]) -> bytes:
    root = markup.parse(b'<xournal creator="inkwise" fileversion="4">\n</xournal>')
    for analysis in analyses:
        paper = Paper.under(analysis.page)
        zoom = 1 if 200 <= paper.width <= 4000 else A4[2] / paper.width  # the units are points, or unknown
        width, height = spell([paper.width * zoom, paper.height * zoom]).split()
        page = markup.add(root, "page", "\n", width=width, height=height)
        markup.add(page, "background", type="solid", color=f"{paper.colour}ff", style="plain")
        layer = markup.add(page, "layer", "\n")
        _sort(page, [_add_stroke(layer, s, paper, zoom) for s in analysis.page.strokes], analysis, None)
    return compress(markup.serialise(root))


def _add_stroke(layer: Element, stroke: Stroke, paper: Paper, zoom: float) -> Element:
    points = stroke.points.repeat(1 + (len(stroke.points) == 1), axis=0)  # the app drops a lone point
    widths = np.array([(stroke.width or paper.pen) * zoom])
    if stroke.pressure is not None and len(stroke.points) > 1 and stroke.pressure[:-1].all():
        widths = widths / stroke.pressure[:-1].mean() * np.append(1, stroke.pressure[:-1])
    style = {"tool": "pen", "color": f"{stroke.colour or '#000000'}ff", "width": spell(widths.round(4))}
    return markup.add(layer, "stroke", spell(((points - (paper.x, paper.y)) * zoom).round(4)), **style)


def _sort(page: Element, ink: list[Element], analysis: Analysis, keep: Kind | None) -> None:
    """Gives each of the user's layers its own Drawing and Handwriting layers, straight above it."""
    ranks = {element: rank for rank, element in enumerate(ink)}
    if not ranks:
        return
    bases = _merge_our_layers(page)
    for element, rank in ranks.items():
        if keep not in (None, analysis.kinds[rank]):
            markup.remove(element)
    inked = {base for base in bases if any(child in ranks for child in base)}
    for number, base in enumerate(bases, 1):
        prefix = f"{base.get('name') or f'Layer {number}'}: " if len(inked) > 1 else ""
        children = list(base)
        kinds = [analysis.kinds[ranks[child]] if child in ranks else None for child in children]
        tiers = _tiers([_item(child) for child in children], kinds) if base in inked else []
        for tier in sorted(set(tiers) - {0}, reverse=True):
            name = prefix + _NAMES[(tier - 1) % 2] + (f" {(tier + 1) // 2}" if tier > 2 else "")
            layer = markup.add(page, "layer", "\n", name=name)
            layer.extend(child for child, own in zip(children, tiers, strict=True) if own == tier)
            markup.note_ranks(layer, [ranks.get(stroke, -1) for stroke in layer.iter("stroke")])
            base.addnext(layer)
    if inked and len(bases) == 1 and not len(bases[0]) and not bases[0].attrib:
        page.remove(bases[0])


def _merge_our_layers(page: Element) -> list[Element]:
    """Undoes an earlier run, and returns the user's own layers."""
    bases: list[Element] = []
    for layer in page.findall("layer"):
        if not _OUR_LAYER.fullmatch(layer.get("name", "")):
            bases.append(layer)
        elif bases:
            bases[-1].extend(list(layer))
            page.remove(layer)
        else:
            layer.attrib.clear()
            bases.append(layer)
    return bases


def _tiers(items: list[Item], kinds: list[Kind | None]) -> list[int]:
    """Each element's layer: 0 is the user's own, and above it drawing and handwriting take turns.

    White-out, highlighter or an image goes along with the ink that it lies on. Ink drawn over that in turn
    may need a second layer of its kind, if the picture is to stay the same.
    """
    under = underlying(items)
    tiers: list[int] = []
    for index, kind in enumerate(kinds):
        floor = max((tiers[other] for other in under.get(index, ())), default=0)
        if kind is not None:
            floor = max(floor, 1)
            floor += _KINDS[(floor - 1) % 2] != kind
        tiers.append(floor)
    return tiers


def _item(element: Element) -> Item:
    if element.tag in ("image", "teximage", "text"):
        is_text = element.tag == "text"
        x0, y0, x1, y1 = xournal.text_of(element).box if is_text else xournal.box_of(element)
        frame = plane.outline("rectangle", x0, y0, x1 - x0, y1 - y0)
        return Item(element, points=frame, covers=None if is_text else "area")
    if element.tag != "stroke" or not (stroke := xournal.stroke_of(element)):
        return Item(element)
    is_paint = element.get("tool", "pen") != "pen" or stroke.colour == "#ffffff"
    covers: Cover = "area" if "fill" in element.attrib else "line" if is_paint else None
    return Item(element, (), stroke.points, stroke.width or 0, covers, stroke.colour)


def _repoint_backgrounds(root: Element, old: Path, new: Path) -> None:
    """A background named by a relative path must still be found from the new folder."""
    for background in root.iterfind("page/background[@domain='absolute'][@filename]"):
        name = background.attrib["filename"]
        if not re.match(r"[/\\]|[A-Za-z]:", name) and old.resolve() != new.resolve():
            background.set("filename", os.path.relpath(old.resolve() / name, new.resolve()))
