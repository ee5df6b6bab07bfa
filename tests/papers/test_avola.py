"""Each value here is worked out from the figure, not by the code."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkwise.ink import Stroke
from inkwise.papers.avola import features
from inkwise.papers.avola.preprocessing import belong_together, douglas_peucker, radial_distance
from inkwise.papers.avola.separator import Aggregator, SvmSeparator
from inkwise.papers.options import Options
from inkwise.weights import SHIPPED


def lines(*rows):
    return [np.array(line, float) for line in rows]


def test_entropy_counts_seven_letters():
    # A 3-4-5 corner at a spacing of 1 has 8 points: 2 ends, 1 right angle and 5 straight.
    expected = -sum(n / 8 * math.log2(n / 8) for n in (2, 1, 5))
    assert features.entropy(lines([(0, 0), (3, 0), (3, 4)]), steps_across=5) == pytest.approx(expected)


def test_band_ratio_takes_the_narrowest_band():
    # 65% of 6 points is 4, and 4, 5, 5, 6 span 2 of the 10.
    assert features.band_ratio(lines(list(enumerate([0, 4, 5, 10, 5, 6])))) == pytest.approx(0.2)


def test_direction_subtracts_steps_to_the_left():
    # 10 forward, 5 back and 13 forward, in a box 15 wide.
    assert features.direction(lines([(0, 0), (6, 8), (3, 4), (15, 9)])) == pytest.approx(18 / 15)


def test_intersection_counts_each_crossing_once():
    star = [(math.sin(turn * 0.8 * math.pi), math.cos(turn * 0.8 * math.pi)) for turn in (0, 1, 2, 3, 4, 0)]
    assert features.intersection(lines(star)) == 5
    assert features.intersection(lines([(0, 0), (4, 0), (4, 4), (0, 4), (0, 0)])) == 0
    assert features.intersection(lines([(0, 1), (1, 1), (2, 1)], [(1, 0), (1, 2)])) == 1


def test_x_scan_is_the_share_of_the_width_that_is_crossed_twice():
    assert features.x_scan(lines([(0, 0), (8, 0), (6, 3)])) == 0.25


def test_projection_is_the_power_at_the_strongest_frequency():
    t = np.linspace(0, 1, 2000)
    y = 2 * np.sin(2 * np.pi * 5 * t) + np.sin(2 * np.pi * 9 * t)  # powers of 4 and 1
    assert features.projection_yt([np.column_stack([t**3, y, t])]) == pytest.approx(0.8, abs=1e-3)


def test_projection_goes_by_distance_without_a_clock():
    # A triangle wave has 96 / π⁴ of its power in its first harmonic.
    zigzag = lines([(x, x % 2) for x in range(5)])
    assert features.projection_yt(zigzag) == pytest.approx(96 / math.pi**4, abs=1e-3)


@pytest.mark.parametrize("line", [[(3, 3)], [(3, 3), (3, 3)], [(0, 0), (0, 5)], [(0, 0), (5, 0)]])
def test_features_of_dots_and_straight_lines_are_finite(line):
    assert all(math.isfinite(feature(lines(line))) for feature in features.FEATURES.values())


def test_radial_distance_drops_points_near_the_last_kept():
    (line,) = lines([(x, 0) for x in (0, 1, 2, 3, 5, 6, 6.5)])
    assert radial_distance(line, 2.5)[:, 0].tolist() == [0, 3, 6, 6.5]


def test_douglas_peucker_keeps_corners_with_their_times():
    (line,) = lines([(0, 0, 0), (5, 0.4, 10), (10, 0, 20), (10.4, 5, 30), (10, 10, 40)])
    assert douglas_peucker(line, 0.5).tolist() == [[0, 0, 0], [10, 0, 20], [10, 10, 40]]


@pytest.mark.parametrize(
    ("second", "times", "expected"),
    [
        ([(50, 0), (60, 10)], [599, 700], True),
        ([(50, 0), (60, 10)], [600, 700], False),
        ([(50, 0), (60, 10)], [0, 100], False),  # each stroke has a clock of its own
        ([(8, 9), (18, -0.5)], None, True),  # crosses, and the areas are 100 and 95
        ([(8, 9), (18, 1)], None, False),  # crosses, but the areas are 100 and 80
        ([(8, -8), (18, 2)], None, False),  # equal areas, but no crossing
        ([(4, 0), (10, 4)], None, True),  # inside, and 24% of the larger
        ([(6, 0), (10, 4)], None, False),  # inside, but 16%
    ],
)
def test_the_three_rules_of_aggregation(second, times, expected):
    first = Stroke(np.array([(0, 0), (10, 10)]), t=np.array([0, 100]))
    assert belong_together(first, Stroke(np.array(second), t=times)) == expected


@pytest.mark.parametrize("times", [None, [0, 0], [0, 90]], ids=["no clock", "stopped", "a clock each"])
def test_without_a_clock_short_jumps_make_words(times):
    # The letters are 10 high, so jumps of under 15 join: √(6² + 10²) within a word, √(20² + 10²) between.
    letters = [Stroke(np.array([(x, 0), (x, 10)]), t=times) for x in (0, 6, 12, 32, 38)]
    found = Aggregator(pause=500, jump=1.5).update(dict(enumerate(letters)), ())
    assert [list(word) for word in found] == [[0, 1, 2], [3, 4]]


def test_a_long_pause_parts_strokes_however_short_the_jump():
    first, second = (Stroke(np.array([(x, 0), (x + 5, 0)]), t=[200 * x, 200 * x + 50]) for x in (0, 6))
    assert not belong_together(first, second, reach=100)


def test_an_svm_of_version_1_gets_the_aggregates_that_it_learnt_from(tmp_path):
    onnx = pytest.importorskip("onnx")
    model = onnx.load(SHIPPED / "svm-radial-distance.onnx")
    onnx.helper.set_model_props(model, {"inkwise": '{"version": 1, "C": 1.0, "gamma": 0.5}'})
    onnx.save(model, tmp_path / "svm-radial-distance.onnx")
    strokes = {0: Stroke(np.array([(0, 0), (0, 10)])), 1: Stroke(np.array([(3, 10), (6, 0), (9, 10)]))}
    old, new = (SvmSeparator(Options(), folder).update(strokes, ()) for folder in (tmp_path, None))
    assert old == SvmSeparator(Options(jump=0)).update(strokes, ())
    assert old[0] != old[1]
    assert new[0] == new[1]


def test_an_edit_reaches_every_join_that_its_size_tells_on():
    rng, aggregator, owners = np.random.default_rng(0), Aggregator(500, 1.5), {}
    strokes = {n: Stroke(rng.normal(size=(2, 2)) * rng.uniform(0, 2) + n) for n in range(90)}
    for found in aggregator.update(strokes, ()):
        owners |= {n: list(found) for n in found}
    for key in rng.permutation(90)[:30].tolist():
        del strokes[key], owners[key]
        for found in aggregator.update({}, [key]):
            owners |= {n: list(found) for n in found}
        assert owners == {n: list(found) for found in Aggregator(500, 1.5).update(strokes, ()) for n in found}


def test_removing_the_middle_of_an_aggregate_parts_its_ends():
    strokes = {n: Stroke(np.array([(20 * n, 0), (20 * n, 9)]), t=[400 * n, 400 * n + 50]) for n in range(3)}
    aggregator = Aggregator(pause=500, jump=0)
    assert [list(found) for found in aggregator.update(strokes, ())] == [[0, 1, 2]]
    assert [list(found) for found in aggregator.update({}, [1])] == [[0], [2]]


@given(st.lists(st.integers(0, 7), max_size=25), st.sampled_from(["radial-distance", "douglas-peucker"]))
def test_any_edits_end_as_the_whole_page_does(edits, simplifier):
    rng, options = np.random.default_rng(len(edits)), Options(simplifier=simplifier)
    live, strokes, chances = SvmSeparator(options), {}, {}
    for key in edits:
        removed = [key] if strokes.pop(key, None) else []
        added = {} if removed and rng.random() < 0.5 else {key: Stroke(rng.normal(size=(4, 2)))}
        strokes |= added
        chances |= live.update(added, removed)
    whole = SvmSeparator(options).update(strokes, ())
    assert {key: chances[key] for key in strokes} == pytest.approx(whole, abs=2e-3)  # sums in float32
