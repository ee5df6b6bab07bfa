"""The ink on PowerPoint slides."""

from collections.abc import Iterator

from inkwise.formats import markup, plane
from inkwise.formats.faults import NotInk
from inkwise.formats.inkml import office
from inkwise.formats.inkml import reader as inkml
from inkwise.formats.markup import Element
from inkwise.formats.source import Source
from inkwise.formats.values import typed_text
from inkwise.ink import Page, Picture, Stroke, TypedText

_MAIN = "ppt/presentation.xml"
_PRESETS = {  # as `plane.outline` names them, where that differs
    "Connector": "ellipse", "Decision": "diamond", "InputOutput": "parallelogram", "Extract": "triangle",
    "Preparation": "hexagon-lying", "Or": "ellipse", "SummingJunction": "ellipse", "hexagon": "hexagon-lying",
    "rtTriangle": "right-triangle", "homePlate": "signpost", "mathPlus": "plus", "cloudCallout": "cloud",
    "wedgeEllipseCallout": "ellipse", "donut": "ellipse", "smileyFace": "ellipse", "noSmoking": "ellipse",
    "decagon": "ellipse", "dodecagon": "ellipse", "sun": "star8", "irregularSeal1": "star12",
    "irregularSeal2": "star12", "rightArrow": "arrow-right", "notchedRightArrow": "arrow-right",
    "stripedRightArrow": "arrow-right", "leftArrow": "arrow-left", "upArrow": "arrow-up",
    "downArrow": "arrow-down", "leftRightArrow": "arrow-left-right", "upDownArrow": "arrow-up-down",
}  # fmt: skip


def read(source: Source) -> Iterator[Page]:
    deck, links = office.part(source, _MAIN)
    size = office.pair(deck.find("{*}sldSz"), "cx", "cy")
    pages = []
    for number, entry in enumerate(deck.iterfind("{*}sldIdLst/{*}sldId"), 1):
        pages.append(Page([], size=size))
        with source.tolerating("slide", where := f"slide {number}"):
            if name := links.get(office.link(entry, "id")):
                pages[-1] = _slide(source, name, size, where)
    if not source.first_fault and all(stroke.is_shape for page in pages for stroke in page.strokes):
        raise NotInk("the slides have no ink")
    yield from pages


def _slide(source: Source, name: str, size: tuple[float, float], where: str) -> Page:
    slide, links = office.part(source, name)
    timed: list[tuple[float, Stroke]] = []
    shapes: list[Stroke] = []
    insets: list[TypedText | Picture] = []
    for element in slide.iter("{*}contentPart", "{*}sp", "{*}cxnSp", "{*}pic"):
        if next(element.iterancestors("{*}Fallback"), None) is not None:
            continue
        frame = element.find(".//{*}xfrm")
        matrix = office.placement(element, frame)
        if markup.local_name(element) == "contentPart":
            part = links.get(office.link(element, "id"), "an ink part")
            with source.tolerating("ink part", f"{where}: {part}"):
                traces = inkml.traces(markup.parse(source.member(part)), source, f"{where}: {part}: ")
                timed += office.ink(list(traces), None if frame is None else matrix)
        elif frame is not None:
            box = plane.box_of(plane.apply(matrix, plane.outline("rectangle", 0, 0, 1, 1)))
            shapes += _shapes(element, matrix)
            if (blip := element.find("{*}blipFill/{*}blip")) is not None and office.link(
                blip, "embed"
            ) in links:
                insets.append(Picture(source.member(links[office.link(blip, "embed")]), box))
            lines = [
                "".join(run.text or "" for run in p.iter("{*}t")) for p in element.iterfind("{*}txBody/{*}p")
            ]
            if any(lines):
                insets.append(typed_text("\n".join(lines), box[0] + 7, box[1] + 4, 18))
    in_order = [stroke for _, stroke in sorted(timed, key=lambda pair: pair[0])]
    return Page(source.tally(in_order + shapes), size=size, insets=insets)


def _shapes(element: Element, matrix: plane.Matrix) -> Iterator[Stroke]:
    """A shape from the gallery has a style; a text box, a title or a picture has none."""
    preset = element.find("{*}spPr/{*}prstGeom")
    if preset is not None and element.find("{*}style") is not None:
        name = preset.get("prst", "").removeprefix("flowChart")
        name = "line" if markup.local_name(element) == "cxnSp" else _PRESETS.get(name, name)
        ends = (element.find(f"{{*}}spPr/{{*}}ln/{{*}}{end}End") for end in ("head", "tail"))
        heads = (name == "line" and end is not None and end.get("type", "none") != "none" for end in ends)
        points = plane.with_heads(plane.apply(matrix, plane.outline(name, 0, 0, 1, 1)), 8, *heads)
        yield Stroke(points, width=1, is_shape=True)
