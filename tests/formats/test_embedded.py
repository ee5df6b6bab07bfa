"""Ink that lies inside another kind of file: a picture, a snapshot, a document or a message."""

import json

import pytest
from lxml import etree

from inkwise import InkError
from inkwise.formats import NotInk, is_notes_file, read, read_bytes
from tests.formats import samples as make
from tests.formats.samples import INK, first_page, lines

FILES = make.every_format()
TRACES = FILES["a.inkml"]
TEXT, DRAWING = [INK[n] for n in (0, 1, 3, 4, 5)], [INK[2], INK[6]]
GUIDES = "".join(f'<line x1="0" x2="100" y1="{y}" y2="{y}"/>' for y in (20, 50, 80))
PREVIEW = GUIDES + "".join(f'<path d="M{make.spell(points)}"/>' for points in INK)


def test_obsidian_ink_is_what_the_plugin_loads_and_not_its_preview():
    style = {"size": 6, "color": "#ff0000", "simulatePressure": False}
    moved = {"points": [[0, 0, 0.25], [5, 5, 1]], "style": style, "offset": {"x": 30, "y": 1}}
    (stroke,) = first_page(make.obsidian_ink({"strokes": [moved]}, PREVIEW)).strokes
    assert (stroke.box, stroke.width, stroke.colour) == ((30, 1, 35, 6), 6, "#ff0000")
    assert stroke.pressure.tolist() == [0.25, 1]


@pytest.mark.parametrize(("keep", "left"), [(None, INK), ("text", TEXT), ("drawing", DRAWING)])
@pytest.mark.parametrize(
    ("saved", "tag"),
    [(make.obsidian_canvas(INK), "ink-canvas"), (make.tldraw_store(FILES["a.tldr"]), "tldraw")],
    ids=["canvas", "tldraw"],
)
def test_obsidian_ink_keeps_the_same_strokes_in_metadata_and_preview(split_twice, saved, tag, keep, left):
    path = split_twice("a.svg", make.obsidian_ink(saved, PREVIEW, tag), keep)
    root = etree.parse(path)
    assert lines(read(path).pages[0]) == left
    assert (len(root.findall(".//{*}path")), len(root.findall(".//{*}line"))) == (len(left), 3)


def test_an_old_obsidian_ink_file_loses_its_picture_and_transcript_with_the_writing(split_twice):
    saved = json.loads(FILES["a.writing"]) | {"meta": {"transcript": "SECRET"}, "previewUri": "SECRET"}
    path = split_twice("a.writing", json.dumps(saved).encode(), "drawing")
    assert lines(read(path).pages[0]) == DRAWING
    assert b"SECRET" not in path.read_bytes()


def test_obsidian_excalidraw_loses_its_transcript_with_the_writing(split_twice):
    data = FILES["a.excalidraw.md"].replace(b"---\n", b"---\ntaskbone-ocr: SECRET\n  SECRET\ntags: [a]\n", 1)
    assert split_twice("a.md", data, "drawing").read_bytes().startswith(b"---\ntags: [a]\n")
    assert split_twice("a.md", data, "text").read_bytes().count(b"SECRET") == 2


@pytest.mark.parametrize("name", ["snapshot.json", "a.writing", "scene.svg"])
def test_a_snapshot_or_an_embedded_scene_is_written_back_in_its_own_form(split_twice, name):
    path = split_twice(name, FILES[name])
    assert (read(path).format, lines(read(path).pages[0])) == (read_bytes(FILES[name], name).format, INK)
    assert path.read_bytes() != FILES[name]


def test_keep_is_refused_where_the_picture_would_still_show_the_writing(split_twice):
    with pytest.raises(InkError, match="only Excalidraw can draw its picture again"):
        split_twice("a.svg", FILES["scene.svg"], "drawing")


def test_word_places_ink_by_its_paragraph_and_page():
    body = f'<p><t>Typed</t><br w:type="page"/></p><p>{make.word_ink("ink", 10, 20, 90, 80, "paragraph")}</p>'
    first, second = read_bytes(make.word(body, {"ink": TRACES}), "a.docx").pages
    assert (first.strokes, [typed.text for typed in first.insets]) == ([], ["Typed"])
    assert second.strokes[2].box == pytest.approx((82, 122, 172, 172))


def test_a_onenote_reply_gives_its_typed_text_too():
    html = '<body><div style="left:48px;top:120px;margin-top:9px"><p>Größe</p><p>two</p></div></body>'
    (typed,) = first_page(make.onenote_reply(TRACES, html)).insets
    assert (typed.text, typed.box[:2]) == ("Größe\ntwo", (36, 90))


@pytest.mark.parametrize(
    ("data", "message"), [(make.onenote_reply(None), "includeInkML"), (make.word("<p/>", {}), "has no ink")]
)
def test_one_without_ink_says_so(data, message):
    with pytest.raises(NotInk, match=message):
        read_bytes(data, "file")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("picture.png", FILES["scene.png"]),
        ("Sketch.md", FILES["a.excalidraw.md"]),
        ("reply", make.onenote_reply(TRACES, f"<html><body>{'<p>typed</p>' * 1000}</body></html>")),
    ],
    ids=["png", "md", "reply"],
)
def test_a_folder_walk_finds_it_whatever_its_name(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    (tmp_path / "photo.png").write_bytes(make.PNG)
    assert [path.name for path in tmp_path.iterdir() if is_notes_file(path)] == [name]
