"""Drawing, selecting and correcting with the mouse and the keys."""

import re

import pytest

from tests.web.canvas.handling import (
    BLUE,
    BOX,
    LATER,
    RING,
    UNANALYSED,
    WIRE,
    colour,
    expect,
    from_example,
    groups,
    look,
    names,
    place_of,
    put,
    reload,
    rename,
    sparse,
    strokes,
    tap,
    until,
    written,
    zigzag,
)


def test_handwriting_turns_blue_and_objects_get_colours_and_names(canvas):
    writing = sparse(from_example((120, 460), 34, "line")[:12])
    canvas.draw(BOX, RING, *writing)
    assert colour(canvas, writing[0][0]) == BLUE
    assert len({colour(canvas, BOX[1]), colour(canvas, RING[3]), BLUE, UNANALYSED, None}) == 5
    tap(canvas, BOX[1])
    expect(canvas.page.locator("#name")).to_have_value("rectangle")
    expect(canvas.page.locator("#alternatives button").first).to_have_text(re.compile(r"rectangle\d+%"))

    canvas.click("Handwriting")
    assert (colour(canvas, writing[0][0]), colour(canvas, BOX[1])) == (BLUE, None)
    canvas.click("Drawing")
    assert (colour(canvas, writing[0][0]), bool(colour(canvas, BOX[1]))) == (None, True)
    canvas.click("Side by side")
    expect(canvas.page.locator(".pane:visible")).to_have_count(3)


def test_erase_clear_undo_and_redo(canvas):
    canvas.draw(BOX, RING)
    canvas.press("e")
    canvas.draw([(190, 150), (190, 250)])
    assert (colour(canvas, BOX[4]), len(groups(canvas, "object"))) == (None, 1)
    canvas.press("Control+z")
    assert colour(canvas, BOX[4]) not in (None, UNANALYSED)
    canvas.press("Control+Shift+z")
    assert colour(canvas, BOX[4]) is None
    canvas.click("Clear")
    expect(canvas.page.locator("#welcome")).to_be_visible()
    canvas.press("Control+z", "Control+z")
    assert len(groups(canvas, "object")) == 2


def test_corrections_stick_and_undo(canvas):
    canvas.draw(BOX, RING)
    tap(canvas, BOX[1])
    canvas.click("Merge")
    canvas.draw([RING[3]])
    canvas.press("Escape")
    rename(canvas, BOX[1], "<b>cart</b>")
    canvas.draw(LATER)
    assert "<b>cart</b>" in names(canvas)
    assert colour(canvas, BOX[1]) == colour(canvas, RING[3])

    tap(canvas, BOX[1])
    canvas.click("Split")
    canvas.draw([RING[3]])
    canvas.click("Split")
    canvas.press("t", "Escape")
    assert colour(canvas, RING[3]) == BLUE != colour(canvas, BOX[1])
    canvas.press("Control+z", "Control+z")
    assert colour(canvas, BOX[1]) == colour(canvas, RING[3]) != BLUE
    canvas.press(*["Control+z"] * 3)
    assert names(canvas) == ["ellipse", "rectangle"]


def test_taps_select_a_word_then_its_line_to_move_and_delete(canvas):
    canvas.show_example()
    line = max(groups(canvas, "line"), key=lambda group: len(group["strokes"]))
    x, y = place_of(canvas, line)
    count = len(strokes(canvas))
    for level in ("word", "line"):
        canvas.draw([(x, y)])
        expect(canvas.page.locator("#inspector h2")).to_have_text(level)
    canvas.draw([(x, y), (x + 10, y), (x + 30, y)])
    assert place_of(canvas, line) == pytest.approx((x + 30, y), abs=1)
    canvas.press("Delete")
    assert len(strokes(canvas)) == count - len(line["strokes"])


def test_a_circled_shape_snaps_clean(canvas):
    canvas.draw(BOX)
    canvas.press("v")
    canvas.draw([(60, 160), (320, 160), (320, 360), (60, 360)])
    canvas.click("Snap")
    (clean,) = strokes(canvas)
    assert (clean["shape"], len(clean["x"]), names(canvas)) == (True, 5, ["rectangle"])


def test_undoing_an_erasure_or_reloading_changes_nothing(canvas):
    house = from_example((300, 200), 200, "object", name="house")
    put(canvas, RING, [(x + 560, y + 60) for x, y in BOX])
    canvas.press("e")
    canvas.draw([RING[0]])  # so that colours are no longer those that a fresh start would give
    put(canvas, *house)
    before = look(canvas)
    assert "house" in names(canvas)
    for stroke in house[:2]:
        canvas.draw([stroke[len(stroke) // 3]])
        assert look(canvas) != before
        canvas.press("Control+z")
        assert look(canvas) == before
    reload(canvas)
    assert look(canvas) == before
    expect(canvas.page.locator("#stage")).to_have_attribute("data-tool", "eraser")


def test_an_erased_stroke_finds_its_place_in_a_later_session(canvas):
    house = from_example((300, 200), 200, "object", name="house")
    put(canvas, *house)
    before = look(canvas)
    canvas.press("e")
    canvas.draw([house[0][len(house[0]) // 3]])
    for method in ("paper", "default"):
        canvas.page.select_option("#method", method)
    canvas.press("Control+z")
    assert look(canvas) == before
    assert canvas.evaluate("request({type: 'snapshot'})")["added"] == [key for key, _ in before[0]]


def test_snap_keeps_both_heads_of_an_arrow(canvas):
    shaft = [(200 + 20 * step, 300 + step % 2) for step in range(16)]
    put(canvas, shaft, [(475, 283), (500, 301), (475, 318)], [(225, 283), (200, 300), (225, 318)])
    canvas.press("Control+a", "d", "m", "Escape", "Control+a", "s")
    until(canvas, "sheet.all.every(({ink}) => ink.shape)")
    assert (len(strokes(canvas)), names(canvas)) == (3, ["arrow"])


def test_snap_waits_for_a_moved_shapes_new_place(canvas):
    canvas.draw(BOX)
    tap(canvas, BOX[1])
    canvas.page.evaluate(WIRE)
    canvas.page.evaluate("wire.hold()")
    canvas.drag([BOX[1], (BOX[1][0] + 300, BOX[1][1])])
    canvas.page.keyboard.press("s")
    canvas.page.evaluate("wire.release()")
    until(canvas, "sheet.all[0].ink.shape")
    assert min(strokes(canvas)[0]["x"]) == pytest.approx(400, abs=3)


def test_a_house_can_be_built_on_a_snapped_box(canvas):
    walls = [(312, 278), (400, 279), (488, 278), (488, 400), (400, 399), (312, 400), (312, 278)]
    canvas.draw(walls)
    canvas.press("Control+a", "s")
    until(canvas, "sheet.all[0].ink.shape")
    roof, door = [(298, 278), (400, 200), (502, 278)], [(380, 400), (380, 330), (420, 330), (420, 400)]
    put(canvas, roof, door)
    assert names(canvas) == ["house"]


def test_a_held_pen_snaps_unless_that_is_switched_off(canvas):
    def draw_and_hold(points):
        canvas.page.mouse.move(*points[0])
        canvas.page.mouse.down()
        for point in points[1:]:
            canvas.page.mouse.move(*point)
        canvas.page.evaluate("new Promise((resolve) => setTimeout(resolve, 700))")  # the hold itself
        canvas.page.mouse.up()
        canvas.settle()

    draw_and_hold(RING)
    canvas.click("Settings")
    canvas.page.get_by_label("Hold the pen still").check()
    canvas.press("Escape")
    draw_and_hold(BOX)
    until(canvas, "sheet.all[1].ink.shape")
    assert [(ink.get("shape"), len(ink["x"])) for ink in strokes(canvas)] == [(None, len(RING)), (True, 5)]
    canvas.press("Control+z")
    assert [len(ink["x"]) for ink in strokes(canvas)] == [len(RING), len(BOX)]


def test_scratching_out_erases_unless_that_is_switched_off(canvas):
    put(canvas, RING, *from_example((120, 460), 34, "line"))
    before = look(canvas)
    word = max(groups(canvas, "word"), key=lambda group: len(group["strokes"]))
    (left, top), (right, bottom) = canvas.to_window([word["box"][:2], word["box"][2:]])
    over_word = zigzag(left - 3, top + 4, right + 3, bottom)
    canvas.draw(over_word)
    assert {key for key, _ in before[0]} - {key for key, _ in look(canvas)[0]} == set(word["strokes"])
    canvas.draw(zigzag(450, 190, 590, 330))
    assert names(canvas) == []
    canvas.press("Control+z", "Control+z")
    assert look(canvas) == before

    canvas.draw(over_word)
    canvas.click("Keep as ink")
    assert len(strokes(canvas)) == len(before[0]) + 1
    canvas.click("Undo", "Settings")
    canvas.page.get_by_label("Scratch out").uncheck()
    canvas.press("Escape")
    canvas.draw(over_word)
    assert len(strokes(canvas)) == len(before[0]) + 1


def test_shading_and_circling_erase_nothing(canvas):
    put(canvas, BOX, *from_example((480, 245), 28, "word"))
    count = len(strokes(canvas))
    canvas.draw(zigzag(104, 197, 276, 323), RING[::2] * 4)
    assert len(strokes(canvas)) == count + 2


def test_a_word_is_not_made_a_drawing_unasked(canvas):
    put(canvas, RING, *from_example((120, 460), 34, "line"))
    word = groups(canvas, "word")[0]
    tap(canvas, place_of(canvas, word))
    expect(canvas.page.locator("#inspector h2")).to_have_text("word")
    expect(canvas.page.locator("#name")).to_be_hidden()
    canvas.click("Merge")
    canvas.draw([RING[3]])
    expect(canvas.page.locator("#question")).to_contain_text("handwriting and drawing")
    assert canvas.evaluate("sheet.all.filter(({said}) => said)") == []
    canvas.click("A figure")
    (figure,) = groups(canvas, "figure")
    assert set(figure["strokes"]) >= {*word["strokes"], *groups(canvas, "object")[0]["strokes"]}
    assert canvas.evaluate("mirror.colour(argument)", word["strokes"][0]) == BLUE


def test_labels_are_worth_reading_and_stay_on_screen(canvas):
    edge = [(x + 410, y) for x, y in RING]
    put(canvas, edge, BOX)
    rename(canvas, edge[10], "a very long name " * 10)
    canvas.press("f")  # no figures
    canvas.evaluate("""Object.assign(
      mirror.ofType("object").find(({name}) => name === "rectangle"),
      {name: null, alternatives: [["banana", 0.004]]},
    )""")
    ((label, (left, right)),) = written(canvas).items()
    assert re.fullmatch("a very long name .*…", label)
    assert 0 < left < right < 1000


def test_the_method_is_remembered(canvas):
    canvas.page.select_option("#method", "paper")
    reload(canvas)
    expect(canvas.page.locator("#method")).to_have_value("paper")
    assert '"method":"paper"' in canvas.evaluate("request({type: 'save'})")["saved"]


def test_the_status_tells_when_the_service_stops_answering(canvas):
    canvas.page.evaluate(WIRE)
    canvas.page.evaluate("wire.hold()")
    canvas.drag(BOX)
    expect(canvas.page.locator("#status")).to_contain_text("Not answering")
    canvas.page.evaluate("wire.release()")
    canvas.settle()
    assert names(canvas) == ["rectangle"]
