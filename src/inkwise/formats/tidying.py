"""Gives a notes file back with its rough shapes and connectors made clean."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from inkwise.analysis import Analysis, Group
from inkwise.errors import InkError
from inkwise.formats.diagrams.cleaning import Job
from inkwise.formats.faults import place
from inkwise.formats.giving_back import Original, with_strokes
from inkwise.formats.table import EXPORTERS
from inkwise.ink import Page


def tidy(
    path: Path,
    out: Path,
    analyze: Callable[[Page], Analysis],
    force: bool = False,
    warn: Callable[[str], object] = warnings.warn,
) -> list[Group[int]]:
    """Writes `out`, whole or not at all, and returns the objects that were made clean.

    If `out` has an ending of the file's own format, only those change. Else it is an export. It never
    replaces the file itself, whose ink would be lost. `warn` hears what was passed over.
    """
    original = Original(path, out, force, warn, may_replace=False)
    if not (original.is_exported or original.format.tidier):
        others = ", ".join(ending for ending in EXPORTERS if ending != out.suffix.lower())
        raise InkError(f"{path}: only its app can draw this file again; export it, as one of {others}")
    job = Job([analyze(page) for page in original.pages], out.parent)
    if original.is_exported:
        original.export([_tidied(job, page) for page in range(len(job.analyses))])
    else:
        with place(str(path)):
            data = original.format.tidying.tidy(original.source, job)
        original.write(data)
    return [form.group for form in job.taken]


def _tidied(job: Job, page: int) -> Analysis:
    analysis = job.analyses[page]
    changes = {old: new for form in job.take(page) for old, new in form.replacements}
    strokes = [changes.get(stroke) or stroke for stroke in analysis.page.strokes]
    kept = [number for number, stroke in enumerate(analysis.page.strokes) if changes.get(stroke, stroke)]
    return with_strokes(replace(analysis, page=replace(analysis.page, strokes=strokes)), kept)
