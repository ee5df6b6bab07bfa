"""What format version 1 wrote must open in every later release, so this archive is never written again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import inkwise
from inkwise.example import example_page
from inkwise.graph.features import surroundings
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.outlines import Outlines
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


def test_a_users_stroke_network_still_decides_and_the_shipped_one_gives_the_rest():
    page, weights = example_page(), Path(__file__).with_name("weights-version-1")
    own, shipped = inkwise.analyze(page, weights=weights), inkwise.analyze(page)
    assert own.kinds == page.kinds
    assert own.confidence != shipped.confidence
    assert own.lines[0].role == "heading"


def test_half_a_network_is_refused(tmp_path):
    shutil.copytree(Path(__file__).with_name("weights-version-1"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "strokes" / "layer1.onnx").unlink()
    with pytest.raises(inkwise.InkError, match=r"layer1\.onnx: this part of the network is missing"):
        inkwise.analyze([[(0, 0), (1, 1)]], weights=tmp_path)


def test_the_feature_columns_mean_what_they_did():
    stored = np.load(Path(__file__).with_name("features-version-1.npz"))
    graph, keys = NeighbourGraph(Outlines(stored["lines"])), np.arange(len(stored["lines"]))
    graph.connect(keys, keys[:0])
    assert np.array_equal(graph.neighbours[keys], stored["neighbours"])
    for name, now in zip(("nodes", "edges"), surroundings(graph, keys), strict=True):
        np.testing.assert_allclose(now[..., : stored[name].shape[-1]], stored[name], atol=0.01)
