import msgspec
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import inkwise
from inkwise.stages.objects.shapes import CLOSED_NAMES, OPEN_NAMES
from tests.shapes.hands import arrow, box, head, ring, rough, rounded_box, turned

OUTLINED_STAR = ring(10) * np.array([1, 0.45] * 5 + [1])[:, None]
SHAPES = [
    ("line", [[(0, 0), (200, 70)]]),
    ("line", [[(0, 0), (90, 0)], [(95, 0), (200, 0)]]),
    ("polyline", [[(0, 0), (100, 0), (100, 80)]]),
    ("polyline", [[(0, 0), (50, 80), (100, 0), (150, 80)]]),
    ("arc", [ring(60)[:16]]),
    ("arc", [ring(60)[:31]]),
    ("arc", [ring(60)[:43]]),
    ("ellipse", [ring(60)]),
    ("ellipse", [turned(ring(60, (90, 35)), 30)]),
    ("triangle", [[(0, 0), (120, 0), (30, -80), (0, 0)]]),
    ("rectangle", [box(0, 0, 200, 40)]),
    ("rectangle", [turned(box(0, 0, 140, 70), 25)]),
    ("rectangle", [[(0, 0), (0, 60)], [(100, 0), (100, 60)], [(0, 60), (100, 60)], [(0, 0), (100, 0)]]),
    ("rounded rectangle", [rounded_box(160, 80, 25)]),
    ("rounded rectangle", [rounded_box(180, 60, 30)]),
    ("diamond", [[(0, -40), (80, 0), (0, 40)], [(0, -40), (-80, 0), (0, 40)]]),
    ("parallelogram", [[(25, 0), (160, 0), (135, 50), (0, 50), (25, 0)]]),
    ("trapezoid", [[(35, 0), (125, 0), (160, 70), (0, 70), (35, 0)]]),
    ("pentagon", [ring(5)]),
    ("hexagon", [ring(6)]),
    ("hexagon", [[(25, 0), (155, 0), (180, 35), (155, 70), (25, 70), (0, 35), (25, 0)]]),
    ("octagon", [ring(8, turn=22.5)]),
    ("star", [ring(5, step=2)]),
    ("star", [OUTLINED_STAR]),
    ("arrow", arrow((0, 0), (120, 30))),
    ("arrow", arrow((0, 0), (0, 90), (120, 90))),
    ("arrow", arrow(*ring(60)[:25])),
]


def traced(geometry):
    parts = [geometry, *geometry.get("branches", ())]
    return [part[key] for part in parts for key in ("points", "head", "tail") if key in part]


@pytest.mark.parametrize(("name", "clean"), SHAPES)
def test_rough_ink_gets_its_name_and_a_form_that_lies_on_it(name, clean):
    for seed in range(4):
        shape = inkwise.fit_shape([rough(line, seed + 10 * number) for number, line in enumerate(clean)])
        assert shape.name == name and shape.confidence > 0.5
        lines = [
            shapely.MultiLineString([np.array(line, float) for line in each])
            for each in (clean, traced(shape.geometry))
        ]
        assert shapely.hausdorff_distance(*lines) < 0.07 * np.ptp(np.vstack(clean), axis=0).max()


def test_a_nearly_upright_box_is_set_straight_and_a_nearly_round_ellipse_is_a_circle():
    corners = np.array(inkwise.fit_shape([rough(turned(box(0, 0, 120, 60), 3))]).geometry["corners"])
    assert [len(set(axis)) for axis in corners.round(6).T] == [2, 2]
    wide, tall = inkwise.fit_shape([rough(ring(60, (60, 57)))]).geometry["radii"]
    assert wide == tall == pytest.approx(58.5, abs=2)


def test_an_arc_has_its_circle():
    geometry = inkwise.fit_shape([ring(60, centre=(10, 20))[:16]]).geometry
    found = [*geometry["centre"], geometry["radius"], geometry["start"], geometry["sweep"]]
    assert found == pytest.approx([10, 20, 60, -90, 90], abs=0.5)


@pytest.mark.parametrize(
    "strokes",
    [
        [],
        [[(1, 1)]],
        [ring(60), [(-20, -20), (-20, -10)], [(20, -20), (20, -10)], ring(60, (35, 35), 30)[:20]],
        [box(0, 0, 100, 80), [(0, 0), (50, -50), (100, 0)]],
        [ring(200, step=3) * np.linspace(0.1, 1, 201)[:, None]],
        [[(0, 0), (100, 100)], [(0, 100), (100, 0)]],
        [[(0, 0), (100, 0)], [(0, 30), (100, 30)]],
    ],
    ids=["nothing", "dot", "face", "house", "spiral", "cross", "two lines"],
)
def test_other_ink_is_left_alone(strokes):
    assert inkwise.fit_shape(strokes) is None


@pytest.mark.parametrize("name", CLOSED_NAMES)
def test_a_name_forces_the_shape(name):
    shape = inkwise.fit_shape([rough(box(0, 0, 100, 80), wobble=0.02)], name)
    assert shape.name == name
    assert shapely.Polygon(shape.geometry["points"]).envelope.contains(shapely.Point(50, 40))


def test_a_name_gives_or_takes_a_head_and_must_be_a_shapes():
    assert inkwise.fit_shape([[(0, 0), (100, 0)]], "arrow").geometry["head"][1] == pytest.approx([100, 0])
    assert "head" not in inkwise.fit_shape(arrow((0, 0), (100, 0)), "line").geometry
    assert inkwise.fit_shape([ring(6)], "Circle").name == "ellipse"
    with pytest.raises(inkwise.InkError, match="'cat' is no shape"):
        inkwise.fit_shape([ring(6)], "cat")


@pytest.mark.parametrize(
    "strokes",
    [
        [[(100, 0), (0, 0)], [(100, 0), (90, -7)], [(90, 7), (100, 0)]],
        [[(0, 0), (100, 0), (88, -8), (100, 0), (88, 8)]],
        [[(0, 0), (86, 0)], [(86, -8), (100, 0), (86, 8), (86, -8)]],
        [[(0, 0), (0, 60)], [(0, 60), (100, 60), (100, 0)], head((100, 60), (100, 0))],
        [*([(x, 0), (x + 10, 0)] for x in range(0, 100, 18)), [(94, -5), (100, 0), (94, 5)]],
    ],
    ids=["drawn backwards", "one stroke", "closed head", "elbows", "dashes"],
)
def test_arrows_run_from_tail_to_tip(strokes):
    shape = inkwise.fit_shape(strokes)
    assert shape.name == "arrow" and "tail" not in shape.geometry
    np.testing.assert_allclose(np.array(shape.geometry["points"])[[0, -1]], [(0, 0), (100, 0)], atol=4)


def test_an_arrow_can_have_two_heads():
    geometry = inkwise.fit_shape([*arrow((0, 0), (100, 0)), head((100, 0), (0, 0))]).geometry
    assert sorted(round(geometry[key][1][0]) for key in ("head", "tail")) == [0, 100]


def test_dots_apart_make_a_line_of_no_confidence():
    assert inkwise.fit_shape([[(0, 0), (0, 1e-99)], [(50, 0)], [(90, 9)]], "line").confidence == 0


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=7), max_size=4),
    st.sampled_from([None, *CLOSED_NAMES, *OPEN_NAMES]),
    st.sampled_from([1e-9, 1, 1e12]),
)
@pytest.mark.filterwarnings("error")
def test_any_ink_gives_finite_geometry_or_none(strokes, name, scale):
    shape = inkwise.fit_shape([np.array(stroke) * scale for stroke in strokes], name)
    if shape is not None:
        assert np.isfinite(np.vstack(traced(shape.geometry))).all() and 0 <= shape.confidence <= 1
        assert msgspec.json.decode(msgspec.json.encode(shape.to_dict())) == shape.to_dict()
