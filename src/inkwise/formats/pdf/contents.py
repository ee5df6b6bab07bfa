"""Lists what a page of a PDF paints, through its forms and stamps."""

from dataclasses import dataclass, field
from itertools import islice, repeat
from typing import NamedTuple, Self

import numpy as np
import pypdfium2
from pypdfium2 import raw

from inkwise.formats import plane
from inkwise.formats.faults import MAX_TAGS, check_limit
from inkwise.formats.pdf.pdfium import address, function, placement
from inkwise.ink import Box

BLENDED = 0.5  # the opacity that stands for a blend mode or a soft mask
_MOST_LABELS, _FOOTER = 20, 3  # text objects


class Frame(NamedTuple):
    """What a form hands down to the objects in it."""

    matrix: plane.Matrix  # to the page
    clip: Box  # on the page
    opacity: float = 1
    form: int = 0  # the form itself, whose own clip narrows `clip`
    outer: int = 0  # the index of the frame that it lies in


@dataclass
class Contents:
    """PDFium's objects in paint order. They last as long as their page is open."""

    frames: list[Frame] = field(default_factory=list)
    paths: list[int] = field(default_factory=list)
    path_frames: list[int] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    texts: list[int] = field(default_factory=list)
    paths_before: list[int] = field(default_factory=list)  # for each text
    count: int = 0

    @classmethod
    def of(cls, page: pypdfium2.PdfPage) -> Self:
        matrix, size = placement(page)
        contents = cls()
        contents.add(address(page.raw), "Page", Frame(matrix, (0, 0, *size)))
        return contents

    def add(self, owner: int, kind: str, frame: Frame) -> None:
        """Adds the objects of a `Page`, a `FormObj` or an `Annot`."""
        counter = "FPDFAnnot_GetObjectCount" if kind == "Annot" else f"FPDF{kind}_CountObjects"
        count = max(function(counter, "ip")(owner), 0)
        self.count += count
        check_limit(self.count, MAX_TAGS, "objects a page")
        index = len(self.frames)
        self.frames.append(frame)
        handles = list(map(function(f"FPDF{kind}_GetObject", "ppp"), repeat(owner), range(count)))
        for handle, type in zip(handles, map(function("FPDFPageObj_GetType", "ip"), handles), strict=True):
            if type == raw.FPDF_PAGEOBJ_PATH:
                self.paths.append(handle)
                self.path_frames.append(index)
            elif type == raw.FPDF_PAGEOBJ_TEXT:
                self.texts.append(handle)
                self.paths_before.append(len(self.paths))
            elif type == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append(_bounds(handle, frame.matrix))
            elif type == raw.FPDF_PAGEOBJ_FORM:
                self.add(handle, "FormObj", _inner(handle, frame, index))

    def has_text(self) -> bool:
        return any(map(is_visible, self.texts))

    def is_typed_page(self) -> bool:
        """Whether it has more text than the titles and labels that are typed among notes."""
        return next(islice(filter(is_visible, self.texts), _MOST_LABELS, None), None) is not None

    def paths_under_text(self, by_pen_app: bool) -> int:
        """How many paths are painted before printed text. A pen app adds labels, or a footer, of its own."""
        added = 0 if not by_pen_app else _FOOTER if self.is_typed_page() else _MOST_LABELS
        latest_first = zip(reversed(self.texts), reversed(self.paths_before), strict=True)
        return next(islice((count for text, count in latest_first if is_visible(text)), added, None), 0)

    def pictured_share(self, size: tuple[float, float]) -> float:
        """Roughly how much of the page the pictures cover."""
        corners = np.clip(np.reshape(self.pictures, (-1, 2, 2)) / size, 0, 1)
        return float(np.diff(corners, axis=1).prod(axis=2).sum())


def is_visible(text: int) -> bool:
    """Apps put what they have read of the handwriting under it, unpainted or wholly transparent."""
    mode = function("FPDFTextObj_GetTextRenderMode", "ip")(text)
    return mode not in (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP) and fill(text)[3] > 0


def fill(handle: int) -> list[int]:
    """Red, green, blue and alpha, from 0 to 255."""
    colour = np.array([0, 0, 0, 255], np.uint32)
    start = colour.ctypes.data
    function("FPDFPageObj_GetFillColor", "ippppp")(handle, *range(start, start + 16, 4))
    return list(colour.tolist())


def matrix_of(handle: int) -> plane.Matrix:
    numbers = np.array([1, 0, 0, 1, 0, 0], np.float32)
    function("FPDFPageObj_GetMatrix", "ipp")(handle, numbers.ctypes.data)
    return plane.affine(*numbers.tolist())


def _bounds(handle: int, matrix: plane.Matrix) -> Box:
    corners = np.zeros((2, 2), np.float32)
    start = corners.ctypes.data
    function("FPDFPageObj_GetBounds", "ippppp")(handle, *range(start, start + 16, 4))
    return plane.box_of(plane.apply(matrix, corners))


def _inner(form: int, outer: Frame, index: int) -> Frame:
    return Frame(outer.matrix @ matrix_of(form), outer.clip, outer.opacity * fill(form)[3] / 255, form, index)
