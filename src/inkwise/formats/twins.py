"""Tells an export from the notebook that it lies beside, so that a folder's ink is counted once."""

import re
from html import unescape
from pathlib import Path, PureWindowsPath

from inkwise.errors import InkError
from inkwise.formats.faults import place
from inkwise.formats.source import Source

_XOURNAL = (".xopp", ".xoj", ".pdf.xopp", ".pdf.xoj")
_NOTEBOOKS = (".rnote", ".rmdoc", ".rmn", ".excalidraw", ".excalidraw.md", ".tldr", ".svgz")
_OFFICE, _WRITE = (".docx", ".pptx"), (".svg", ".html")
_PEN_APPS = re.compile("^ios version|onenote|goodnotes|notability|samsung|nebo", re.IGNORECASE)
_SYSTEMS = re.compile("quartz|skia", re.IGNORECASE)  # through which Office prints, and other pen apps too


def is_export(path: Path) -> bool:
    """Whether it is a PDF, or a picture of Excalidraw's, that was made from a notebook beside it."""
    stem = str(path.with_suffix(""))
    if path.suffix.lower() in (".png", ".svg"):
        stem = stem.removesuffix(".light").removesuffix(".dark")
        return stem.endswith(".excalidraw") and any(Path(name).is_file() for name in (stem, f"{stem}.md"))
    if path.suffix.lower() != ".pdf" or not path.is_file():
        return False
    try:
        with place(path.name):
            return _is_exported_pdf(path)
    except InkError:
        return False  # so that reading it reports the fault


def _is_exported_pdf(path: Path) -> bool:
    """A notebook may also be written on a PDF of its own name, or an export be written on in another app."""
    from inkwise.formats.pdf import pdfium

    with pdfium.opened(path) as document:
        makers = " ".join(map(document.get_metadata_value, ("Producer", "Creator")))
        title = document.get_metadata_value("Title")
    # Xournal++ exports its notes on `a.pdf` as `a_annotated.pdf`, and gives the notebook's name as the title.
    names = [path.stem + ending for ending in _XOURNAL + _NOTEBOOKS + _OFFICE + _WRITE]
    names += [path.stem.removesuffix("_annotated") + ending for ending in _XOURNAL]
    names += [Path(title).name] * title.endswith(_XOURNAL)
    notebooks = (file for name in dict.fromkeys(names) if (file := path.parent / name).is_file())
    return (
        not _PEN_APPS.search(makers)
        and any(_may_have_made(notebook, path, makers) for notebook in notebooks)
        and not _has_ink_annotations(path)
    )


def _may_have_made(notebook: Path, pdf: Path, makers: str) -> bool:
    if notebook.name.endswith(_OFFICE):
        return any("/ink/" in name for name in Source.open(notebook).members)
    if _SYSTEMS.search(makers):
        return False
    if notebook.name.endswith(_WRITE):
        return b"write-page" in Source.open(notebook).data
    if notebook.name.endswith(_XOURNAL):
        backgrounds = re.findall(rb'<background [^>]*filename="([^"]*)"', Source.open(notebook).data)
        return pdf.name not in (PureWindowsPath(unescape(name.decode())).name for name in backgrounds)
    return True


def _has_ink_annotations(path: Path) -> bool:
    from inkwise.formats.pdf import objects, pdfium

    with place("annotations", *objects.FAULTS), pdfium.opened(data := Source.open(path).data) as document:
        pages = map(objects.fields, objects.pages_of(document, data))
        return any(
            note.get("/Subtype") == "/Ink" for page in pages for note in objects.items(page.get("/Annots"))
        )
