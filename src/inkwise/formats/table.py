"""The one table of formats. A format is told by its content, and its module loads on first use.

Each module has `read(source)`, which yields pages. Some have `rewrite(source, analyses, keep)`, which gives
the user's file back with its ink sorted, and `export(analyses)`, which makes a new file.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from inkwise.errors import InkError
from inkwise.formats.faults import NotInk
from inkwise.formats.source import Source


@dataclass(frozen=True)
class Format:
    name: str
    matches: Callable[[Source], object]
    endings: tuple[str, ...] = ()  # that promise ink
    shared_endings: tuple[str, ...] = ()  # that other files have too
    rewrites: bool = False
    exports: str | None = None  # the ending that asks for an export

    @property
    def module(self) -> ModuleType:
        return import_module(f"inkwise.formats.{self.name}")


def _root(source: Source) -> str | None:
    is_xml = source.head.startswith("<") and not _is_html(source)
    return str(source.xml.tag).rpartition("}")[2] if is_xml else None


def _is_html(source: Source) -> bool:
    return bool(re.match(r"(<\?.*?>\s*)?<(!doctype )?html", source.head, re.IGNORECASE))


def _keys(source: Source) -> set[str]:
    return set(source.json) if source.head.startswith("{") else set()


def _is_xournal(source: Source) -> bool:
    return (
        _root(source) in ("xournal", "MrWriter")
        or {"content.xml", "META-INF/version"} <= source.members.keys()
    )


def _is_remarkable(source: Source) -> bool:
    has_index = any(name.endswith(".content") for name in (source.name, *source.members))
    return has_index or source.head.startswith("reMarkable ")


def _is_excalidraw(source: Source) -> bool:
    return "elements" in _keys(source) or (
        source.head.startswith("---") and "excalidraw-plugin" in source.text
    )


def _is_rnote(source: Source) -> bool:
    return {"version", "data"} <= _keys(source) and "_snapshot" in source.head


def _is_pages(source: Source) -> bool:
    if not source.head.startswith("["):
        return bool(_keys(source) & {"strokes", "drawing"})
    first = source.json[0] if source.json else []
    return isinstance(first, list) or (
        isinstance(first, dict) and bool(first.keys() & {"x", "points", "pointers", "strokes", "drawing"})
    )


def _is_csv(source: Source) -> bool:
    return source.name.lower().endswith((".csv", ".tsv")) or bool(
        re.search(r'(?i)\bx"?[,;\t] *"?y\b', source.head)
    )


FORMATS = (
    Format("xournal", _is_xournal, (".xopp", ".xoj"), rewrites=True, exports=".xopp"),
    Format(
        "inkml",
        lambda s: _root(s) in ("ink", "paper"),
        (".inkml",),
        (".xml",),
        rewrites=True,
        exports=".inkml",
    ),
    Format("pages", _is_pages, (), (".jsonl", ".jsonl.gz", ".ndjson", ".json"), exports=".jsonl"),
)
ENDINGS = tuple(ending for format in FORMATS for ending in format.endings)
SHARED_ENDINGS = tuple(ending for format in FORMATS for ending in format.shared_endings)

_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"RIFF", b"BM")
_ZSTANDARD = b"\x28\xb5\x2f\xfd"


def detect(source: Source) -> Format:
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
    raise NotInk("not a format of pen strokes that inkwise knows")
