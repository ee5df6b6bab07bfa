"""Reading through `analyze` and on a live page."""

import json

import numpy as np
import pytest

import inkwise
from inkwise.example import example_page

PAGE = example_page()
TRUE_LINES = [row for group in PAGE.groups if "text" in group for row in group["text"].split("\n")]


def line_saying(live, start):
    (line,) = (g for g in live.groups.values() if g.type == "line" and (g.text or "").startswith(start))
    return line


@pytest.fixture
def live(reader):
    live = inkwise.Analyzer.from_page(PAGE)
    live.read()
    return live


def test_every_line_is_read_and_every_word_has_its_own_strokes(reader):
    analysis = inkwise.analyze(PAGE, read=True)
    assert sorted(line.text for line in analysis.lines) == sorted(TRUE_LINES)
    true_words = [tuple(group["strokes"]) for group in PAGE.groups if group["type"] == "word"]
    expected = dict(zip(true_words, " ".join(TRUE_LINES).split(), strict=True))
    assert {word.strokes: word.text for word in analysis.words} == expected
    assert all(0.5 < line.confidence <= 1 for line in analysis.lines)


def test_nothing_is_read_unless_asked(reader):
    assert all("text" not in group for group in inkwise.analyze(PAGE).to_dict()["groups"])
    live = inkwise.Analyzer(read=True)
    assert all(group.text is None for group in live.edit(add=PAGE.strokes).groups.values())
    assert live.unread == len(TRUE_LINES)


def test_changes_from_reading_keep_a_mirror_exact(reader):
    live = inkwise.Analyzer.from_page(PAGE)
    mirror = dict(live.snapshot().groups)
    for left in range(live.unread, 0, -4):
        assert live.unread == left
        change = live.read(4)
        mirror = {
            id: group for id, group in mirror.items() if id not in change.removed_groups
        } | change.groups
    assert mirror == live.groups
    assert live.read() == inkwise.Change()


def test_an_edit_makes_only_its_own_line_unread(live):
    line = line_saying(live, "plant")
    live.remove(*live.children(line.id)[-1].strokes)
    assert (live.unread, live.group(line.id).text) == (1, None)
    assert live.read().groups[line.id].text == "plant the beans by the"


def test_a_retyped_line_stays_so_and_its_words_follow(live):
    line = line_saying(live, "plant")
    live.retype(line.id, "Plant the peas by the shed")
    live.read()
    for page in (live, inkwise.Analyzer.restore(live.save())):
        assert (page.unread, page.group(line.id).confidence) == (0, 1)
        assert [word.text for word in page.children(line.id)] == ["Plant", "the", "peas", "by", "the", "shed"]
    live.retype(line.id, None)
    live.read()
    assert live.group(line.id).text == "plant the beans by the shed"


def test_a_formula_gets_no_words(live):
    line = line_saying(live, "plant")
    live.set_role(line.id, "formula")
    live.read()
    assert live.group(line.id).to_dict()["text"] is None
    assert {word.text for word in live.children(line.id)} == {None}


def test_without_a_reader_the_page_stays_as_it_was():
    live = inkwise.Analyzer.from_page(PAGE)
    before = live.groups
    with pytest.raises(inkwise.NoReader):
        live.read()
    assert (live.groups, live.unread) == (before, len(TRUE_LINES))


def test_a_saved_page_cannot_name_a_reader(reader):
    saved = json.loads(inkwise.Analyzer(reader=reader, language="de").save())
    assert saved["settings"]["language"] == "de"
    assert "reader" not in saved["settings"]
    saved["settings"]["reader"] = "someone/something"
    with pytest.raises(inkwise.InkError, match="unknown setting 'reader'"):
        inkwise.Analyzer.restore(json.dumps(saved))


def test_scrawl_gets_no_words(reader):
    rng = np.random.default_rng(0)
    walks = rng.normal(0, 5, (8, 14, 12, 2)).cumsum(axis=2)
    strokes = [
        walk + np.array([18 * n, 90 * row]) for row, line in enumerate(walks) for n, walk in enumerate(line)
    ]
    lines = [inkwise.Correction(tuple(range(14 * row, 14 * row + 14)), type="line") for row in range(8)]
    analysis = inkwise.analyze(inkwise.Page(list(map(inkwise.Stroke, strokes)), corrections=lines), read=True)
    assert [line.text for line in analysis.lines] == [None] * 8


def test_a_crossed_out_word_is_not_read(live):
    line = line_saying(live, "plant")
    x0, y0, x1, y1 = live.children(line.id)[2].box
    (stroke,) = live.add([(x0 - 3, (y0 + y1) / 2 + 3), (x1 + 3, (y0 + y1) / 2 + 3)]).added
    live.edit(tie=[("object", [stroke], "strike")])
    live.read()
    assert live.group(line.id).text == "plant the by the shed"
