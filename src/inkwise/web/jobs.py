"""The work behind the HTTP routes. It runs in workers, and gives JSON."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

import inkwise
from inkwise import formats
from inkwise.engine.insets import to_json
from inkwise.errors import InkError
from inkwise.formats.faults import check_limit
from inkwise.formats.pages import page_to_dict
from inkwise.ink import Kind, Page
from inkwise.settings import Settings
from inkwise.web.limits import Limits


def choose(
    settings: Settings,
    method: str | None,
    only: Kind | None,
    options: Mapping[str, float | str] | None = None,
    language: str | None = None,
) -> Settings:
    """The service's settings with a client's choices. Every key is set, so none comes from a saved page."""
    own_method = settings.get("method", "default")
    return Settings(
        method=method or own_method,
        only=only or settings.get("only"),
        options=options or (settings.get("options") if method in (None, own_method) else None),
        index=settings.get("index"),
        weights=settings.get("weights"),
        language=language or settings.get("language"),
        reader=settings.get("reader"),
    )


def analyze(data: bytes, name: str | None, settings: Settings, limits: Limits) -> bytes:
    """A list of results for a file. Data without a name is one page, and gets one result."""
    pages = _checked(formats.read_bytes(data, name or "the body").pages, limits)
    if name:
        return msgspec.json.encode([inkwise.analyze(page, **settings).to_dict() for page in pages])
    if len(pages) != 1:
        raise InkError(f"the body has {len(pages)} pages; add ?name=FILE to get a result for each")
    return msgspec.json.encode(inkwise.analyze(replace(pages[0], source=None), **settings).to_dict())


def read(data: bytes, name: str, limits: Limits) -> bytes:
    document = formats.read_bytes(data, name)
    return _document(name, _checked(document.pages, limits), document.passed_over)


def read_path(path: Path, limits: Limits) -> bytes:
    document = formats.read(path)
    pages = [replace(page, source=path.name) for page in _checked(document.pages, limits)]
    return _document(path.name, pages, document.passed_over)


def example() -> bytes:
    from inkwise.example import example_page

    return _document("Example", [Page(example_page().strokes)])


def names(settings: Settings) -> bytes:
    from inkwise.knowledge.vocabulary import known_names

    return msgspec.json.encode(known_names(settings.get("index"), settings.get("weights")))


def _checked(pages: Sequence[Page], limits: Limits) -> Sequence[Page]:
    check_limit(max((len(page.strokes) for page in pages), default=0), limits.strokes, "strokes a page")
    check_limit(
        sum(len(stroke.points) for page in pages for stroke in page.strokes),
        limits.points,
        "points a request",
    )
    return pages


def _document(name: str, pages: Sequence[Page], passed_over: str | None = None) -> bytes:
    if not pages:
        raise InkError(f"{name}: it has no pages")
    encoded = msgspec.json.encode([page_to_dict(page) | {"insets": to_json(page.insets)} for page in pages])
    facts = {"name": name, "digest": hashlib.sha256(encoded).hexdigest(), "passed_over": passed_over}
    return msgspec.json.encode(facts | {"pages": msgspec.Raw(encoded)})
