"""Gives a notes file back with its ink sorted, or exports it if its format cannot be written."""

import warnings
from collections.abc import Callable
from pathlib import Path

from inkwise.analysis import Analysis
from inkwise.formats.faults import place
from inkwise.formats.giving_back import Original, with_strokes
from inkwise.formats.nesting import Request
from inkwise.formats.source import Source
from inkwise.formats.table import detect
from inkwise.ink import Kind, Page


def split(
    path: Path,
    out: Path,
    analyze: Callable[[Page], Analysis],
    keep: Kind | None = None,
    force: bool = False,
    warn: Callable[[str], object] = warnings.warn,
) -> list[Analysis]:
    """Writes `out`, whole or not at all, and returns the analysis of each page.

    If `out` has an ending of the file's own format, only the grouping changes. Else it is an export. Only the
    former may replace the file itself, and only if that was read whole. `warn` hears what was passed over.
    """
    original = Original(path, out, force, warn, may_replace=True)
    analyses = [analyze(page) for page in original.pages]
    if original.is_exported:
        original.export([_kept(analysis, keep) for analysis in analyses])
        return analyses
    with place(str(path)):
        data = original.format.writing.rewrite(original.source, Request(analyses, keep, out.parent))
    original.write(data)
    return analyses


def is_written_back(path: Path) -> bool:
    """Whether the file's format can be given back sorted, rather than only exported."""
    with place(str(path)):
        return bool(detect(Source.open(path)).rewrites)


def _kept(analysis: Analysis, keep: Kind | None) -> Analysis:
    """The analysis with the strokes of one kind only."""
    if keep is None:
        return analysis
    return with_strokes(analysis, [n for n, kind in enumerate(analysis.kinds) if kind == keep])
