"""Reading a session's lines while its pen rests, one at a time, so that messages get in between."""

import locale
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cached_property
from typing import Any

from inkwise.analysis import Change
from inkwise.analyzer import Analyzer, analyze
from inkwise.errors import InkError, NoReader
from inkwise.example import example_page
from inkwise.settings import Settings
from inkwise.stages.reading.models import fetch
from inkwise.stages.reading.reader import Reader, load_reader
from inkwise.workers.warming import warm_up

REST = 0.5  # seconds
LOADING_POLL = 0.1
LOADED_ALREADY = 0.02  # a reader that the service holds is found within this time


class RestReader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._due: float | None = None
        self._has_told_of_loading = False
        self._is_pen_down = False

    @property
    def pause(self) -> float | None:
        """Seconds until `step` is due, unless a message comes first. None if there is nothing to do."""
        return None if self._due is None or self._is_pen_down else max(0.0, self._due - time.monotonic())

    def note_change(self) -> None:
        self._due = time.monotonic() + REST

    def note_pen(self, is_down: bool) -> None:
        self._is_pen_down = is_down
        if self._due is not None:
            self.note_change()

    def step(self, live: Analyzer) -> dict[str, Any] | None:
        """Reads a line. Gives the fields of the `text` message, unless there is nothing new to tell."""
        self._due = None
        if not (unread := live.unread):
            return Change().to_dict() | {"unread": 0}
        if not self._loading.done():
            self._due = time.monotonic() + LOADING_POLL
            is_news, self._has_told_of_loading = not self._has_told_of_loading, True
            return Change().to_dict() | {"unread": unread, "loading": True} if is_news else None
        try:
            self._loading.result()
            change = live.read(1)
        except InkError as error:
            return Change().to_dict() | {"unread": unread, "problem": str(error)}
        if unread := live.unread:
            self._due = time.monotonic()
        return change.to_dict() | {"unread": unread}

    @cached_property
    def _loading(self) -> Future[Reader]:
        """In a thread, as the model may have to be downloaded, and strokes must not wait for that."""
        choice = self._settings.get("reader"), self._settings.get("language")
        loading = ThreadPoolExecutor(1).submit(load_reader, *choice)
        wait([loading], LOADED_ALREADY)
        return loading


def warm_up_with_reader(settings: Settings) -> None:
    """Sessions share a reader that is loaded before they are forked. It downloads nothing."""
    warm_up(settings)
    with suppress(NoReader):
        if fetch(settings.get("reader"), may_download=False).is_file():  # PyTorch's threads bear no fork
            _warm_reader({**settings, "read": True})


def _warm_reader(settings: Settings) -> None:
    example = example_page()
    line = next(group["strokes"] for group in example.groups if group["type"] == "line")
    analyze([example.strokes[index] for index in line], **settings)
    with suppress(InkError, ValueError):  # the system's language may have no word list, or be unknown
        load_reader(settings.get("reader"), settings.get("language") or locale.getlocale()[0])
