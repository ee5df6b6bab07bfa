"""The one table of formats. A format is told by its content, and its module loads on first use.

A reading module has `read(source)`, which yields pages. A writing module has `rewrite(source, request)`,
which gives the user's file back with its ink sorted, or `export(analyses)`, which makes a new file. A
tidying module has `tidy(source, job)`, which gives the file back with clean shapes.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

import numpy as np

from inkwise.errors import InkError
from inkwise.formats.faults import NotInk
from inkwise.formats.source import Source
from inkwise.ink import Page


@dataclass(frozen=True)
class Format:
    name: str
    reader: str  # the module
    matches: Callable[[Source], object]
    endings: tuple[str, ...] = ()  # that promise ink
    shared_endings: tuple[str, ...] = ()  # that other files have too
    writer: str | None = None  # if that is another module
    rewrites: tuple[str, ...] = ()  # the endings that a file written back may have
    exports: str | None = None  # the ending that asks for an export
    tidier: str | None = None  # the module

    @property
    def reading(self) -> ModuleType:
        return import_module(f"inkwise.formats.{self.reader}")

    @property
    def writing(self) -> ModuleType:
        return import_module(f"inkwise.formats.{self.writer or self.reader}")

    @property
    def tidying(self) -> ModuleType:
        return import_module(f"inkwise.formats.{self.tidier}")


def _root(source: Source) -> str | None:
    is_xml = source.head.startswith("<") and not _is_html(source)
    return str(source.xml.tag).rpartition("}")[2] if is_xml else None


def _is_html(source: Source) -> bool:
    return bool(re.match(r"(<\?.*?>\s*)?<(!doctype )?html", source.head, re.IGNORECASE))


def _is_xournal(source: Source) -> bool:
    is_archive = {"content.xml", "META-INF/version"} <= source.members.keys()
    return is_archive or _root(source) in ("xournal", "MrWriter")


def _is_remarkable(source: Source) -> bool:
    has_index = any(name.endswith(".content") for name in (source.name, *source.members))
    return has_index or source.head.startswith("reMarkable ")


def _is_excalidraw(source: Source) -> bool:
    if source.head.startswith("---"):
        return "excalidraw-plugin" in source.text
    return "elements" in source.keys and "excalidraw" in f"{source.json.get('type')} {source.name}"


def _is_inkml(source: Source) -> bool:
    return _root(source) in ("ink", "paper")  # OneNote's web service wraps the one in the other


def _is_tldraw(source: Source) -> bool:
    return "tldrawFileFormatVersion" in source.keys or {"document", "fileHandle"} <= source.keys


def _is_snapshot(source: Source) -> bool:
    return bool(source.keys & {"tldraw", "snapshot", "document", "store"}) and b'"typeName"' in source.data


def _is_obsidian_ink(source: Source) -> bool:
    tags = ("ink-canvas", "tldraw", "inkdrawing")
    return _root(source) == "svg" and any(
        source.xml.find(f"{{*}}metadata/{{*}}{t}") is not None for t in tags
    )


def _has_scene(source: Source) -> bool:
    return b"application/vnd.excalidraw+json" in source.data


def _is_onenote_reply(source: Source) -> bool:
    return bool(re.match(r"(?i)--\S+\s+content-", source.head)) and bool(
        re.search("text/html|application/inkml", source.head)
    )


def _is_pdf(source: Source) -> bool:
    """Viewers allow what a mail program or a web server has left before the header."""
    return b"%PDF-" in source.data[:1024] and not source.head.startswith(("{", "["))


def _is_rnote(source: Source) -> bool:
    return {"version", "data"} <= source.keys and b'_snapshot"' in source.data


def _is_pages(source: Source) -> bool:
    if not source.head.startswith("["):
        return bool(source.keys & {"strokes", "drawing"})
    first = source.json[0] if source.json else []
    if not isinstance(first, dict):
        return isinstance(first, list)
    signs = {"x", "points", "pointers", "paths", "strokes", "drawing"}
    return bool(signs & first.keys()) and "box" not in first  # the list that `extract` writes has boxes


def _is_csv(source: Source) -> bool:
    has_header = re.search(r'(?i)\bx"?[,;\t] *"?y\b', source.head) is not None
    return has_header or source.name.lower().endswith((".csv", ".tsv"))


def _is_our_picture(source: Source) -> bool:
    return _root(source) == "svg" and source.xml.find("{*}metadata[@id='inkwise-ink']") is not None


def _is_svg(source: Source) -> bool:
    return _root(source) == "svg" or (_is_html(source) and b"write-page" in source.data)


FORMATS = (
    Format(
        "xournal",
        "xournal.reader",
        _is_xournal,
        (".xopp", ".xoj"),
        (),
        "xournal.writer",
        (".xopp", ".xoj"),
        ".xopp",
        tidier="xournal.tidying",
    ),
    Format(
        "inkml",
        "inkml.reader",
        _is_inkml,
        (".inkml",),
        (".xml",),
        "inkml.writer",
        (".inkml", ".xml"),
        ".inkml",
        tidier="inkml.tidying",
    ),
    Format("onenote", "inkml.onenote", _is_onenote_reply, (".multipart",)),
    Format(
        "obsidian-ink",
        "obsidian_ink.reader",
        _is_obsidian_ink,
        writer="obsidian_ink.writer",
        rewrites=(".svg",),
        tidier="obsidian_ink.tidying",
    ),
    Format(
        "excalidraw-svg",
        "excalidraw.embedded",
        lambda source: _root(source) == "svg" and _has_scene(source) and b"<!-- payload-start" in source.data,
        rewrites=(".svg",),
    ),
    Format(
        "excalidraw-png",
        "excalidraw.embedded",
        lambda source: source.data.startswith(b"\x89PNG") and _has_scene(source),
    ),
    Format("svg-picture", "svg.carried", _is_our_picture),
    Format(
        "svg",
        "svg.reader",
        _is_svg,
        (),
        (".svg", ".svgz", ".html"),
        "svg.writer",
        (".svg", ".svgz"),
        ".svg",
        tidier="svg.tidying",
    ),
    Format(
        "powerpoint",
        "inkml.powerpoint",
        lambda source: "ppt/presentation.xml" in source.members,
        (),
        (".pptx",),
    ),
    Format("word", "inkml.word", lambda source: "word/document.xml" in source.members, (), (".docx",)),
    Format(
        "remarkable", "remarkable.reader", _is_remarkable, (".rm", ".rmdoc", ".rmn"), (".content", ".zip")
    ),
    Format("pdf", "pdf.reader", _is_pdf, (), (".pdf",)),
    Format(
        "excalidraw",
        "excalidraw.scene",
        _is_excalidraw,
        (".excalidraw", ".excalidraw.md"),
        writer="excalidraw.writer",
        rewrites=(".excalidraw",),
        tidier="excalidraw.tidying",
    ),
    Format(
        "tldraw",
        "tldraw.document",
        _is_tldraw,
        (".tldr",),
        writer="tldraw.writer",
        rewrites=(".tldr",),
        tidier="tldraw.tidying",
    ),
    Format(
        "tldraw-snapshot",
        "tldraw.snapshot",
        _is_snapshot,
        (".writing", ".drawing"),
        rewrites=(".json",),
        tidier="tldraw.tidying",
    ),
    Format(
        "rnote",
        "rnote.reader",
        _is_rnote,
        (".rnote",),
        (),
        "rnote.writer",
        (".rnote",),
        tidier="rnote.tidying",
    ),
    Format("pages", "pages", _is_pages, (), (".jsonl", ".jsonl.gz", ".ndjson", ".json"), exports=".jsonl"),
    Format("points_csv", "points_csv", _is_csv, (), (".csv", ".tsv")),
)
EXPORTERS = {format.exports: format for format in FORMATS if format.exports}
ENDINGS = tuple(ending for format in FORMATS for ending in format.endings)
SHARED_ENDINGS = tuple(ending for format in FORMATS for ending in format.shared_endings)

_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"RIFF", b"BM")
_ZSTANDARD = b"\x28\xb5\x2f\xfd"


def detect(source: Source) -> Format:
    if source.head.startswith("version https://git-lfs."):
        fault = InkError if source.name.lower().endswith(ENDINGS) else NotInk
        raise fault("this is a Git LFS pointer, not the file itself; `git lfs pull` fetches that")
    for format in FORMATS:
        if format.matches(source):
            return format
    if not source.head:
        raise InkError("the file is empty")
    if source.data.startswith(_PICTURES):
        raise NotInk("a picture has no pen strokes; use the file that the app saves")
    if source.data.startswith(_ZSTANDARD):
        raise InkError("files packed with Zstandard are not supported")
    if source.name.lower().endswith(ENDINGS):
        raise InkError("its content is not of the format that its name says, nor of any other ink format")
    if source.members:
        raise NotInk("an archive, but of no format of pen strokes that inkwise knows")
    raise NotInk(f"not a format of pen strokes that inkwise knows; it starts with {source.head[:20]!r}")


def read_pages(source: Source, format: Format) -> list[Page]:
    with np.errstate(all="ignore"):  # a coordinate that overflows is refused by name, when its stroke is made
        pages = list(format.reading.read(source))
    if source.first_fault and not any(page.strokes for page in pages):
        raise InkError(source.first_fault)
    for number, page in enumerate(pages, 1):
        page.source, page.number = source.name, number
    return pages
