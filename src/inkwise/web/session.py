"""One client's live page. It runs in that client's worker."""

import re
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import inkwise
from inkwise import formats, render
from inkwise.analysis import Change
from inkwise.engine.state import decode_state
from inkwise.errors import InkError
from inkwise.formats.faults import check_limit, place
from inkwise.formats.pages import page_from_dict, stroke_from_json
from inkwise.ink import Stroke
from inkwise.settings import Settings
from inkwise.web import protocol
from inkwise.web.jobs import choose
from inkwise.web.limits import Limits

if TYPE_CHECKING:
    from inkwise.knowledge.edgel import EdgelIndex


class Session:
    def __init__(self, settings: Settings, limits: Limits) -> None:
        self._settings, self._limits = settings, limits
        self._sizes: dict[str, int] = {}  # points, by stroke
        self._points = 0

    def __call__(self, data: bytes) -> str:
        """The reply to a message. An InkError leaves the page as it was."""
        message = protocol.decode(data)
        reply = partial(protocol.reply, tag=message.tag)
        match message:
            case protocol.Save():  # the folders are the service's own, which a client may not see
                return reply("saved", saved=self._live.save(folders=False).decode())
            case protocol.At():
                groups = self._live.at(message.x, message.y, message.reach)
                return reply("groups", groups=[group.to_dict() for group in groups])
            case protocol.Within():
                return reply("strokes", strokes=self._live.within(message.polygon))
            case protocol.Export():
                return reply("file", data=self._export(message))
            case protocol.Nearest():
                return reply("nearest", drawings=self._nearest(message))
            case protocol.Open():
                change = self._open(message)
            case protocol.Edit():
                change = self._edit(message)
            case protocol.Merge():
                change = self._live.merge(*message.groups)
            case protocol.Split():
                change = self._live.split(message.group, message.strokes)
            case protocol.Rename():
                change = self._live.rename(message.group, message.name)
            case protocol.Retype():
                change = self._live.retype(message.group, message.text)
            case protocol.Role():
                change = self._live.set_role(message.group, message.role)
            case protocol.Snapshot():
                change = self._live.snapshot()
            case protocol.Clear():
                change = self._live.clear()
                self._sizes, self._points = {}, 0
        return reply("change", **change.to_dict())

    @cached_property
    def _live(self) -> "inkwise.Analyzer":
        return inkwise.Analyzer(**self._settings)

    @cached_property
    def _index(self) -> "EdgelIndex":
        from inkwise.knowledge.edgel import EdgelIndex

        if not (folder := self._settings.get("index")):
            raise InkError("there is no index to search; start the service with --index")
        return EdgelIndex.open(folder)

    def _open(self, message: protocol.Open) -> Change:
        settings = choose(self._settings, message.method, message.only, message.options)
        strokes = [] if message.saved is None else decode_state(message.saved).strokes
        for stroke in strokes:
            with place(f"stroke {stroke.id!r}"):
                _check_colour(stroke.colour, stroke.colour)
        sizes = {stroke.id: len(stroke.points) for stroke in strokes}
        self._check_size(len(sizes), sum(sizes.values()))
        if message.saved is None:
            self._live = inkwise.Analyzer(**settings)
        else:
            self._live = inkwise.Analyzer.restore(message.saved, **settings)
        self._sizes, self._points = sizes, sum(sizes.values())
        return self._live.snapshot()

    def _edit(self, edit: protocol.Edit) -> Change:
        removed = self._sizes.keys() & edit.remove
        count = len(self._sizes) + len(edit.add) - len(removed)
        self._check_size(count, 0)
        added = _strokes(edit.add if isinstance(edit.add, dict) else dict(enumerate(edit.add)))
        replaced = _strokes(edit.replace)
        sizes = [len(stroke.points) for stroke in (*added.values(), *replaced.values())]
        points = self._points + sum(sizes) - sum(self._sizes.get(name, 0) for name in (*removed, *replaced))
        self._check_size(count, points)
        change = self._live.edit(
            add=added if isinstance(edit.add, dict) else list(added.values()),
            replace=replaced,
            remove=edit.remove,
            forget=edit.forget,
            pin=edit.pin,
            tie=[(tie.type, tie.strokes, tie.fields) for tie in edit.tie],
        )
        for name in removed:
            del self._sizes[name]
        self._sizes.update(zip((*change.added, *replaced), sizes, strict=True))
        self._points = points
        return change

    def _check_size(self, strokes: int, points: int) -> None:
        check_limit(strokes, self._limits.strokes, "strokes a page")
        check_limit(points, self._limits.points, "points a page")

    def _export(self, message: protocol.Export) -> bytes:
        analysis = self._live.analysis
        page = page_from_dict(message.page | {"strokes": [], "kinds": None, "groups": None})
        page.strokes, page.corrections = analysis.page.strokes, analysis.page.corrections
        analysis = replace(analysis, page=page, stroke_ids=None)
        if message.ending in render.SUFFIXES:
            return render.encode(render.overview(page.strokes, analysis.to_dict()), message.ending)
        return formats.export([analysis], message.ending)

    def _nearest(self, message: protocol.Nearest) -> list[dict[str, Any]]:
        strokes = self._live.strokes
        if missing := set(message.strokes) - strokes.keys():
            raise InkError(f"there is no stroke {min(missing)!r}")
        matches = self._index.search(
            [strokes[name] for name in dict.fromkeys(message.strokes)], message.count
        )
        return [
            {
                "words": match.words,
                "similarity": match.similarity,
                "lines": [line.tolist() for line in match.lines],
            }
            for match in matches
        ]


def _strokes(items: dict[Any, Any]) -> dict[Any, Stroke]:
    strokes = {}
    for name, item in items.items():
        with place(f"stroke {name!r}"):
            strokes[name] = stroke_from_json(item)
            _check_colour(item.get("colour") if isinstance(item, dict) else None, strokes[name].colour)
    return strokes


def _check_colour(sent: object, understood: str | None) -> None:
    if sent and not re.fullmatch("#[0-9a-fA-F]{6}", understood or ""):
        raise InkError(f"a colour must be #rrggbb, not {sent!r}")
