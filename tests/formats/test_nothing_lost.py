"""`split` keeps all of the user's work, `--keep drawing` none of the writing, and exports the corrections."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from lxml import etree

import inkwise
from inkwise import InkError, Page, Stroke, render
from inkwise.batch.splitting import split_folder
from inkwise.formats import export, read, read_bytes
from inkwise.formats.splitting import split
from inkwise.formats.stacking import Item, underlying
from inkwise.formats.svg.carried import with_page
from inkwise.ink import Correction
from tests.formats import samples as make
from tests.formats.samples import INK, by_size, excalidraw_element, lines, xournal_stroke
from tests.formats.survival import scene

FILES = make.every_format()
ALL = "".join(map(xournal_stroke, INK))
PATHS = "".join(f'<path d="M{make.spell(line, "L")}"/>' for line in INK)
DRAWING = [INK[2], INK[6]]
SECRET = [(71, 13), (73, 15)]
EXPORTS = [".svg", ".xopp", ".inkml", ".jsonl"]


def layers(path):
    return [(layer.get("name"), len(layer)) for layer in etree.parse(path).iter("layer")]


def with_text(page):
    analysis = by_size(page)
    said = {"word": "wort", "line": "zeile"}
    return replace(analysis, groups=[replace(g, text=said.get(g.type)) for g in analysis.groups])


def test_xournal_layers_of_the_user_stay_whatever_their_names(split_twice):
    typed = '<text x="60" y="1" size="9">42</text>'
    own = f'<layer name="Question">{ALL}</layer>', f'<layer name="Solution: Drawing">{typed}</layer>'
    assert layers(split_twice("a.xopp", make.xournal(*own, '<layer name="Handwriting"/>'))) == [
        ("Question", 0),
        ("Question: Drawing (inkwise)", 2),
        ("Question: Handwriting (inkwise)", 5),
        ("Solution: Drawing", 1),
        ("Handwriting", 0),
    ]


def test_xournal_knows_our_layers_after_the_app_saved_them_with_one_between(split_twice):
    saved = re.sub(rb' data-[\w-]+="[^"]*"', b"", split_twice("a.xopp", FILES["a.xopp"]).read_bytes())
    ours = b'<layer name="Handwriting (inkwise)">'
    marks = f'<layer name="Marks">{xournal_stroke([(0, 0), (99, 5)])}</layer>'.encode()
    edited = saved.replace(ours, marks + ours + b'<text x="60" y="20" size="9">mine</text>')
    assert layers(split_twice("b.xopp", edited)) == [
        ("Drawing (inkwise)", 2),
        ("Marks", 0),
        ("Marks: Drawing (inkwise)", 1),
        ("Handwriting (inkwise)", 6),
    ]


def test_xournal_layers_of_the_first_release_are_sorted_afresh(split_twice):
    old = make.xournal(f'<layer name="Handwriting" data-inkwise-ranks="0 1 2 3 4 5 6">{ALL}</layer>')
    assert layers(split_twice("a.xopp", old)) == [("Drawing (inkwise)", 2), ("Handwriting (inkwise)", 5)]


def test_svg_group_that_the_user_added_to_stays_with_its_ink_in_its_line(split_twice):
    root = etree.parse(split_twice("a.svg", FILES["a.svg"]))
    word = root.find(".//*[@data-inkwise='word']")
    word.attrib.update({"id": "mine", "class": "inkwise-word important"})
    etree.SubElement(word, word.tag[:-1] + "title").text = "Note"
    again = etree.parse(split_twice("b.svg", etree.tostring(root)))
    kept = again.find(".//*[@data-inkwise='line']/*[@id='mine'][@class='inkwise-word important']")
    assert [etree.QName(child).localname for child in kept] == ["path"] * 3 + ["title"]
    assert len(again.findall(".//{*}g")) == len(root.findall(".//{*}g"))


@pytest.mark.parametrize(
    "rule", ["svg > path", "g path", "path:nth-child(3)", "path + path", "g", "svg > path:last-child"]
)
@pytest.mark.parametrize("weight", ["", "!important"])
def test_svg_styles_that_depend_on_structure_survive(split_twice, rule, weight):
    data = make.svg(f"<style>{rule} {{ stroke: red {weight}; stroke-width: 2 }}</style>{PATHS}")
    before, after = make.first_page(data), read(split_twice("a.svg", data)).pages[0]
    assert [(s.colour, s.width) for s in after.strokes] == [(s.colour, s.width) for s in before.strokes]


@pytest.mark.parametrize("keep", [None, "text", "drawing"])
def test_svg_path_that_text_follows_survives(split_twice, keep):
    guide = '<path id="p" d="M0 95H90M95 95 96 96"/><text><textPath href="#p">typed</textPath></text>'
    root = etree.parse(split_twice("a.svg", make.svg(PATHS + guide), keep))
    assert root.find(".//*[@id='p']").get("d") == "M0 95H90M95 95 96 96"


@pytest.mark.parametrize("edit", [{"isLocked": True}, {"opacity": 0.75}, {"meta": {"mine": 1}}])
def test_tldraw_group_that_the_user_added_to_stays(split_twice, edit):
    file = json.loads(split_twice("a.tldr", FILES["a.tldr"]).read_bytes())
    word = next(r for r in file["records"] if r.get("meta", {}).get("inkwise", {}).get("type") == "word")
    word |= edit | {"meta": word["meta"] | edit.get("meta", {})}
    records = json.loads(split_twice("b.tldr", json.dumps(file).encode()).read_bytes())["records"]
    assert word | {"parentId": None} in [record | {"parentId": None} for record in records]
    assert (len(records), sum(r.get("parentId") == word["id"] for r in records)) == (len(file["records"]), 3)


def test_inkml_group_that_the_user_annotated_stays(split_twice):
    word = b'<annotation type="type">word</annotation>'
    data = split_twice("a.inkml", FILES["a.inkml"]).read_bytes()
    edited = data.replace(word, word + b'<annotation type="truth">cat</annotation>', 1)
    group = etree.parse(split_twice("b.inkml", edited)).find(".//{*}annotation[.='cat']/..")
    assert [view.get("traceDataRef") for view in group.iter("{*}traceView")] == ["#t0", "#t1", "#t3"]


def test_excalidraw_group_of_the_user_stays_whatever_its_name(split_twice):
    pens = [excalidraw_element(str(n), points=line, groupIds=["inkwise-demo"]) for n, line in enumerate(INK)]
    elements = scene(split_twice("a.excalidraw", make.excalidraw(pens)))["elements"]
    assert {element["groupIds"][-1] for element in elements} == {"inkwise-demo"}


def test_rnote_puts_the_handwriting_on_a_layer_above(split_twice):
    path = split_twice("a.rnote", FILES["a.rnote"])
    slots = json.loads(path.read_bytes())["data"]["engine_snapshot"]["chrono_components"][1:]
    assert [n for n, slot in enumerate(slots) if slot["value"]["layer"] == {"user_layer": 0}] == [2, 6]
    assert lines(read(path).pages[0]) == INK


PENS = [excalidraw_element(str(n), points=line) for n, line in enumerate(INK)]
WHITED_OUT = ALL + xournal_stroke(SECRET) + xournal_stroke([(70, 14), (74, 14)], "eraser", "8")
HIDING = {
    "white-out.xopp": make.xournal(WHITED_OUT).replace(b"<page", b"<preview>SECRET</preview><page"),
    "no-pressure.xopp": make.xournal(ALL + xournal_stroke(SECRET, width="1 0")),
    "deleted.excalidraw": make.excalidraw([*PENS, excalidraw_element("s", points=SECRET, isDeleted=True)]),
    "clear.tldr": make.tldraw(
        [
            make.tldraw_shape(n, f"a{n}", opacity=int(line in INK), props=make.tldraw_pen(line))
            for n, line in enumerate([*INK, SECRET])
        ]
    ),
    "white-out.svg": make.svg(
        f'{PATHS}<path d="M71 13 73 15"/><path stroke="#fff" stroke-width="8" d="M70 14h4"/>'
    ),
    "hidden.svg": make.svg(f'{PATHS}<g display="none"><path d="M71 13 73 15"/></g>'),
    "used.svg": make.svg(f'{PATHS}<defs><path id="s" d="M71 13 73 15"/></defs><use href="#s"/>'),
    "plug-in.svg": make.svg(
        f'{PATHS}<metadata><app>SECRET</app></metadata><image id="thumbnail" href="SECRET"/>'
    ),
    "read.inkml": FILES["a.inkml"].replace(b"</ink>", b"<annotationXML>SECRET</annotationXML></ink>"),
    "a.rnote": make.every_format([*INK, SECRET])["a.rnote"],
}


@pytest.mark.parametrize("name", HIDING)
def test_keep_drawing_leaves_no_writing_anywhere(split_twice, name):
    path = split_twice(name, HIDING[name], "drawing")
    assert lines(read(path).pages[0]) == DRAWING
    assert not re.search(r"SECRET|\b71\b", path.read_text())


def test_keep_drawing_takes_the_thumbnail_from_an_archive(split_twice):
    files = {"content.xml": FILES["a.xopp"], "META-INF/version": "", "thumbnails/thumbnail.png": make.PNG}
    path = split_twice("a.xopp", make.zipped(files), "drawing")
    assert make.zipfile.ZipFile(path).namelist() == ["content.xml", "META-INF/version"]


@pytest.mark.parametrize("name", ["a.svg", "a.inkml", "a.excalidraw", "a.tldr"])
def test_text_is_carried_until_the_writing_goes(tmp_path, name):
    (path := tmp_path / name).write_bytes(FILES[name])
    split(path, path, with_text, force=True)
    assert re.search("wort", path.read_text()) and re.search("zeile", path.read_text())
    split(path, path, with_text, "drawing", force=True)
    assert not re.search("wort|zeile", path.read_text())


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.jsonl", FILES["a.json"]), ("a.xopp", make.xournal(ALL + "<stroke>nan nan</stroke>"))],
)
def test_neither_an_export_nor_a_damaged_file_replaces_its_input(tmp_path, name, data):
    (path := tmp_path / name).write_bytes(data)
    with pytest.raises(InkError, match="is an input"):
        split(path, path, by_size, force=True, warn=print)
    assert path.read_bytes() == data


def test_a_folder_is_split_file_by_file(tmp_path):
    (tmp_path / "week").mkdir()
    for name, data in {"week/a.xopp": FILES["a.xopp"], "b.rm": FILES["a.rm"], "bad.xopp": b"<"}.items():
        (tmp_path / name).write_bytes(data)
    for _ in range(2):
        outcomes = list(split_folder(tmp_path, tmp_path / "sorted", force=True))
        assert [outcome.source.path.name for outcome in outcomes if outcome.error] == ["bad.xopp"]
        written = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("sorted/**/*.*"))
        assert written == ["sorted/.inkwise-split", "sorted/b.rm.svg", "sorted/week/a.xopp"]


@pytest.mark.parametrize("ending", [*EXPORTS, "picture"])
def test_exports_read_back_with_the_users_corrections(tmp_path, ending):
    live = inkwise.Analyzer()
    ids = live.edit(add=INK).added
    live.edit(pin={ids[2]: "text"}, tie=[("object", ids[:2], "<my> cat"), ("line", ids[4:6], None)])
    analysis = live.analysis
    analysis.page.paper = "#fff8e0"
    data = (
        with_page(render.to_svg(analysis).encode(), analysis.page)
        if ending == "picture"
        else export([analysis], ending)
    )
    (page,) = read_bytes(data, "export").pages
    assert (len(page.strokes), page.paper) == (len(INK), "#fff8e0")
    assert list(page.corrections) == list(analysis.page.corrections)
    again = inkwise.analyze(page)
    assert (again.kinds[2], [g.strokes[:2] for g in again.objects if g.name == "<my> cat"]) == (
        "text",
        [(0, 1)],
    )


@pytest.mark.parametrize("ending", [".svg", ".inkml", ".jsonl"])
def test_exports_keep_time_pressure_and_shapes(ending):
    strokes = [Stroke(INK[1], [0, 8], [0.25, 0.5]), Stroke(INK[2], is_shape=True)]
    pen, shape = read_bytes(export([by_size(Page(strokes))], ending), "export").pages[0].strokes
    assert (pen.t.tolist(), pen.pressure.tolist(), shape.is_shape) == ([0, 8], [0.25, 0.5], True)


def test_labels_are_corrections_only_in_a_result_that_was_edited():
    def corrections(fields):
        return list(make.first_page(json.dumps(fields)).corrections)

    result = json.loads(export([by_size(make.first_page(FILES["a.json"]))], ".jsonl"))
    assert corrections(result) == []
    next(group for group in result["groups"] if group["type"] == "object")["name"] = "kite"
    assert Correction((2, 6), type="object", name="kite") in corrections(result)
    assert corrections({key: result[key] for key in ("strokes", "kinds", "groups")}) == []


def test_a_stroke_moved_to_the_other_layer_of_an_svg_export_is_corrected():
    root = etree.fromstring(export([by_size(make.first_page(FILES["a.json"]))], ".svg"))
    drawing, handwriting = root.findall("{*}svg/{*}g")
    handwriting.append(drawing.find(".//{*}path"))
    page = make.first_page(etree.tostring(root))
    ((index,), kind), *others = ((c.strokes, c.kind) for c in page.corrections)
    assert (lines(page)[index], kind, others) == (INK[2], "text", [])


def test_highlighter_in_one_spot_is_ordered_by_few_links():
    line = np.array([(0.0, 0.0), (20.0, 0.0)])
    under = underlying([Item(n, (), line, 1 + 7 * (n % 2), "line" if n % 2 else None) for n in range(400)])
    assert all(n - 1 in under[n] for n in range(1, 400))
    assert sum(map(len, under.values())) < 800
