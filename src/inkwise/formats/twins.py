"""Tells an export from the notebook that it lies beside, so that a folder's ink is counted once."""

import re
from pathlib import Path

from inkwise.errors import InkError
from inkwise.formats.faults import place
from inkwise.formats.source import Source

_NOTEBOOKS = (".xopp", ".xoj", ".rnote", ".rmdoc", ".rmn", ".excalidraw", ".excalidraw.md", ".tldr", ".svgz")
_OFFICE = (".docx", ".pptx")
_OTHER_PEN_APPS = re.compile("quartz|onenote|skia|goodnotes|notability|samsung|nebo", re.IGNORECASE)


def is_export(path: Path) -> bool:
    """Whether it is a PDF, or a picture of Excalidraw's, that is named after a notebook beside it."""
    stem = str(path.with_suffix(""))
    if path.suffix.lower() in (".png", ".svg"):
        stem = stem.removesuffix(".light").removesuffix(".dark")
        return stem.endswith(".excalidraw") and any(Path(name).is_file() for name in (stem, f"{stem}.md"))
    if path.suffix.lower() != ".pdf":
        return False
    # Xournal++ exports its notes on `a.pdf` as `a_annotated.pdf`.
    if stem.endswith("_annotated"):
        written_on = stem.removesuffix("_annotated")
        if any(Path(f"{written_on}{ending}").is_file() for ending in (".xopp", ".pdf.xopp")):
            return True
    endings = [ending for ending in _NOTEBOOKS + _OFFICE if Path(f"{stem}{ending}").is_file()]
    return bool(endings) and not _has_own_ink(path, is_office=endings[0] in _OFFICE)


def _has_own_ink(path: Path, is_office: bool) -> bool:
    """A notebook may also be written on another app's export, or an export be written on in a viewer."""
    from inkwise.formats.pdf import pdfium

    try:
        with place(path.name):
            data = Source.open(path).data
            with pdfium.opened(data) as document:
                makers = " ".join(map(document.get_metadata_value, ("Producer", "Creator")))
    except InkError:
        return True  # so that reading it reports the fault
    return bool(re.search(rb"/Subtype\s*/Ink\b", data) or (_OTHER_PEN_APPS.search(makers) and not is_office))
