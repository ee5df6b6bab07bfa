"""Gives a notes file back with its ink sorted, or exports it if its format cannot be written."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from glob import escape
from pathlib import Path

from inkwise.analysis import Analysis
from inkwise.errors import InkError
from inkwise.formats.faults import place
from inkwise.formats.nesting import Request
from inkwise.formats.output import Outputs, refuse_existing
from inkwise.formats.source import Source, compress
from inkwise.formats.table import EXPORTERS, Format, detect, read_pages
from inkwise.ink import Kind, Page, union_box

_WRAPPERS = (".md", ".html")  # documents that hold their format's own file within them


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
    refuse_existing(out, force)
    ending = out.suffix.lower()
    with place(str(path)):
        source = Source.open(path)
        format = detect(source)
    own = _own_endings(format, path)
    if ending not in (*own, *EXPORTERS):
        raise InkError(f"{out}: the name must end in one of {', '.join(dict.fromkeys((*own, *EXPORTERS)))}")
    with place(str(path)):
        pages = read_pages(source, format)
    if source.passed_over:
        warn(f"{path}: {source.passed_over}")
    outputs = Outputs([] if ending in own and not source.first_fault else [source.path], force)
    outputs.check(out)
    analyses = [analyze(page) for page in pages]
    if ending not in own:
        outputs.write(out, EXPORTERS[ending].writing.export([_kept(a, keep) for a in analyses]))
        return analyses
    with place(str(path)):
        data = format.writing.rewrite(source, Request(analyses, keep, out.parent))
        copies = {copy: source.side_file(file) for file, copy in _attachments(path, out)}
    is_packed = ending == ".svgz" or (source.is_gzip and ending != ".svg")
    outputs.write_all(copies | {out: compress(data) if is_packed else data})
    return analyses


def is_written_back(path: Path) -> bool:
    """Whether the file's format can be given back sorted, rather than only exported."""
    with place(str(path)):
        return bool(detect(Source.open(path)).rewrites)


def _own_endings(format: Format, path: Path) -> tuple[str, ...]:
    ending = path.suffix.lower()
    return () if not format.rewrites else (ending,) if ending in _WRAPPERS else (ending, *format.rewrites)


def _attachments(path: Path, out: Path) -> Iterator[tuple[Path, Path]]:
    """Xournal finds attached backgrounds by the notebook's name, so each needs a copy named after `out`."""
    for file in path.parent.glob(f"{escape(path.name)}.bg*"):
        copy = out.with_name(out.name + file.name.removeprefix(path.name))
        if not (copy.exists() and copy.samefile(file)):
            yield file, copy


def _kept(analysis: Analysis, keep: Kind | None) -> Analysis:
    """The analysis with the strokes of one kind only."""
    if keep is None:
        return analysis
    strokes = {old: new for new, old in enumerate(n for n, kind in enumerate(analysis.kinds) if kind == keep)}
    left = [n for n, group in enumerate(analysis.groups) if not strokes.keys().isdisjoint(group.strokes)]
    numbers: dict[int | None, int] = {old: new for new, old in enumerate(left)}
    corrections = [
        replace(correction, strokes=tuple(strokes[n] for n in correction.strokes if n in strokes))
        for correction in analysis.page.corrections
        if not strokes.keys().isdisjoint(correction.strokes)
    ]
    ink = [analysis.page.strokes[n] for n in strokes]
    page = replace(analysis.page, strokes=ink, kinds=None, groups=(), corrections=corrections)
    groups = []
    for group in (analysis.groups[n] for n in left):
        members = tuple(strokes[n] for n in group.strokes if n in strokes)
        group = replace(group, strokes=members, box=union_box(page.strokes[n].box for n in members))
        parent, label_of, from_, to = map(numbers.get, (group.parent, group.label_of, group.from_, group.to))
        targets = tuple(numbers[n] for n in group.targets if n in numbers)
        groups.append(replace(group, parent=parent, label_of=label_of, from_=from_, to=to, targets=targets))
    return Analysis(page, [keep] * len(strokes), [analysis.confidence[n] for n in strokes], groups)
