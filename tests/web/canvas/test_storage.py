"""What the browser keeps, in one tab and in several."""

import json
import re
from pathlib import Path

from benchmarks.rig import Canvas, Server
from tests.web.canvas.handling import (
    BOX,
    LATER,
    RING,
    UNANALYSED,
    colour,
    expect,
    groups,
    names,
    notes_file,
    place_of,
    put,
    reload,
    rename,
    strokes,
    tap,
    until,
)

# Makes a database as Playwright's `storage_state` describes one, which only some browsers can do for it.
STORE = """({name, version, stores}) => new Promise((resolve) => {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => stores.forEach(({name, keyPath, autoIncrement, indexes, records}) => {
    const store = request.result.createObjectStore(name, {keyPath, autoIncrement});
    for (const index of indexes) store.createIndex(index.name, index.keyPath);
    for (const {key, value} of records) store.add(value, key);
  });
  request.onsuccess = () => resolve(request.result.close());
})"""


def with_stored(page, server, name):
    page.goto(f"{server.url}/static/logo.svg")
    page.evaluate(STORE, json.loads((Path(__file__).parents[2] / "stored" / name).read_text())[0])
    return Canvas(page, server.url)


def other_tab(canvas):
    return Canvas(canvas.page.context.new_page(), canvas.page.url)


def rows(canvas, list="#recent"):
    return canvas.page.locator(f"{list} .drawing")


def test_nothing_is_lost_to_a_restart_or_a_reload(page):
    with Server() as server:
        canvas = Canvas(page, server.url)
        canvas.draw(BOX)
        rename(canvas, BOX[1], "crate")
        server.stop()
        expect(page.locator("#status")).to_contain_text("Offline")
        page.keyboard.press("Control+a")
        expect(page.locator("[data-do=snap]")).to_be_disabled()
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


def test_two_tabs_share_a_drawing(canvas):
    canvas.draw(BOX)
    other = Canvas(canvas.page.context.new_page(), canvas.page.url)
    other.draw(RING)
    canvas.evaluate("mirror.kinds.size > 1 || new Promise((resolve) => analysed.on(resolve))")
    assert strokes(canvas) == strokes(other)
    assert len(strokes(canvas)) == 2


def test_a_drawing_kept_by_format_version_1_opens_whole(page, server):
    canvas = with_stored(page, server, "canvas-version-1.json")
    for _ in range(2):
        assert [len(ink["x"]) for ink in strokes(canvas)] == [len(BOX), len(RING), len(LATER)]
        assert "crate" in names(canvas)
        assert canvas.evaluate("mirror.kinds.get(sheet.all[1].key)") == "text"
        reload(canvas)


def test_an_edited_file_kept_by_format_version_1_opens_whole(page, server, tmp_path):
    canvas = with_stored(page, server, "canvas-version-1-file.json")
    assert names(canvas) == ["rectangle"]
    canvas.open(notes_file(tmp_path / "notes.jsonl", [BOX]))
    canvas.click("Open my edits")
    until(canvas, "notebook.sheets.length === 3")
    ticks = [100 + 30 * step for step in range(12) if step != 3]
    starts = canvas.evaluate("notebook.sheets.map(({all}) => all.map(({ink}) => ink.x[0]))")
    assert starts == [[100, *ticks, 580, 447.08], [], [100, 580]]
    assert canvas.evaluate("request({type: 'snapshot'})")["added"] == canvas.evaluate(
        "[...sheet.strokes.keys()]"
    )
    canvas.press("ArrowRight", "ArrowRight")
    assert names(canvas) == ["cart"]


def test_undo_leaves_another_tabs_edits_alone(canvas):
    canvas.draw(BOX, RING)
    rename(canvas, BOX[1], "crate")
    other = other_tab(canvas)
    tap(other, place_of(other, next(group for group in groups(other, "object") if group["name"] == "crate")))
    other.press("Delete")
    until(canvas, "sheet.strokes.size === 1")
    for keys in (["Control+z"], ["Control+z"] * 2 + ["Control+y"] * 3):
        canvas.press(*keys)
        assert names(canvas) == ["ellipse"]


def test_a_file_opens_with_its_edits_after_its_original_was_seen(canvas, tmp_path):
    path = notes_file(tmp_path / "notes.jsonl", [BOX])
    canvas.open(path)
    put(canvas, LATER)
    for _ in range(2):
        canvas.open(path)
        canvas.click("Open the original")
        until(canvas, "sheet.strokes.size === 1")
    canvas.click("Open my edits")
    until(canvas, "sheet.strokes.size === 2")

    canvas.open(notes_file(path, [BOX, RING, RING]))  # the app has saved it again
    until(canvas, "sheet.strokes.size === 3")
    canvas.click("Open my edits")
    until(canvas, "sheet.strokes.size === 2")


def test_a_row_that_another_tab_deleted_spoils_nothing(canvas, tmp_path):
    canvas.open(path := notes_file(tmp_path / "notes.jsonl", [BOX]))
    record = canvas.evaluate("notebook.record")
    canvas.click("Open", "New drawing")
    other = other_tab(canvas)
    other.click("Open", "Delete: notes.jsonl")
    expect(rows(other, "#deleted")).to_have_count(1)
    press_stale_row = "state.openStored(argument)"
    assert not canvas.evaluate(press_stale_row, record)
    expect(canvas.page.locator("#toast")).to_contain_text("deleted in another tab")
    other.click("Delete for good")
    expect(rows(other, "#deleted")).to_have_count(0)
    assert not canvas.evaluate(press_stale_row, record)
    canvas.open(path)
    assert names(canvas) == ["rectangle"]


def test_drawings_have_names_and_thumbnails_and_a_delete_that_undoes(canvas):
    for points in (BOX, RING):
        canvas.click("Open", "New drawing")
        put(canvas, points)
        canvas.rest()
    canvas.click("Open")
    expect(rows(canvas).locator("b")).to_have_text(["ellipse", "rectangle"])
    expect(rows(canvas).last.locator(".thumbnail path")).to_have_attribute("d", re.compile(r"^M0 17 "))
    canvas.click("Rename: ellipse")
    canvas.page.keyboard.type("<i>Moon</i>\n")
    canvas.wait_for_notebook("<i>Moon</i>")
    canvas.click("Delete: <i>Moon</i>")
    expect(rows(canvas)).to_have_count(1)
    assert strokes(canvas) == []
    canvas.page.locator("#toast button").click()
    canvas.wait_for_notebook("<i>Moon</i>")
    reload(canvas)
    assert (canvas.page.title(), names(canvas)) == ("<i>Moon</i> · inkwise", ["ellipse"])
