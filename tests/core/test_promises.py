"""Seeded random edits, checked against the whole-page result and every promise in docs/api.md."""

import copy
import random
from dataclasses import replace

import numpy as np
import pytest

import inkwise
from inkwise.analysis import FIGURE_NAMES, GROUP_TYPES, LINK_FIELDS, MARK_NAMES, ROLES
from inkwise.example import example_page

LINES = [stroke.points for stroke in example_page().strokes]


class Client:
    """Edits at random. It knows the page only from the changes, and remembers what it has corrected."""

    def __init__(self, seed, **settings):
        self.random, self.live = random.Random(seed), inkwise.Analyzer(**settings)
        self.kinds, self.groups, self.used = {}, {}, set()
        self.claims = []  # the strokes that a correction is about, and a check that it holds
        self.apply(self.live.edit(add=LINES[70:]))

    def apply(self, change, is_undo=False):
        for stroke_id in change.removed_strokes:
            del self.kinds[stroke_id]
        assert is_undo or self.used.isdisjoint(change.groups.keys() - self.groups.keys())
        for group_id in change.removed_groups:
            del self.groups[group_id]
        self.kinds |= {name: (kind, change.confidence[name]) for name, kind in change.kinds.items()}
        self.groups |= change.groups
        self.used |= change.groups.keys()

    def holder(self, type, stroke_id):
        return next((g for g in self.groups.values() if g.type == type and stroke_id in g.strokes), None)

    def any_stroke(self):
        return self.random.choice(list(self.live.strokes))

    def any_group(self, *types):
        type = self.random.choice(sorted({g.type for g in self.groups.values()} & set(types or GROUP_TYPES)))
        return self.random.choice([group for group in self.live.groups.values() if group.type == type])

    def claim(self, strokes, holds=lambda: True):
        """A later correction of the same strokes may overrule an earlier one."""
        self.claims = [claim for claim in self.claims if claim[0].isdisjoint(strokes)]
        self.claims.append((set(strokes), holds))

    def offset(self, spread):
        return [self.random.gauss(0, spread) for _ in "xy"]

    def add(self):
        self.apply(self.live.add(self.random.choice(LINES) + self.offset(20)))

    def move(self):
        stroke_id = self.any_stroke()
        self.apply(self.live.replace(stroke_id, self.live.strokes[stroke_id].points + self.offset(60)))

    def erase(self):
        self.claim([stroke_id := self.any_stroke()])
        self.apply(self.live.remove(stroke_id))

    def erase_and_undo(self):
        before, strokes = self.live.snapshot(), self.live.strokes
        erased = self.any_group("word", "object").strokes
        for stroke_id in erased:
            self.apply(self.live.remove(stroke_id))
        one_by_one = [[stroke_id] for stroke_id in reversed(erased)]
        for some in self.random.choice([[erased], one_by_one]):
            self.apply(self.live.edit(add={name: strokes[name].points for name in some}), is_undo=True)
        assert self.live.snapshot() == before

    def erase_draw_and_undo(self):
        stroke_id, strokes = self.any_stroke(), self.live.strokes
        self.apply(self.live.remove(stroke_id))
        self.add()
        self.apply(self.live.add(strokes[stroke_id], id=stroke_id))
        assert list(self.live.strokes)[:-1] == list(strokes)

    def pin(self):
        stroke_id, kind = self.any_stroke(), self.random.choice(["text", "drawing"])
        self.apply(self.live.pin(stroke_id, kind))
        self.claim([stroke_id], lambda: self.kinds[stroke_id] == (kind, 1))

    def unpin(self):
        group = self.any_group()
        self.apply(self.live.pin(group.id, None))
        self.claims = [claim for claim in self.claims if len(claim[0]) > 1]

    def forget(self):
        self.claim((group := self.any_group()).strokes)
        self.apply(self.live.forget(group.id))

    def merge(self):
        one = self.any_group()
        other = self.any_group(one.type)
        if one.id != other.id:
            strokes = {*one.strokes, *other.strokes}
            self.apply(self.live.merge(one.id, other.id))
            self.claim(strokes, lambda: strokes <= set(self.holder(one.type, one.strokes[0]).strokes))

    def split(self):
        group = self.any_group()
        if len(group.strokes) > 1:
            parted = set(self.random.sample(group.strokes, self.random.randrange(1, len(group.strokes))))
            sides = parted, set(group.strokes) - parted
            self.apply(self.live.split(group.id, parted))

            def holds():
                found = [set(self.holder(group.type, min(side)).strokes) for side in sides]
                return [strokes.intersection(group.strokes) for strokes in found] == list(sides)

            self.claim(group.strokes, holds)

    def label(self):
        group, live = self.any_group("line", "object", "figure"), self.live
        field, correct, values = self.random.choice(
            {
                "line": [("text", live.retype, ["typed"]), ("role", live.set_role, ROLES)],
                "object": [("name", live.rename, ["gnu", "rectangle", *MARK_NAMES[:2]])],
                "figure": [("name", live.rename, FIGURE_NAMES)],
            }[group.type]
        )
        self.apply(correct(group.id, value := self.random.choice(values)))
        self.claim(group.strokes, lambda: getattr(self.holder(group.type, group.strokes[0]), field) == value)

    def reload(self):
        restored = inkwise.Analyzer.restore(saved := self.live.save())
        assert restored.snapshot() == self.live.snapshot()
        assert restored.save() == saved
        self.live = restored

    def check(self):
        analysis = self.live.analysis
        ids, groups = analysis.stroke_ids, analysis.groups
        assert self.kinds == {name: (analysis.kinds[i], analysis.confidence[i]) for i, name in enumerate(ids)}
        assert self.groups == self.live.groups == {group.id: by_id(group, analysis) for group in groups}
        for type, rules in GROUP_TYPES.items():
            held = sorted(stroke for group in groups if group.type == type for stroke in group.strokes)
            wanted = [i for i, kind in enumerate(analysis.kinds) if kind == rules.kind]
            assert held == (wanted if rules.kind else sorted(set(held)))
            holders = {stroke: group.id for group in groups if group.type == type for stroke in group.strokes}
            for inner in (group for group in groups if group.type in rules.holds):
                assert len(set(map(holders.get, inner.strokes))) == 1, (inner.id, type)
        assert all(group.category for group in analysis.objects)
        assert all(line.baseline for line in analysis.lines)
        for strokes, holds in self.claims:
            assert holds(), (holds.__qualname__, strokes)


def by_id(group, analysis):
    def named(value):
        if isinstance(value, tuple):
            return tuple(map(named, value))
        return None if value is None else analysis.groups[value].id

    links = {name: named(getattr(group, name)) for name in ("parent", *LINK_FIELDS)}
    return replace(group, strokes=tuple(analysis.stroke_ids[i] for i in group.strokes), **links)


EDITS = ["add", "add", "move", "erase", "erase_and_undo", "erase_draw_and_undo"]
CORRECTIONS = ["pin", "unpin", "forget", "merge", "merge", "split", "split", "label", "label"]


def run(client, steps, actions):
    for _ in range(steps):
        getattr(client, client.random.choice(actions))()
        client.check()


@pytest.mark.parametrize(
    ("seed", "method", "large"),
    [(0, "default", None), (1, "default", None), (2, "default", 4), (3, "paper", 4)],
)
def test_every_promise_holds_through_any_run_of_edits(seed, method, large, monkeypatch):
    for module in ("graph.regions", "store.layers") if large else ():
        monkeypatch.setattr(f"inkwise.{module}.LARGE", large)
    client = Client(seed, method=method)
    run(client, 20 if method == "paper" else 70, [*EDITS, *CORRECTIONS, "reload"])
    client.claims = []
    client.apply(client.live.clear())
    client.add()
    client.check()


@pytest.mark.parametrize("actions", [EDITS, EDITS + CORRECTIONS], ids=["edits", "corrections too"])
def test_edits_end_near_the_whole_page_result(actions):
    kinds_agree, groups_agree = [], []
    for seed in range(4, 9):  # one stroke that is in doubt can change a dozen groups of so small a page
        run(client := Client(seed), 30, actions)
        live = client.live.analysis
        whole = inkwise.analyze(live.page)
        kinds_agree += [one == other for one, other in zip(live.kinds, whole.kinds, strict=True)]
        found = {(group.type, group.strokes) for group in live.groups}
        groups_agree += [(group.type, group.strokes) in found for group in whole.groups]
    assert np.mean(kinds_agree) >= 0.97
    assert np.mean(groups_agree) >= 0.85


def test_a_long_session_stays_small_and_changes_nothing_by_it(monkeypatch):
    monkeypatch.setattr("inkwise.engine.ids.ERASED_KEPT", 5)
    monkeypatch.setattr("inkwise.engine.live.SPARE_KEYS", 0)
    client = Client(5)
    run(client, 10, CORRECTIONS)
    size, sizes = len(client.live), []
    for _ in range(8):
        client.apply(change := client.live.edit(add=[line + 5000 for line in LINES[:70]]))
        client.check()
        client.apply(client.live.remove(*change.added))
        sizes.append(client.live._live.stroke_ids.next_key)
    client.check()
    assert max(sizes) <= 2 * (size + 140) + 70 < size + 8 * 70
    assert client.live.add(LINES[0]).added == (f"s{size + 8 * 70 + 1}",)


def test_changing_a_result_changes_nothing_else():
    live = Client(0).live
    before = copy.deepcopy(live.snapshot())
    for group in (*live.snapshot().groups.values(), *live.analysis.groups):
        if group.geometry:
            group.geometry["points"][0][0] = -1
    assert live.snapshot() == before
