"""The plugin's SVG files. It loads the strokes from their metadata; the paths are only a preview."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from inkwise.formats import markup
from inkwise.formats.faults import place
from inkwise.formats.markup import Element
from inkwise.formats.source import Source, check_stroke_count, decode_json
from inkwise.formats.tldraw import document, snapshot
from inkwise.formats.values import colour, unit_pressure
from inkwise.ink import Page, Stroke


def holder(root: Element) -> Element | None:
    """The element with the plugin's own strokes or, in older files, with a tldraw snapshot."""
    found = (root.find(f"{{*}}metadata/{{*}}{tag}") for tag in ("ink-canvas", "tldraw", "inkdrawing"))
    return next((element for element in found if element is not None), None)


def content(source: Source) -> tuple[Element, Any]:
    element = holder(source.xml)
    assert element is not None
    with place("metadata"):
        return element, decode_json(markup.content(element))


def read(source: Source) -> Iterator[Page]:
    _, saved = source.parsed(content)
    if "strokes" not in saved:
        yield from document.pages_of(source, snapshot.records(saved))
        return
    check_stroke_count(len(saved["strokes"]))
    strokes = []
    for index, entry in enumerate(saved["strokes"]):
        with source.tolerating("stroke", where := f"stroke {index}"):
            if entry["points"]:
                strokes.append(_stroke(source, entry, index, where))
    yield Page(source.tally(strokes))


def _stroke(source: Source, entry: dict[str, Any], index: int, where: str) -> Stroke:
    rows = np.array([[*point, 0.5][:3] for point in entry["points"]], dtype=np.float64)
    rows = rows[source.finite(rows[:, :2], where)]
    style, offset = entry.get("style") or {}, entry.get("offset") or {}
    points = np.add(rows[:, :2], (float(offset.get("x", 0)), float(offset.get("y", 0))))
    pressure = None if style.get("simulatePressure", True) else unit_pressure(rows[:, 2])
    return Stroke(
        points, None, pressure, float(style.get("size", 8)), colour(style.get("color")), False, index
    )
