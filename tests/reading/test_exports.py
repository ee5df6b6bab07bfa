"""Notes as Markdown, text and PDF. Most pages get their text from corrections, and so need no reader."""

import io
import json
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pypdf
import pypdfium2
import pytest
from lxml import html
from markdown_it import MarkdownIt

import inkwise
from inkwise.example import example_page
from inkwise.formats import export, read_bytes
from inkwise.formats.markdown import to_markdown
from inkwise.formats.pages import page_to_dict
from inkwise.formats.searchable import add_words
from inkwise.ink import Correction, Page, TypedText, union_box

EXAMPLE = example_page()
LINES = [group["strokes"] for group in EXAMPLE.groups if group["type"] == "line"]
ROW = 46  # from one line to the next
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def written(*rows, **fields):
    """A page with the same ink on each row, which is (text, role, indent) and is corrected to say so."""
    strokes, corrections = [], []
    for n, (text, role, indent) in enumerate(rows):
        ink = [EXAMPLE.strokes[k] for k in LINES[1]]
        own = tuple(range(len(strokes), len(strokes) + len(ink)))
        strokes += [replace(stroke, points=stroke.points + np.array([indent, n * ROW])) for stroke in ink]
        corrections.append(Correction(own, type="line", text=text, role=role))
    corrections.append(Correction(tuple(range(len(strokes))), type="block"))
    return inkwise.analyze(Page(strokes, size=(700, 700), corrections=corrections, **fields), read=True)


def shown(analysis):
    text = to_markdown([analysis], "ink").text
    return html.fragment_fromstring(MarkdownIt("gfm-like", {"linkify": False}).render(text), "div")


def words_in(pdf):
    """Each word with its box, as Poppler finds them."""
    found = subprocess.run(
        ["pdftotext", "-bbox", "-", "-"], input=pdf, capture_output=True, check=True
    ).stdout
    words = html.fromstring(found, parser=html.HTMLParser(encoding="utf-8")).iter("word")
    return [
        (word.text, [float(word.get(side)) for side in ("xmin", "ymin", "xmax", "ymax")]) for word in words
    ]


def assert_in_place(found, analysis, within):
    assert sorted(text for text, _ in found) == sorted(" ".join(w.text for w in analysis.words).split())
    for word in (word for word in analysis.words if " " not in word.text):
        assert (
            min(np.abs(np.subtract(box, word.box)).max() for text, box in found if text == word.text) < within
        )


def pixels(pdf):
    return pypdfium2.PdfDocument(pdf)[0].render().to_numpy().copy()


def test_headings_lists_and_typed_text_come_in_their_places():
    analysis = written(
        ("Jobs", "heading", 0),
        ("- dig", "item", 0),
        ("- deep", "item", 60),
        ("- sow", "item", 0),
        ("Then rest", "plain", 0),
        insets=[
            TypedText("Typed first", (60, 40, 300, 60), 16),
            TypedText("Typed last", (60, 600, 300, 620), 16),
        ],
    )
    markdown = "Typed first\n\n## Jobs\n\n- dig\n    - deep\n- sow\n\nThen rest\n\nTyped last\n"
    assert export([analysis], ".md").decode() == markdown
    text = "Typed first\n\nJobs\n\n- dig\n  - deep\n- sow\n\nThen rest\n\nTyped last\n"
    assert export([analysis, analysis], ".txt").decode() == f"{text}\f{text}"


def test_numbered_items_keep_their_numbers():
    rows = [
        (text, "item", 0)
        for text in ("1) dig the bed by the shed", "② sow the peas by the shed", "7. rest a bit by the shed")
    ]
    items = shown(written(*rows)).iter("li")
    assert [(item.getparent().tag, item.text[:7]) for item in items] == [
        ("ol", "dig the"),
        ("ol", "sow the"),
        ("ul", "7. rest"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> &amp; <b>",
        "# a *b* _c_ `d` ~~e~~ $f$ ==g== %%h%%",
        "[a](javascript:b) ![c](d) [[e]] :smile:",
        "1. a | b \\",
        "---",
        "> quoted",
    ],
)
def test_written_text_stays_text(text):
    (paragraph,) = shown(written((text, "plain", 0)))
    assert (paragraph.tag, paragraph.text, len(paragraph)) == ("p", text, 0)


def test_a_formula_is_shown_as_ink(reader):
    analysis = written(("We get", "plain", 0), (None, "formula", 0))
    (image,) = shown(analysis).iter("img")
    assert image.get("alt") == "formula"
    assert export([analysis], ".txt") == b"We get\n[formula]\n"


def test_a_table_is_a_table():
    page = written(*[(text, "plain", 0) for text in ("plant", "a|b", "beans", "3")]).page
    cells = [replace(line, cell=divmod(n, 2)) for n, line in enumerate(page.corrections[:4])]
    table = Correction(tuple(range(len(page.strokes))), type="figure", name="table", rows=2, columns=2)
    rows = shown(inkwise.analyze(replace(page, corrections=[*cells, table]), read=True)).iter("tr")
    assert [[cell.text for cell in row] for row in rows] == [["plant", "a|b"], ["beans", "3"]]


def test_the_command_puts_pictures_beside_the_markdown(reader, command, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps(page_to_dict(EXAMPLE)))
    assert command("analyze", tmp_path / "a.jsonl", "-o", tmp_path / "my notes.md").returncode == 0
    text = (tmp_path / "my notes.md").read_text()
    assert "Garden plan" in text.splitlines()[0]
    assert "```mermaid\nflowchart" in text
    links = re.findall(r"\]\((.*?)\)", text)
    assert sorted(links) == sorted(
        f"my%20notes-ink/{file.name}" for file in tmp_path.glob("my notes-ink/*.svg")
    )
    assert len(links) == 2
    assert command("analyze", tmp_path, "--json").stdout.count("\n") == 1  # the pictures are no notes


@needs_poppler
def test_a_viewer_finds_each_word_at_its_place():
    analysis = written(("plant the beans by the shed", "plain", 0), ("Größe (a) 问题 \\ ½", "plain", 0))
    assert_in_place(words_in(export([analysis], ".pdf")), analysis, within=12)


@needs_poppler
@pytest.mark.parametrize("slope", [-0.03, 0.2])
def test_the_words_of_a_sloping_line_stay_whole(slope):
    page = written(("plant the beans by the shed", "plain", 0)).page
    strokes = [replace(stroke, points=stroke.points @ [[1, slope], [0, 1]]) for stroke in page.strokes]
    analysis = inkwise.analyze(replace(page, strokes=strokes), read=True)
    assert_in_place(words_in(export([analysis], ".pdf")), analysis, within=15)


def test_an_encrypted_pdf_is_refused():
    analysis = written(("plant", "plain", 0))
    writer = pypdf.PdfWriter()
    writer.add_blank_page(700, 700)
    writer.encrypt("", "owner", algorithm="RC4-128")
    writer.write(file := io.BytesIO())
    with pytest.raises(inkwise.InkError, match="encrypted"):
        add_words(file.getvalue(), [analysis])


@needs_poppler
@pytest.mark.parametrize("rotation", [0, 90])
def test_the_users_pdf_gains_words_once_and_looks_the_same(rotation, reader, command, tmp_path):
    strokes = [EXAMPLE.strokes[n] for line in LINES[1:4] for n in line]
    _, _, width, height = np.add(union_box(stroke.box for stroke in strokes), 50)
    writer = pypdf.PdfWriter(
        clone_from=io.BytesIO(export([inkwise.analyze(Page(strokes, size=(width, height)))], ".pdf"))
    )
    page = writer.pages[0]
    if rotation:  # stored on its side, away from the origin, and shown upright
        page.add_transformation(pypdf.Transformation().rotate(90).translate(height + 30, 20))
        page.mediabox = page.cropbox = pypdf.generic.RectangleObject([30, 20, height + 30, width + 20])
        page.rotation = rotation
    writer.write(own := tmp_path / "own.pdf")

    assert command("analyze", own, "-o", tmp_path / "once.pdf").returncode == 0
    once = (tmp_path / "once.pdf").read_bytes()
    analysis = inkwise.analyze(read_bytes(once, "once.pdf").pages[0], read=True)
    assert len(analysis.words) == 18
    assert_in_place(words_in(once), analysis, within=12)
    assert np.array_equal(pixels(once), pixels(own.read_bytes()))
    assert add_words(once, [analysis]) == once
