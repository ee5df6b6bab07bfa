"""Clean shapes in a file of the plugin: both in the strokes that it loads, and in the preview."""

from itertools import pairwise
from typing import Any

import numpy as np

from inkwise.formats import markup
from inkwise.formats.diagrams.cleaning import Form, Job
from inkwise.formats.obsidian_ink import reader
from inkwise.formats.obsidian_ink.writer import drawn, preview_paths, redraw
from inkwise.formats.source import Source, encode_json
from inkwise.formats.tldraw.tidying import tidied_snapshot
from inkwise.ink import Points


def tidy(source: Source, job: Job) -> bytes:
    root, (holder, saved) = source.xml, source.parsed(reader.content)
    paths = preview_paths(root)
    is_matched = "strokes" in saved and len(paths) == len(saved["strokes"])
    saved = _tidied_canvas(saved, job.take(0)) if "strokes" in saved else tidied_snapshot(saved, job)
    holder[:], holder.text = [], markup.clean(encode_json(saved).decode())
    changes = {old: new for form in job.taken for old, new in form.replacements}
    if is_matched:
        for old, new in changes.items():
            if new is None:
                markup.remove(paths[old.element])
            else:
                paths[old.element].attrib.pop("transform", "")
                paths[old.element].attrib.update(drawn(new) | {"style": "fill:none"})
    elif changes:
        redraw(root, filter(None, (changes.get(stroke, stroke) for stroke in job.analyses[0].page.strokes)))
    return markup.serialise(root)


def _tidied_canvas(saved: Any, forms: list[Form]) -> Any:
    entries = dict(enumerate(saved["strokes"]))
    for old, new in (pair for form in forms for pair in form.replacements):
        if new is None:
            del entries[old.element]
            continue
        entry = entries[old.element]
        offset = entry.get("offset") or {}
        points = _dense(new.points, new.width or 1) - (offset.get("x", 0), offset.get("y", 0))
        style = (entry.get("style") or {}) | {"simulatePressure": False}
        rows = [[x, y, 0.5] for x, y in points.round(2).tolist()]
        entries[old.element] = entry | {"points": rows, "style": style}
    return saved | {"strokes": list(entries.values())}


def _dense(line: Points, width: float) -> Points:
    """The plugin smooths between points, and would round off the corners of a bare polygon."""
    steps = (np.linspace(a, b, min(int(np.hypot(*b - a) * 3 / width), 500) + 2) for a, b in pairwise(line))
    return np.vstack(list(steps))
