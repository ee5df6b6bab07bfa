import json

import numpy as np
import pytest

import inkwise
from inkwise.example import example_page
from inkwise.formats.pages import page_to_dict
from inkwise.geometry.pen import Pen
from inkwise.knowledge import own_words
from inkwise.knowledge.edgel import EdgelIndex, Tagged, build_index
from inkwise.knowledge.vocabulary import known_names


def sigil(seed, at=(0, 0)):
    """A ring, a cross and a triangle in a row, far enough apart to be three objects."""
    pen = Pen(np.random.default_rng(seed))
    lines = [
        pen.ellipse((0, 0), 20, 20),
        pen.line((50, -20), (90, 20)),
        pen.line((90, -20), (50, 20)),
        pen.path([(140, -20), (120, 20), (160, 20), (140, -20)]),
    ]
    return [line + at for line in lines]


def named(analysis):
    return [(group.strokes, group.name) for group in analysis.objects]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "index"
    build_index([Tagged(sigil(seed), ("sigil",)) for seed in range(5)], folder)
    return folder


def test_an_index_gathers_and_names_its_symbols(index):
    strokes = sigil(10) + sigil(11, (60, 200))
    assert len(inkwise.analyze(strokes, only="drawing").objects) > 2
    expected = [((0, 1, 2, 3), "sigil"), ((4, 5, 6, 7), "sigil")]
    assert named(inkwise.analyze(strokes, only="drawing", index=index)) == expected
    live = inkwise.Analyzer(only="drawing", index=index)
    for stroke in strokes:
        live.add(stroke)
    assert named(live.analysis) == expected


@pytest.mark.parametrize("method", ["default", "proximity"])
def test_it_leaves_the_shipped_names_to_everything_else(index, method):
    strokes = example_page().strokes
    assert named(inkwise.analyze(strokes, method=method, index=index)) == named(
        inkwise.analyze(strokes, method=method)
    )
    assert {"house", "sigil"} <= set(known_names(index))


def test_a_users_own_rename_comes_first_and_erasing_takes_the_word_away(index):
    live = inkwise.Analyzer(only="drawing", index=index)
    ids = live.edit(add=sigil(10)).added
    live.rename(live.analysis.objects[0].id, "seal")
    assert named(live.analysis) == [((0, 1, 2, 3), "seal")]
    live.forget(*ids)
    assert named(live.analysis) == [((0, 1, 2, 3), "sigil")]
    live.edit(remove=ids[1:])
    assert named(live.analysis) == [((0,), "ellipse")]


def test_it_wins_over_a_shipped_name_but_not_over_geometry(tmp_path):
    page = example_page()
    objects = inkwise.analyze(page.strokes).objects
    renamed = {"house": "home", "rectangle": "diamond"}
    drawings = [
        Tagged([page.strokes[n].points for n in group.strokes], (renamed[group.name],))
        for group in objects
        if group.name in renamed
    ]
    build_index(drawings, tmp_path / "index")
    names = [group.name for group in inkwise.analyze(page.strokes, index=tmp_path / "index").objects]
    assert names == ["home" if group.name == "house" else group.name for group in objects]


def test_a_symbol_at_the_end_of_a_line_is_not_taken_for_its_arrowhead(tmp_path):
    def gate(seed):
        pen = Pen(np.random.default_rng(seed))
        sides = [pen.curve([(0, 25 * side), (35, 18 * side), (55, 0)]) for side in (-1, 1)]
        return [pen.curve([(0, -25), (10, 0), (0, 25)]), *sides]

    build_index([Tagged(gate(seed), ("gate",)) for seed in range(5)], tmp_path / "index")
    found = inkwise.analyze([*gate(9), [(-200, 0), (8, 0)]], only="drawing", index=tmp_path / "index")
    assert named(found)[0] == ((0, 1, 2), "gate")


def test_a_large_index_names_through_its_edgels(index, monkeypatch):
    monkeypatch.setattr(own_words, "SMALL", 2)
    margins, chances = own_words.own_words(index).match([sigil(10), sigil(10)[:1]])
    assert margins[0] > 0 > margins[1]
    assert chances[0].tolist() == [1]


def test_a_rebuilt_index_is_read_again(tmp_path):
    for word in ("sigil", "seal"):
        build_index([Tagged(sigil(0), (word,))], tmp_path / "index", force=True)
        assert inkwise.analyze(sigil(0), only="drawing", index=tmp_path / "index").objects[0].name == word


def page(name, **fields):
    groups = [{"type": "object", "name": name, "strokes": [0, 1, 2, 3]}]
    return json.dumps({"strokes": [line.tolist() for line in sigil(0)], "groups": groups, **fields})


def test_an_index_of_one_split(command, tmp_path):
    (tmp_path / "set.jsonl").write_text(page("seen", split="train") + "\n" + page("unseen", split="test"))
    build = "index", "build", tmp_path / "set.jsonl", "-o", tmp_path / "index", "--split"
    assert "in its split 'tarin'" in command(*build, "tarin").stderr
    assert command(*build, "train").returncode == 0
    assert EdgelIndex.open(tmp_path / "index").words == ["seen"]


def test_of_a_corrected_page_only_the_users_names_are_taken(command, tmp_path):
    corrections = [{"type": "object", "name": "plus", "strokes": [1, 2]}]
    (tmp_path / "canvas.jsonl").write_text(page("a guess", corrections=corrections))
    assert command("index", "build", tmp_path / "canvas.jsonl", "-o", tmp_path / "index").returncode == 0
    assert [(d.words, len(d.lines)) for d in EdgelIndex.open(tmp_path / "index").drawings()] == [
        (("plus",), 2)
    ]


def test_a_few_corrected_drawings_name_the_next(command, tmp_path):
    live = inkwise.Analyzer(only="drawing")
    for seed in range(3):
        ids = live.edit(add=sigil(seed, (0, 400 * seed))).added
        parts = {group.id for stroke in ids for group in live.groups_of(stroke) if group.type == "object"}
        if len(parts) > 1:
            live.merge(*parts)
        live.rename(next(group.id for group in live.groups_of(ids[0]) if group.type == "object"), "sigil")
    (tmp_path / "canvas.jsonl").write_text(json.dumps(page_to_dict(live.analysis.page, live.analysis)))
    assert command("index", "build", tmp_path / "canvas.jsonl", "-o", tmp_path / "index").returncode == 0
    found = inkwise.analyze(sigil(10), only="drawing", index=tmp_path / "index")
    assert named(found) == [((0, 1, 2, 3), "sigil")]
