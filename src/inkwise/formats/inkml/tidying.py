"""Clean shapes in the user's own InkML, as traces with the channels and the brush of the rough ones."""

import numpy as np

from inkwise.formats import markup, plane
from inkwise.formats.diagrams.cleaning import Job
from inkwise.formats.inkml.reader import XML_ID, Context, Contexts
from inkwise.formats.inkml.traces import decode
from inkwise.formats.source import Source
from inkwise.formats.values import spell
from inkwise.ink import Points


def tidy(source: Source, job: Job) -> bytes:
    root, contexts = source.xml, Contexts(source.xml)
    traces, context_of = list(root.iter("{*}trace")), dict(contexts.traces(root, contexts.default))
    gone = set()
    for page in range(len(job.analyses)):
        for form in job.take(page):
            for stroke, clean in form.replacements:
                trace = traces[stroke.element]
                if clean is None:
                    gone.add(trace.get(XML_ID) or trace.get("id"))
                    markup.remove(trace)
                else:
                    text = _spelt(clean.points, decode(markup.content(trace)), context_of[trace])
                    trace[:], trace.text = [], text
    for view in list(root.iter("{*}traceView")):
        if view.get("traceDataRef", "").removeprefix("#") in gone:
            markup.remove(view)
    return markup.serialise(root)


def _spelt(line: Points, rough: Points, context: Context) -> str:
    """Every other channel, such as pressure, keeps one of the rough trace's values throughout."""
    points = line if context.matrix is None else plane.apply(plane.inverse(context.matrix), line)
    rows = np.tile(np.sort(np.nan_to_num(rough), axis=0)[len(rough) // 2], (len(points), 1))
    for axis, values in zip("XY", points.T, strict=True):
        column = context.channels[axis].column
        is_whole = not np.nan_to_num(rough[:, column] % 1).any()
        rows[:, column] = (values / context.channels[axis].scale).round(0 if is_whole else 6)
    return spell(rows, ", ")
