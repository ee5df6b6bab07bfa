"""Tables, formulas, marks and kinds of figure: shown, corrected, and saved as labels."""

import json

from tests.web.canvas.handling import (
    expect,
    exported,
    from_example,
    groups,
    place_of,
    put,
    tap,
    written,
)

WORD = from_example((0, 0), 34, "word")


def word_at(left, top):
    return [[(x + left, y + top) for x, y in points] for points in WORD]


def labels(canvas, folder):
    """The groups of the labelled page, which is then opened in place of the drawing."""
    canvas.press("Escape")
    canvas.open(path := exported(canvas, "Labelled page", folder))
    return json.loads(path.read_text())["groups"]


def choose(canvas, field, value):
    canvas.page.select_option(field, value)
    canvas.settle()


def fill(canvas, field, value):
    canvas.page.fill(field, value)
    canvas.press("Enter")


def select_line(canvas, point):
    canvas.press("Escape")
    tap(canvas, point)
    tap(canvas, point)


def test_a_table_and_its_cells(canvas, tmp_path):
    rules = [[(100, y), (620, y)] for y in (180, 280, 380)] + [[(x, 180), (x, 380)] for x in (100, 360, 620)]
    cells = [word_at(left, top) for top in (212, 312) for left in (160, 420)]
    put(canvas, *rules, kind="drawing")
    put(canvas, *(points for cell in cells for points in cell), kind="text")
    canvas.press("Control+a")
    choose(canvas, "#figure", "plot")
    assert "plot" in written(canvas)
    canvas.press("Escape", "Control+a")
    expect(canvas.page.locator("#figure")).to_have_value("plot")
    choose(canvas, "#figure", "table")
    fill(canvas, "#rows", "3")
    fill(canvas, "#columns", "2")
    select_line(canvas, cells[3][0][0])
    fill(canvas, "#row", "3")
    fill(canvas, "#column", "1")

    saved = labels(canvas, tmp_path)
    figures = [(each["name"], each["rows"], each["columns"]) for each in saved if each["type"] == "figure"]
    assert figures == [("table", 3, 2)]
    assert [2, 0] in [each.get("cell") for each in saved]
    assert "table 3 × 2" in written(canvas)
    assert [2, 0] in [line.get("cell") for line in groups(canvas, "line")]


def test_a_formula_and_a_mark(canvas, tmp_path):
    writing = from_example((120, 260), 40, "line")
    put(canvas, *writing, kind="text")
    put(canvas, [(120, 308), (200, 310), (300, 308)], kind="drawing")
    (underline,) = groups(canvas, "object")
    tap(canvas, place_of(canvas, underline))
    fill(canvas, "#name", "shelf")
    choose(canvas, "#mark", "brace")
    select_line(canvas, writing[0][0])
    choose(canvas, "#role", "formula")

    saved = labels(canvas, tmp_path)
    assert [each.get("role") for each in saved if each["type"] == "line"] == ["formula"]
    assert [(each["category"], each["name"]) for each in saved if each["type"] == "object"] == [
        ("mark", "brace")
    ]
    assert {"formula", "brace"} <= written(canvas).keys()
