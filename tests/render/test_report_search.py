"""The report's search box, in Chromium."""

from dataclasses import replace

import pytest

from benchmarks.rig import CHROMIUM, chromium
from inkwise import render
from inkwise.analysis import Analysis, Group
from inkwise.ink import Page, Stroke, TypedText

pytest.importorskip("playwright")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")


def page_of(*texts, typed=None, name=None):
    strokes = [Stroke([(0, 900 * n), (200, 900 * n + 20)]) for n in range(len(texts))]
    groups = [Group("line", (n,), strokes[n].box, text=text, confidence=0.9) for n, text in enumerate(texts)]
    groups += [Group("figure", (0,), strokes[0].box, name=name)] * bool(name)
    insets = [TypedText(typed, (0, 0, 9, 9), 9)] if typed else []
    return Analysis(Page(strokes, insets=insets), ["text"] * len(texts), [1] * len(texts), groups)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    unread = page_of(None)
    pages = [
        page_of("Größe des Cafés", "a low-pass", "filter for cats"),
        page_of("location", "快速傅里叶变换", typed="The <b>budget", name="table"),
        replace(unread, groups=[replace(unread.groups[0], confidence=None)]),
    ]
    file = tmp_path_factory.mktemp("report") / "report.html"
    file.write_text(render.to_html(pages), encoding="utf-8")
    with chromium() as browser:
        page = browser.new_page()
        page.goto(file.as_uri())
        yield page


@pytest.mark.parametrize(
    ("query", "shown", "lit"),
    [
        ("GROSSE cafe", [0], ["Größe des Cafés"]),
        ("cat", [0], ["filter for cats"]),
        ("cation", [1], ["location"]),
        ('"low pass filter"', [0], []),
        ('"pass low"', [], []),
        ("傅里叶", [1], ["快速傅里叶变换"]),
        ("budget table", [1], ["The <b>budget", "table"]),
        ("budget cats", [], []),
        ("", [0, 1, 2], []),
    ],
)
def test_pages_with_every_word_stay_and_their_matches_light_up(report, query, shown, lit):
    report.get_by_role("searchbox").fill(query)
    assert [n for n, section in enumerate(report.locator("section").all()) if section.is_visible()] == shown
    matches = report.locator("section:visible :is(g.match, details[open] .match)")
    assert matches.all_text_contents() == [text + "\n" * (text != "The <b>budget") for text in lit]
    assert ("--read" in report.locator("output").inner_text()) == bool(query)


def test_enter_goes_to_the_next_match(report):
    report.get_by_role("searchbox").fill("filter")
    report.keyboard.press("Enter")
    assert 0 < report.locator("g.match").bounding_box()["y"] < report.viewport_size["height"]
    assert report.evaluate("scrollY") > 0
