"""A page under edit: the pipeline with ids, undo and saved state. `Analyzer` checks what it is given."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Self

from inkwise.analysis import Change, Group
from inkwise.engine import insets
from inkwise.engine.correcting import corrections_from, listed
from inkwise.engine.history import History, revert_groups, verdicts_before
from inkwise.engine.ids import GroupIds, StrokeIds
from inkwise.engine.pipeline import Pipeline
from inkwise.engine.results import in_order, published
from inkwise.engine.state import SavedState, SavedStroke
from inkwise.ink import Stroke
from inkwise.settings import Settings
from inkwise.store.corrections import Corrections
from inkwise.store.layers import Found, Link, mapped_links
from inkwise.store.page import Edit

SPARE_KEYS = 10_000  # arrays have a row for each key, so the page is rebuilt once most keys are unused


class LivePage:
    def __init__(self, settings: Settings, corrections: Corrections | None = None) -> None:
        self.settings = settings
        self._pipeline = Pipeline(settings, corrections or Corrections())
        self.page, self.text = self._pipeline.page, self._pipeline.text
        self.stroke_ids, self.group_ids = StrokeIds(), GroupIds(self.page.layers)
        self._history = History()

    @property
    def is_wasteful(self) -> bool:
        ids = self.stroke_ids
        return ids.next_key > 2 * (len(ids.keys) + len(ids.erased)) + SPARE_KEYS

    def published(self, groups: Iterable[Found]) -> dict[str, Group[str]]:
        ids = self.group_ids.by_stroke
        return {self.group_ids.of(group): published(group, self.stroke_ids.ids, ids, ids) for group in groups}

    def snapshot(self) -> Change:
        keys = sorted(self.page.strokes)
        return self._change(keys, in_order(self.page), added=[self.stroke_ids.ids[key] for key in keys])

    def apply(
        self, new_keys: Mapping[str, int], strokes: Mapping[int, Stroke], erased: Mapping[int, str]
    ) -> Change:
        """Makes an edit whose corrections are in the store already. `strokes` are new or have new points."""
        page, ids = self.page, self.stroke_ids
        edit = Edit(strokes, page.strokes.keys() & {*strokes, *erased})
        is_return = not ids.erased.keys().isdisjoint(new_keys) and not page.corrections.touched
        undone = self._history.take_undone(page, edit) if is_return else []
        replaced = {key: page.strokes.get(key) for key in (*strokes, *erased)}
        ids.add(new_keys)
        page.corrections.erased.update(erased)
        for key in ids.erase(erased):
            page.corrections.drop(key)
        if undone:
            self._pipeline.update(edit, verdicts_before(undone, page, edit))
            groups, gone = self.group_ids.record(revert_groups(undone, page))
        else:
            self._pipeline.update(edit)
            groups, gone = self.group_ids.record({})
            self._history.record(page, edit, replaced, self.group_ids.lost)
        news = sorted(page.strokes.keys() & {*edit.verdicts_before, *edit.corrected})
        return self._change(news, groups, new_keys, erased.values(), gone)

    def read(self, limit: int | None) -> Change:
        self._pipeline.run(lambda page, edit: self.text.read(limit))
        groups, gone = self.group_ids.record({})
        self._history.record(self.page, Edit(), {}, self.group_ids.lost)
        return self._change((), groups, removed_groups=gone)

    def saved(self, settings: dict[str, Any]) -> SavedState:
        """With the keys numbered afresh, from 0."""
        page, ids = self.page, self.stroke_ids
        keys = sorted([*ids.ids, *ids.erased.values()])
        places = {key: place for place, key in enumerate(keys)}
        return SavedState(
            settings=settings,
            strokes=[
                SavedStroke.of(ids.ids[key], places[key], stroke, (page.kinds[key], page.confidence[key]))
                for key, stroke in sorted(page.strokes.items())
            ],
            erased={stroke_id: places[key] for stroke_id, key in ids.erased.items()},
            corrections=listed(page.corrections, keys),
            groups=[group.to_dict() for group in self.published(in_order(page)).values()],
            last_stroke=ids.last_number,
            last_group=self.group_ids.last_number,
            insets=insets.to_json(page.insets),
        )

    @classmethod
    def restored(
        cls,
        state: SavedState,
        strokes: list[Stroke],
        settings: Settings,
        groups: list[Group[str]],
        is_exact: bool,
    ) -> Self:
        """The stages see the ink again, to be ready for edits. If `is_exact`, the saved result stands."""
        count = len(state.strokes) + len(state.erased)
        live = cls(settings, corrections_from(state.corrections, count))
        page, ids = live.page, live.stroke_ids
        ids.add({saved.id: saved.key for saved in state.strokes})
        ids.erased, ids.next_key, ids.last_number = dict(state.erased), count, state.last_stroke
        page.corrections.erased.update(state.erased.values())
        page.insets = insets.from_json(state.insets)
        edit = Edit({saved.key: stroke for saved, stroke in zip(state.strokes, strokes, strict=True)})
        verdicts = {saved.key: saved.verdict for saved in state.strokes if saved.verdict}
        live._pipeline.update(edit, verdicts if is_exact else None)
        if is_exact:
            found = _as_found(groups, ids.keys)
            for type, layer in page.layers.items():
                layer.replace(page.strokes, [group for group in found if group.type == type])
        for group in groups:  # so that each inherits its id
            grouped = page.layers[group.type].first_of.keys() & map(ids.key, group.strokes)
            live.group_ids.by_stroke[group.type] |= dict.fromkeys(grouped, str(group.id))
        live.group_ids.last_number = state.last_group
        live.group_ids.record({})
        return live

    def compacted(self) -> Self:
        """The same page and result, without the room that long-erased strokes took."""
        strokes = [stroke for _, stroke in sorted(self.page.strokes.items())]
        groups = list(self.published(in_order(self.page)).values())
        return self.restored(self.saved({}), strokes, self.settings, groups, is_exact=True)

    def _change(
        self,
        keys: Iterable[int],
        groups: Iterable[Found],
        added: Iterable[str] = (),
        removed_strokes: Iterable[str] = (),
        removed_groups: Iterable[str] = (),
    ) -> Change:
        named = [(self.stroke_ids.ids[key], key) for key in keys]
        kinds = {stroke_id: self.page.kinds[key] for stroke_id, key in named}
        confidence = {stroke_id: self.page.confidence[key] for stroke_id, key in named}
        return Change(
            tuple(added),
            kinds,
            confidence,
            self.published(groups),
            tuple(removed_strokes),
            tuple(removed_groups),
        )


def _as_found(groups: list[Group[str]], keys: Mapping[str, int]) -> list[Found]:
    parts = {group.id: tuple(sorted(keys[stroke_id] for stroke_id in group.strokes)) for group in groups}
    links = {group.id: Link(group.type, parts[group.id][0]) for group in groups}
    found: list[Found] = groups
    return [
        replace(group, strokes=parts[group.id], id=None, parent=None, **mapped_links(group, links.get))
        for group in found
    ]
