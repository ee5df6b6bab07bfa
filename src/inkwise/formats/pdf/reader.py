"""Ink in a PDF: annotations, and handwriting that an app has flattened into its pages."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field

import numpy as np
import pypdfium2

from inkwise.errors import InkError
from inkwise.formats.faults import NotInk
from inkwise.formats.pdf import flattened, objects, pdfium
from inkwise.formats.pdf.annotations import Annotations, Notes
from inkwise.formats.pdf.backdrop import PrintedPage
from inkwise.formats.pdf.contents import Contents
from inkwise.formats.pdf.text import typed_lines
from inkwise.formats.pdf.unpacking import Unpacking
from inkwise.formats.source import Source
from inkwise.ink import Page

_PEN_APPS = re.compile(
    r"onenote|xournal|\.xopp\b|\.xoj\b|rnote|goodnotes|notability|^ios version", re.IGNORECASE
)


@dataclass(frozen=True)
class _Found:
    """What is kept of a page until all are read, since one page's ink vouches for another's."""

    size: tuple[float, float] | None = None
    ink: flattened.Flattened = field(default_factory=flattened.Flattened)
    notes: Notes = field(default_factory=Notes)
    has_text: bool = False
    pictured_share: float = 0


def read(source: Source) -> Iterator[Page]:
    with pdfium.opened(source.data) as document:
        entries = objects.pages_of(document, source.data)
        annotations, unpacking = Annotations(entries, source), Unpacking(entries)
        for index in range(len(document)):
            unpacking.check(index)
        by_pen_app = bool(_PEN_APPS.search(pdfium.makers(document)))
        found = [_Found()] * len(document)
        for index in range(len(document)):
            with source.tolerating("page", f"page {index + 1}"), pdfium.page(document, index) as page:
                found[index] = _look(source, page, index, annotations, by_pen_app)
        hand = flattened.Hand([passage for one in found for passage in one.ink.passages])
        if not hand.manners and all(stroke.is_shape for one in found for stroke in one.notes.strokes):
            raise _refusal(source, found)
        pages = [_page(source, document, index, one, hand) for index, one in enumerate(found)]
    yield from pages


def _look(
    source: Source, page: pypdfium2.PdfPage, index: int, annotations: Annotations, by_pen_app: bool
) -> _Found:
    _, size = pdfium.placement(page)
    contents = Contents.of(page)
    with ExitStack() as still_open:
        notes = annotations.read(page, index, contents, still_open)
        ink = flattened.read(page, contents, size, by_pen_app)
    # Counted at once, so that a file past the limits is refused before the rest is read.
    source.tally(
        [*(s for passage in ink.passages if passage.is_sure for s in passage.strokes), *notes.strokes]
    )
    return _Found(size, ink, notes, contents.has_text(), contents.pictured_share(size))


def _page(
    source: Source, document: pypdfium2.PdfDocument, index: int, found: _Found, hand: flattened.Hand
) -> Page:
    passages = [passage for passage in found.ink.passages if hand.wrote(passage)]
    source.tally(stroke for passage in passages if not passage.is_sure for stroke in passage.strokes)
    strokes = [*(stroke for passage in passages for stroke in passage.strokes), *found.notes.strokes]
    typed = []
    if found.has_text:
        with pdfium.page(document, index) as page:
            typed = list(typed_lines(page))
    ink_paths = np.concatenate([np.empty(0, np.int64), *(passage.paths for passage in passages)])
    is_printed = typed or found.pictured_share or found.ink.path_count > len(ink_paths)
    file = source.path.absolute() if source.path else source.data
    return Page(
        sorted(strokes, key=lambda stroke: stroke.is_shape),
        size=found.size,
        insets=[*typed, *found.notes.typed],
        paper=found.ink.paper,
        backdrop=PrintedPage(file, index, ink_paths, tuple(found.notes.inked)) if is_printed else None,
    )


def _refusal(source: Source, found: list[_Found]) -> InkError:
    if source.passed_over and not any(one.size for one in found):
        return InkError(f"cut-off or damaged PDF: {source.passed_over}")
    if 2 * sum(one.pictured_share > 0.5 and not one.has_text for one in found) > len(found):
        return NotInk(
            "the PDF is a scan or a picture, which has no pen strokes; use the file that the app saves"
        )
    return NotInk("the PDF has no ink annotations, and no handwriting in its pages")
