"""The canvas in Chromium, handled with the pointer and the keys."""

import json
import math
import re
from pathlib import Path

import pytest

import inkwise
from benchmarks.rig import CHROMIUM, Canvas, Server, chromium
from inkwise.example import example_page
from inkwise.formats import export

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")

BLUE, UNANALYSED = "#1f4fd8", "#2b2f3a"
BOX = [
    (100, 200),
    (190, 202),
    (280, 200),
    (281, 260),
    (280, 320),
    (190, 318),
    (100, 320),
    (102, 260),
    (100, 200),
]
RING = [
    (520 + 60 * math.cos(step * math.pi / 10), 260 + 60 * math.sin(step * math.pi / 10)) for step in range(21)
]
LATER = [(150, 480), (200, 420), (250, 480), (150, 480)]


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1000, "height": 640}, has_touch=True)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    yield context.new_page()
    context.close()
    assert not faults


@pytest.fixture
def canvas(page, server):
    return Canvas(page, server.url)


def colour(canvas, point, pane=0):
    """Of the most opaque pixel of ink around a point of the window; None on bare paper."""
    pixels = (
        canvas.page.locator(".pane:visible canvas:first-child")
        .nth(pane)
        .evaluate(
            """(ink, [x, y]) => {
          const {left, top} = ink.getBoundingClientRect();
          return [...ink.getContext("2d").getImageData(x - left - 2, y - top - 2, 5, 5).data];
        }""",
            list(point),
        )
    )
    *rgb, alpha = max(zip(*[iter(pixels)] * 4, strict=True), key=lambda pixel: pixel[3])
    return f"#{bytes(rgb).hex()}" if alpha else None


def strokes(canvas):
    return canvas.evaluate("sheet.all.map(({ink}) => ink)")


def groups(canvas, level):
    return canvas.evaluate("mirror.ofType(argument)", level)


def names(canvas):
    return sorted(str(group["name"]) for group in groups(canvas, "object"))


def tap(canvas, point):
    canvas.page.keyboard.press("v")
    canvas.page.mouse.click(*point)
    canvas.press("p")


def rename(canvas, point, name):
    tap(canvas, point)
    canvas.page.fill("#name", name)
    canvas.press("Enter", "Escape")


def exported(canvas, choice, folder):
    with canvas.page.expect_download() as download:
        canvas.click("Export", choice)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_handwriting_turns_blue_and_objects_get_colours_and_names(canvas):
    source = example_page()
    line = max(
        (group for group in source.groups if group["type"] == "line"), key=lambda group: len(group["strokes"])
    )
    writing = [source.strokes[index].points for index in line["strokes"][:12]]
    scale = 30 / max(points[:, 1].max() - points[:, 1].min() for points in writing)
    writing = [
        ((points[:: 1 + len(points) // 16] - writing[0][0]) * scale + (120, 480)).tolist()
        for points in writing
    ]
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
    ink = canvas.evaluate("sheet.strokes.get(argument).ink", line["strokes"][0])
    ((x, y),) = canvas.to_window([(ink["x"][0], ink["y"][0])])
    count = len(strokes(canvas))
    for level in ("word", "line"):
        canvas.draw([(x, y)])
        expect(canvas.page.locator("#inspector h2")).to_have_text(level)
    canvas.draw([(x, y), (x + 10, y), (x + 30, y)])
    assert canvas.evaluate("sheet.strokes.get(argument).ink.x[0]", line["strokes"][0]) > ink["x"][0]
    canvas.press("Delete")
    assert len(strokes(canvas)) == count - len(line["strokes"])


def test_a_circled_shape_snaps_clean(canvas):
    canvas.draw(BOX)
    canvas.press("v")
    canvas.draw([(60, 160), (320, 160), (320, 360), (60, 360)])
    canvas.click("Snap")
    (clean,) = strokes(canvas)
    assert (clean["shape"], len(clean["x"]), names(canvas)) == (True, 5, ["rectangle"])


def test_a_pen_has_pressure_and_fingers_then_move_the_view(canvas):
    send = canvas.page.context.new_cdp_session(canvas.page).send

    def touch(*moments):
        for step, fingers in enumerate(moments):
            points = [{"x": x, "y": y} for x, y in fingers]
            send(
                "Input.dispatchTouchEvent",
                {"type": "touchMove" if step else "touchStart", "touchPoints": points},
            )
        send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        canvas.settle()

    touch(*[[point] for point in LATER])
    touch([(400, 400), (500, 400)], [(350, 400), (550, 400)])
    expect(canvas.page.locator("#zoom")).to_have_text("200%")
    for kind, x, force in [
        ("Pressed", 300, 0.2),
        ("Moved", 350, 0.5),
        ("Moved", 400, 0.9),
        ("Released", 400, 0),
    ]:
        pen = {"pointerType": "pen", "button": "left", "buttons": int(force > 0), "force": force}
        send("Input.dispatchMouseEvent", {"type": f"mouse{kind}", "x": x, "y": 200, **pen})
    touch([(600, 300)], [(600, 350)], [(600, 400)])
    assert [ink.get("pressure") for ink in strokes(canvas)] == [None, [0.2, 0.5, 0.9]]
    assert colour(canvas, (350, 300))


def test_a_file_opens_turns_and_replays_and_the_drawing_is_kept(canvas, tmp_path):
    path = tmp_path / "notes.xopp"
    path.write_bytes(export([inkwise.analyze([BOX]), inkwise.analyze([BOX, RING])], ".xopp"))
    canvas.draw(LATER)
    canvas.open(path)
    assert names(canvas) == ["rectangle"]
    canvas.click("Next page")
    expect(canvas.page.locator("#pages output")).to_have_text("2 / 2")
    canvas.evaluate("void (window.counts = new Set(), analysed.on(() => counts.add(mirror.kinds.size)))")
    canvas.click("Replay")
    expect(canvas.page.locator("[data-do=replay]")).to_have_attribute("aria-pressed", "false")
    canvas.settle()
    assert (canvas.evaluate("[...counts]"), names(canvas)) == ([0, 1, 2], ["ellipse", "rectangle"])

    canvas.page.evaluate("""() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["words"], "letter.txt"));
      dispatchEvent(new DragEvent("drop", {dataTransfer}));
    }""")
    expect(canvas.page.locator("#toast")).to_contain_text("letter.txt")
    canvas.click("Open")
    canvas.page.locator("#recent button", has_text="Drawing").click()
    canvas.wait_for_notebook("Drawing")
    assert [len(ink["x"]) for ink in strokes(canvas)] == [len(LATER)]


def test_a_corrected_page_exports_for_evaluate_and_opens_again(canvas, tmp_path, command):
    canvas.draw(BOX, RING)
    rename(canvas, BOX[1], "crate")
    tap(canvas, RING[3])
    canvas.press("t")
    assert exported(canvas, "Picture", tmp_path).read_bytes().startswith(b"\x89PNG")
    path = exported(canvas, "Labelled page", tmp_path)
    assert json.loads(path.read_text())["kinds"] == ["drawing", "text"]
    assert command("evaluate", path).returncode == 0
    canvas.open(path)
    assert (names(canvas), len(groups(canvas, "word"))) == (["crate"], 1)


def test_nothing_is_lost_to_a_restart_or_a_reload(page):
    with Server() as server:
        canvas = Canvas(page, server.url)
        canvas.draw(BOX)
        rename(canvas, BOX[1], "crate")
        server.stop()
        expect(page.locator("#status")).to_contain_text("Offline")
        canvas.drag(RING)
        page.evaluate("new Promise((resolve) => setTimeout(requestAnimationFrame, 100, resolve))")
        assert colour(canvas, RING[3]) == UNANALYSED
        server.start()
        canvas.settle()
        assert names(canvas) == ["crate", "ellipse"]
        canvas.drag(LATER)
        page.reload()
        canvas.settle()
        assert "crate" in names(canvas)
        assert all(colour(canvas, points[1]) not in (None, UNANALYSED) for points in (BOX, RING, LATER))


def test_a_drawing_kept_by_format_version_1_opens_whole(browser, server):
    databases = json.loads((Path(__file__).parents[1] / "stored/canvas-version-1.json").read_text())
    origin = {"origin": server.url, "localStorage": [], "indexedDB": databases}
    with browser.new_context(storage_state={"cookies": [], "origins": [origin]}) as context:
        canvas = Canvas(context.new_page(), server.url)
        canvas.wait_for_notebook("Drawing")
        assert [len(ink["x"]) for ink in strokes(canvas)] == [len(BOX), len(RING), len(LATER)]
        assert "crate" in names(canvas)
        assert canvas.evaluate("mirror.kinds.get(sheet.all[1].key)") == "text"


def test_two_tabs_share_a_drawing(canvas):
    canvas.draw(BOX)
    other = Canvas(canvas.page.context.new_page(), canvas.page.url)
    other.draw(RING)
    canvas.evaluate("mirror.kinds.size > 1 || new Promise((resolve) => analysed.on(resolve))")
    assert strokes(canvas) == strokes(other)
    assert len(strokes(canvas)) == 2


def test_the_command_lines_file_method_and_index(page, tmp_path, index):
    path = tmp_path / "box.jsonl"
    path.write_text(json.dumps({"strokes": [BOX]}))
    with Server(path, "--method", "paper", "--index", index) as server:
        canvas = Canvas(page, server.url)
        expect(page.locator("#method")).to_have_value("paper")
        canvas.press("Control+a", "d")
        expect(page.locator("#nearest button").first).to_have_text("crate")
        page.select_option("#method", "default")
        canvas.settle()
        saved = canvas.evaluate("request({type: 'save'})")["saved"]
        assert json.loads(saved)["settings"]["method"] == "default"
