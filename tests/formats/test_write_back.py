import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from inkwise import InkError, Page, Stroke
from inkwise.formats import EXPORT_ENDINGS, export, read, read_bytes
from inkwise.formats.excalidraw import lzstring
from inkwise.formats.splitting import split
from tests.formats import samples as make
from tests.formats.samples import INK, by_size, lines
from tests.formats.survival import assert_survives, scene

FILES = make.every_format()
WRITABLE = ["a.xopp", "a.inkml", "a.svg", "a.excalidraw", "a.excalidraw.md", "a.tldr"]
TEXT, DRAWING = [INK[n] for n in (0, 1, 3, 4, 5)], [INK[2], INK[6]]

points = st.tuples(st.integers(0, 99), st.integers(0, 99))
inks = st.lists(st.lists(points, min_size=2, max_size=4), min_size=1, max_size=14)


def layers(path):
    found = etree.parse(path).iter("layer")
    return [(layer.get("name"), [child.get("tool", child.tag) for child in layer]) for layer in found]


@pytest.mark.parametrize("name", WRITABLE)
@settings(max_examples=8)
@given(ink=inks)
def test_any_ink_survives_in_its_order_and_a_second_run_changes_nothing(tmp_path_factory, name, ink):
    before, once, twice = (tmp_path_factory.mktemp("run") / name for _ in range(3))
    before.write_bytes(make.every_format(ink)[name])
    split(before, once, by_size)
    split(once, twice, by_size)
    assert_survives(before, once)
    assert twice.read_bytes() == once.read_bytes() != before.read_bytes()


@pytest.mark.parametrize("ending", EXPORT_ENDINGS)
@settings(max_examples=15)
@given(pages=st.lists(inks, min_size=1, max_size=3))
def test_exports_read_back(ending, pages):
    analyses = [
        by_size(Page([Stroke(line, width=2, colour="#102030") for line in ink], size=(300, 300)))
        for ink in pages
    ]
    found = read_bytes(export(analyses, ending), "export").pages
    assert list(map(lines, found)) == pages
    assert {(stroke.width, stroke.colour) for page in found for stroke in page.strokes} == {(2, "#102030")}


@given(st.text(st.sampled_from("ab∑😀\0"), max_size=200))
def test_lzstring_round_trip(text):
    assert lzstring.unpack(lzstring.pack(text)) == text


@pytest.mark.parametrize(("keep", "left"), [("text", TEXT), ("drawing", DRAWING)])
@pytest.mark.parametrize(
    ("name", "ending"), [*((name, None) for name in WRITABLE), *(("a.rm", e) for e in EXPORT_ENDINGS)]
)
def test_keep_leaves_one_kind(split_twice, name, ending, keep, left):
    assert lines(read(split_twice(name, FILES[name], keep, ending)).pages[0]) == left


@pytest.mark.parametrize("ending", [".svg", ".xopp", ".inkml"])
def test_splitting_an_export_adds_no_groups(tmp_path, ending):
    exported, again = tmp_path / f"a{ending}", tmp_path / f"b{ending}"
    exported.write_bytes(export([by_size(make.first_page(FILES["a.rm"]))] * 2, ending))
    split(exported, again, by_size)
    assert [e.tag for e in etree.parse(again).iter()] == [e.tag for e in etree.parse(exported).iter()]


def test_an_ending_that_suits_no_format_lists_the_choices(split_twice):
    with pytest.raises(InkError, match=r"must end in one of \.xopp, \.inkml, \.svg, \.jsonl"):
        split_twice("a.rm", FILES["a.rm"])


def test_xournal_layers_keep_white_out_between_old_and_new_ink(split_twice):
    old, white_out = (
        "".join(map(make.xournal_stroke, INK)),
        make.xournal_stroke([(0, 10), (25, 10)], "eraser", "3"),
    )
    later = make.xournal_stroke([(12, 5), (12, 99)]) + '<text x="60" y="1" size="9">typed</text>'
    assert layers(split_twice("a.xopp", make.xournal(old + white_out + later))) == [
        (None, ["text"]),
        ("Drawing (inkwise)", ["pen"] * 2),
        ("Handwriting (inkwise)", ["pen"] * 5 + ["eraser"]),
        ("Drawing 2 (inkwise)", ["pen"]),
    ]


def test_xournal_keeps_the_users_layers_apart(split_twice):
    first, second = ("".join(map(make.xournal_stroke, ink)) for ink in (INK[:3], INK[3:6]))
    path = split_twice("a.xopp", make.xournal(first, f'<layer name="Answers">{second}</layer>'))
    names = [None, "Drawing (inkwise)", "Handwriting (inkwise)", "Answers", "Answers: Handwriting (inkwise)"]
    assert [name for name, _ in layers(path)] == names


def test_xournal_backgrounds_are_still_found_from_another_folder(tmp_path):
    path, out = tmp_path / "a.xopp", tmp_path / "sorted" / "b.xopp"
    path.write_bytes(
        make.xournal("", background='type="pdf" domain="absolute" filename="slides.pdf" pageno="1"')
    )
    (tmp_path / "a.xopp.bg.pdf").write_bytes(b"attached")
    split(path, out, by_size)
    assert etree.parse(out).find("page/background").get("filename") == "../slides.pdf"
    assert (tmp_path / "sorted" / "b.xopp.bg.pdf").read_bytes() == b"attached"


def test_xournal_archive_keeps_its_other_members(split_twice, tmp_path):
    files = {
        "content.xml": FILES["a.xopp"],
        "META-INF/version": "current=4",
        "../attachments/0.png": make.PNG,
    }
    path = split_twice("a.xopp", make.zipped(files))
    assert make.zipfile.ZipFile(path).read("../attachments/0.png") == make.PNG
    assert not (tmp_path.parent / "attachments").exists()


def test_excalidraw_groups_nest_inside_the_users_own_and_are_adjacent(split_twice):
    pens = [make.excalidraw_element(str(n), points=line, groupIds=["mine"]) for n, line in enumerate(INK)]
    elements = scene(split_twice("a.excalidraw", make.excalidraw(pens)))["elements"]
    assert [element["id"] for element in elements] == list("0134526")
    assert [element["index"] for element in elements] == sorted(element["index"] for element in elements)
    (word, line, own), (other_word, same_line, _) = elements[0]["groupIds"], elements[3]["groupIds"]
    assert (word != other_word, line, own) == (True, same_line, "mine")
    assert elements[-1]["customData"]["inkwise"] == {"kind": "drawing", "rank": 6, "name": "<cat> & dog"}
    assert {element["version"] for element in elements} == {2}


def test_excalidraw_ink_never_sinks_under_a_picture(split_twice):
    elements = [make.excalidraw_element(str(n), points=line) for n, line in enumerate(INK)]
    elements.insert(4, make.excalidraw_element("photo", "image", x=38, y=8, width=20))
    order = [
        element["id"] for element in scene(split_twice("a.excalidraw", make.excalidraw(elements)))["elements"]
    ]
    assert order.index("photo") < order.index("4")


def test_excalidraw_keeps_typed_text_with_its_shape_and_drops_dead_bindings(split_twice):
    box = make.excalidraw_element("box", "rectangle", boundElements=[{"id": "label"}, {"id": "arrow"}])
    label = make.excalidraw_element("label", "text", text="typed", containerId="box")
    arrow = make.excalidraw_element(
        "arrow", "arrow", points=[(0, 0), (9, 9)], endBinding={"elementId": "box"}
    )
    box, label = scene(split_twice("a.excalidraw", make.excalidraw([box, label, arrow]), "text"))["elements"]
    assert (box["boundElements"], label["text"]) == ([{"id": "label"}], "typed")


def test_obsidian_keeps_all_but_the_drawing_block(split_twice):
    before, after = (
        FILES["a.excalidraw.md"],
        split_twice("a.excalidraw.md", FILES["a.excalidraw.md"]).read_bytes(),
    )
    assert after.split(b"```")[::2] == before.split(b"```")[::2]


def test_tldraw_regroups_in_place_after_the_user_moved_a_group(split_twice):
    file = json.loads(split_twice("a.tldr", FILES["a.tldr"]).read_bytes())
    groups = [record for record in file["records"] if record.get("type") == "group"]
    assert sorted(group["meta"]["inkwise"]["type"] for group in groups) == ["line", "object", "word", "word"]
    groups[0] |= {"x": 30, "rotation": math.pi}
    moved = json.dumps(file).encode()
    assert lines(read(split_twice("moved.tldr", moved)).pages[0]) == lines(make.first_page(moved)) != INK


def test_inkml_groups_refer_to_the_traces(split_twice):
    root = etree.parse(split_twice("a.inkml", FILES["a.inkml"]))
    words = root.findall(".//{*}annotation[.='word']/..")
    assert [[view.get("traceDataRef") for view in word.iter("{*}traceView")] for word in words] == [
        ["#t0", "#t1", "#t3"],
        ["#t4", "#t5"],
    ]
    assert root.findtext(".//{*}annotation[@type='name']") == "<cat> & dog"


def test_svg_parts_one_path_that_holds_all_the_strokes(split_twice):
    starts = np.array([(0, 0), *(line[-1] for line in INK)])
    steps = (np.diff([start, *line], axis=0).tolist() for start, line in zip(starts, INK, strict=False))
    data = "".join(f"m{make.spell(line)}" for line in steps)
    path = split_twice("a.svg", make.svg(f'<g id="mine"><path d="{data}"/></g><text>typed</text>'))
    assert lines(read(path).pages[0]) == INK
    figure = etree.parse(path).find("{*}g[@id='mine']/{*}g[@data-inkwise='figure']/{*}g")
    assert (figure.get("data-name"), len(figure)) == ("<cat> & dog", 2)


@pytest.mark.parametrize("keep", [None, "text"])
def test_svg_ink_that_use_repeats_is_sorted_like_its_original(split_twice, keep):
    data = "".join(f"M{make.spell(line)}" for line in INK)
    path = split_twice("a.svg", make.svg(f'<path id="all" d="{data}"/><use href="#all" y="100"/>'), keep)
    left = TEXT if keep else INK
    assert lines(read(path).pages[0]) == left + [[(x, y + 100) for x, y in line] for line in left]
    assert len(etree.parse(path).findall(".//*[@id='all']")) == 1


def test_inkml_keeps_no_view_of_a_trace_that_went(split_twice):
    traces = "".join(f'<trace id="s{n}">{make.spell(line, ",")}</trace>' for n, line in enumerate(INK))
    views = '<traceGroup><traceView traceDataRef="s0"/><traceView traceDataRef="#s2"/></traceGroup>'
    group = etree.parse(split_twice("a.inkml", make.inkml(traces + views), "text")).find("{*}traceGroup")
    assert [view.get("traceDataRef") for view in group] == ["s0"]


def test_half_an_emoji_in_typed_text_survives(split_twice):
    elements = [
        make.excalidraw_element("t", "text", text="\ud83d"),
        make.excalidraw_element("p", points=INK[0]),
    ]
    assert scene(split_twice("a.excalidraw", make.excalidraw(elements)))["elements"][0]["text"] == "\ud83d"
