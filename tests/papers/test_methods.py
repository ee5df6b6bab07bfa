import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inkwise
from inkwise import papers
from inkwise.example import example_page
from inkwise.ink import Stroke
from inkwise.knowledge.recogniser import Recogniser
from inkwise.weights import SHIPPED


def window(x):
    return [[(x, 0), (x + 90, 0), (x + 90, 90), (x, 90), (x, 0)], [(x + 45, 0), (x + 45, 90)]]


@pytest.mark.parametrize("method", papers.METHODS)
@pytest.mark.parametrize("unit", [1, 1e-4])
def test_every_variant_parts_two_distant_objects_in_any_unit(method, unit):
    strokes = [np.array(line) * unit for line in window(0) + window(700)]
    lenient = {"beta": 1e6} if "beta" in papers.METHODS[method] else {}  # so that no prediction decides it
    found = inkwise.analyze(strokes, method=method, only="drawing", options=lenient).objects
    assert [group.strokes for group in found] == [(0, 1), (2, 3)]


def test_published_has_the_papers_values_and_enclosure():
    chosen = papers.resolve("published")
    assert (chosen.k, chosen.beta, chosen.pause) == (15, 0.3, 500)
    assert chosen.lambda_ > 0


def test_options_reach_the_method():
    found = inkwise.analyze(window(0) + window(700), method="proximity", only="drawing", options={"k": 500})
    assert len(found.objects) == 1


@pytest.mark.parametrize(
    ("method", "options", "objects"),
    [
        ("semantic", {"threshold": 0, "beta": 0}, 1),
        ("semantic", {"threshold": 1, "beta": 0}, 2),
        ("semantic", {"threshold": 1, "beta": 1e6}, 1),
        ("semantic-c", {"beta": 0}, 2),
    ],
)
def test_the_forest_decides_first_and_then_the_knowledge_base(method, options, objects):
    class KnowsSingleStrokes:
        words = ("stroke", "other")

        def distributions(self, drawings):
            return np.array([[1, 0] if len(lines) == 1 else [0.5, 0.5] for lines in drawings])

    _, segmenter, _ = papers.parts(method, options, KnowsSingleStrokes())
    assert len(segmenter.update(dict(enumerate(map(Stroke, window(0)))), ())) == objects


def test_semantic_segments_carry_a_word_and_its_probability():
    knowledge, lines = Recogniser(), [np.array(line, float) for line in window(0)]
    _, segmenter, _ = papers.parts("semantic", {"threshold": 0}, knowledge)
    (segment,) = segmenter.update(dict(enumerate(map(Stroke, lines))), ())
    (chances,) = knowledge.distributions([lines])
    assert segment.alternatives[0] == (
        knowledge.words[chances.argmax()],
        pytest.approx(chances.max(), abs=1e-4),
    )


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("magic", {}, "choose from default, paper, published"),
        ("megis", {"beta": 1}, "no option 'beta'; choose from k, "),
        ("paper", {"k": -1}, "option k cannot be -1"),
        ("paper", {"k": float("nan")}, "option k cannot be nan"),
        ("paper", {"lambda": "big"}, "option lambda cannot be 'big'"),
        ("paper", {"simplifier": "none"}, "radial-distance or douglas-peucker"),
    ],
)
def test_bad_choices_are_refused_with_the_good_ones(method, options, message):
    with pytest.raises(inkwise.InkError, match=message):
        inkwise.Analyzer(method=method, options=options)


@pytest.mark.parametrize("method", ["semantic", "semantic-c", "proximity", "megis", "ncut"])
@settings(max_examples=15)
@given(st.lists(st.integers(0, 9), max_size=20))
def test_any_edits_end_as_the_whole_page_does(method, edits):
    rng = np.random.default_rng(len(edits))
    live, whole = (papers.parts(method, {"panel": 30}, Recogniser())[1] for _ in range(2))
    strokes, mirror = {}, set()
    for key in edits:
        removed = [key] if strokes.pop(key, None) else []
        points = rng.normal(size=(rng.integers(1, 5), 2)) + rng.uniform(0, 8, 2)
        added = {} if removed and rng.random() < 0.5 else {key: Stroke(points)}
        strokes |= added
        changed = set(live.update(added, removed))
        touched = {*removed, *(key for segment in changed for key in segment.strokes)}
        mirror = {segment for segment in mirror if touched.isdisjoint(segment.strokes)} | changed
    assert mirror == set(whole.update(strokes, ()))


@pytest.mark.parametrize("strokes", [[], [[(1, 1)]], [[(1, 1)]] * 3, [[(0, 0), (1e-9, 0)], [(1e15, 1e15)]]])
@pytest.mark.parametrize("method", ["paper", "ncut"])
def test_odd_ink_is_all_accounted_for(method, strokes):
    found = inkwise.analyze(strokes, method=method, only="drawing").objects
    assert sorted(stroke for group in found for stroke in group.strokes) == list(range(len(strokes)))


def test_live_kinds_end_as_the_whole_pages():
    strokes, live = example_page().strokes[:80], inkwise.Analyzer(method="paper")
    for stroke in strokes:
        live.add(stroke)
    assert live.analysis.kinds == inkwise.analyze(strokes, method="paper").kinds


def test_shipped_weights_are_small_and_need_no_training_library():
    assert sum(file.stat().st_size for name in ("svm-*", "forest.*") for file in SHIPPED.glob(name)) < 1.5e6
    program = (
        f"import inkwise, json, sys; inkwise.analyze({window(0)}, method='paper');"
        "print(json.dumps(list(sys.modules)))"
    )
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", program]))
    assert not {"sklearn", "torch", "onnx", "matplotlib"} & set(loaded)
