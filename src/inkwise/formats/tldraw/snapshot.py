"""Snapshots of tldraw's store, as apps that embed it save them, and Obsidian Ink's older files."""

from collections.abc import Iterator
from typing import Any

from inkwise.formats.nesting import Request
from inkwise.formats.source import Source, encode_json
from inkwise.formats.tldraw import document, writer
from inkwise.formats.tldraw.shapes import Record
from inkwise.ink import Page

_WRAPPERS = ("tldraw", "snapshot", "document", "store")  # outermost first; a file has only some


def read(source: Source) -> Iterator[Page]:
    return document.pages_of(source, records(source.json))


def rewrite(source: Source, request: Request) -> bytes:
    return encode_json(sorted_snapshot(source.json, request), indent=2 if "\n" in source.head.strip() else 0)


def records(saved: Any) -> list[Record]:
    for name in _WRAPPERS:
        saved = saved.get(name, saved)
    return list(saved.values())


def schema(saved: Any) -> Any:
    """It lies beside the store."""
    for name in _WRAPPERS[:-1]:
        saved = saved.get(name, saved)
    return saved.get("schema")


def sorted_snapshot(saved: Any, request: Request) -> Any:
    """A copy with its ink in groups."""
    store = {record["id"]: record for record in writer.sorted_records(records(saved), request)}
    copy = with_store(saved, store)
    # Obsidian Ink's picture of the ink, and what it has read in it.
    if request.keep and copy.pop("previewUri", None):
        copy["meta"] = copy.get("meta", {}) | {"previewIsOutdated": True}
    if request.keep == "drawing" and "meta" in copy:
        copy["meta"] = {key: value for key, value in copy["meta"].items() if key != "transcript"}
    return copy


def with_store(saved: Any, store: dict[str, Record]) -> Any:
    name = next((name for name in _WRAPPERS if name in saved), None)
    return store if name is None else saved | {name: with_store(saved[name], store)}
