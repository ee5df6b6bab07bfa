import numpy as np
import pytest

from inkwise.evaluation.measures import score_page
from inkwise.evaluation.stress import STRESSES, in_page_order
from inkwise.ink import Page, Stroke

PAGE = Page(
    [Stroke([(n, 0), (n + 5, 0), (n + 10, 0)], t=[0, 1, 2]) for n in range(6)],
    kinds=["drawing"] * 5 + ["text"],
    groups=[{"type": "object", "strokes": [0, 1, 2]}, {"type": "object", "strokes": [3, 4]}],
)


def test_last_strokes_go_to_the_end_and_lose_their_clock():
    stressed = STRESSES["put-off"](PAGE)
    assert list(stressed) == [0, 1, 3, 5, 2, 4]
    assert all(stroke.t is None for stroke in stressed.values())


@pytest.mark.parametrize(
    ("name", "end", "points"),
    [("shrink", (0.1, 0), 3), ("enlarge", (1000, 0), 3), ("tilt", (9.8481, 1.7365), 3), ("thin", (10, 0), 2)],
)
def test_geometry_changes_as_named(name, end, points):
    stroke = STRESSES[name](PAGE)[0]
    np.testing.assert_allclose(stroke.points[-1], end, atol=1e-4)
    assert len(stroke.points) == points


@pytest.mark.parametrize("name", STRESSES)
def test_a_perfect_result_stays_perfect_when_told_in_the_pages_order(name):
    order = list(STRESSES[name](PAGE))
    groups = [{**group, "strokes": [order.index(n) for n in group["strokes"]]} for group in PAGE.groups]
    result = in_page_order({"kinds": [PAGE.kinds[n] for n in order], "groups": groups}, order)
    assert set(score_page(PAGE, result).measures.values()) == {1}
