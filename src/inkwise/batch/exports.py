"""What `analyze -o` makes of each file, and under which names."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from inkwise.analysis import Analysis
from inkwise.batch.sources import LONGEST_NAME, Source, shortened
from inkwise.formats import TEXT_EXPORTERS, export
from inkwise.formats.source import Source as File

PER_PAGE, PER_FILE, JOINED = (".svg", ".png"), (".inkml", ".xopp", *TEXT_EXPORTERS), (".html", ".jsonl")
ENDINGS = PER_PAGE + JOINED + PER_FILE
PICTURES = "-ink"  # ends the name of the folder that holds a Markdown file's pictures


@dataclass(frozen=True, slots=True)
class Export:
    """One output goes to `out`. Several go into a folder, named as `out` without its ending."""

    out: Path
    is_of_one_file: bool

    @property
    def ending(self) -> str:
        return self.out.suffix.lower()

    @property
    def folder(self) -> Path:
        return self.out.with_suffix("")

    @property
    def is_joined(self) -> bool:
        return self.ending in JOINED

    @property
    def is_per_file(self) -> bool:
        return self.ending in PER_FILE

    @property
    def needs_text(self) -> bool:
        return self.ending in TEXT_EXPORTERS

    def of_page(self, source: Source, analysis: Analysis) -> dict[Path, bytes]:
        """A page's own file, or its piece of the joined one."""
        if self.ending == ".jsonl":
            return {self.out: export([analysis], self.ending)}
        from inkwise import render
        from inkwise.formats.svg.carried import with_page

        if self.ending == ".html":
            return {self.out: render.report.section(analysis, source.name).encode()}
        name = self._name(source, analysis.page.number, source.notes.page_count == 1)
        picture = render.encode(render.picture_of(analysis), self.ending)
        return {name: with_page(picture, analysis.page) if self.ending == ".svg" else picture}

    def of_file(self, source: Source, analyses: Sequence[Analysis]) -> dict[Path, bytes]:
        name = self._name(source)
        if self.ending == ".pdf" and source.notes.format == "pdf":
            from inkwise.formats.searchable import add_words

            return {name: add_words(File.open(source.path).data, analyses)}
        if self.ending != ".md":
            return {name: export(analyses, self.ending)}
        from inkwise.formats.markdown import to_markdown

        notes = to_markdown(analyses, shortened(name.stem, LONGEST_NAME - len(PICTURES)) + PICTURES)
        return {name.parent / path: svg for path, svg in notes.pictures.items()} | {name: notes.text.encode()}

    def joined(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        from inkwise.render import report

        head, tail = (report.HEAD, report.TAIL) if self.ending == ".html" else ("", "")
        yield head.encode()
        yield from pieces
        yield tail.encode()

    def without_earlier_output(self, sources: Sequence[Source]) -> list[Source]:
        """What an earlier run wrote may lie in a folder that is being searched, and is then no input."""
        ours = {os.path.realpath(self._name(s)) for s in sources if self.is_per_file}
        if self.ending == ".pdf":  # other apps name their exports alike, and viewers add ink to them
            ours = set(filter(_is_our_unmarked_pdf, ours))
        if self.ending == ".jsonl" and _holds_only_copies(self.out, sources):
            ours.add(os.path.realpath(self.out))
        return [source for source in sources if source.is_named or os.path.realpath(source.path) not in ours]

    def _name(self, source: Source, page: int | None = None, is_alone: bool = True) -> Path:
        is_single = self.is_of_one_file and is_alone
        ending = self.out.suffix
        if self.ending == ".md" and source.path.suffix.lower() == ".excalidraw":
            ending = f"-notes{ending}"  # Obsidian takes a.excalidraw.md for a drawing
        return self.out if is_single else self.folder / source.output_name(page, ending)


def _is_our_unmarked_pdf(file: str) -> bool:
    try:
        data = Path(file).read_bytes()
    except OSError:
        return False
    return b"/Producer (inkwise)" in data and b"/Annots" not in data


def _holds_only_copies(file: Path, sources: Sequence[Source]) -> bool:
    """Whether each of its pages says that it came from one of the other files."""
    others = {os.path.realpath(source.path) for source in sources}
    if os.path.realpath(file) not in others:
        return False
    others.remove(os.path.realpath(file))
    try:
        with file.open("rb") as lines:
            return all(os.path.realpath(json.loads(line)["source"]) in others for line in lines)
    except (OSError, ValueError, LookupError, TypeError):
        return False
