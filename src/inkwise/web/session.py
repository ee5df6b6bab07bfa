"""One client's live page. It runs in that client's worker."""

import re
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import inkwise
from inkwise.analysis import Analysis, Change
from inkwise.engine import insets
from inkwise.engine.state import decode_state
from inkwise.errors import InkError
from inkwise.formats.faults import check_limit, place
from inkwise.formats.pages import stroke_from_json
from inkwise.ink import Page, Stroke
from inkwise.settings import Settings
from inkwise.web import exports, protocol
from inkwise.web.jobs import choose
from inkwise.web.limits import Limits
from inkwise.web.reading import RestReader

if TYPE_CHECKING:
    from inkwise.knowledge.edgel import EdgelIndex

MAX_COLLECTED = 10_000  # pages


class Session:
    def __init__(self, settings: Settings, limits: Limits) -> None:
        self._settings, self._limits = settings, limits
        self._sizes: dict[str, int] = {}  # points, by stroke
        self._points = 0
        self._collected: list[Analysis] = []
        self._collected_points = 0
        self._at_rest: RestReader | None = None

    def answer(self, data: bytes | None) -> protocol.Answer:
        """To a message or, for None, to the pause that the last answer named."""
        if data is not None:
            text: str | None = self(data)
        else:
            fields = self._at_rest.step(self._live) if self._at_rest else None
            text = protocol.reply("text", **fields) if fields else None
        return protocol.Answer(text, self._at_rest.pause if self._at_rest else None)

    def __call__(self, data: bytes) -> str:
        """The reply to a message. An InkError leaves the page as it was."""
        message = protocol.decode(data)
        reply = partial(protocol.reply, tag=message.tag)
        match message:
            case protocol.Save():  # the folders are the service's own, which a client may not see
                return reply("saved", saved=self._live.save(folders=False).decode())
            case protocol.Snapshot():
                return reply("change", **self._live.snapshot().to_dict())
            case protocol.At():
                groups = self._live.at(message.x, message.y, message.reach)
                return reply("groups", groups=[group.to_dict() for group in groups])
            case protocol.Within():
                return reply("strokes", strokes=self._live.within(message.polygon))
            case protocol.Read():
                return reply("change", **self._live.read(message.lines).to_dict(), unread=self._live.unread)
            case protocol.Pen():
                if self._at_rest:
                    self._at_rest.note_pen(message.down)
                return reply("pen")
            case protocol.Ping():
                return reply("pong")
            case protocol.Fit():
                shape = inkwise.fit_shape(list(_strokes(dict(enumerate(message.strokes))).values()))
                return reply("shape", shape=shape and shape.to_dict())
            case protocol.Markdown():
                return reply("markdown", **exports.markdown(self._on_page(message)))
            case protocol.Collect():
                return reply("collected", pages=self._collect(message))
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
            case protocol.Clear():
                change = self._live.clear()
                self._sizes, self._points = {}, 0
        if self._at_rest:
            self._at_rest.note_change()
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
        settings = choose(self._settings, message.method, message.only, message.options, message.language)
        strokes = [] if message.saved is None else decode_state(message.saved).strokes
        for stroke in strokes:
            with place(f"stroke {stroke.id!r}"):
                _check_colour(stroke.colour, stroke.colour)
        sizes = {stroke.id: len(stroke.points) for stroke in strokes}
        self._check_size(len(sizes), sum(sizes.values()))
        if message.saved is None:
            page = Page([], insets=insets.from_json(message.insets))
            self._live = inkwise.Analyzer.from_page(page, **settings)
        else:
            self._live = inkwise.Analyzer.restore(message.saved, **settings)
        self._sizes, self._points = sizes, sum(sizes.values())
        self._at_rest = RestReader(settings) if message.read else None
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

    def _on_page(self, message: protocol.OnPage) -> Analysis:
        return exports.on_page(self._live.analysis, message.page, message.insets)

    def _collect(self, message: protocol.Collect) -> int:
        points = self._collected_points + self._points
        check_limit(points, self._limits.points, "points an export")
        check_limit(len(self._collected) + 1, MAX_COLLECTED, "pages an export")
        self._collected.append(self._on_page(message))
        self._collected_points = points
        return len(self._collected)

    def _export(self, message: protocol.Export) -> bytes:
        data = exports.export(self._collected or [self._on_page(message)], message.ending)
        self._collected, self._collected_points = [], 0
        return data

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
