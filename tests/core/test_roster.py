import random

from inkwise.stages.protocols import Segment
from inkwise.store.roster import Roster, without


def test_without_is_the_ordered_difference():
    draw = random.Random(0)
    for kept in (0, 0.5, 0.999, 1):
        one, other = (tuple(key for key in range(2000) if draw.random() < share) for share in (0.999, kept))
        assert list(without(one, other)) == sorted(set(one) - set(other))


def test_strokes_follow_their_groups_through_an_exchange():
    roster, old = Roster(), [Segment((0, 1, 2)), Segment((3, 4, 5))]
    roster.exchange([], [*old, Segment((9,))])
    assert roster.covering((0, 1, 4)) == (0, 4)
    roster.exchange(old, [Segment((0, 1, 4)), Segment((2, 5, 6))])
    assert roster.parts_holding(range(10)) == [(0, 1, 4), (2, 5, 6), (9,)]
    assert (roster.get(3), roster[5].strokes, roster.widen({4})) == (None, (2, 5, 6), {0, 1, 4})
