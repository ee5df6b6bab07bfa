"""Draws a page of a PDF without its ink."""

import io
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pypdfium2
from pypdfium2 import raw

from inkwise.formats.faults import place
from inkwise.formats.painted.lines import Indices
from inkwise.formats.pdf import pdfium
from inkwise.formats.pdf.contents import Contents
from inkwise.formats.source import Source
from inkwise.ink import Box, Picture

_THUMBNAIL = 24  # pixels


@dataclass(frozen=True, eq=False)
class PrintedPage:
    """An `ink.Backdrop`. It opens its PDF again when a picture is wanted, so that pages hold no pixels."""

    file: Path | bytes = field(repr=False)
    index: int
    ink_paths: Indices
    ink_annotations: tuple[int, ...]

    def picture(self, box: Box, scale: float) -> Picture:
        with place(f"page {self.index + 1}"):
            data = self.file if isinstance(self.file, bytes) else Source.open(self.file).data
            with pdfium.opened(data) as document, pdfium.page(document, self.index) as page:
                handles = Contents.of(page).paths
                _hide([handles[index] for index in self.ink_paths if index < len(handles)])
                for index in self.ink_annotations:
                    with pdfium.annotation(page, index) as note:
                        raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
                width, height = page.get_size()
                x0, y0 = np.clip(box[:2], 0, (width - 2 / scale, height - 2 / scale)).tolist()
                x1, y1 = np.clip(box[2:], (x0 + 2 / scale, y0 + 2 / scale), (width, height)).tolist()
                file = io.BytesIO()
                image = page.render(scale, crop=(x0, height - y1, width - x1, y0)).to_pil()
                image.save(file, "PNG", compress_level=3)
        return Picture(file.getvalue(), (x0, y0, x1, y1))


def sheet_colour(page: pypdfium2.PdfPage, contents: Contents) -> int:
    """That of paper which is a picture. The page's paths are not drawn from then on."""
    _hide(contents.paths)
    bitmap = page.render(_THUMBNAIL / max(page.get_size()), draw_annots=False, rev_byteorder=True)
    red, green, blue = np.median(bitmap.to_numpy()[..., :3], axis=(0, 1)).astype(int).tolist()
    return int(red << 16 | green << 8 | blue)


def _hide(handles: list[int]) -> None:
    set_active = pdfium.function("FPDFPageObj_SetIsActive", "ipi")
    for handle in handles:
        set_active(handle, False)
