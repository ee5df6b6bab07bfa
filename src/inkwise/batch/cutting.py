"""What `extract` makes of each file."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from inkwise.analysis import Analysis
from inkwise.batch.cache import Cache
from inkwise.batch.sources import Source
from inkwise.errors import InkError
from inkwise.formats import diagrams
from inkwise.settings import Settings
from inkwise.stages.reading.models import is_at_hand

if TYPE_CHECKING:
    from inkwise.formats.cuttings import Cutting

GROUP_TYPES = {"figures": "figure", "objects": "object", "lines": "line"}
FORMATS = ("svg", "png", "json", *diagrams.SUFFIXES)


class Cutter:
    """A job that gives a file's cuttings by their names. Raises InkError for a choice that is none."""

    def __init__(self, what: str, format: str, settings: Settings, is_cached: bool) -> None:
        if what not in GROUP_TYPES:
            raise InkError(f"cannot extract {what!r}; the choices are {', '.join(GROUP_TYPES)}")
        if format not in FORMATS:
            raise InkError(f"cannot extract as {format!r}; the choices are {', '.join(FORMATS)}")
        self.is_editable = format in diagrams.SUFFIXES
        if self.is_editable and what != "figures":
            raise InkError(f"{format} is a format for figures, not for {what}")
        self.noun = ("table" if format == "csv" else "diagram") if self.is_editable else GROUP_TYPES[what]
        self.cache, self._format = Cache(settings, is_cached), format
        # Reading is slow, so unless it was asked for it is kept for the pages that have something to export.
        may_read = self.is_editable and "read" not in settings and is_at_hand(settings.get("reader"))
        self._reading = Cache({**settings, "read": True}, is_cached) if may_read else None
        self.reads = may_read or bool(settings.get("read"))

    def __call__(self, source: Source) -> dict[Path, "Cutting"]:
        titled = {"title": source.title} if source.title else {}
        ending = diagrams.SUFFIXES.get(self._format, f".{self._format}")
        return {
            source.output_name(analysis.page.number, f"-{self.noun}{number:03}{ending}"): replace(
                cutting, entry=titled | cutting.entry
            )
            for analysis in self.cache.analyses(source)
            for number, cutting in enumerate(self._cuttings(analysis), 1)
        }

    def _cuttings(self, analysis: Analysis) -> Iterator["Cutting"]:
        from inkwise.formats.cuttings import Cutting, cuttings

        if not self.is_editable:
            return cuttings(analysis, self.noun, f".{self._format}")
        if self._reading and diagrams.found_in(analysis, self._format):
            analysis = self._reading.analyze(analysis.page)
        return (Cutting(text.encode(), entry) for text, entry in diagrams.export_each(analysis, self._format))
