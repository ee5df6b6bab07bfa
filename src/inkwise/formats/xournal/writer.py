"""Handwriting and drawing on named layers, in the user's own Xournal++ file or in a new one."""

import io
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inkwise.analysis import Analysis
from inkwise.formats import markup, plane
from inkwise.formats.corrections import note_corrections
from inkwise.formats.markup import Element
from inkwise.formats.nesting import MARK, Request
from inkwise.formats.paper import A4, Paper
from inkwise.formats.source import Source, compress
from inkwise.formats.stacking import LAYER_NAMES, Cover, Item, tiers
from inkwise.formats.values import spell
from inkwise.formats.xournal import reader as xournal
from inkwise.ink import Kind, Stroke

_NAMES = list(LAYER_NAMES.values())
_SIGN = f" ({MARK})"  # in a layer's name, since Xournal++ keeps no attribute of ours when it saves
_OUR_LAYER = re.compile(rf"(.+: )?({'|'.join(_NAMES)})(?: ([1-9]\d{{0,5}}))?({re.escape(_SIGN)})?", re.S)


@dataclass
class _Stack:
    """Layers that are sorted together: one of the user's, if any, and ours straight above it."""

    prefix: str  # of our layers' names
    layers: list[tuple[int, Element]] = field(default_factory=list)  # each with its tier


def rewrite(source: Source, request: Request) -> bytes:
    root = source.parsed(xournal.root_of)
    pages = zip(root.iterfind("page"), source.parsed(xournal.sheets), request.analyses, strict=True)
    for page, (_, not_pen), analysis in pages:
        elements = page.findall("layer/stroke")
        ink = _ink_elements(elements, analysis, request.keep)
        if request.keep:  # what does not show goes too, since it may be of the other kind
            kept = {element for element, rank in ink.items() if analysis.kinds[rank] == request.keep}
            for element in set(page.findall("layer/stroke")) - kept - {elements[n] for n in not_pen}:
                markup.remove(element)
        _sort(page, ink, analysis.kinds)
    for preview in root.findall("preview") if request.keep else ():
        markup.remove(preview)
    return saved(source, request.folder, has_thumbnails=not request.keep)


def saved(source: Source, folder: Path | None, has_thumbnails: bool = True) -> bytes:
    """The file with what has been changed in its tree, to be written in `folder`."""
    root = source.parsed(xournal.root_of)
    if source.path and folder:
        _repoint_backgrounds(root, source.path.parent, folder)
    if not source.members:
        return markup.serialise(root)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, entry in source.members.items():
            if has_thumbnails or not name.startswith("thumbnails/"):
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
        elements = [_add_stroke(layer, stroke, paper, zoom) for stroke in analysis.page.strokes]
        note_corrections(elements, analysis.page.corrections)
        _sort(page, {element: rank for rank, element in enumerate(elements)}, analysis.kinds)
    return compress(markup.serialise(root))


def _add_stroke(layer: Element, stroke: Stroke, paper: Paper, zoom: float) -> Element:
    points = stroke.points.repeat(1 + (len(stroke.points) == 1), axis=0)  # the app drops a lone point
    widths = (_widths(stroke, stroke.width or paper.pen) * zoom).round(4).clip(1e-4)
    style = {"tool": "pen", "color": f"{stroke.colour or '#000000'}ff", "width": spell(widths)}
    style |= {xournal.SHAPE: "true"} if stroke.is_shape else {}
    return markup.add(layer, "stroke", spell(((points - (paper.x, paper.y)) * zoom).round(4)), **style)


def _widths(stroke: Stroke, width: float) -> NDArray[np.float64]:
    """The pen's width, and then that of each step if the stroke has pressure."""
    if stroke.pressure is None or len(stroke.points) == 1 or not stroke.pressure[:-1].all():
        return np.array([width])
    full = width / float(stroke.pressure[:-1].mean())
    return np.append(full, full * stroke.pressure[:-1])


def _ink_elements(elements: list[Element], analysis: Analysis, keep: Kind | None) -> dict[Element, int]:
    """Each element of ink with the rank of its first stroke. One that holds both kinds is parted."""
    strokes, held, ink = analysis.page.strokes, defaultdict(list), {}
    for rank, stroke in enumerate(strokes):
        held[elements[stroke.element]].append(rank)
    for element, ranks in held.items():
        if len({analysis.kinds[rank] for rank in ranks}) == 1 and not (keep and _hides_more(element, ranks)):
            ink[element] = ranks[0]
            continue
        for rank in ranks:
            piece = deepcopy(element)
            piece.text = spell(strokes[rank].points)
            piece.set("width", spell(_widths(strokes[rank], strokes[rank].width or 1)))
            piece.attrib.pop("pressures", "")
            element.addprevious(piece)
            ink[piece] = rank
        markup.remove(element)
    return ink


def _hides_more(element: Element, ranks: list[int]) -> bool:
    return len(xournal.strokes_of(element, xournal.points_of(element))) > len(ranks)


def _sort(page: Element, ink: dict[Element, int], kinds: Sequence[Kind]) -> None:
    """Moves the ink of each of the user's layers to layers of ours straight above it."""
    stacks = _stacks(page)
    for stack in stacks:
        if not any(child in ink for _, layer in stack.layers for child in layer):
            _drop_empty(page, stack)
            continue
        present, children = zip(*((n, child) for n, layer in stack.layers for child in layer), strict=True)
        own_kinds = [kinds[ink[child]] if child in ink else None for child in children]
        held = defaultdict(list)
        for child, tier in zip(children, tiers(list(map(_item, children)), own_kinds, present), strict=True):
            held[tier].append(child)
        _restack(page, stack, held, ink)
    first = stacks[0].layers[0][1] if stacks else page
    if ink and len(stacks) == 1 and len(page.findall("layer")) > 1 and not len(first) and not first.attrib:
        page.remove(first)


def _stacks(page: Element) -> list[_Stack]:
    stacks: list[_Stack] = []
    for layer in page.findall("layer"):
        name = layer.get("name", "")
        ours = _OUR_LAYER.fullmatch(name)
        if ours and (ours[4] or markup.RANKS in layer.attrib):  # the first release marked them only thus
            prefix, tier = ours[1] or "", 2 * int(ours[3] or 1) - 1 + _NAMES.index(ours[2])
        else:
            prefix, tier = f"{name or f'Layer {len(stacks) + 1}'}: " if name or stacks else "", 0
        if not stacks or not tier or prefix != stacks[-1].prefix:
            stacks.append(_Stack(prefix))
        stacks[-1].layers.append((tier, layer))
    return stacks


def _restack(page: Element, stack: _Stack, held: dict[int, list[Element]], ink: dict[Element, int]) -> None:
    """Puts each tier's elements on its layer. Our layers are used again, with what the user set on them."""
    layers, last = dict(stack.layers), stack.layers[-1][1]
    for tier in sorted(held.keys() - {0}):
        if tier not in layers:
            layers[tier] = markup.add(page, "layer", "\n")
        number = f" {(tier + 1) // 2}" if tier > 2 else ""
        layers[tier].set("name", f"{stack.prefix}{_NAMES[(tier - 1) % 2]}{number}{_SIGN}")
        layers[tier].extend(held[tier])
        markup.note_ranks(layers[tier], [ink.get(stroke, -1) for stroke in layers[tier].iter("stroke")])
    last.addnext(end := page.makeelement("layer"))
    for tier in sorted(held.keys() - {0}):
        end.addprevious(layers[tier])
    page.remove(end)
    _drop_empty(page, stack)


def _drop_empty(page: Element, stack: _Stack) -> None:
    for tier, layer in stack.layers:
        if tier and not len(layer) and set(layer.attrib) <= {"name", markup.RANKS}:
            page.remove(layer)
    if page.find("layer") is None:
        markup.add(page, "layer")


def _item(element: Element) -> Item:
    with suppress(ValueError):  # a damaged element, which shows nowhere
        if element.tag in ("image", "teximage", "text"):
            is_text = element.tag == "text"
            x0, y0, x1, y1 = xournal.text_of(element).box if is_text else xournal.box_of(element)
            frame = plane.outline("rectangle", x0, y0, x1 - x0, y1 - y0)
            return Item(element, points=frame, covers=None if is_text else "area")
        if element.tag == "stroke" and (pieces := xournal.strokes_of(element, xournal.points_of(element))):
            first, points = pieces[0], np.vstack([piece.points for piece in pieces])
            is_paint = element.get("tool", "pen") != "pen" or first.colour == "#ffffff"
            covers: Cover = "area" if "fill" in element.attrib else "line" if is_paint else None
            return Item(element, (), points, first.width or 0, covers, first.colour)
    return Item(element)


def _repoint_backgrounds(root: Element, old: Path, new: Path) -> None:
    """A background named by a relative path must still be found from the new folder."""
    for background in root.iterfind("page/background[@domain='absolute'][@filename]"):
        name = background.attrib["filename"]
        if not re.match(r"[/\\]|[A-Za-z]:", name) and old.resolve() != new.resolve():
            background.set("filename", os.path.relpath(old.resolve() / name, new.resolve()))
