import json
import os
import subprocess
import sys

import numpy as np
import pytest

import inkwise
from inkwise.evaluation.measures import score_page
from inkwise.example import example_page
from inkwise.knowledge.vocabulary import known_names

PAGE = example_page()
LINES = [stroke.points for stroke in PAGE.strokes]


@pytest.fixture(scope="module")
def analysis():
    return inkwise.analyze(PAGE)


def members(analysis):
    return {(group.type, group.strokes) for group in analysis.groups}


def assert_partitions(analysis):
    for level, kind in (("word", "text"), ("line", "text"), ("block", "text"), ("object", "drawing")):
        held = sorted(stroke for group in analysis.groups if group.type == level for stroke in group.strokes)
        assert held == [index for index, found in enumerate(analysis.kinds) if found == kind]
    for group in analysis.groups:
        if group.parent is not None:
            assert set(group.strokes) <= set(analysis.groups[group.parent].strokes)
    framed = [stroke for figure in analysis.figures for stroke in figure.strokes]
    assert len(framed) == len(set(framed))


def test_the_example_is_understood(analysis):
    measures = score_page(PAGE, analysis.to_dict(), known_names()).measures
    assert measures["accuracy"] >= 0.98
    for measure in ("exact_lines", "exact_words", "exact_objects", "top1", "both_ends"):
        assert measures[measure] >= 0.85, measure
    assert_partitions(analysis)


def test_labels_belong_to_their_shapes(analysis):
    labelled = [
        analysis.groups[block.label_of].name for block in analysis.blocks if block.label_of is not None
    ]
    assert sorted(labelled) == ["arrow", "arrow", "diamond", "ellipse", "rectangle", "rectangle"]


def test_text_comes_in_reading_order(analysis):
    prose = [word.strokes[0] for word in analysis.words if word.box[2] < 700 and word.box[3] < 320]
    assert len(prose) > 15
    assert prose == sorted(prose)


def test_baselines_run_under_the_letters(analysis):
    first = next(line for line in analysis.lines if 140 < line.box[1] < 175 and line.box[0] < 100)
    assert first.baseline[1] == pytest.approx(175, abs=4)
    assert first.baseline[3] == pytest.approx(175, abs=4)


def test_the_result_is_plain_json(analysis):
    result = json.loads(json.dumps(analysis.to_dict(), allow_nan=False))
    assert (result["version"], result["page"]) == (1, 1)
    assert len(result["kinds"]) == len(result["confidence"]) == len(LINES)
    assert all(len(group["alternatives"]) == 5 for group in result["groups"] if group["type"] == "object")


@pytest.mark.parametrize(("scale", "shift"), [(0.01, 0), (100, 0), (1, -123456.7)])
def test_units_and_position_change_nothing(analysis, scale, shift):
    moved = inkwise.analyze([line * scale + shift for line in LINES])
    assert moved.kinds == analysis.kinds
    assert members(moved) == members(analysis)


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("only", [None, "text", "drawing"])
@pytest.mark.parametrize(
    "strokes",
    [
        [],
        [[(3, 4)]],
        [[(3, 4)] * 50],
        [[(3, 4)]] * 40,
        [[(0, 0), (10, 0)]] * 3 + [[(1e14, -1e14)]],
        [np.cumsum(np.random.default_rng(0).normal(size=(200_000, 2)), axis=0)],
    ],
    ids=["empty", "dot", "repeated points", "repeated dots", "far apart", "very long"],
)
def test_odd_ink_gives_a_result(strokes, only, method):
    analysis = inkwise.analyze(strokes, only=only, method=method)
    assert len(analysis.kinds) == len(strokes)
    assert only is None or set(analysis.kinds) <= {only}
    assert_partitions(analysis)
    json.dumps(analysis.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    "bad",
    [[(0, 0), (np.nan, 1)], [(0, np.inf)], [(0, 0), (1, 2, 3)], [], [(1,)], [(0, 0, np.nan)], "ink", None],
)
def test_bad_ink_is_named(bad):
    with pytest.raises(inkwise.InkError, match=r"^stroke 1: "):
        inkwise.analyze([[(0, 0), (1, 1)], bad])


@pytest.mark.parametrize(
    "settings", [{"only": "ink"}, {"method": "magic"}, {"options": {"k": 2}}, {"weights": "no-such-folder"}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(inkwise.InkError):
        inkwise.analyze([], **settings)


def test_a_shape_tool_stroke_is_drawing_even_inside_a_word():
    strokes = list(PAGE.strokes)
    strokes[20] = inkwise.Stroke(strokes[20].points, is_shape=True)
    assert inkwise.analyze(inkwise.Page(strokes)).kinds[20] == "drawing"


def test_a_lone_shape_tool_stroke_is_named_even_inside_a_plot():
    turn = np.linspace(0, 2 * np.pi, 49)
    axes, wave = [(0, 0), (0, 300), (500, 300)], np.column_stack([turn * 70, 150 + 90 * np.sin(turn)])
    ring = np.column_stack([250 + 200 * np.cos(turn), 150 + 60 * np.sin(turn)])
    for points, name in ((ring, "ellipse"), ([(0, 60), (480, 200)], "line")):
        live = inkwise.Analyzer(only="drawing")
        live.edit(add={"axes": axes, "wave": wave, "tool": inkwise.Stroke(points, is_shape=True)})
        live.edit(tie=[("object", ["tool"], None), ("object", ["axes", "wave"], None)])
        assert live.analysis.objects[-1].name == name


@pytest.mark.parametrize(("name", "radii"), [("star", [100, 45] * 5), ("hexagon", [100] * 6)])
def test_a_shape_tools_other_outlines_keep_their_own_names(name, radii):
    corners = np.exp(1j * np.linspace(-0.5, 1.5, len(radii) + 1) * np.pi) * [*radii, radii[0]]
    outline = inkwise.Stroke(np.column_stack([corners.real, corners.imag]), is_shape=True)
    assert inkwise.analyze([outline]).objects[0].name == name


def test_an_analysis_shows_as_a_picture(analysis):
    assert "<svg" in analysis._repr_svg_()


def test_the_runtime_keeps_no_reports_for_its_makers(tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    program = "import inkwise; inkwise.analyze([[(0, 0), (9, 9)]])"
    subprocess.run([sys.executable, "-c", program], env=environment | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.rglob("*onnxruntime*"))
