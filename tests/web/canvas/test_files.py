"""Opening files, and exporting."""

import base64
import io
import json

from PIL import Image

import inkwise
from benchmarks.rig import Canvas, Server
from inkwise.formats import export
from tests.web.canvas.handling import (
    BOX,
    LATER,
    RING,
    WIRE,
    colour,
    expect,
    exported,
    from_example,
    groups,
    names,
    notes_file,
    place_of,
    put,
    rename,
    saved,
    strokes,
    tap,
    until,
    written,
)


def drop(canvas, *paths):
    """As the system does it, which alone can drop a folder."""
    send = canvas.page.context.new_cdp_session(canvas.page).send
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        send("Input.dispatchDragEvent", {"type": step, "x": 500, "y": 500, "data": data})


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

    canvas.click("Open")
    canvas.page.locator("#recent .drawing > :first-child", has_not_text="notes.xopp").first.click()
    until(canvas, "!notebook.record.file")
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


def test_replays_and_exports_never_keep_each_other_waiting(canvas, tmp_path):
    canvas.open(notes_file(tmp_path / "two.jsonl", from_example((0, 0), 40, "line"), [BOX, RING]))
    count = len(strokes(canvas))
    canvas.page.evaluate(WIRE)
    canvas.page.keyboard.press("r")
    until(canvas, f"sheet.strokes.size > 1 && sheet.strokes.size < {count}")
    for keys, expected in [([], count), (["r"] * 5, count), (["ArrowRight"], 2)]:
        with canvas.page.expect_download() as download:
            for key in [*keys, "Control+s"]:
                canvas.page.keyboard.press(key)
        assert len(json.loads(saved(download, tmp_path).read_text())["strokes"]) == expected
        canvas.settle()
        assert canvas.evaluate("mirror.kinds.size") == expected
    assert canvas.page.evaluate("wire.sent.length") < 200


def test_an_export_is_of_the_page_that_was_on_screen(canvas, tmp_path):
    canvas.open(notes_file(tmp_path / "three.jsonl", [BOX], [BOX, RING], [BOX, RING, LATER]))
    canvas.page.evaluate(WIRE)
    canvas.page.evaluate("wire.hold()")
    with canvas.page.expect_download() as download:
        for key in ("ArrowRight", "Control+s", "ArrowRight"):
            canvas.page.keyboard.press(key)
        canvas.page.evaluate("wire.release()")
    path = saved(download, tmp_path)
    assert (path.name, len(json.loads(path.read_text())["strokes"])) == ("three-page2-inkwise.jsonl", 2)


def test_a_whole_notebook_exports_with_its_corrections(canvas, tmp_path):
    canvas.open(notes_file(tmp_path / "two.jsonl", [BOX], [BOX, RING]))
    rename(canvas, place_of(canvas, groups(canvas, "object")[0]), "crate")
    canvas.click("Next page")
    path = exported(canvas, "Labelled page", tmp_path, all_pages=True)
    pages = [json.loads(line) for line in path.read_text().splitlines()]
    found = [[group["name"] for group in page["groups"] if group["type"] == "object"] for page in pages]
    assert found == [["crate"], ["rectangle", "ellipse"]]


def test_a_page_opens_whole_with_its_typed_text_pictures_and_paper(canvas, tmp_path):
    Image.new("RGB", (4, 4), "#00ff00").save(picture := io.BytesIO(), "PNG")
    encoded = base64.b64encode(picture.getvalue()).decode()
    rows = "".join(
        f'<stroke tool="pen" color="#ffffffff" width="1.4">20 {y} 25 {y + 8} 30 {y}</stroke>'
        for y in range(100, 3000, 100)
    )
    (path := tmp_path / "dark.xopp").write_text(f"""<xournal fileversion="4"><page width="900" height="3100">
      <background type="solid" color="#202030ff" style="plain"/><layer>{rows}
      <text font="Sans" size="60" x="300" y="20" color="#ffffffff">Typed &lt;b&gt;</text>
      <image left="300" top="400" right="800" bottom="900">{encoded}</image>
    </layer></page></xournal>""")
    canvas.open(path)
    top, bottom, middle = canvas.to_window([(300, 20), (25, 2908), (550, 650)])
    assert 60 < top[1] < bottom[1] < 570
    assert "Typed <b>" in written(canvas)
    assert colour(canvas, middle) == "#00ff00"
    expect(canvas.page.locator(".pane").first).to_have_css("background-color", "rgb(32, 32, 48)")
    assert min(bytes.fromhex(colour(canvas, bottom)[1:])) > 128


def test_what_has_no_ink_is_named_and_replaces_nothing(canvas, tmp_path):
    put(canvas, BOX)
    (letter := tmp_path / "letter.txt").write_text("words")
    (folder := tmp_path / "notes").mkdir()
    blank = notes_file(tmp_path / "blank.jsonl", [])
    for path, cause in [(letter, "letter.txt"), (blank, "no pen strokes"), (folder, "notes is a folder")]:
        drop(canvas, path)
        expect(canvas.page.locator("#toast")).not_to_contain_text("Reading")
        expect(canvas.page.locator("#toast")).to_contain_text(cause)
    assert names(canvas) == ["rectangle"]


def test_every_dropped_file_is_kept(canvas, tmp_path):
    drop(canvas, notes_file(tmp_path / "a.jsonl", [BOX]), notes_file(tmp_path / "b.jsonl", [RING]))
    canvas.wait_for_notebook("a.jsonl")
    expect(canvas.page.locator("#toast")).to_contain_text("Also under Open: b.jsonl")
    canvas.click("Open", "b.jsonl")
    canvas.wait_for_notebook("b.jsonl")
    assert names(canvas) == ["ellipse"]


def test_a_slow_file_shows_and_gives_way_to_a_later_one(canvas, tmp_path):
    canvas.page.route("**/read?name=large*", lambda route: None)
    canvas.page.set_input_files("#file", notes_file(tmp_path / "large.jsonl", [BOX]))
    expect(canvas.page.locator("#toast")).to_contain_text("Reading large.jsonl")
    with canvas.page.expect_event("requestfailed") as abandoned:
        canvas.open(notes_file(tmp_path / "small.jsonl", [RING]))
    assert "large" in abandoned.value.url
    expect(canvas.page.locator("#toast")).to_be_hidden()
