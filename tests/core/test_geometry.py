import numpy as np
import pytest

from inkwise.analysis import Group
from inkwise.geometry.gaps import stroke_gap
from inkwise.geometry.polylines import resample_all
from inkwise.geometry.raster import rasterize
from inkwise.graph.clustering import agglomerate, parts_of
from inkwise.graph.neighbours import IN_ORDER, NeighbourGraph
from inkwise.graph.outlines import Outlines
from inkwise.stages.text.order import in_reading_order, order_words


def lines(*corners):
    return [np.array(line, float) for line in corners]


def samples_of(strokes):
    return Outlines(strokes).samples[: len(strokes)]


def graph_of(strokes, keys):
    graph = NeighbourGraph(Outlines())
    graph.outlines.trace(keys, strokes)
    graph.connect(keys, keys[:0])
    return graph


def test_resampling_is_even_and_keeps_the_ends():
    even = resample_all(lines([(0, 0), (3, 0), (3, 1)], [(7, 7)], [(5, 5), (5, 5)]), 5)
    np.testing.assert_allclose(even[0], [(0, 0), (1, 0), (2, 0), (3, 0), (3, 1)], atol=1e-12)
    assert (even[1] == 7).all() and (even[2] == 5).all()


def test_the_gap_to_a_long_line_is_measured_between_its_samples():
    samples = samples_of(lines([(33.3, 2), (33.3, 5)], [(0, 0), (1000, 0)]))
    assert stroke_gap(samples, 0, 1)[0] == pytest.approx(2)


def test_neighbours_are_the_nearest_strokes():
    dots = np.random.default_rng(0).random((700, 1, 2))
    graph = graph_of(list(dots), np.arange(700))
    for key in range(2, 698, 25):
        apart = dots[:, 0] - dots[key, 0]
        ranked = np.argsort(np.hypot(*apart.T) + 0.01 * np.abs(apart).sum(axis=1))
        nearest = [other for other in ranked if abs(other - key) > 2]
        assert graph.neighbours[key, :IN_ORDER].tolist() == [key - 2, key - 1, key + 1, key + 2]
        assert set(graph.neighbours[key, IN_ORDER:]) == set(nearest[:12])


def test_edited_graphs_equal_those_built_at_once():
    rng, graph, strokes = np.random.default_rng(1), NeighbourGraph(Outlines()), {}
    narrower = NeighbourGraph(graph.outlines, wider=graph)
    for step in range(300):
        key = int(rng.choice(list(strokes))) if strokes and rng.random() < 0.35 else step
        removed = [key] if strokes.pop(key, None) is not None else []
        added = [] if removed and rng.random() < 0.5 else [key]
        strokes |= {key: rng.random(2) * 30 + rng.random((4, 2)) * rng.choice((1, 1, 9)) for key in added}
        graph.outlines.trace(added, [strokes[key] for key in added])
        for each in (graph, narrower) if key % 20 else [graph]:
            each.connect(np.array(added, int), np.array(removed, int))
    keys = np.array(sorted(strokes))
    for each, held in ((graph, keys), (narrower, keys[keys % 20 > 0])):
        assert (
            each.neighbours[held] == graph_of([strokes[key] for key in held], held).neighbours[held]
        ).all()


def test_readers_are_the_living_strokes_that_have_one_as_a_neighbour():
    dots = np.random.default_rng(2).random((3000, 1, 2)) + np.arange(3000)[:, None, None] // 300 % 7
    graph = graph_of(list(dots), np.arange(3000))
    graph.connect(np.array([], int), np.arange(0, 3000, 50))
    for key in range(1, 3000, 97):
        expected = graph.alive & (
            (graph.neighbours == key).any(axis=1) | (np.arange(len(graph.alive)) == key)
        )
        assert graph.readers(np.array([key])).tolist() == expected.nonzero()[0].tolist()


def test_one_false_edge_does_not_join_two_clusters():
    a, b = np.int32([0, 2, 1, 0, 1]), np.int32([1, 3, 2, 3, 3])
    labels = agglomerate(4, a, b, np.float32([5, 5, 2, -3, -3]), (0, -2))
    assert [parts_of(np.arange(4), row) for row in labels] == [[(0, 1), (2, 3)], [(0, 1, 2, 3)]]


def test_the_raster_tells_orientation_and_ignores_sampling():
    flat, upright, dense = rasterize(
        [lines([(0, 0), (9, 0)]), lines([(0, 0), (0, 9)]), [np.linspace((0, 0), (9, 0), 500)]], 24
    )
    assert flat[..., :4].sum(axis=(0, 1)) == pytest.approx([21, 0, 0, 0], abs=0.01)
    assert upright[..., :4].sum(axis=(0, 1)) == pytest.approx([0, 21, 0, 0], abs=0.01)
    assert np.abs(dense - flat).max() < 0.15


def test_columns_are_read_one_after_the_other():
    boxes = [
        (0, 0, 100, 10),
        (0, 20, 45, 40),
        (0, 50, 45, 70),
        (55, 20, 100, 40),
        (55, 50, 100, 70),
        (0, 80, 100, 90),
    ]
    blocks = [Group("block", (number,), box) for number, box in enumerate(boxes)]
    assert in_reading_order(blocks[::-1]) == blocks


def test_words_written_from_the_right_are_read_from_the_right():
    words = [Group("word", (number,), (-10 * number, 0, 8 - 10 * number, 5)) for number in range(4)]
    assert order_words(words[::-1], Group("line", (0, 1, 2, 3), (-30, 0, 8, 5))) == words
