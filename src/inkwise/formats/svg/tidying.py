"""Clean shapes in the user's own SVG, as stroked paths in the places of the rough ones."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from inkwise.formats import markup, plane
from inkwise.formats.diagrams.cleaning import Form, Job
from inkwise.formats.source import Source
from inkwise.formats.svg import reader as svg
from inkwise.formats.svg.marks import DRAWN, Drawing, Mark
from inkwise.formats.svg.styles import keep_styles
from inkwise.formats.svg.writer import linked_ids
from inkwise.formats.values import spell
from inkwise.ink import Stroke

_OF_THE_INK = ("points", "x1", "y1", "x2", "y2", *svg.CHANNELS.values())
_OUTLINING_PENS = {"write-flat-pen", "write-fstroke", "write-round-pen", "write-chisel-pen"}


def tidy(source: Source, job: Job) -> bytes:
    drawing, linked = source.parsed(Drawing), linked_ids(source.xml)
    for number, (page, marks) in enumerate(drawing.pages.items()):
        ranks = markup.noted_ranks(page, *DRAWN)
        strokes = job.analyses[number].page.strokes
        holders: dict[int, set[Stroke]] = {}
        for stroke in strokes:
            for index, _ in stroke.element:
                holders.setdefault(index, set()).add(stroke)
        for form in job.take(number, partial(_may_go, marks, holders, linked)):
            first, *others = _marks_of(marks, form.ink)
            _redraw(first, form)
            for mark in others:
                markup.remove(mark.element)
        markup.keep_ranks(page, ranks, *DRAWN)
    keep_styles(source.xml, drawing.rules)
    return markup.serialise(source.xml)


def _marks_of(marks: Sequence[Mark], ink: Sequence[Stroke]) -> list[Mark]:
    return [marks[index] for index in sorted({index for stroke in ink for index, _ in stroke.element})]


def _may_go(
    marks: Sequence[Mark], holders: dict[int, set[Stroke]], linked: set[str], ink: Sequence[Stroke]
) -> bool:
    """Whether its elements hold nothing else, and nothing refers to them."""
    pieces = {piece for stroke in ink for piece in stroke.element}
    for index in {index for index, _ in pieces}:
        mark = marks[index]
        has_more = mark.paint("stroke") and any(
            (index, part) not in pieces for part in range(len(mark.lines))
        )
        if has_more or not holders[index] <= set(ink) or mark.element.get("id") in linked:
            return False
    return True


def _redraw(mark: Mark, form: Form) -> None:
    element, to_local = mark.element, plane.inverse(mark.matrix)
    element.tag = str(element.tag).removesuffix(mark.tag) + "path"
    for name in _OF_THE_INK:
        element.attrib.pop(name, "")
    lines = [plane.apply(to_local, line) for line in form.lines]
    digits = 5 - int(np.log10(np.ptp(lines[0], axis=0).max()))
    element.set("d", "".join(f"M{spell(line.round(digits))}" for line in lines))
    classes = [name for name in element.get("class", "").split() if name not in _OUTLINING_PENS]
    classes += ["write-stroke-pen"] * bool(mark.classes & _OUTLINING_PENS)
    element.set("class", " ".join([*classes, svg.SHAPE_CLASS]))
    if not mark.paint("stroke"):  # a filled outline becomes its centre line
        pen = {
            "fill": "none",
            "stroke": mark.paint("fill") or "",
            "stroke-opacity": mark.style.get("fill-opacity", "1"),
        }
        pen |= {"stroke-width": f"{(form.width or 1) / plane.zoom(mark.matrix):.4g}"}
        pen |= {"stroke-linecap": "round", "stroke-linejoin": "round"}
        element.attrib.update(pen)  # which is all that some apps read
        styles = (element.get("style", "").rstrip("; "), *(f"{name}:{value}" for name, value in pen.items()))
        element.set("style", ";".join(filter(None, styles)))
