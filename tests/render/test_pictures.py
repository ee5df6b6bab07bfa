from io import BytesIO

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree, html
from PIL import Image, ImageColor

from inkwise import ink, render
from inkwise.analysis import Analysis, Group
from inkwise.errors import InkError
from inkwise.ink import Page, Stroke
from inkwise.render.overview import OBJECT_COLOURS, TEXT_COLOUR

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
    assert not report.xpath("//script")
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
