"""InkML, as the W3C defines it and as OneNote, Office and research sets write it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from inkwise.errors import InkError
from inkwise.formats import markup, plane
from inkwise.formats.corrections import noted_corrections
from inkwise.formats.faults import MAX_STROKES, check_limit
from inkwise.formats.inkml.traces import decode
from inkwise.formats.markup import Element
from inkwise.formats.source import Source, check_stroke_count
from inkwise.formats.values import colour, numbers, unit_pressure
from inkwise.ink import Page, Points, Stroke

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
PAGE, PAPER = "inkwise-page", "inkwise-paper"  # annotations in our exports
SHAPE = "inkwise-shape"  # a brush property there

_POINTS_PER = {
    "m": 72 / 0.0254,
    "cm": 72 / 2.54,
    "mm": 72 / 25.4,
    "himetric": 72 / 2540,
    "in": 72,
    "pt": 1,
    "pc": 12,
}


class Trace(NamedTuple):
    stroke: Stroke
    start: float  # milliseconds
    is_pen: bool  # and not a highlighter


@dataclass(frozen=True)
class _Channel:
    column: int
    scale: float = 1  # to points, milliseconds or a share of full pressure


@dataclass(frozen=True, eq=False)
class Context:
    channels: dict[str, _Channel] = field(default_factory=lambda: {"X": _Channel(0), "Y": _Channel(1)})
    width: float | None = None
    colour: str | None = None
    is_pen: bool = True
    shows: bool = True
    is_shape: bool = False
    matrix: plane.Matrix | None = None  # from the device to the canvas
    start: float = 0  # milliseconds


class Contexts:
    """Works out the format, brush and clock of each trace, whether named by reference or set in passing."""

    def __init__(self, root: Element) -> None:
        self._by_id = {name: e for e in root.iter("{*}*") if (name := e.get(XML_ID) or e.get("id"))}
        self._known: dict[tuple[Context, Element], Context] = {}
        formats = list(root.iter("{*}traceFormat"))
        # Research sets declare their one format anywhere, and never refer to it.
        self.default = Context(_channels(formats[0])) if len(formats) == 1 else Context()

    def traces(self, parent: Element, context: Context) -> Iterator[tuple[Element, Context]]:
        for child in parent:
            match markup.local_name(child):
                case "trace":
                    yield child, self._referred(child, context)
                case "traceGroup" | "ink" | "definitions":
                    yield from self.traces(child, self._referred(child, context))
                case "context" | "traceFormat" if markup.local_name(parent) != "definitions":
                    context = self._apply(child, context)

    def _referred(self, element: Element, context: Context) -> Context:
        for name in (
            "contextRef",
            "inkSourceRef",
            "traceFormatRef",
            "canvasTransformRef",
            "brushRef",
            "timestampRef",
        ):
            if (target := self._by_id.get(element.get(name, "").removeprefix("#"))) is not None:
                context = self._apply(target, context)
        return context

    def _apply(self, element: Element, context: Context) -> Context:
        key = context, element
        if key not in self._known:
            self._known[key] = context  # ends a circle of references
            self._known[key] = self._changed(element, self._referred(element, context))
        return self._known[key]

    def _changed(self, element: Element, context: Context) -> Context:
        match markup.local_name(element):
            case "context" | "inkSource":
                for child in element:
                    context = self._apply(child, context)
            case "traceFormat":
                return replace(context, channels=_channels(element))
            case "canvasTransform":
                return replace(context, matrix=_affine(element))
            case "brush":
                return _with_brush(element, context)
            case "timestamp":
                return replace(context, start=_time(element, context.start))
        return context


def read(source: Source) -> Iterator[Page]:
    return pages_of(source, source.xml)


def pages_of(source: Source, root: Element) -> Iterator[Page]:
    pages: dict[Element, list[Stroke]] = {page: [] for page in page_elements(root)}
    elements, first = list(root.iter("{*}trace")), next(iter(pages.values()))
    check_stroke_count(len(elements) // len(pages))
    for stroke, _, is_pen in traces(root, source):
        if is_pen:
            pages.get(elements[stroke.element].getparent(), first).append(stroke)
    for page, found in pages.items():
        strokes = source.tally(found)
        corrections = noted_corrections(elements[stroke.element] for stroke in strokes)
        paper = colour(page.findtext(f"{{*}}annotation[@type='{PAPER}']"))
        yield Page(strokes, paper=paper, corrections=corrections)


def page_elements(root: Element) -> list[Element]:
    """InkML has no pages, but an export of several marks a group for each."""
    return root.findall(f"{{*}}traceGroup/{{*}}annotation[@type='{PAGE}']/..") or [root]


def traces(root: Element, source: Source, where: str = "") -> Iterator[Trace]:
    """The ink that shows, in document order: in points (1/72 inch) if the file gives a physical unit."""
    indices = {trace: index for index, trace in enumerate(root.iter("{*}trace"))}
    check_limit(len(indices), MAX_STROKES, "strokes a file")
    contexts, found = Contexts(root), []
    for element, context in contexts.traces(root, contexts.default):
        with source.tolerating(
            "trace", name := f"{where}line {element.sourceline}: trace {indices[element]}"
        ):
            is_drawn = element.get("type") != "penUp" and context.shows
            if is_drawn and len(rows := decode(markup.content(element))):
                if not all(
                    axis in context.channels and context.channels[axis].column < rows.shape[1]
                    for axis in "XY"
                ):
                    raise InkError("its points have no X and Y")
                rows = rows[source.finite(rows[:, [context.channels[axis].column for axis in "XY"]], name)]
                start = context.start + float(element.get("timeOffset", 0))
                found.append(Trace(_stroke(rows, context, start, indices[element]), start, context.is_pen))
    return iter(found)


def _stroke(rows: Points, context: Context, start: float, index: int) -> Stroke:
    values = {n: rows[:, c.column] * c.scale for n, c in context.channels.items() if c.column < rows.shape[1]}
    points = np.column_stack((values["X"], values["Y"]))
    points = points if context.matrix is None else plane.apply(context.matrix, points)
    t = start + values["T"] if "T" in values and np.isfinite(values["T"]).all() else None
    pressure = unit_pressure(values["F"], max(1, np.fmax.reduce(values["F"]))) if "F" in values else None
    return Stroke(points, t, pressure, context.width, context.colour, context.is_shape, index)


def _channels(trace_format: Element) -> dict[str, _Channel]:
    source = trace_format.getparent()
    properties = [] if source is None else source.findall("{*}channelProperties/{*}channelProperty")
    resolutions = {p.get("channel"): p for p in properties if p.get("name") == "resolution"}
    channels = {}
    for column, channel in enumerate(trace_format.iter("{*}channel")):
        name, units, steps = channel.get("name", ""), channel.get("units", ""), 1.0
        if (resolution := resolutions.get(name)) is not None:
            steps = float(resolution.get("value", 1)) or 1
            units = resolution.get("units", units).removeprefix("1/")
        if name.upper() == "F":
            scale = 1 / (float(channel.get("max", 1)) or 1)
        elif name.upper() == "T":
            scale = (1000 if units == "s" else 1) / steps
        else:
            scale = _POINTS_PER.get(units, 1) / steps * (-1 if channel.get("orientation") == "-ve" else 1)
        channels[name.upper()] = _Channel(column, scale)
    return channels


def _with_brush(brush: Element, context: Context) -> Context:
    properties = {p.get("name"): p for p in brush.iterfind("{*}brushProperty")}
    value = {name: p.get("value", "") for name, p in properties.items()}
    if "brushRef" not in brush.attrib:
        context = replace(context, width=None, colour=None, is_pen=True, shows=True, is_shape=SHAPE in value)
    if "width" in value:
        scale = _POINTS_PER.get(properties["width"].get("units", ""), 1)
        context = replace(context, width=float(value["width"]) * scale)
    transparency = float(value.get("transparency", 0))
    is_highlighter = value.get("rasterOp") == "maskPen" or (
        value.get("tip") == "rectangle" and transparency > 0
    )
    return replace(
        context,
        colour=colour(value.get("color")) or context.colour,
        is_pen=context.is_pen and not is_highlighter,
        shows=context.shows and transparency < 255 and value.get("rasterOp") != "noOperation",
    )


def _affine(transform: Element) -> plane.Matrix | None:
    """The X and Y part of a mapping, which has a row for each channel and ends each with an offset."""
    table = next(transform.iter("{*}affine", "{*}matrix"), None)
    if table is None:
        return None
    x, y = (numbers(row) for row in markup.content(table).split(",")[:2])
    return plane.affine(x[0], y[0], x[1], y[1], *((x[-1], y[-1]) if len(x) > 2 else (0, 0)))


def _time(stamp: Element, base: float) -> float:
    if "time" in stamp.attrib:
        base = float(stamp.attrib["time"])
    elif "timeString" in stamp.attrib:
        base = datetime.fromisoformat(stamp.attrib["timeString"]).replace(tzinfo=UTC).timestamp() * 1000
    return base + float(stamp.get("timeOffset", 0))
