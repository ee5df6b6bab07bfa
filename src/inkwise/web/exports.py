"""A session's pages as files, and as Markdown to show."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from inkwise import formats, render
from inkwise.analysis import Analysis
from inkwise.engine.insets import Inset, from_json
from inkwise.errors import InkError
from inkwise.formats import diagrams
from inkwise.formats.pages import page_from_dict

_DIAGRAM_FORMATS = {ending: name for name, ending in diagrams.SUFFIXES.items()}


def on_page(analysis: Analysis, fields: dict[str, Any], insets: Sequence[Inset]) -> Analysis:
    """The analysis, on a page with the client's fields, such as its id and size."""
    page = page_from_dict(fields | {"strokes": [], "kinds": None, "groups": None, "corrections": None})
    page.strokes, page.corrections = analysis.page.strokes, analysis.page.corrections
    page.insets = from_json(insets)
    return replace(analysis, page=page, stroke_ids=None)


def export(analyses: Sequence[Analysis], ending: str) -> bytes:
    if ending in _DIAGRAM_FORMATS:
        return diagrams.export(analyses, _DIAGRAM_FORMATS[ending]).encode()
    if ending not in render.SUFFIXES:
        return formats.export(analyses, ending)
    if len(analyses) > 1:
        raise InkError(f"a picture shows one page, and {len(analyses)} were collected")
    return render.encode(render.picture_of(analyses[0]), ending)


def markdown(analysis: Analysis) -> dict[str, str]:
    """The page's Markdown as `text`, and as `html` in which all that the user wrote is text."""
    from markdown_it import MarkdownIt

    text = formats.export([analysis], ".md").decode()
    parser = MarkdownIt("js-default")  # with tables and strike-through, and without raw HTML
    parser.validateLink = lambda url: url.startswith("data:image/")  # type: ignore[method-assign]
    return {"text": text, "html": parser.render(text)}
