"""The live and the whole-page entry points, over one pipeline."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, Self, Unpack

from inkwise.analysis import Analysis, Change, Group, GroupType
from inkwise.engine.assembly import assemble
from inkwise.engine.corrections import KIND_OF_LEVEL, Corrections
from inkwise.engine.ledger import Ledger
from inkwise.engine.pipeline import Pipeline
from inkwise.engine.state import SavedState, SavedStroke, decode_state, encode_state
from inkwise.errors import InkError
from inkwise.ink import KINDS, MAX_PAGE_STROKES, Kind, Page, Stroke, StrokeLike, as_stroke
from inkwise.settings import Settings


def analyze(page: Page | Iterable[StrokeLike], **settings: Unpack[Settings]) -> Analysis:
    """Analyses a page, or strokes of (x, y) or (x, y, t) rows. An InkError names any bad stroke."""
    if not isinstance(page, Page):
        page = Page([as_stroke(stroke, index) for index, stroke in enumerate(page)])
    _check_size(len(page.strokes))
    pipeline = Pipeline(Corrections(), once=True, **settings)
    pipeline.update(dict(enumerate(page.strokes)), removed=(), touched=())
    return assemble(page, pipeline)


class Analyzer:
    """A page that is analysed as it is edited. An edit that raises InkError leaves it as it was.

    Ids of strokes and groups are stable and never reused. Use it from one thread at a time.
    """

    def __init__(self, **settings: Unpack[Settings]) -> None:
        self._settings = settings
        self._pipeline = Pipeline(Corrections(), once=False, **settings)
        self._ledger = Ledger(self._pipeline.layers)
        self._keys: dict[str, int] = {}
        self._ids: dict[int, str] = {}
        self._used_ids: set[str] = set()
        self._next_key = 0

    @property
    def analysis(self) -> Analysis:
        page = Page([self._pipeline.strokes[key] for key in self._ids])
        return assemble(page, self._pipeline, self._ids, self._ledger.ids)

    @property
    def strokes(self) -> dict[str, Stroke]:
        """The strokes by id, in drawing order."""
        return {stroke_id: self._pipeline.strokes[key] for stroke_id, key in self._keys.items()}

    def __len__(self) -> int:
        return len(self._keys)

    def snapshot(self) -> Change:
        """The change that brings an empty mirror up to date."""
        return self._change(tuple(self._keys), self._ids, dict(self._ledger.published))

    def add(self, points: StrokeLike, id: str | None = None) -> Change:
        return self.edit(add=[points] if id is None else {id: points})

    def replace(self, id: str, points: StrokeLike) -> Change:
        """Gives a stroke new points. It keeps its id, its place in the order and its corrections."""
        return self.edit(replace={id: points})

    def remove(self, *ids: str) -> Change:
        return self.edit(remove=ids)

    def pin(self, id: str, kind: Kind | None) -> Change:
        """Fixes the kind of a stroke, or of all strokes of a group. None lets go."""
        return self.edit(pin={id: kind})

    def clear(self) -> Change:
        change = Change(removed_strokes=tuple(self._keys), removed_groups=tuple(self._ledger.published))
        last_number = self._ledger.last_number
        self._pipeline = Pipeline(Corrections(), once=False, **self._settings)
        self._ledger = Ledger(self._pipeline.layers)
        self._ledger.last_number = last_number
        self._keys, self._ids, self._next_key = {}, {}, 0
        return change

    def edit(
        self,
        *,
        add: Mapping[str, StrokeLike] | Sequence[StrokeLike] = (),
        replace: Mapping[str, StrokeLike] | None = None,
        remove: Iterable[str] = (),
        pin: Mapping[str, Kind | None] | None = None,
        tie: Iterable[tuple[GroupType, Iterable[str], str | None]] = (),
    ) -> Change:
        """Applies several edits as one change.

        `add` maps ids to strokes, or lists strokes that need ids. `tie` makes each (type, stroke ids, name)
        one group for good.
        """
        if not isinstance(add, Mapping):
            spare = (name for n in count(len(self._used_ids) + 1) if (name := f"s{n}") not in self._used_ids)
            add = dict(zip(spare, add, strict=False))
        for stroke_id in add:
            if not isinstance(stroke_id, str):
                raise InkError(f"a stroke's id must be a string, not {stroke_id!r}")
            if stroke_id in self._used_ids:
                raise InkError(f"stroke {stroke_id!r}: that id has been used, and ids are never reused")
        new_keys = dict(zip(add, count(self._next_key)))
        removed = {self._key(stroke_id): stroke_id for stroke_id in remove}
        replaced = {self._key(name): as_stroke(points, name) for name, points in (replace or {}).items()}
        added = {new_keys[name]: as_stroke(points, name) for name, points in add.items()}
        pins: dict[int, Kind | None] = {}
        for name, kind in (pin or {}).items():
            if kind is not None and kind not in KINDS:
                raise InkError(f"kind must be 'text', 'drawing' or None, not {kind!r}")
            pins |= dict.fromkeys([new_keys[name]] if name in new_keys else self._members(name), kind)
        ties = []
        for level, names, object_name in tie:
            if level not in KIND_OF_LEVEL:
                raise InkError(f"a group's type must be one of {', '.join(KIND_OF_LEVEL)}, not {level!r}")
            keys = [new_keys[name] if name in new_keys else self._key(name) for name in names]
            ties.append((level, keys, object_name))
        if both := removed.keys() & replaced.keys():
            raise InkError(f"stroke {removed[min(both)]!r}: one edit cannot both replace and remove it")
        _check_size(len(self) + len(added) - len(removed))

        corrections = self._pipeline.corrections
        self._next_key += len(added)
        self._used_ids.update(add)
        self._keys |= new_keys
        self._ids |= {key: name for name, key in new_keys.items()}
        for key, kind in pins.items():
            if kind is None or kind != self._pipeline.kinds.of.get(key):
                corrections.forget(key)
            if kind is not None:
                corrections.pins[key] = kind
        for level, keys, object_name in ties:
            corrections.tie(level, keys, object_name)
            # A tied group would fall apart if its strokes changed kind.
            pins |= dict.fromkeys(keys)
            if needed := KIND_OF_LEVEL[level]:
                corrections.pins |= dict.fromkeys(keys, needed)
        for key, stroke_id in removed.items():
            corrections.forget(key)
            del self._keys[stroke_id], self._ids[key]
        changed = self._pipeline.update(replaced | added, {*removed, *replaced}, pins.keys() - removed.keys())
        return self._publish(changed, tuple(add), tuple(removed.values()))

    def merge(self, *group_ids: str) -> Change:
        """Joins groups of one type for good."""
        groups = [self._group(group_id) for group_id in dict.fromkeys(group_ids)]
        if len(groups) < 2 or len({group.type for group in groups}) > 1:
            raise InkError(
                f"merge needs two or more groups of one type, not {', '.join(group_ids) or 'none'}"
            )
        name = self._given_name(groups)
        return self.edit(
            tie=[(groups[0].type, [stroke for group in groups for stroke in group.strokes], name)]
        )

    def split(self, group_id: str, stroke_ids: Iterable[str]) -> Change:
        """Parts those strokes from the rest of their group for good."""
        group, parted = self._group(group_id), set(stroke_ids)
        if not parted or not parted < set(group.strokes):
            raise InkError(f"split needs some, but not all, of the strokes of {group_id}")
        rest = set(group.strokes) - parted
        ties = [(group.type, parted, None), (group.type, rest, self._given_name([group]))]
        # The cut may run through smaller groups, which must then part too.
        smaller = {"block": ("line", "word"), "line": ("word",), "figure": ("line", "word", "object")}.get(
            group.type, ()
        )
        for inner in self._ledger.published.values():
            if (
                inner.type in smaller
                and parted.intersection(inner.strokes)
                and rest.intersection(inner.strokes)
            ):
                ties += [(inner.type, side.intersection(inner.strokes), None) for side in (parted, rest)]
        return self.edit(tie=ties)

    def rename(self, group_id: str, name: str | None) -> Change:
        """Names an object for good. None hands the name back to the recogniser."""
        group = self._group(group_id)
        if group.type != "object":
            raise InkError(f"only an object has a name, and {group_id} is a {group.type}")
        if name is not None and (not isinstance(name, str) or not name.strip()):
            raise InkError(f"a name must be some text or None, not {name!r}")
        return self.edit(tie=[("object", group.strokes, name and name.strip())])

    def save(self) -> bytes:
        """The whole state, corrections included, as versioned JSON for `restore`."""
        settings = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in self._settings.items()}
        strokes = [SavedStroke.of(name, key, self._pipeline.strokes[key]) for name, key in self._keys.items()]
        state = SavedState(
            settings=settings,
            strokes=strokes,
            retired_ids=sorted(self._used_ids - self._keys.keys()),
            corrections=self._pipeline.corrections,
            groups={name: (group.type, group.strokes) for name, group in self._ledger.published.items()},
            last_group=self._ledger.last_number,
        )
        return encode_state(state)

    @classmethod
    def restore(cls, saved: bytes | str, **settings: Unpack[Settings]) -> Self:
        """The analyzer that `save` described. `settings`, such as the method, override the saved ones."""
        state = decode_state(saved)
        merged: Any = state.settings | settings
        live = cls(**merged)
        live._pipeline.corrections.restore(state.corrections, [stroke.key for stroke in state.strokes])
        live._ids = dict(enumerate(stroke.id for stroke in state.strokes))
        live._keys = {name: key for key, name in live._ids.items()}
        live._next_key = len(live._ids)
        live._used_ids = {*state.retired_ids, *live._keys}
        _check_size(len(live))
        live._pipeline.update(dict(enumerate(stroke.stroke() for stroke in state.strokes)), (), ())
        live._ledger.last_number = state.last_group
        for group_id, (level, members) in state.groups.items():
            grouped = live._pipeline.layers[level].first_of
            live._ledger.ids[level] |= {
                key: group_id for name in members if (key := live._keys[name]) in grouped
            }
        live._publish((), (), ())
        return live

    def _key(self, stroke_id: str) -> int:
        if stroke_id not in self._keys:
            raise InkError(f"there is no stroke {stroke_id!r}")
        return self._keys[stroke_id]

    def _group(self, group_id: str) -> Group[str]:
        if group_id not in self._ledger.published:
            raise InkError(f"there is no group {group_id!r}")
        return self._ledger.published[group_id]

    def _given_name(self, groups: list[Group[str]]) -> str | None:
        """The name that the user gave the first of these objects to have one."""
        keys = (self._keys[name] for group in groups if group.type == "object" for name in group.strokes)
        return self._pipeline.corrections.name_of(keys)

    def _members(self, name: str) -> list[int]:
        if name not in self._keys and name in self._ledger.published:
            return [self._keys[stroke_id] for stroke_id in self._group(name).strokes]
        return [self._key(name)]

    def _publish(self, changed: Iterable[int], added: tuple[str, ...], removed: tuple[str, ...]) -> Change:
        groups, gone = self._ledger.record(self._pipeline.layers, self._ids)
        return self._change(added, changed, groups, removed, gone)

    def _change(
        self,
        added: tuple[str, ...],
        keys: Iterable[int],
        groups: dict[str, Group[str]],
        removed: tuple[str, ...] = (),
        gone: tuple[str, ...] = (),
    ) -> Change:
        named = [(self._ids[key], key) for key in keys]
        kinds = {name: self._pipeline.kinds.of[key] for name, key in named}
        confidence = {name: self._pipeline.kinds.confidence[key] for name, key in named}
        return Change(added, kinds, confidence, groups, removed, gone)


def _check_size(strokes: int) -> None:
    if strokes > MAX_PAGE_STROKES:
        raise InkError(f"a page may have {MAX_PAGE_STROKES:,} strokes at most, and this one has {strokes:,}")
