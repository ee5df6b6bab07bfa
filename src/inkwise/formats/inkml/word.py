"""The ink in a Word document. Word anchors it to paragraphs, whose places can only be estimated."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from inkwise.formats import markup, plane
from inkwise.formats.faults import NotInk
from inkwise.formats.inkml import office
from inkwise.formats.inkml import reader as inkml
from inkwise.formats.markup import Element
from inkwise.formats.source import Source
from inkwise.formats.values import typed_text
from inkwise.ink import Page, Stroke, TypedText

_MAIN, _STYLES = "word/document.xml", "word/styles.xml"
_TWIPS = 20  # to the point
_LINE = 1.22  # font sizes
_LETTER = 0.46


@dataclass
class _Sheet:
    timed: list[tuple[float, Stroke]] = field(default_factory=list)
    typed: list[TypedText] = field(default_factory=list)


@dataclass(frozen=True)
class _Style:
    size: float = 11
    spacing: float = 1.08  # lines
    after: float = 8

    def under(self, element: Element | None) -> "_Style":
        """With what a paragraph, or the document's defaults, say otherwise."""
        spacing = None if element is None else element.find(".//{*}pPr/{*}spacing")
        size = _number(None if element is None else element.find(".//{*}sz"), "val", 2 * self.size) / 2
        single = 240 if _value(spacing, "lineRule") in (None, "auto") else _TWIPS * _LINE * size
        lines = _number(spacing, "line", single * self.spacing) / single
        return _Style(size, lines, _number(spacing, "after", _TWIPS * self.after) / _TWIPS)


class _Flow:
    """Sets paragraphs one under another."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.document, self._links = office.part(source, _MAIN)
        paper, margins = (self.document.find(f".//{{*}}sectPr/{{*}}{tag}") for tag in ("pgSz", "pgMar"))
        self.size = _number(paper, "w", 12240) / _TWIPS, _number(paper, "h", 15840) / _TWIPS
        self._left, self._top, self._right, self._bottom = (
            _number(margins, side, 1440) / _TWIPS for side in ("left", "top", "right", "bottom")
        )
        styles = markup.parse(source.member(_STYLES)) if _STYLES in source.members else self.document
        self._style = _Style().under(styles.find("{*}docDefaults"))
        self.sheets, self._y = [_Sheet()], self._top

    def add(self, paragraph: Element) -> None:
        style = self._style.under(paragraph)
        pitch = _LINE * style.size * style.spacing
        is_full = self._y + pitch > self.size[1] - self._bottom
        if self._y > self._top and (is_full or paragraph.find(".//{*}lastRenderedPageBreak") is not None):
            self._turn_page()
        text = "".join(run.text or "" for run in paragraph.iter("{*}t") if not _is_boxed(run))
        if text.strip():
            self.sheets[-1].typed.append(typed_text(text, self._left, self._y, style.size))
        room = max(self.size[0] - self._left - self._right, 1)
        height, x = pitch * max(math.ceil(_LETTER * style.size * len(text) / room), 1), self._left
        for element in paragraph.iter("{*}inline", "{*}anchor", "{*}br"):
            if _is_boxed(element):
                continue
            width, tall = office.pair(element.find("{*}extent"), "cx", "cy")
            match markup.local_name(element):
                case "br" if _value(element, "type") == "page":
                    self._turn_page()
                    height = -style.after
                case "br":
                    height += pitch
                case "inline":
                    self._add_ink(element, x, self._y)
                    height, x = max(height, tall), x + width
                case _:
                    left = _offset(element.find("{*}positionH"), self._left, self._left)
                    self._add_ink(element, left, _offset(element.find("{*}positionV"), self._top, self._y))
        self._y += height + style.after

    def _turn_page(self) -> None:
        self.sheets.append(_Sheet())
        self._y = self._top

    def _add_ink(self, drawing: Element, x: float, y: float) -> None:
        for element in drawing.iter("{*}contentPart"):
            name = self._links.get(office.link(element, "id"), "an ink part")
            with self._source.tolerating("ink part", name):
                frame = element.find(".//{*}xfrm")
                whole = plane.scale(*office.pair(drawing.find("{*}extent"), "cx", "cy"))
                matrix = plane.shift(x, y) @ (whole if frame is None else office.placement(element, frame))
                traces = inkml.traces(markup.parse(self._source.member(name)), self._source, f"{name}: ")
                self.sheets[-1].timed += office.ink(list(traces), matrix)


def read(source: Source) -> Iterator[Page]:
    flow = _Flow(source)
    for paragraph in flow.document.iter("{*}p"):
        if not _is_boxed(paragraph):
            flow.add(paragraph)
    if not source.first_fault and not any(sheet.timed for sheet in flow.sheets):
        raise NotInk("the document has no ink")
    for sheet in flow.sheets:
        in_order = (stroke for _, stroke in sorted(sheet.timed, key=lambda pair: pair[0]))
        yield Page(source.tally(in_order), size=flow.size, insets=sheet.typed)


def _is_boxed(element: Element) -> bool:
    """Whether it is in a text box, or in what older programs show instead, and so out of the flow."""
    return next(element.iterancestors("{*}txbxContent", "{*}Fallback"), None) is not None


def _offset(position: Element | None, margin: float, flow: float) -> float:
    if position is None:
        return flow
    origins = {"page": 0, "leftMargin": 0, "topMargin": 0, "margin": margin}
    offset = float(position.findtext(".//{*}posOffset") or 0) / office.EMU
    return origins.get(position.get("relativeFrom", ""), flow) + offset


def _value(element: Element | None, name: str) -> str | None:
    items = () if element is None else element.items()
    return next((value for key, value in items if key.endswith(f"}}{name}")), None)


def _number(element: Element | None, name: str, default: float) -> float:
    return float(_value(element, name) or default)
