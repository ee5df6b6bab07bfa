"""Each value here is worked out from the figure, not by the code."""

import math

import numpy as np
import pytest

from inkwise.ink import Stroke
from inkwise.papers.sun import clues
from inkwise.papers.sun.entropy import Memory, descends, divergence, greedy_backward, sketch_entropy, smoothed
from inkwise.papers.sun.proximity import internal_difference, megis, normalized_cut, proximity
from inkwise.papers.sun.sketch import Sketch
from inkwise.training.generators.composed import place


def sketch(*lines):
    return Sketch(strokes=[Stroke(np.array(line)) for line in lines])


def square(x, y, side):
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y)]


def level(y, length=500):
    return [(0, y), (length, y)]


def test_internal_difference_is_the_longest_edge_of_the_spanning_tree():
    assert internal_difference(sketch(level(0), level(30), level(10)), (0, 1, 2)) == 20


@pytest.mark.parametrize(
    ("gap", "by_megis", "by_proximity"), [(30, 1, 1), (31, 2, 1), (300, 2, 1), (301, 2, 2)]
)
def test_megis_takes_the_smaller_tolerance_and_proximity_the_larger(gap, by_megis, by_proximity):
    # With k = 15, τ is 15 / 0.5 = 30 for the long stroke and 15 / 0.05 = 300 for the short one.
    ink = sketch(level(0), level(gap, 50))
    assert len(megis(ink, (0, 1), k=15)) == by_megis
    assert len(proximity(ink, (0, 1), k=15)) == by_proximity


@pytest.mark.parametrize(("gap", "segments"), [(43, 1), (45, 2)])
def test_proximity_adds_the_smaller_internal_difference(gap, segments):
    # Pairs 20 and 29 apart, each with τ = 24 / 1: the threshold is 20 + 24.
    ink = sketch(level(0), level(20), level(20 + gap), level(49 + gap))
    assert len(proximity(ink, range(4), k=24)) == segments


def test_enclosure_is_the_overlap_of_hulls_at_the_pens_width():
    # A pen 3 wide makes the squares 100 and 50 across, and they share 20 × 50.
    assert sketch(square(0, 0, 97), square(80, 10, 47)).enclosure((0,), (1,)) == pytest.approx(0.4)
    assert sketch(square(0, 0, 97), [(10, 10), (50, 10)]).enclosure((0,), (1,)) == pytest.approx(1)


@pytest.mark.parametrize(("lambda_", "segments"), [(89, 2), (91, 1)])
def test_enclosure_raises_the_threshold_by_lambda(lambda_, segments):
    # The inner square is 100 from the outer, and its τ is 4 / 0.4 = 10.
    assert len(proximity(sketch(square(0, 0, 300), square(100, 100, 100)), (0, 1), 4, lambda_)) == segments


@pytest.mark.parametrize(("gap", "segments"), [(13, [(0, 1)]), (14, [(0,), (1,)])])
def test_normalized_cut_counts_eigenvalues_over_seven_tenths(gap, segments):
    # The second eigenvalue is (1 - w) / (1 + w), which is 0.7 at w = 3 / 17, a gap of 1.317 sigma.
    assert sorted(normalized_cut(sketch(level(0), level(gap)), (0, 1), sigma=10)) == segments


def test_entropy_and_divergence():
    assert sketch_entropy(np.array([0.5, 0.25, 0.25, 0])) == pytest.approx(1.5 * math.log(2))
    assert divergence(np.array([0.5, 0.5]), np.array([0.25, 0.75])) == pytest.approx(math.log(4 / 3) / 2)


def test_smoothing_spreads_what_is_on_no_word():
    assert smoothed(np.array([0.5, 0]), 0.2).tolist() == pytest.approx([0.7, 0.3])


def test_robust_descent_forgives_a_rise_by_beta_over_the_divergence():
    # Entropy rises by 0.6931 - 0.3251 = 0.3681 and the divergence is 0.3681, so β must pass 0.1355.
    sure, unsure = np.array([0.9, 0.1]), np.array([0.5, 0.5])
    assert descends(unsure, [sure], beta=0.14)
    assert not descends(unsure, [sure], beta=0.13)
    assert not descends(unsure, [unsure, sure], beta=0.13)
    assert descends(unsure, [unsure], beta=0)


@pytest.mark.parametrize(("object_", "first"), [((0, 1, 2), 0), ((1, 2), 1), ((), 2)])
def test_greedy_backward_drops_the_oldest_segment_until_the_rest_merge(object_, first):
    def words(keys):
        best = 0.99 if keys == object_ else 0.8 if len(keys) == 1 else 0.5
        return np.array([best, 1 - best])

    assert greedy_backward([(0,), (1,), (2,)], words, beta=0.01) == first


def test_memory_asks_once_for_a_drawing_wherever_it_lies():
    class Counting:
        words = ("line",)

        def distributions(self, drawings):
            return np.ones((len(drawings), 1))

    memory, line = Memory(Counting()), np.array([(0.0, 0), (4, 1)])
    for drawing in ([line], [line * 3 + 7], [line[:, ::-1]]):
        memory.recall(drawing)
    assert memory.queries == 2


def test_similarity_compares_26_changes_of_orientation():
    # A corner at the middle is one change of 60° at each of the four levels; a straight stroke has none.
    corner = [(0, 90), (100, 90), (150, 90 + 50 * math.sqrt(3))]
    ink = sketch(level(0), corner, corner)
    assert len(clues.bends(ink.strokes[1].samples)) == 26
    assert clues.clues(ink, (0,), 2).similarity == pytest.approx(2 * math.pi / 3)
    assert clues.clues(ink, (0, 1), 2).similarity == pytest.approx(0, abs=1e-9)


def test_direction_is_taken_where_the_segment_is_nearest_to_the_start():
    ink = sketch([(0, 0), (100, 0), (100, 100)], [(110, 60), (140, 100)])
    assert clues.clues(ink, (0,), 1).direction == pytest.approx(math.atan2(3, 4))


def test_symmetry_is_the_least_chamfer_distance_to_a_flip():
    assert clues.clues(sketch(level(0), level(90)), (0,), 1).symmetry == pytest.approx(0, abs=0.005)
    # An L of two unit arms has its centroid at (1/4, 1/4). Mirrored, the level arm covers -1/2 to 1/2 and the
    # upright one stands at 1/2. The level arm is then 1/8 away on average, and the upright one 3/8.
    ink = sketch([(0, 0), (400, 0)], [(0, 0), (0, 400)])
    assert clues.clues(ink, (0,), 1).symmetry == pytest.approx(1 / 4 / math.sqrt(2), abs=0.003)


def test_compactness_and_the_changes_of_length_hull_and_box():
    found = clues.clues(sketch(level(0, 97), level(17, 97), level(57, 97)), (0, 1), 2)
    assert found.closure == 0
    assert found.compactness == pytest.approx(40 / 17)
    assert (found.length, found.convex, found.bounding) == pytest.approx((1.5, 60 / 20, 60 / 20))
    # A dot adds a triangle, 100 by 40, and the pen's strip to the hull, but a whole rectangle to the box.
    found = clues.clues(sketch(square(0, 0, 97), [(137, 0)]), (0,), 1)
    assert (found.convex, found.bounding) == pytest.approx((1 + (97 * 40 / 2 + 3 * 40) / 100**2, 1.4))


@pytest.mark.parametrize(("alpha", "left"), [(0.5, 100 + 25), (-0.2, 100 - 10), (-0.7, 100 - 30)])
def test_alpha_is_the_gap_or_the_overlap_over_the_smaller_diagonal(alpha, left):
    # The smaller box is 30 × 40, so its diagonal is 50, and it cannot overlap by more than 30.
    small = [np.array([(0.0, 0), (30, 0), (30, 40), (0, 40), (0, 0)])]
    (placed,) = place(small, [[np.array(square(0, 0, 100), float)]], alpha, angle=0)
    assert placed[:, 0].min() == pytest.approx(left, abs=0.3)
