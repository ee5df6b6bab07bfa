import json
from io import BytesIO

import numpy as np
import pytest
import shapely
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree, html
from PIL import Image, ImageColor

from inkwise import ink, render
from inkwise.analysis import Analysis, Group
from inkwise.errors import InkError
from inkwise.formats.cuttings import cuttings
from inkwise.ink import Page, Stroke
from inkwise.render.overview import OBJECT_COLOURS, TEXT_COLOUR
from inkwise.render.picture import Rectangle
from inkwise.render.summary import contents

HOSTILE = '</title></svg><script>alert("x")</script>&\x00\udcff'


def analysis(name="cat", source="notes.xopp"):
    strokes = [Stroke([(0, y), (100, y + 7)]) for y in (0, 40, 80)]
    groups = [
        Group("word", (0,), strokes[0].box),
        Group("object", (1,), strokes[1].box, name=name, confidence=0.81, alternatives=((name, 0.81),)),
        Group("object", (2,), strokes[2].box, confidence=0.4, alternatives=(("dog", 0.4),)),
    ]
    return Analysis(Page(strokes, source), ["text", "drawing", "drawing"], [1, 1, 1], groups)


def pixels(png):
    return np.asarray(Image.open(BytesIO(png)))


def colours(png):
    return {colour for _, colour in Image.open(BytesIO(png)).getcolors(1 << 20)}


def test_svg_has_a_colour_for_handwriting_and_each_object_and_their_names():
    root = etree.fromstring(render.to_svg(analysis()))
    assert [path.get("stroke") for path in root.iter("{*}path") if path.get("d")] == [
        TEXT_COLOUR,
        *OBJECT_COLOURS[:2],
    ]
    assert [text.text for text in root.iter("{*}text")] == ["cat 81%", "dog? 40%"]


def test_png_has_the_same_colours_with_smooth_edges():
    found = colours(render.to_png(analysis()))
    assert set(map(ImageColor.getrgb, (TEXT_COLOUR, *OBJECT_COLOURS[:2]))) < found
    assert len(found) > 20


def test_names_from_a_file_stay_text():
    root = etree.fromstring(render.to_svg(analysis(HOSTILE)))
    assert not list(root.iter("{*}script"))
    assert "<script>" in "".join(root.itertext())
    report = html.fromstring(render.to_html([analysis(HOSTILE, HOSTILE)]).encode())
    assert ["alert" in script.text for script in report.xpath("//script")] == [False]
    assert "<script>" in report.xpath("//h2")[0].text


def test_the_report_has_every_page_a_switch_for_each_layer_and_nothing_to_fetch():
    report = html.fromstring(render.to_html([analysis(), analysis(), Analysis(Page([]), [], [], [])]))
    assert len(report.xpath("//section")) == 3
    assert set(report.xpath("//input/@id")) == set(report.xpath("//g/@class"))
    assert not report.xpath("//@src | //@href")


def test_a_crop_keeps_colours_widths_typed_text_and_pictures():
    file = BytesIO()
    Image.new("RGB", (4, 4), "#00ff00").save(file, "PNG")
    insets = [ink.Picture(file.getvalue(), (-1e6, 60, 1e6, 90)), ink.TypedText("typed", (0, 20, 50, 30), 10)]
    strokes = [Stroke([(0, 0), (100, 0)], width=2, colour="#ff0000")]
    picture = render.crop(strokes, (0, 0, 100, 100), side=432, insets=insets)
    image = pixels(render.encode(picture, ".png"))
    assert (image[:, 200] == (255, 0, 0)).all(axis=1).sum() in (7, 8)
    assert tuple(image[16 + 300, 200]) == (0, 255, 0)
    assert image[100:140].min() == 0
    assert b">typed<" in render.encode(picture, ".svg")


def test_white_ink_shows_in_a_crop():
    strokes = [Stroke([(0, 0), (9, 9)], colour="#ffffff")]
    assert pixels(render.encode(render.crop(strokes), ".png"))[0, 0].max() < 60
    plain = pixels(render.encode(render.crop(strokes, plain=True), ".png"))
    assert (plain[0, 0].min(), plain.min()) == (255, 0)


def test_a_sheet_captions_each_tile():
    tile = render.crop([Stroke([(0, 0), (9, 9)])], side=render.TILE)
    root = etree.fromstring(render.encode(render.sheet([(tile, f"tile {n}") for n in range(5)]), ".svg"))
    assert [text.text for text in root.iter("{*}text")] == [f"tile {n}" for n in range(5)]
    assert len(root.xpath("//@transform")) >= 5


def test_an_unknown_ending_is_refused():
    with pytest.raises(InkError, match="gif"):
        render.encode(render.sheet([]), ".gif")


coordinates = st.floats(-1e15, 1e15) | st.floats(-1, 1)


@settings(max_examples=15)
@given(st.lists(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=3), max_size=3))
@example([[(5, 5)]])
@example([[(5, 5)] * 3])
@example([[(0, 0), (1e-320, 0)]])
def test_any_ink_shows_in_a_picture_of_bounded_size(lines):
    picture = render.overview([Stroke(line) for line in lines], {"kinds": ["text"] * len(lines)})
    image = pixels(render.encode(picture, ".png"))
    assert image.shape[0] * image.shape[1] < 14e6
    assert (image.min() < 200) == bool(lines)


def on_paper(paper, inks):
    strokes = [Stroke([(0, 30 * n), (300, 30 * n)], width=3, colour=colour) for n, colour in enumerate(inks)]
    figure = Group("figure", tuple(range(len(inks))), ink.union_box(stroke.box for stroke in strokes))
    return Analysis(Page(strokes, paper=paper), ["text"] * len(inks), [1] * len(inks), [figure])


@pytest.mark.parametrize("paper", ["#101820", "#808080", "#fff8dc", None])
def test_every_stroke_shows_on_the_pages_own_paper(paper):
    result = on_paper(paper, ["#ff0000", "#ff0000", "#ffffff", "#000000", None, paper])
    crop = render.crop(result.page.strokes, paper=render.paper_of(result.page))
    for picture in (crop, render.picture_of(result)):
        image = pixels(render.encode(picture, ".png")).astype(int)
        assert tuple(image[0, 0]) == ImageColor.getrgb(paper or "#ffffff")
        for stroke in result.page.strokes:
            x, y = picture.frame.apply(stroke.points.mean(axis=0)).astype(int)
            assert np.abs(image[y - 1 : y + 2, x] - image[0, 0]).max() > 50


@pytest.mark.parametrize("names", [("дом", "кот"), ("猫", "犬"), ("بيت", "قمر"), ("घर", "जल"), ("é", "ü")])
def test_names_in_any_script_show_in_png(names):
    # Letters that a font lacks would all be the same box.
    assert render.to_png(analysis(names[0])) != render.to_png(analysis(names[1]))


def notes():
    """Rows of writing: an underlined heading and formulas, above a table of four rules."""
    strokes = [Stroke([(x, y), (x + 8, y + 12)]) for y in range(0, 100, 20) for x in range(0, 400, 10)]
    strokes += [Stroke([(0, y), (400, y)]) for y in (15, 150, 180, 210, 240)]

    def group(group_type, members, **fields):
        return Group(group_type, tuple(members), ink.union_box(strokes[n].box for n in members), **fields)

    roles = ("heading", "formula", "formula", None, None)
    groups = [
        group("line", range(40 * n, 40 * n + 40), role=role, text=None if role == "formula" else f"Café {n}")
        for n, role in enumerate(roles)
    ]
    groups.append(group("object", [200], category="mark", name="underline", confidence=1))
    groups += [group("object", [n], category="shape", name="line", confidence=1) for n in range(201, 205)]
    groups.append(group("figure", range(201, 205), name="table", confidence=0.9, rows=3, columns=2))
    return Analysis(Page(strokes, "notes.xopp"), ["text"] * 200 + ["drawing"] * 5, [1] * 205, groups)


def test_a_page_of_notes_leads_with_figures_and_marks():
    assert contents(notes().to_dict()) == [
        "figures: table of 3 by 2",
        "marks: underline",
        "handwriting: 200 strokes in 0 words, 5 lines, 0 blocks (1 heading, 2 formulas)",
        "drawing: 5 strokes in 5 objects, 1 figure",
    ]
    texts = [text.text for text in etree.fromstring(render.to_svg(notes())).iter("{*}text")]
    assert [text for text in texts if text != "underline"] == ["table of 3 by 2", "heading", "formula"]


@pytest.mark.parametrize("result", [notes(), analysis()])
def test_no_tag_covers_ink(result):
    picture = render.picture_of(result)
    tags = [shapely.box(*item.box) for item in picture.items[-1].items if isinstance(item, Rectangle)]
    lines = shapely.MultiLineString(picture.frame.lines(result.page.strokes))
    assert tags
    assert not shapely.intersects(tags, lines).any()


def test_a_cutting_carries_its_text_in_its_entry_and_its_file():
    svg, png, strokes = (next(cuttings(notes(), "line", ending)) for ending in (".svg", ".png", ".json"))
    assert svg.entry["text"] == png.entry["text"] == "Café 0"
    assert etree.fromstring(svg.data).findtext("{*}title") == "Café 0"
    assert Image.open(BytesIO(png.data)).text == {"Title": "Café 0"}
    assert json.loads(strokes.data)["groups"][-1]["text"] == "Café 0"


def test_a_long_caption_keeps_its_end_and_fits_its_tile():
    root = etree.fromstring(render.encode(render.sheet([(render.crop([]), "筆記" * 99 + ".xopp")]), ".svg"))
    caption = root.findtext(".//{*}text")
    assert (caption[:3], caption[-5:], 20 < len(caption) < 45) == ("...", ".xopp", True)
