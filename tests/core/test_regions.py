from types import SimpleNamespace

import numpy as np
import pytest

from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.outlines import Outlines
from inkwise.graph.regions import LARGE, regroup, thinned

ROW = tuple(range(2 * LARGE))
MIDDLE = LARGE


def regrouped(find, loosened):
    """What comes of one large group, a row of dots, when its middle is edited."""
    graph = NeighbourGraph(Outlines([np.array([(float(key), 0)]) for key in ROW]))
    graph.connect(np.array(ROW), np.array([], int))
    level = SimpleNamespace(parts_holding=lambda _: [ROW], whole_units=set, find_parts=find)
    return regroup(level, graph, {MIDDLE - 1, MIDDLE, MIDDLE + 1}, loosened)


def halves(region):
    return [tuple(key for key in sorted(region) if (key < MIDDLE) == side) for side in (True, False)]


@pytest.mark.parametrize("find", [lambda region: [tuple(sorted(region))], halves])
def test_an_edit_that_takes_nothing_away_stays_local(find):
    region, parts = regrouped(find, loosened=set())
    assert (len(region) < 30, parts) == (True, [ROW])


@pytest.mark.parametrize("find", [halves, lambda _: []])
def test_a_group_that_falls_apart_or_away_is_redone_whole(find):
    assert regrouped(find, loosened={MIDDLE - 1, MIDDLE + 1}) == (set(ROW), find(ROW))


def test_only_a_large_part_is_thinned():
    assert thinned(ROW[:LARGE]) == ROW[:LARGE]
    assert thinned(ROW) == ROW[::2]
