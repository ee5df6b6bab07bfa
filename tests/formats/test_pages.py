import gzip
import json

import pytest

from inkwise import InkError
from inkwise.formats import read
from inkwise.formats.pages import PAGE_VERSION, iter_pages, page_from_dict, page_to_dict
from tests.formats.samples import lines

PAGE = {
    "id": "p{1",
    "size": [40, 30],
    "strokes": [
        {"x": [0, 4], "y": [1, 2], "t": [0, 8], "pressure": [0.5, 1], "width": 2, "colour": "#ff0000"},
        {"x": [9], "y": [5], "shape": True},
    ],
    "kinds": [None, "drawing"],
    "groups": [{"type": "object", "name": "arrow", "strokes": [1]}],
}


def test_a_page_comes_back_whole_with_a_version():
    assert page_to_dict(page_from_dict(PAGE)) == PAGE | {"version": PAGE_VERSION, "page": 1}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_streaming_and_reading_agree(tmp_path, pack):
    path = tmp_path / "pages.jsonl"
    path.write_bytes(pack(f'\ufeff{json.dumps(PAGE)}\r\n\r\n{{"strokes": []}}\n'.encode()))
    streamed = list(map(page_to_dict, iter_pages(path)))
    assert streamed == list(map(page_to_dict, read(path).pages))
    assert [(page["page"], len(page["strokes"])) for page in streamed] == [(1, 2), (2, 0)]


@pytest.mark.parametrize(
    "stroke",
    [
        [[1, 2, 0], [3, 4, 8]],
        [{"x": 1, "y": 2, "time": 0}, {"x": 3, "y": 4, "time": 8}],
        {"pointers": [{"x": 1, "y": 2, "t": 0, "p": 0.5}, {"x": 3, "y": 4, "t": 8}]},
        {"points": [[1, 2, 0], [3, 4, 8]], "color": "red"},
    ],
)
def test_strokes_as_web_canvases_give_them(stroke):
    page = page_from_dict([stroke])
    assert (lines(page), page.strokes[0].t.tolist()) == ([[(1, 2), (3, 4)]], [0, 8])


def test_each_line_may_be_a_bare_list_of_strokes(tmp_path):
    path = tmp_path / "pages.jsonl"
    path.write_text("[[[0, 0], [1, 1]]]\n[[[2, 2]]]\n")
    assert list(map(lines, read(path).pages)) == [[[(0, 0), (1, 1)]], [[(2, 2)]]]


def test_quick_draw_keeps_its_word_and_times():
    page = page_from_dict({"word": "cat", "key_id": "7", "drawing": [[[1, 3], [2, 4], [0, 8]]]})
    assert (page.groups[0]["name"], page.meta, page.strokes[0].t.tolist()) == ("cat", {"id": "7"}, [0, 8])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": PAGE_VERSION + 1}, "needs a newer inkwise"),
        ({"kinds": ["text"]}, "1 kinds for 2 strokes"),
        ({"kinds": ["text", "doodle"]}, "doodle"),
        ({"groups": [{"type": "word", "strokes": [2]}]}, "group 0: there is no stroke 2"),
        (
            {"strokes": [[[0, 0]], {"x": [1, 2], "y": [1]}]},
            "stroke 1: x and y must be lists of the same length",
        ),
        ({"strokes": [[[0, 0]], [[1, 2], [3]]]}, "stroke 1: points must be rows"),
        ({"strokes": [[[0, 0]], {"x": [float("nan")], "y": [1]}]}, "stroke 1: point 0 is"),
        ({"strokes": [[[0, 0]], {"x": [1]}]}, "stroke 1: 'y' is missing"),
    ],
)
def test_a_bad_page_is_named_by_file_line_and_cause(tmp_path, change, message):
    path = tmp_path / "pages.jsonl"
    path.write_text(f"{json.dumps(PAGE)}\n{json.dumps(PAGE | change)}")
    for reading in (read, iter_pages):
        with pytest.raises(InkError, match=f"pages.jsonl: line 2: .*{message}"):
            list(reading(path))
