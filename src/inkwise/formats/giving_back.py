"""What `split` and `tidy` share: a notes file that goes back to its user, changed or as an export."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from glob import escape
from pathlib import Path

from inkwise.analysis import Analysis
from inkwise.errors import InkError
from inkwise.formats.faults import place
from inkwise.formats.output import Outputs, refuse_existing
from inkwise.formats.source import Source, compress
from inkwise.formats.table import EXPORTERS, Format, detect, read_pages
from inkwise.ink import union_box

_WRAPPERS = (".md", ".html")  # documents that hold their format's own file within them


class Original:
    """A file, read once `out` is known to be a name that may be written. `warn` hears what was passed over.

    Only a change that `may_replace` it can go over the file itself, and only if that was read whole.
    """

    def __init__(
        self, path: Path, out: Path, force: bool, warn: Callable[[str], object], may_replace: bool
    ) -> None:
        refuse_existing(out, force)
        self._path, self._out, self._ending = path, out, out.suffix.lower()
        with place(str(path)):
            self.source = source = Source.open(path)
            self.format = detect(source)
        own = _own_endings(self.format, path)
        if self._ending not in (*own, *EXPORTERS):
            endings = ", ".join(dict.fromkeys((*own, *EXPORTERS)))
            raise InkError(f"{out}: the name must end in one of {endings}")
        self.is_exported = self._ending not in own
        with place(str(path)):
            self.pages = read_pages(source, self.format)
        if source.passed_over:
            warn(f"{path}: {source.passed_over}")
        is_replaceable = may_replace and not self.is_exported and not source.first_fault
        self._outputs = Outputs([] if is_replaceable else [source.path], force)
        self._outputs.check(out)

    def export(self, analyses: Sequence[Analysis]) -> None:
        self._outputs.write(self._out, EXPORTERS[self._ending].writing.export(analyses))

    def write(self, data: bytes) -> None:
        """The file in its own format, packed as it was, with its attachments."""
        with place(str(self._path)):
            copies = {copy: self.source.side_file(file) for file, copy in _attachments(self._path, self._out)}
        is_packed = self._ending == ".svgz" or (self.source.is_gzip and self._ending != ".svg")
        self._outputs.write_all(copies | {self._out: compress(data) if is_packed else data})


def _own_endings(format: Format, path: Path) -> tuple[str, ...]:
    ending = path.suffix.lower()
    return () if not format.rewrites else (ending,) if ending in _WRAPPERS else (ending, *format.rewrites)


def _attachments(path: Path, out: Path) -> Iterator[tuple[Path, Path]]:
    """Xournal finds attached backgrounds by the notebook's name, so each needs a copy named after `out`."""
    for file in path.parent.glob(f"{escape(path.name)}.bg*"):
        copy = out.with_name(out.name + file.name.removeprefix(path.name))
        if not (copy.exists() and copy.samefile(file)):
            yield file, copy


def with_strokes(analysis: Analysis, kept: Sequence[int]) -> Analysis:
    """The analysis with only those of its strokes."""
    strokes = {old: new for new, old in enumerate(kept)}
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
    return Analysis(page, [analysis.kinds[n] for n in kept], [analysis.confidence[n] for n in kept], groups)
