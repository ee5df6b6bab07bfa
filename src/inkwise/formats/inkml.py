"""InkML, as the W3C defines it and as OneNote, Office and research sets write it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import numpy as np

from inkwise.errors import InkError
from inkwise.formats import markup
from inkwise.formats.faults import place
from inkwise.formats.inkml_traces import decode
from inkwise.formats.markup import Element
from inkwise.formats.source import Source, check_stroke_count
from inkwise.formats.values import colour, unit_pressure
from inkwise.ink import Page, Stroke

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

_POINTS_PER = {
    "m": 72 / 0.0254,
    "cm": 72 / 2.54,
    "mm": 72 / 25.4,
    "himetric": 72 / 2540,
    "in": 72,
    "pt": 1,
    "pc": 12,
}


@dataclass(frozen=True)
class _Channel:
    column: int
    scale: float = 1  # to points, milliseconds or a share of full pressure


@dataclass(frozen=True, eq=False)
class _Context:
    channels: dict[str, _Channel] = field(default_factory=lambda: {"X": _Channel(0), "Y": _Channel(1)})
    width: float | None = None
    colour: str | None = None
    is_pen: bool = True
    start: float | None = None  # milliseconds


class _Contexts:
    """Works out the format, brush and clock of each trace, whether named by reference or set in passing."""

    def __init__(self, root: Element) -> None:
        self._by_id = {name: e for e in root.iter("{*}*") if (name := e.get(XML_ID) or e.get("id"))}
        self._known: dict[tuple[_Context, Element], _Context] = {}
        formats = list(root.iter("{*}traceFormat"))
        # Research sets declare their one format anywhere, and never refer to it.
        self.default = _Context(_channels(formats[0])) if len(formats) == 1 else _Context()

    def traces(self, parent: Element, context: _Context) -> Iterator[tuple[Element, _Context]]:
        for child in parent:
            match markup.local_name(child):
                case "trace":
                    yield child, self._referred(child, context)
                case "traceGroup" | "ink" | "definitions":
                    yield from self.traces(child, self._referred(child, context))
                case "context" | "traceFormat" if markup.local_name(parent) != "definitions":
                    context = self._apply(child, context)

    def _referred(self, element: Element, context: _Context) -> _Context:
        for name in ("contextRef", "inkSourceRef", "traceFormatRef", "brushRef", "timestampRef"):
            if (target := self._by_id.get(element.get(name, "").removeprefix("#"))) is not None:
                context = self._apply(target, context)
        return context

    def _apply(self, element: Element, context: _Context) -> _Context:
        key = context, element
        if key not in self._known:
            self._known[key] = context  # ends a circle of references
            self._known[key] = self._changed(element, self._referred(element, context))
        return self._known[key]

    def _changed(self, element: Element, context: _Context) -> _Context:
        match markup.local_name(element):
            case "context" | "inkSource":
                for child in element:
                    context = self._apply(child, context)
            case "traceFormat":
                return replace(context, channels=_channels(element))
            case "brush":
                return _with_brush(element, context)
            case "timestamp":
                return replace(context, start=_time(element, context.start or 0))
        return context


def read(source: Source) -> Iterator[Page]:
    yield Page(source.tally(strokes(source.xml)))


def strokes(root: Element) -> Iterator[Stroke]:
    """The pen strokes in document order: in points (1/72 inch) if the file gives a physical unit."""
    contexts = _Contexts(root)
    check_stroke_count(sum(1 for _ in root.iter("{*}trace")))
    numbers = {trace: index for index, trace in enumerate(root.iter("{*}trace"))}
    for trace, context in contexts.traces(root, contexts.default):
        if context.is_pen and trace.get("type") != "penUp":
            with place(f"line {trace.sourceline}: trace {numbers[trace]}"):
                stroke = _stroke(trace, context, numbers[trace])
            if stroke:
                yield stroke


def _stroke(trace: Element, context: _Context, index: int) -> Stroke | None:
    rows = decode(markup.content(trace))
    if not len(rows):
        return None
    values = {n: rows[:, c.column] * c.scale for n, c in context.channels.items() if c.column < rows.shape[1]}
    if "X" not in values or "Y" not in values:
        raise InkError("its points have no X and Y")
    points = np.column_stack((values["X"], values["Y"]))
    t, pressure = values.get("T"), values.get("F")
    if context.start is not None or "timeOffset" in trace.attrib:
        start = (context.start or 0) + float(trace.get("timeOffset", 0))
        t = None if t is None else start + t
    t = t if t is not None and np.isfinite(t).all() else None
    if pressure is not None:
        pressure = unit_pressure(pressure, max(1, np.fmax.reduce(pressure)))
    return Stroke(points, t, pressure, context.width, context.colour, element=index)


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


def _with_brush(brush: Element, context: _Context) -> _Context:
    properties = {p.get("name"): p for p in brush.iterfind("{*}brushProperty")}
    value = {name: p.get("value", "") for name, p in properties.items()}
    if "brushRef" not in brush.attrib:
        context = replace(context, width=None, colour=None, is_pen=True)
    if "width" in value:
        scale = _POINTS_PER.get(properties["width"].get("units", ""), 1)
        context = replace(context, width=float(value["width"]) * scale)
    is_highlighter = value.get("rasterOp") == "maskPen" or (
        value.get("tip") == "rectangle" and float(value.get("transparency", 0)) > 0
    )
    return replace(
        context,
        colour=colour(value.get("color")) or context.colour,
        is_pen=context.is_pen and not is_highlighter,
    )


def _time(stamp: Element, base: float) -> float:
    if "time" in stamp.attrib:
        base = float(stamp.attrib["time"])
    elif "timeString" in stamp.attrib:
        base = datetime.fromisoformat(stamp.attrib["timeString"]).replace(tzinfo=UTC).timestamp() * 1000
    return base + float(stamp.get("timeOffset", 0))
