"""SVG with centre lines or filled outlines, the pages of Stylus Labs Write, and our own exports."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from inkwise.errors import InkError
from inkwise.formats import centre_lines, markup, plane
from inkwise.formats.corrections import noted_corrections
from inkwise.formats.faults import NotInk
from inkwise.formats.markup import Element
from inkwise.formats.nesting import MARK, in_drawing_order
from inkwise.formats.painted import Ink, Path, read_ink
from inkwise.formats.showing import SEE_THROUGH
from inkwise.formats.source import Source
from inkwise.formats.svg.clones import link
from inkwise.formats.svg.marks import DRAWN, PAGE_CLASS, Drawing, Mark, view_box
from inkwise.formats.svg.paths import length
from inkwise.formats.values import colour, embedded_pictures, numbers, typed_text
from inkwise.ink import KINDS, MAX_COORDINATE, Box, Correction, Page, Picture, Stroke, TypedText

# In our exports:
SHAPE_CLASS = f"{MARK}-shape"
KIND = f"data-{MARK}-kind"  # on a layer, and on each stroke that we put on it
CHANNELS = {"t": f"data-{MARK}-t", "pressure": f"data-{MARK}-pressure"}


@dataclass(frozen=True)
class Sheet:
    """A page as it was read. A stroke's `element` lists its pieces, by index of mark and subpath."""

    page: Page
    unseen: set[tuple[int, int]]  # the pieces that are painted over


def read(source: Source) -> Iterator[Page]:
    pages = [sheet.page for sheet in source.parsed(sheets)]
    if not (any(page.strokes for page in pages) or source.parsed(Drawing).has_pages or source.first_fault):
        raise NotInk("all of its ink is painted over" if source.deleted else "the picture has no pen strokes")
    yield from pages


def sheets(source: Source) -> list[Sheet]:
    return [_sheet(source, element, marks) for element, marks in source.parsed(Drawing).pages.items()]


def _sheet(source: Source, element: Element, marks: list[Mark]) -> Sheet:
    *_, width, height = view_box(element)
    size = (width, height) if width and height else None
    lines: dict[int, Mark] = {}
    insets: list[TypedText | Picture] = []
    for index, mark in enumerate(marks):
        with source.tolerating("element", where := f"line {mark.element.sourceline}: {mark.tag}"):
            if not all(np.abs(line).max() <= MAX_COORDINATE for line in mark.lines):
                raise InkError("its points are not finite")
            if not mark.is_whole:
                source.pass_over("path end", f"{where}: its data is cut off or damaged")
            if mark.tag in ("text", "image"):
                insets += _insets(mark)
            elif mark.lines:
                lines[index] = mark
    is_export = PAGE_CLASS in element.get("class", "").split()
    pictures = [plane.box_of(mark.lines[0]) for mark in marks if mark.tag == "image"]
    ink = _exported(lines) if is_export else _painted(lines, size, pictures)
    source.deleted += len(ink.covered)
    noted = markup.noted_ranks(element, *DRAWN)
    ranks = {stroke.element: noted.get(marks[stroke.element[0][0]].element) for stroke in ink.strokes}
    strokes = source.tally(in_drawing_order(ink.strokes, ranks))
    elements = [marks[stroke.element[0][0]].element for stroke in strokes]
    corrections = [*noted_corrections(elements), *_moved(elements)]
    page = Page(strokes, size=size, insets=insets, paper=ink.paper, corrections=corrections)
    return Sheet(page, {piece for stroke in ink.covered for piece in stroke.element})


def _exported(marks: dict[int, Mark]) -> Ink:
    """Every line of ours is one stroke, whatever it looks like."""
    strokes, paper = [], None
    for index, mark in marks.items():
        if not (ink := mark.paint("stroke")):
            paper = paper or colour(mark.paint("fill"))
            continue
        given = [numbers(mark.element.get(name, "")) for name in CHANNELS.values()]
        for part, line in enumerate(mark.lines):
            t, pressure = (v if len(v) == len(line) and np.isfinite(v).all() else None for v in given)
            strokes.append(
                Stroke(line, t, pressure, mark.width, colour(ink), _is_shape(mark), ((index, part),))
            )
    return Ink(strokes, [], paper, set())


def _moved(elements: list[Element]) -> Iterator[Correction]:
    """Moving a stroke of an export to the other layer corrects its kind."""
    for index, element in enumerate(elements):
        if own := element.get(KIND):
            layer = next(filter(None, (outer.get(KIND) for outer in element.iterancestors())), own)
            yield from (Correction((index,), kind) for kind in KINDS if kind == layer != own)


def _is_shape(mark: Mark) -> bool:
    return mark.tag not in ("path", "polyline", "line") or SHAPE_CLASS in mark.classes


def _painted(marks: dict[int, Mark], size: tuple[float, float] | None, pictures: list[Box]) -> Ink:
    drawn = {
        index: path
        for index, mark in marks.items()
        if (path := _sheet_path(mark, size) if mark.is_paper else _path(mark))
    }
    ink, indices = read_ink(list(drawn.values()), size, pictures), list(drawn)

    def by_mark(strokes: list[Stroke]) -> list[Stroke]:
        return [replace(s, element=tuple((indices[n], part) for n, part in s.element)) for s in strokes]

    return replace(ink, strokes=by_mark(ink.strokes), covered=by_mark(ink.covered))


def _sheet_path(mark: Mark, size: tuple[float, float] | None) -> Path | None:
    """Of paper that an app marks as such, only the colour of the sheet matters."""
    if not size or not (fill := colour(mark.paint("fill"))) or (mark.paint("stroke") and mark.tag != "rect"):
        return None
    return Path([plane.outline("rectangle", 0, 0, *size)], None, fill, mark.opacity("fill"))


def _path(mark: Mark) -> Path | None:
    if ink := mark.paint("stroke"):
        return Path(mark.lines, mark.width, colour(ink), mark.opacity("stroke"), _is_shape(mark))
    if not (ink := mark.paint("fill")) or not (rings := [ring for ring in mark.lines if len(ring) > 2]):
        return None
    opacity, classes = mark.opacity("fill"), mark.classes
    if classes & {"write-flat-pen", "write-fstroke"}:
        return Path(list(map(centre_lines.of_flat_pen, mark.lines)), mark.width, colour(ink), opacity)
    if "write-chisel-pen" in classes and opacity <= SEE_THROUGH:
        return None
    if classes & {"write-round-pen", "write-chisel-pen"}:
        return Path([centre_lines.of_stamps(rings)], mark.width, colour(ink), opacity)
    return Path(mark.lines, None, colour(ink), opacity, is_even_odd=mark.style.get("fill-rule") == "evenodd")


def _insets(mark: Mark) -> list[TypedText] | list[Picture]:
    box = plane.box_of(mark.lines[0])
    if mark.tag == "image":
        return embedded_pictures(link(mark.element), box)
    size = length(mark.style.get("font-size"), 16) * plane.zoom(mark.matrix)
    text = " ".join(markup.content(mark.element).split())
    return [typed_text(text, box[0], box[1] - 0.9 * size, size, colour(mark.paint("fill")))]
