"""The text: how it appears, and is corrected, copied, searched and exported."""

import re

import pypdf
import pytest

from benchmarks.rig import Canvas
from tests.web.canvas.handling import (
    BOX,
    RING,
    WIRE,
    expect,
    exported,
    from_example,
    groups,
    look,
    names,
    notes_file,
    place_of,
    put,
    reload,
    tap,
    until,
    written,
)

WRITING = from_example((120, 440), 40, "line")
WORDS = "move the roses to the front"

# The page's own handlers fill in the event, so this sees what the clipboard is given.
COPIED = "void addEventListener('copy', (event) => (window.copied = event.clipboardData.getData('text')))"


@pytest.fixture
def reading(page, reading_server):
    return Canvas(page, reading_server.url)


def texts(canvas):
    return [line.get("text") for line in groups(canvas, "line")]


def test_the_text_appears_once_the_pen_rests(reading):
    reading.page.mouse.move(700, 200)
    reading.page.mouse.down()
    reading.page.mouse.move(800, 210)
    put(reading, *WRITING)
    reading.page.evaluate("new Promise((resolve) => setTimeout(resolve, 1000))")  # twice the service's rest
    assert texts(reading) == [None]
    reading.page.mouse.up()
    reading.rest()
    assert texts(reading) == [WORDS]
    assert set(WORDS.split()) <= written(reading).keys()
    expect(reading.page).to_have_title(f"{WORDS} · inkwise")


def test_a_page_that_was_read_comes_back_after_an_undo_and_a_reload(reading):
    put(reading, *WRITING)
    reading.rest()
    before = look(reading)
    reading.press("e")
    reading.draw([WRITING[8][3]])
    reading.rest()
    assert look(reading) != before
    reading.press("Control+z")
    reading.rest()
    assert look(reading) == before
    reading.evaluate("keepAnalysis()")
    reload(reading)
    assert look(reading) == before


def test_the_text_is_corrected_for_good_and_copied(reading):
    put(reading, *WRITING)
    reading.rest()
    reading.page.evaluate(COPIED)
    tap(reading, WRITING[0][0])
    expect(reading.page.locator("#text")).to_have_value(WORDS)
    reading.press("Control+c")
    assert reading.page.evaluate("copied") == "move"

    reading.page.fill("#text", typed := "plant the <peas> by the *shed*")
    reading.press("Enter", "Escape")
    reading.rest()
    reload(reading)
    reading.rest()
    reading.press("Control+a")
    reading.page.evaluate(COPIED)
    reading.click("Copy")
    assert reading.page.evaluate("copied") == typed

    reading.click("Markdown")
    expect(reading.page.locator("#markdown article")).to_have_text(typed)
    reading.page.locator("#markdown").get_by_role("button", name="Copy").click()
    assert reading.page.evaluate("copied") == "plant the \\<peas\\> by the \\*shed\\*\n"


def test_a_search_covers_every_page_and_goes_to_the_word(reading, tmp_path):
    reading.open(notes_file(tmp_path / "three.jsonl", [BOX], [RING], [BOX, *WRITING]))
    reading.press("Control+f")
    results = reading.page.locator("#results button")
    reading.page.keyboard.type("Rectangle")
    expect(results).to_have_text(["rectanglep. 1", "rectanglep. 3"])
    reading.page.fill("#query", "RÓSES")
    expect(results).to_have_text([f"{WORDS}p. 3"])
    reading.press("Enter")
    expect(reading.page.locator("#pages output")).to_have_text("3 / 3")
    reading.rest()
    x, y = place_of(reading, next(word for word in groups(reading, "word") if word["text"] == "roses"))
    assert 300 < x < 700 and 300 < y < 560

    reload(reading)  # what was read is kept
    reading.page.evaluate(WIRE)
    reading.press("Control+f")
    reading.page.keyboard.type("ellipse")
    expect(results).to_have_text(["ellipsep. 2"])
    assert "read" not in reading.page.evaluate("wire.sent")


def test_a_page_or_the_whole_notebook_exports_as_text(reading, tmp_path):
    reading.open(notes_file(tmp_path / "two.jsonl", [BOX], WRITING))
    assert WORDS not in exported(reading, "Markdown .md", tmp_path).read_text()
    assert WORDS in exported(reading, "Markdown .md", tmp_path, all_pages=True).read_text()
    pages = pypdf.PdfReader(exported(reading, "Searchable PDF", tmp_path)).pages
    assert [page.extract_text().split() for page in pages] == [[], WORDS.split()]


def test_a_diagram_exports_with_its_labels(reading, tmp_path):
    reading.show_example()
    assert "rain?" in exported(reading, "Mermaid", tmp_path).read_text()
    assert exported(reading, "draw.io", tmp_path).read_text().count('edge="1"') == 3
    assert exported(reading, "Excalidraw", tmp_path).name == "Example-inkwise.excalidraw"
    reading.click("Export", "Tables")
    expect(reading.page.locator("#toast")).to_contain_text("no table")


def test_without_a_reader_the_canvas_says_how_to_get_one_and_all_else_works(canvas, tmp_path):
    put(canvas, BOX, *WRITING)
    canvas.click("Get a reader")
    ways_out = r"--reader|inkwise\[read\]"
    expect(canvas.page.locator("#toast")).to_contain_text(re.compile(ways_out))
    canvas.click("Close", "Export", "Markdown .md")
    expect(canvas.page.locator("#toast")).to_contain_text(re.compile(ways_out))

    tap(canvas, WRITING[0][0])
    canvas.page.fill("#text", "typed by hand")
    canvas.press("Enter", "Escape", "Control+f")
    canvas.page.keyboard.type("hand")
    expect(canvas.page.locator("#results button")).to_have_text(["typed by hand"])
    canvas.press("Escape", "5")
    expect(canvas.page.locator("#markdown article")).to_contain_text("typed by hand")
    until(canvas, "sheet.contents")
    assert names(canvas) == ["rectangle"]
    assert exported(canvas, "Vector picture", tmp_path).suffix == ".svg"
