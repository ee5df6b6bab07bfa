"""Read notes as Markdown that looks right on GitHub and in Obsidian."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from urllib.parse import quote

from inkwise import render
from inkwise.analysis import Analysis
from inkwise.formats.diagrams import flowcharts_in
from inkwise.formats.flow import Flow, Ink, Passage, Row, Table, Text
from inkwise.formats.markup import clean
from inkwise.render.picture import Layer
from inkwise.render.tiles import MARGIN

LINE_PIXELS = 26  # so that writing in a picture is about as large as the type around it
INLINE_MARGIN = 3
SMALLEST_PICTURE = 200
EMPHASIS = {"underline": "*", "ring": "**", None: ""}

# Whatever either app would take for markup: anywhere, in pairs or as an :emoji:, and at the start of a row.
_MARKUP = re.compile(r"[\\`*_\[\]<>|#$~^]|&(?=#?\w+;)|=(?==)|(?<==)=|%(?=%)|:(?=[\w+-]+:)|!$")
_ROW_START = re.compile(r"^(\d+(?=[.)]( |$))|(?=[-+=:]))")


@dataclass(frozen=True, slots=True)
class Markdown:
    text: str
    pictures: dict[str, bytes]  # SVG files, by their paths from the Markdown file's folder


def to_markdown(analyses: Sequence[Analysis], folder: str | PurePath | None = None) -> Markdown:
    """The pages, which must have been read. Pictures go in `folder`, or without one into the text itself."""
    pages, pictures = [], dict[str, bytes]()
    for number, analysis in enumerate(analyses, 1):
        writer = _PageWriter(analysis, number, folder)
        pages.append("".join(writer.pieces()).strip("\n"))
        pictures |= writer.pictures
    return Markdown("\n\n---\n\n".join(filter(None, pages)) + "\n", pictures)


def export(analyses: Sequence[Analysis]) -> bytes:
    return to_markdown(analyses).text.encode()


def escape(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", clean(text, "\ufffd"))


class _PageWriter:
    def __init__(self, analysis: Analysis, number: int, folder: str | PurePath | None) -> None:
        self._analysis, self._number, self._folder = analysis, number, folder
        self._flow, self._charts = Flow(analysis), flowcharts_in(analysis)
        self._counts: Counter[str] = Counter()
        self.pictures: dict[str, bytes] = {}

    def pieces(self) -> Iterator[str]:
        items: list[tuple[str, int | None]] = []  # the marker and number of each open item
        for part in self._flow.parts():
            if isinstance(part, Passage) and part.kind == "item":
                yield self._item(part, items)
                continue
            items.clear()
            if isinstance(part, Table):
                rows = [f"| {' | '.join(map(self._row, cells))} |" for cells in part.cells]
                yield "\n\n" + "\n".join([rows[0], "|" + " --- |" * len(part.cells[0]), *rows[1:]])
            else:
                yield "\n\n" + "## " * (part.kind == "heading") + "  \n".join(map(self._row, part.rows))
                yield from self._mermaid(part)

    def _mermaid(self, passage: Passage) -> Iterator[str]:
        """Each flowchart follows the first picture that shows some of it."""
        if passage.kind == "picture" and isinstance(ink := passage.rows[0][0], Ink):
            for chart in [chart for chart in self._charts if not chart[0].isdisjoint(ink.strokes)]:
                self._charts.remove(chart)
                yield f"\n\n```mermaid\n{chart[1]}```"

    def _item(self, item: Passage, items: list[tuple[str, int | None]]) -> str:
        depth, number = min(item.depth, len(items)), item.number
        before = items[depth][1] if depth < len(items) else None
        marker, rows = "- " if number is None else f"{number}. ", list(map(self._row, item.rows))
        # Markdown counts on by itself, so a number out of turn has to be written as text.
        if number is not None and before is not None and number != before + 1:
            marker, rows[0], number = "- ", f"{number}\\. {rows[0]}", None
        starts_list = not items or (before is None and number not in (None, 1))
        items[depth:] = [(marker, number)]
        indent = "".join(" " * max(len(outer), 4) for outer, _ in items[:-1])
        return "\n" * (1 + starts_list) + indent + marker + f"  \n{indent}{' ' * len(marker)}".join(rows)

    def _row(self, row: Row) -> str:
        pieces = [
            f"{EMPHASIS[run.style]}{escape(run.text)}{EMPHASIS[run.style]}"
            if isinstance(run, Text)
            else self._image(run)
            for run in row
        ]
        return _ROW_START.sub(r"\1\\", " ".join(pieces))

    def _image(self, ink: Ink) -> str:
        svg = render.encode(self._picture(ink), ".svg")
        if self._folder is None:
            link = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
        else:
            self._counts[ink.name] += 1
            path = PurePath(
                self._folder, f"p{self._number}-{ink.name}-{self._counts[ink.name]}.svg"
            ).as_posix()
            self.pictures[path], link = svg, quote(path, errors="surrogateescape")
        # Obsidian takes what follows a bar for the picture's size, escaped or not.
        description = f"{ink.name}: {ink.guess}".removesuffix(": ").replace("|", "/")
        return f"![{escape(description)}]({link})"

    def _picture(self, ink: Ink) -> render.Picture:
        page, (x0, y0, x1, y1) = self._analysis.page, ink.box
        is_inline = ink.name in ("formula", "handwriting")
        side = max(x1 - x0, y1 - y0) * LINE_PIXELS / self._flow.line_height
        side = min(max(side, SMALLEST_PICTURE if ink.figure else 4), 4000)
        strokes, paper = [page.strokes[n] for n in ink.strokes], render.paper_of(page)
        backdrop = None if is_inline else page.backdrop
        picture = render.crop(
            strokes, ink.box, side=round(side) + 2 * MARGIN, insets=ink.insets, paper=paper, backdrop=backdrop
        )
        if not is_inline:
            return picture
        cut, (width, height) = MARGIN - INLINE_MARGIN, picture.frame.size
        frame = replace(picture.frame, size=(width - 2 * cut, height - 2 * cut))
        return replace(picture, frame=frame, items=[Layer(picture.items, at=(-cut, -cut))])
