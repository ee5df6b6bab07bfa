"""Lines, roles, marks and tables, on pages in the example's hand."""

import numpy as np
import pytest

import inkwise
from inkwise.example import _Sheet
from inkwise.geometry.pen import rotation
from inkwise.ink import Page, TypedText

PROSE = "plant the beans by the shed\nask Nora about the old pond\nmove the roses to the front"


@pytest.fixture
def sheet():
    return _Sheet()


def written(sheet, level):
    return [tuple(group["strokes"]) for group in sheet.groups if group["type"] == level]


def box_of(sheet, strokes):
    points = np.vstack([sheet.strokes[stroke].points for stroke in strokes])
    return *points.min(axis=0), *points.max(axis=0)


def marked(analysis, mark):
    return sorted(stroke for target in mark.targets for stroke in analysis.groups[target].strokes)


MARKS = {
    "underline": lambda pen, x0, y0, x1, y1: pen.line((x0, y1 + 6), (x1, y1 + 6)),
    "ring": lambda pen, x0, y0, x1, y1: pen.ellipse(
        ((x0 + x1) / 2, (y0 + y1) / 2), (x1 - x0) / 2 + 10, 22, 1.05
    ),
    "strike": lambda pen, x0, y0, x1, y1: pen.line((x0 - 4, y1 - 7), (x1 + 4, y1 - 9)),
    "scribble": lambda pen, x0, y0, x1, y1: np.column_stack([np.linspace(x0, x1, 18), [y0, y1] * 9]),
}


@pytest.mark.parametrize("is_live", [False, True])
@pytest.mark.parametrize("name", MARKS)
def test_a_mark_has_its_name_and_the_word_that_it_marks(sheet, name, is_live):
    sheet.write(PROSE, 60, 100)
    word = written(sheet, "word")[8]
    sheet.draw([MARKS[name](sheet.pen, *box_of(sheet, word))], name)
    if is_live:
        live = inkwise.Analyzer.from_page(Page(sheet.strokes[:-1]))
        live.add(sheet.strokes[-1])
    analysis = live.analysis if is_live else inkwise.analyze(sheet.strokes)
    (mark,) = analysis.objects
    assert (mark.category, mark.name, marked(analysis, mark)) == ("mark", name, list(word))
    assert [line.strokes for line in analysis.lines] == written(sheet, "line")
    assert not analysis.figures


def test_a_mark_lets_go_of_an_erased_word(sheet):
    sheet.write(PROSE, 60, 100)
    first, second = written(sheet, "word")[7:9]
    sheet.draw([MARKS["underline"](sheet.pen, *box_of(sheet, first + second))], "underline")
    live = inkwise.Analyzer.from_page(Page(sheet.strokes))
    live.edit(remove=[f"s{stroke + 1}" for stroke in first])
    (mark,) = (group for group in live.groups.values() if group.category == "mark")
    assert [live.group(target).strokes for target in mark.targets] == [tuple(f"s{n + 1}" for n in second)]


def test_a_line_under_typed_text_is_an_underline(sheet):
    sheet.draw([sheet.pen.line((100, 123), (220, 123))], "underline")
    typed = TypedText("Typed words", (100, 100, 220, 120), size=20)
    assert inkwise.analyze(Page(sheet.strokes, insets=[typed])).objects[0].name == "underline"


def test_a_large_underlined_line_is_a_heading_and_a_dash_starts_an_item(sheet):
    sheet.write("Garden plan", 60, 85, scale=2.3)
    sheet.draw([sheet.pen.line((55, 112), (335, 108))], "underline")
    for y, text in ((175, "plant the beans"), (220, "ask Nora about the pond"), (265, "move the roses")):
        sheet.put([sheet.pen.line((60, y - 7), (76, y - 7))], "text", "word")
        sheet.write(text, 96, y)
    sheet.write("and then rest for a while", 60, 330)
    roles = [line.role for line in inkwise.analyze(sheet.strokes).lines]
    assert roles == ["heading", "item", "item", "item", None]


def test_a_fractions_bar_and_an_overbar_are_part_of_their_formula(sheet):
    pen = sheet.pen
    sheet.write("y", 60, 108)
    sheet.put([pen.line((88, y), (104, y)) for y in (97, 104)], "text", "word")
    sheet.write("ab", 126, 92)
    sheet.put([pen.line((118, 101), (162, 101))], "text", "word")
    sheet.write("n", 134, 124)
    sheet.put([pen.line((174, 101), (190, 101)), pen.line((182, 93), (182, 109))], "text", "word")
    sheet.write("uv", 204, 108)
    sheet.put([pen.line((201, 87), (236, 87))], "text", "word")
    (line,) = inkwise.analyze(sheet.strokes).lines
    assert (len(line.strokes), line.role) == (len(sheet.strokes), "formula")


def test_columns_are_read_one_by_one_under_their_heading(sheet):
    sheet.write("Garden plan for the whole year", 120, 40, scale=2)
    sheet.write(PROSE, 60, 130)
    sheet.write(PROSE, 620, 130)
    analysis = inkwise.analyze(sheet.strokes)
    assert [line.strokes for line in analysis.lines] == written(sheet, "line")
    assert all(block.box[2] < 600 or block.box[0] > 600 for block in analysis.blocks[1:])


@pytest.mark.parametrize("degrees", [-25, 25])
def test_slanted_writing_forms_lines(sheet, degrees):
    sheet.write(PROSE, 60, 100)
    analysis = inkwise.analyze([stroke.points @ rotation(np.radians(degrees)) for stroke in sheet.strokes])
    assert [line.strokes for line in analysis.lines] == written(sheet, "line")


def test_writing_up_the_margin_is_a_line_with_its_words_in_order(sheet):
    sheet.write("ask about the old pond", 60, 100)
    analysis = inkwise.analyze([stroke.points[:, ::-1] * (1, -1) for stroke in sheet.strokes])
    (line,) = analysis.lines
    x0, y0, x1, y1 = line.baseline
    assert (x0, x1) == pytest.approx((100, 100), abs=5)
    assert y1 < y0 - 200
    firsts = [word.strokes[0] for word in analysis.words]
    assert firsts == sorted(firsts)


CELLS = [["plant", "sow", "reap"], ["beans", "may", None], ["peas", None, "now"], ["kale", "april", "late"]]
RULES = {"all": (range(5), range(4)), "inner": (range(1, 4), range(1, 3)), "heading": ([1], [1])}


def table(sheet, rules):
    across, down = RULES[rules]
    sheet.draw([sheet.pen.line((0, 55 * n), (390, 55 * n)) for n in across], "rules")
    sheet.draw([sheet.pen.line((130 * n, 0), (130 * n, 220)) for n in down], "rules")
    cells = [(row, column) for row in range(4) for column in range(3) if CELLS[row][column]]
    for row, column in cells:
        sheet.write(CELLS[row][column], 130 * column + 25, 55 * row + 38)
    return list(zip(cells, written(sheet, "line"), strict=True))


@pytest.mark.parametrize("rules", RULES)
def test_a_table_has_its_rows_columns_and_cells(sheet, rules):
    cells = table(sheet, rules)
    analysis = inkwise.analyze(sheet.strokes)
    (figure,) = analysis.figures
    assert (figure.name, figure.rows, figure.columns) == ("table", 4, 3)
    assert [(line.cell, line.strokes) for line in analysis.lines] == cells


def test_lines_lose_their_cells_with_the_rules(sheet):
    table(sheet, "inner")
    live = inkwise.Analyzer.from_page(Page(sheet.strokes))
    assert all(line.cell for line in live.analysis.lines)
    live.edit(remove=["s1", "s2", "s3", "s4", "s5"])
    assert not any(line.cell for line in live.analysis.lines)
