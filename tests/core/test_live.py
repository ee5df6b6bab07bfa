import json

import numpy as np
import pytest

import inkwise
from inkwise.example import example_page
from inkwise.graph.network import GraphNetwork
from inkwise.graph.regions import LARGE

PAGE = example_page()
LINES = [stroke.points for stroke in PAGE.strokes]


def true_ids(name):
    return [
        f"s{index + 1}" for group in PAGE.groups if group.get("name") == name for index in group["strokes"]
    ]


def group_of(live, level, stroke_id):
    return next(g for g in live.snapshot().groups.values() if g.type == level and stroke_id in g.strokes)


class Mirror:
    """A client that knows only the changes."""

    def __init__(self):
        self.kinds, self.groups, self.retired = {}, {}, set()

    def apply(self, change):
        for stroke_id in change.removed_strokes:
            del self.kinds[stroke_id]
        for group_id in change.removed_groups:
            del self.groups[group_id]
        self.retired.update(change.removed_groups)
        assert self.retired.isdisjoint(change.groups)
        self.kinds |= {name: (kind, change.confidence[name]) for name, kind in change.kinds.items()}
        self.groups |= change.groups

    def check(self, live):
        analysis = live.analysis
        ids, groups = analysis.stroke_ids, analysis.groups
        assert self.kinds == dict(
            zip(ids, zip(analysis.kinds, analysis.confidence, strict=True), strict=True)
        )
        assert self.groups.keys() == {group.id for group in groups}
        for group in groups:
            seen = self.groups[group.id]
            assert (seen.name, seen.box) == (group.name, group.box)
            assert seen.strokes == tuple(ids[index] for index in group.strokes)
            for link in ("parent", "from_", "to", "label_of"):
                target = getattr(group, link)
                assert getattr(seen, link) == (None if target is None else groups[target].id)
            if group.parent is not None:
                assert set(group.strokes) <= set(groups[group.parent].strokes)
        for level, kind in (("word", "text"), ("line", "text"), ("block", "text"), ("object", "drawing")):
            held = sorted(stroke for group in groups if group.type == level for stroke in group.strokes)
            assert held == [index for index, found in enumerate(analysis.kinds) if found == kind]


@pytest.fixture
def live():
    analyzer = inkwise.Analyzer()
    analyzer.edit(add=LINES)
    return analyzer


def test_stroke_by_stroke_ends_where_the_whole_page_does():
    live, mirror, sizes = inkwise.Analyzer(), Mirror(), []
    for line in LINES:
        mirror.apply(change := live.add(line))
        sizes.append(len(change.groups))
    mirror.check(live)
    whole = inkwise.analyze(LINES)
    assert live.analysis.kinds == whole.kinds
    found, wanted = ({(g.type, g.strokes) for g in each.groups} for each in (live.analysis, whole))
    assert len(found & wanted) >= 0.95 * len(wanted)
    assert np.median(sizes) <= 6


@pytest.mark.parametrize(("method", "seed"), [("default", 0), ("default", 1), ("default", 2), ("paper", 3)])
@pytest.mark.parametrize("large", [None, 4])
def test_changes_mirror_any_run_of_edits(method, seed, large, monkeypatch):
    for module in ("graph.regions", "store.layers", "stages.figures.figures") if large else ():
        monkeypatch.setattr(f"inkwise.{module}.LARGE", large)
    rng, live, mirror = np.random.default_rng(seed), inkwise.Analyzer(method=method), Mirror()
    mirror.apply(live.edit(add=LINES[70:]))
    for _ in range(70):
        ids, groups = list(live.strokes), list(live.snapshot().groups.values())
        stroke, group = ids[rng.integers(len(ids))], groups[rng.integers(len(groups))]
        other = [g for g in groups if g.type == group.type][0 if rng.random() < 0.5 else -1]
        match rng.integers(7):
            case 0:
                change = live.add(LINES[rng.integers(len(LINES))] + rng.normal(0, 20, 2))
            case 1:
                change = live.remove(stroke)
            case 2:
                change = live.replace(stroke, live.strokes[stroke].points + rng.normal(0, 60, 2))
            case 3:
                change = live.pin(stroke, ["text", "drawing", None][rng.integers(3)])
            case 4 if other is not group:
                change = live.merge(group.id, other.id)
                assert set(group.strokes + other.strokes) <= set(
                    group_of(live, group.type, group.strokes[0]).strokes
                )
            case 5 if len(group.strokes) > 1:
                change = live.split(group.id, group.strokes[:1])
                assert group.strokes[-1] not in group_of(live, group.type, group.strokes[0]).strokes
            case _:
                change = live.edit(add=[LINES[rng.integers(70)]], remove=[stroke])
        mirror.apply(change)
        mirror.check(live)
    mirror.apply(live.clear())
    mirror.check(live)
    mirror.apply(live.add(LINES[0]))


def test_a_group_keeps_its_id_as_it_grows():
    live = inkwise.Analyzer(only="text")
    live.edit(add=LINES[:3])
    before = group_of(live, "line", "s1")
    live.add(LINES[3])
    after = group_of(live, "line", "s1")
    assert (after.id, len(after.strokes)) == (before.id, 4)


@pytest.mark.parametrize(
    "edit",
    [
        {"add": [[(0, 0)], [(0, np.nan)]]},
        {"add": {"s1": [(0, 0)]}},
        {"add": {7: [(0, 0)]}},
        {"remove": ["s1", "nobody"]},
        {"remove": ["s1"], "replace": {"s2": [(0, 0), (1,)]}},
        {"remove": ["s1"], "replace": {"s1": [(0, 0)]}},
        {"remove": ["s1"], "pin": {"s2": "ink"}},
        {"remove": ["s1"], "tie": [("chapter", ["s2"], None)]},
    ],
)
def test_a_refused_edit_changes_nothing(live, edit):
    before = live.save(), live.analysis
    with pytest.raises(inkwise.InkError):
        live.edit(**edit)
    assert (live.save(), live.analysis) == before


def test_a_new_stroke_never_gets_a_used_id(live):
    live.remove("s1")
    live.clear()
    restored = inkwise.Analyzer.restore(live.save())
    assert restored.add(LINES[0]).added == (f"s{len(LINES) + 1}",)


def test_a_callers_buffer_is_copied():
    live, buffer = inkwise.Analyzer(), np.array([[0.0, 0], [5, 5]])
    live.add(buffer, id="a")
    buffer += 100
    assert live.strokes["a"].box == (0, 0, 5, 5)


def test_corrections_last_through_later_strokes_and_a_restore(live):
    house, tree, sun = true_ids("house"), true_ids("tree"), true_ids("sun")
    live.pin("s20", "drawing")
    live.merge(group_of(live, "object", house[0]).id, group_of(live, "object", tree[0]).id)
    live.rename(group_of(live, "object", house[0]).id, "home")
    live.split(group_of(live, "object", sun[0]).id, sun[:1])
    live.remove("s3")
    for line in LINES[-12:]:
        live.add(line + 3)
    restored = inkwise.Analyzer.restore(live.save())
    for analyzer in (live, restored):
        home = group_of(analyzer, "object", house[0])
        assert (home.name, home.id) == ("home", group_of(live, "object", house[0]).id)
        assert tree[0] in home.strokes
        assert sun[1] not in group_of(analyzer, "object", sun[0]).strokes
        assert analyzer.snapshot().kinds["s20"] == "drawing"
    assert restored.analysis.stroke_ids == live.analysis.stroke_ids


def test_a_pin_informs_its_neighbours():
    live = inkwise.Analyzer()
    ring = np.column_stack([np.cos(turn := np.linspace(0, 6.3, 30)), np.sin(turn)])
    live.edit(add={"a": ring, "b": np.add(ring, (2.2, 0)), "c": np.add(ring, (4.4, 0))})
    chances = []
    for kind in ("text", "drawing"):
        live.edit(pin={"a": kind, "c": kind})
        state = live.snapshot()
        chances.append(state.confidence["b"] if state.kinds["b"] == "text" else 1 - state.confidence["b"])
    assert chances[0] > chances[1]


def test_a_version_1_state_opens():
    saved = {
        "version": 1,
        "settings": {"only": "drawing"},
        "strokes": [{"id": "a", "key": 4, "points": [[0, 0], [9, 9]], "t": [0, 8], "colour": "#102030"}],
        "retired_ids": ["gone"],
        "corrections": {
            "pins": {"4": "drawing"},
            "ties": {"object": {"4": 1}},
            "names": {"1": "stick"},
            "last_tie": 1,
        },
        "groups": {"object-7": ["object", ["a"]]},
        "last_group": 7,
    }
    live = inkwise.Analyzer.restore(json.dumps(saved))
    assert [(group.id, group.name) for group in live.analysis.objects] == [("object-7", "stick")]
    assert (live.strokes["a"].colour, live.strokes["a"].t.tolist()) == ("#102030", [0, 8])


@pytest.mark.parametrize(("saved", "cause"), [(b"{", "not a saved"), (b'{"version": 99}', "newer inkwise")])
def test_a_bad_state_is_refused(saved, cause):
    with pytest.raises(inkwise.InkError, match=cause):
        inkwise.Analyzer.restore(saved)


@pytest.fixture
def long_block():
    """A live column of one line written over and over, and each line's ids."""
    line = max((g["strokes"] for g in PAGE.groups if g["type"] == "line"), key=len)
    height = np.ptp(np.vstack([LINES[index] for index in line])[:, 1])
    live = inkwise.Analyzer(only="text")
    rows = [live.edit(add=[LINES[i] + (0, 1.2 * height * row) for i in line]).added for row in range(40)]
    assert [len(block.strokes) for block in live.analysis.blocks] == [len(live)]
    assert len(live) > 2 * LARGE
    return live, rows


def test_an_edit_inside_a_large_block_regroups_only_what_is_near(long_block, monkeypatch):
    (live, rows), sizes, cluster = long_block, [], GraphNetwork.cluster

    def counted(self, level, keys, *rest, **options):
        sizes.append(len(keys))
        return cluster(self, level, keys, *rest, **options)

    monkeypatch.setattr(GraphNetwork, "cluster", counted)
    live.remove(rows[20][3])
    assert max(sizes) < len(live) / 2
    assert [len(block.strokes) for block in live.analysis.blocks] == [len(live)]


def test_erasing_its_middle_cuts_a_large_block_in_two(long_block):
    live, rows = long_block
    for row in rows[17:23]:
        for stroke_id in row:
            live.remove(stroke_id)
    assert [len(block.strokes) for block in live.analysis.blocks] == [len(live) // 2] * 2
