import json
from dataclasses import replace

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


@pytest.fixture
def live():
    analyzer = inkwise.Analyzer()
    analyzer.edit(add=LINES)
    return analyzer


def test_stroke_by_stroke_ends_where_the_whole_page_does():
    live = inkwise.Analyzer()
    sizes = [len(live.add(line).groups) for line in LINES]
    whole = inkwise.analyze(LINES)
    assert live.analysis.kinds == whole.kinds
    found, wanted = ({(g.type, g.strokes) for g in each.groups} for each in (live.analysis, whole))
    assert len(found & wanted) >= 0.95 * len(wanted)
    assert np.median(sizes) <= 6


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
        {"remove": ["s1"], "tie": [("object", ["s2"], 7)]},
        {"remove": ["s1"], "tie": [("object", ["s2"], "\ud800")]},
        {"remove": ["s1"], "tie": [("figure", ["s2"], "cat")]},
        {"remove": ["s1"], "tie": [("word", ["s2"], {"role": "heading"})]},
        {"remove": ["s1"], "tie": [("line", ["s2"], {"cell": (-1, 0)})]},
        {"pin": {"s1": "drawing"}, "forget": ["nobody"]},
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


def test_a_lone_id_is_not_read_as_its_characters():
    live = inkwise.Analyzer()
    live.edit(add={"1": LINES[0], "2": LINES[1], "12": LINES[2]})
    assert live.edit(remove="12").removed_strokes == ("12",)


def test_what_lies_under_a_point_comes_smallest_first(live):
    label = next(block for block in live.groups.values() if block.label_of and len(block.strokes) > 3)
    found = live.at(*live.strokes[label.strokes[0]].points[0])
    assert [group.type for group in found] == ["word", "line", "block", "object", "figure"]
    assert found[3].id == label.label_of
    assert found[:3] == live.groups_of(label.strokes[0])[:3]
    assert live.at(-500, -500) == inkwise.Analyzer().at(0, 0) == []


def test_only_the_ink_of_a_connector_is_under_a_point():
    live = inkwise.Analyzer()
    live.add(inkwise.Stroke([(0, 0), (100, 100)], is_shape=True))
    assert [group.category for group in live.at(50, 52, reach=3) if group.type == "object"] == ["connector"]
    assert not [group for group in live.at(90, 10, reach=3) if group.type == "object"]


def test_a_lasso_takes_the_strokes_that_lie_mostly_inside():
    live = inkwise.Analyzer()
    live.edit(
        add={"most": [(2, 5), (12, 5)], "little": [(8, 6), (30, 6)], "dot": [(5, 5)], "far": [(50, 50)]}
    )
    square = [(0, 0), (10, 0), (10, 10), (0, 10)]
    twice_round = [*square, (-1, -1), (11, -1), (11, 11), (-1, 11)]
    assert live.within(square) == live.within(twice_round) == ["most", "dot"]
    assert live.within(square[:2]) == live.within([(0, 0)] * 4) == []


def test_groups_are_walked_by_id(live):
    walked = []
    for block in (group for group in live.groups.values() if group.type == "block"):
        for line in live.children(block.id):
            assert live.group(line.parent) == block
            walked += [word.id for word in live.children(line.id)]
    assert walked == [word.id for word in live.analysis.words]


def test_an_erased_stroke_comes_back_after_a_restore_to_its_place_and_corrections(live):
    house = group_of(live, "object", true_ids("house")[0]).strokes
    live.rename(group_of(live, "object", house[0]).id, "home")
    strokes = live.strokes
    live.remove(*house)
    live = inkwise.Analyzer.restore(live.save())
    live.edit(add={name: strokes[name] for name in reversed(house)})
    assert list(live.strokes) == list(strokes)
    home = group_of(live, "object", house[0])
    assert (home.name, home.strokes) == ("home", house)


def test_letting_go_of_a_pin_keeps_the_other_corrections(live):
    house, tree = (group_of(live, "object", true_ids(name)[0]) for name in ("house", "tree"))
    live.rename(tree.id, "oak")
    live.merge(house.id, tree.id)
    merged = group_of(live, "object", house.strokes[0])
    live.pin(merged.id, "drawing")
    live.pin(merged.id, None)
    assert (live.group(merged.id).name, live.group(merged.id).strokes) == ("oak", merged.strokes)
    live.forget(merged.id)
    assert [group_of(live, "object", old.strokes[0]).name for old in (house, tree)] == ["house", "tree"]


@pytest.mark.parametrize("cut", ["object", "figure"])
@pytest.mark.parametrize("side", [slice(1), slice(1, None)])
def test_the_name_stays_with_the_id_through_a_split(live, cut, side):
    house = true_ids("house")
    live.edit(tie=[("object", house, "home"), ("figure", house, "picture")])
    home, figure = (group_of(live, level, house[0]) for level in ("object", "figure"))
    live.split((home if cut == "object" else figure).id, house[side])
    assert (live.group(home.id).name, live.group(home.id).strokes) == ("home", tuple(house[1:]))
    assert group_of(live, "object", house[0]).name != "home"
    assert live.group(figure.id).name == "picture"


def test_later_writing_never_joins_two_corrected_blocks():
    line = max((g["strokes"] for g in PAGE.groups if g["type"] == "line"), key=len)
    live = inkwise.Analyzer(only="text")
    left, right = (live.edit(add=[LINES[index] for index in end]).added for end in (line[:6], line[-6:]))
    live.edit(tie=[("block", left, None), ("block", right, None)])
    for index in line[6:-6]:
        live.add(LINES[index])
    assert group_of(live, "block", left[0]) != group_of(live, "block", right[0])


def test_an_object_can_be_renamed_to_a_mark_and_back(live):
    house = group_of(live, "object", true_ids("house")[0])
    assert live.rename(house.id, "scribble").groups[house.id].category == "mark"
    back = live.rename(house.id, None).groups[house.id]
    assert (back.category, back.name) == ("thing", "house")


def test_a_lines_corrections_add_up_and_reach_the_whole_page_analysis(live):
    line = group_of(live, "line", "s20")
    live.retype(line.id, "typed")
    live.set_role(line.id, "formula")
    for analysis in (
        live.analysis,
        inkwise.analyze(live.analysis.page),
        inkwise.Analyzer.from_page(live.analysis.page).analysis,
    ):
        (typed,) = (each.to_dict() for each in analysis.lines if each.text)
        assert (typed["text"], typed["confidence"], typed["role"]) == ("typed", 1, "formula")
    live.retype(line.id, None)
    assert (live.group(line.id).text, live.group(line.id).role) == (None, "formula")
    live.set_role(line.id, "plain")
    assert live.group(line.id).role is None


def test_a_slow_result_lasts_while_its_strokes_do(live):
    def slow(page, _):
        page.lines.revise([replace(line, text="read") for line in page.lines])

    live._live._pipeline.run(slow)
    line = group_of(live, "line", "s20")
    live.pin("s20", "text")
    assert {line.text for line in live.analysis.lines} == {"read"}
    live.replace("s20", LINES[19] + 0.1)
    assert [each.id for each in live.analysis.lines if each.text is None] == [line.id]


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
