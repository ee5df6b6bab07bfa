"""What format version 1 wrote must open in every later release, so this archive is never written again."""

import json
import shutil
from pathlib import Path

import pytest

import inkwise
from inkwise.knowledge.edgel import EdgelIndex


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(Path(__file__).with_name("version-1.zip"), folder)
    return folder


def test_a_labelled_page_opens_whole(stored):
    written = json.loads((stored / "pages.jsonl").read_text())
    (page,) = inkwise.read(stored / "pages.jsonl").pages
    assert [stroke.points.T.tolist() for stroke in page.strokes] == [
        [s["x"], s["y"]] for s in written["strokes"]
    ]
    assert (page.kinds, page.groups) == (written["kinds"], written["groups"])


def test_an_analyzer_keeps_its_corrections(stored):
    analysis = inkwise.Analyzer.restore((stored / "analyzer.json").read_bytes()).analysis
    assert [found.name for found in analysis.objects] == ["home", "star"]
    assert (analysis.kinds[-1], analysis.confidence[-1]) == ("text", 1)


def test_an_index_finds_its_own_drawings(stored):
    (page,), index = inkwise.read(stored / "pages.jsonl").pages, EdgelIndex.open(stored / "index")
    found = [
        index.search([page.strokes[number] for number in group["strokes"]])[0]
        for group in page.groups
        if group["type"] == "object"
    ]
    assert [(match.words, match.similarity) for match in found] == [(("home",), 1), (("star",), 1)]
