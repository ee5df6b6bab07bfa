"""The live and the whole-page entry points, over one pipeline."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self, TypeAlias, Unpack

from numpy.typing import ArrayLike

from inkwise.analysis import Analysis, Change, Group, GroupType
from inkwise.engine.correcting import (
    as_stated,
    check_has,
    checked_fields,
    checked_kind,
    checked_text,
    corrections_from,
    listed,
)
from inkwise.engine.live import LivePage
from inkwise.engine.locating import groups_at, strokes_within
from inkwise.engine.pipeline import Pipeline
from inkwise.engine.results import analysis_of, children, in_order
from inkwise.engine.state import decode_state, encode_state
from inkwise.errors import InkError
from inkwise.ink import MAX_PAGE_STROKES, Kind, Page, Stroke, StrokeLike, as_stroke
from inkwise.settings import DEFAULTS, FOLDERS, UNSAVED, Settings
from inkwise.store.corrections import by_size, fields_after_cut
from inkwise.store.layers import Found
from inkwise.store.page import Edit

Tie: TypeAlias = tuple[GroupType, Iterable[str], Mapping[str, Any] | str | None]


def analyze(page: Page | Iterable[StrokeLike], **settings: Unpack[Settings]) -> Analysis:
    """Analyses a page, or strokes of (x, y) or (x, y, t) rows. An InkError names any bad stroke.

    It honours the page's `corrections`, and never looks at its labels. With `read`, lines and words get
    their text, and NoReader says why if there is no model to read with.
    """
    if not isinstance(page, Page):
        page = Page([as_stroke(stroke, index) for index, stroke in enumerate(page)])
    _check_size(len(page.strokes))
    pipeline = Pipeline(settings, corrections_from(page.corrections, len(page.strokes)), once=True)
    pipeline.page.insets = page.insets
    pipeline.update(Edit(dict(enumerate(page.strokes))))
    if settings.get("read"):
        pipeline.run(lambda page, edit: pipeline.text.read())
    return analysis_of(page, pipeline.page)


class Analyzer:
    """A page that is analysed as it is edited. An edit that raises InkError leaves it as it was.

    An id always stands for the same stroke or group. Use it from one thread at a time.
    """

    def __init__(self, **settings: Unpack[Settings]) -> None:
        self._live = LivePage(settings)

    @classmethod
    def from_page(cls, page: Page, **settings: Unpack[Settings]) -> Self:
        """One that starts with the page's strokes, as s1, s2 and so on, and with its corrections."""
        _check_size(len(page.strokes))
        analyzer = cls.__new__(cls)
        analyzer._live = LivePage(settings, corrections_from(page.corrections, len(page.strokes)))
        analyzer._live.page.insets = page.insets
        analyzer.edit(add=page.strokes)
        return analyzer

    # What the page holds

    def __len__(self) -> int:
        return len(self._live.page.strokes)

    @property
    def analysis(self) -> Analysis:
        """The whole result, which refers to strokes and groups by index."""
        live, keys = self._live, sorted(self._live.page.strokes)
        strokes, corrections = [live.page.strokes[key] for key in keys], listed(live.page.corrections, keys)
        page = Page(strokes, insets=live.page.insets, corrections=corrections)
        return analysis_of(page, live.page, live.stroke_ids.ids, live.group_ids.by_stroke)

    @property
    def strokes(self) -> dict[str, Stroke]:
        """The strokes by id, in drawing order."""
        return {
            self._live.stroke_ids.ids[key]: stroke for key, stroke in sorted(self._live.page.strokes.items())
        }

    @property
    def groups(self) -> dict[str, Group[str]]:
        """Every group by id, in the order of an analysis. They refer to strokes and groups by id."""
        return self._live.published(in_order(self._live.page))

    def group(self, id: str) -> Group[str]:
        return self._live.published([self._live.group_ids[id]])[id]

    def children(self, id: str) -> list[Group[str]]:
        """The groups whose `parent` this one is, in order."""
        return self._listed(children(self._live.page, self._live.group_ids[id]))

    def groups_of(self, stroke_id: str) -> list[Group[str]]:
        """The groups that hold the stroke, smallest first."""
        key = self._live.stroke_ids.key(stroke_id)
        return self._listed(
            group for layer in self._live.page.layers.values() for group in layer.holding([key])
        )

    def at(self, x: float, y: float, reach: float | None = None) -> list[Group[str]]:
        """The groups under a point, smallest first. It may miss by `reach`, or else by a little."""
        x, y = as_stroke([(x, y)], "at").points[0].tolist()
        if reach is not None and not 0 <= reach < math.inf:
            raise InkError(f"reach must be a length of 0 or more, not {reach!r}")
        return self._listed(groups_at(self._live.page, x, y, reach))

    def within(self, polygon: ArrayLike) -> list[str]:
        """The strokes that lie mostly inside a lasso of (x, y) rows, in drawing order."""
        keys = strokes_within(self._live.page, as_stroke(polygon, "lasso").points)
        return [self._live.stroke_ids.ids[key] for key in keys]

    def snapshot(self) -> Change:
        """The change that brings an empty mirror up to date."""
        return self._live.snapshot()

    # Edits

    def add(self, points: StrokeLike, id: str | None = None) -> Change:
        """With the id of an erased stroke, it comes back to its place in the order and its corrections."""
        return self.edit(add=[points] if id is None else {checked_text(id, "a stroke's id"): points})

    def replace(self, id: str, points: StrokeLike) -> Change:
        """Gives a stroke new points. It keeps its id, its place in the order and its corrections."""
        return self.edit(replace={id: points})

    def remove(self, *ids: str) -> Change:
        return self.edit(remove=ids)

    def clear(self) -> Change:
        """Empties the page and frees its memory. Strokes that come back after it are new ones."""
        old, self._live = self._live, LivePage(self._live.settings)
        self._live.stroke_ids.last_number = old.stroke_ids.last_number
        self._live.group_ids.last_number = old.group_ids.last_number
        return Change(removed_strokes=tuple(old.stroke_ids.keys), removed_groups=tuple(old.group_ids.places))

    def edit(
        self,
        *,
        add: Mapping[str, StrokeLike] | Sequence[StrokeLike] = (),
        replace: Mapping[str, StrokeLike] | None = None,
        remove: Iterable[str] = (),
        forget: Iterable[str] = (),
        pin: Mapping[str, Kind | None] | None = None,
        tie: Iterable[Tie] = (),
    ) -> Change:
        """Applies several edits as one change.

        `add` maps ids to strokes, or lists strokes that need ids. `forget` drops all corrections of those
        strokes or groups. `tie` makes each (type, stroke ids, name or fields) one group for good.
        """
        live, ids = self._live, self._live.stroke_ids
        if not isinstance(add, Mapping):
            add = list(add)
            add = dict(zip(ids.spare(len(add)), add, strict=True))
        new_keys = ids.keys_for(checked_text(stroke_id, "a stroke's id") for stroke_id in add)

        def keys_of(name: str) -> Sequence[int]:
            if checked_text(name, "an id") in new_keys:
                return [new_keys[name]]
            is_group = name in live.group_ids.places and name not in ids.keys
            return live.group_ids[name].strokes if is_group else [ids.key(name)]

        erased = {ids.key(stroke_id): stroke_id for stroke_id in _several(remove)}
        strokes = {ids.key(name): as_stroke(points, name) for name, points in (replace or {}).items()}
        if both := erased.keys() & strokes.keys():
            raise InkError(f"stroke {erased[min(both)]!r}: one edit cannot both replace and remove it")
        _check_size(len(self) + len(add) - len(erased))
        strokes |= {new_keys[name]: as_stroke(points, name) for name, points in add.items()}
        forgotten = [key for name in _several(forget) for key in keys_of(name)]
        pins = {key: checked_kind(kind) for name, kind in (pin or {}).items() for key in keys_of(name)}
        ties = [
            (type, [key for name in _several(names) for key in keys_of(name)], checked_fields(type, fields))
            for type, names, fields in tie
        ]

        # All is checked, and nothing has changed yet.
        corrections = live.page.corrections
        corrections.erased.difference_update(new_keys.values())
        for key in forgotten:
            corrections.forget(key)
        for key, kind in pins.items():
            corrections.pin(key, kind)
        for type, keys, fields in ties:
            corrections.tie(type, keys, fields)
        change = live.apply(new_keys, strokes, erased)
        if add and not erased and live.is_wasteful:
            self._live = live.compacted()
        return change

    # Reading

    @property
    def unread(self) -> int:
        """How many lines `read` has yet to do."""
        return len(self._live.text.unread())

    def read(self, lines: int | None = None) -> Change:
        """Gives their text to the lines that are new or changed: all, or so many of the latest.

        Raises NoReader, and changes nothing, if there is no model to read with.
        """
        if lines is not None and not (isinstance(lines, int) and lines >= 0):
            raise InkError(f"the number of lines to read must be 0 or more, not {lines!r}")
        return self._live.read(lines)

    # Corrections

    def pin(self, id: str, kind: Kind | None) -> Change:
        """Fixes the kind of a stroke, or of all strokes of a group. None lets go of that alone."""
        return self.edit(pin={id: kind})

    def forget(self, *ids: str) -> Change:
        """Drops all corrections of these strokes or groups."""
        return self.edit(forget=ids)

    def merge(self, *group_ids: str) -> Change:
        """Joins groups of one type for good. The first name or role that the user gave one of them stands."""
        groups = [self._live.group_ids[group_id] for group_id in group_ids]
        if len(set(group_ids)) < 2 or len({group.type for group in groups}) > 1:
            raise InkError(
                f"merge needs two or more groups of one type, not {', '.join(group_ids) or 'none'}"
            )
        fields = {name: value for group in reversed(groups) for name, value in self._given(group).items()}
        if "text" in fields:
            texts = {group.box: group.text for group in groups if group.text}
            fields["text"] = " ".join(texts[box] for box in sorted(texts))
        return self.edit(tie=[(groups[0].type, group_ids, fields)])

    def split(self, group_id: str, stroke_ids: Iterable[str]) -> Change:
        """Parts those strokes from the rest of their group for good. The larger part keeps id and name."""
        group, ids = self._live.group_ids[group_id], self._live.stroke_ids
        parted = set(map(ids.key, _several(stroke_ids)))
        if not parted or not parted < set(group.strokes):
            raise InkError(f"split needs some, but not all, of the strokes of {group_id}")
        smaller, larger = (
            [ids.ids[key] for key in side] for side in by_size(parted, set(group.strokes) - parted)
        )
        return self.edit(
            tie=[(group.type, smaller, None), (group.type, larger, fields_after_cut(self._given(group)))]
        )

    def rename(self, group_id: str, name: str | None) -> Change:
        """Names an object, or the kind of a figure, for good. None hands that back to the analysis."""
        return self._correct(group_id, "name", name)

    def retype(self, line_id: str, text: str | None) -> Change:
        """Says what a line reads, for good. None hands that back to the reader."""
        return self._correct(line_id, "text", text)

    def set_role(self, line_id: str, role: str | None) -> Change:
        """Makes a line a heading, item, formula or plain for good. None hands that back to the analysis."""
        return self._correct(line_id, "role", role)

    # Saving

    def save(self, *, folders: bool = True) -> bytes:
        """The whole state as versioned JSON for `restore`. Without `folders`, it names no path."""
        settings = _plain(self._live.settings)
        settings = {name: value for name, value in settings.items() if folders or name not in FOLDERS}
        return encode_state(self._live.saved(settings))

    @classmethod
    def restore(cls, saved: bytes | str, **settings: Unpack[Settings]) -> Self:
        """Exactly the analyzer that was saved. With other `settings`, the ink is analysed again."""
        state = decode_state(saved)
        _check_size(len(state.strokes))
        merged: Any = state.settings | settings
        is_exact = state.has_result and state.settings.items() <= _plain(merged).items()
        strokes = [stroke.stroke() for stroke in state.strokes]
        analyzer = cls.__new__(cls)
        analyzer._live = LivePage.restored(state, strokes, merged, state.parsed_groups(), is_exact)
        return analyzer

    def _listed(self, groups: Iterable[Found]) -> list[Group[str]]:
        return list(self._live.published(groups).values())

    def _given(self, group: Found) -> dict[str, Any]:
        return as_stated(self._live.page.corrections.given(group.type, group.strokes))

    def _correct(self, group_id: str, name: str, value: str | None) -> Change:
        group = self._live.group_ids[group_id]
        check_has(group.type, name)
        fields = {**self._given(group), name: value}
        if name != "text" and "text" in fields:
            fields["text"] = group.text  # with any words that were added since
        return self.edit(tie=[(group.type, [group_id], fields)])


def _plain(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Every setting, as JSON has it."""
    given = {name: value for name, value in settings.items() if value and name not in UNSAVED}
    if "options" in given:
        given["options"] = {k: v if isinstance(v, str) else float(v) for k, v in given["options"].items()}
    return {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in (dict(DEFAULTS) | given).items()}


def _several(ids: Iterable[str]) -> Iterable[str]:
    """A lone id stands for itself, not for its characters."""
    return [ids] if isinstance(ids, str) else ids


def _check_size(strokes: int) -> None:
    if strokes > MAX_PAGE_STROKES:
        raise InkError(f"a page may have {MAX_PAGE_STROKES:,} strokes at most, and this one has {strokes:,}")
