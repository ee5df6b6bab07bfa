"""Clean shapes in the user's own Rnote file, as brush strokes, which every release spells alike."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from inkwise.formats.diagrams.cleaning import Job
from inkwise.formats.rnote import reader as rnote
from inkwise.formats.rnote.writer import empty_slot
from inkwise.formats.source import Source, encode_json
from inkwise.ink import Points, Stroke


def tidy(source: Source, job: Job) -> bytes:
    store, canvas = rnote.store_of(source), source.parsed(rnote.canvas_of)

    def may_go(ink: Sequence[Stroke]) -> bool:
        return len({rnote.user_layer(store["chrono_components"][s.element]["value"]) for s in ink}) == 1

    for page in range(len(job.analyses)):
        for form in job.take(page, may_go):
            origin = canvas.paints[form.ink[0].element].stroke.points[0] - form.ink[0].points[0]
            pressure = np.concatenate([s.pressure for s in form.ink if s.pressure is not None]).mean()
            for stroke, clean in form.replacements:
                if clean is None:
                    empty_slot(store, stroke.element)
                else:
                    brush = store["stroke_components"][stroke.element]["value"]["brushstroke"]
                    brush["path"] = _path(
                        clean.points + origin, float(pressure), isinstance(brush["path"], list)
                    )
    return encode_json(source.json)


def _path(line: Points, pressure: float, is_old: bool) -> Any:
    points = [{"pos": point, "pressure": round(pressure, 3)} for point in line.round(3).tolist()]
    if is_old:
        return [{"line": {"start": start, "end": end}} for start, end in pairwise(points)]
    return {"start": points[0], "segments": [{"lineto": {"end": end}} for end in points[1:]]}
