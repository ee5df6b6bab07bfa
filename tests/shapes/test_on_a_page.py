"""Shapes and connectors as `analyze` and a live page give them."""

import numpy as np
import pytest

import inkwise
from inkwise.example import example_page
from inkwise.formats import diagrams
from inkwise.formats.diagrams.graph import diagrams_in
from tests.shapes import charts
from tests.shapes.hands import arrow, box, head, ring, rough, rounded_box, turned

LEFT, RIGHT, BELOW = [box(0, 0, 120, 60)], [box(260, 0, 380, 60)], [box(260, 160, 380, 220)]
IN_BOXES = {"left": (40, 24), "right": (300, 24), "below": (300, 184)}


def edges(analysis):
    links = [edge for diagram in diagrams_in(analysis) for edge in diagram.links]
    return sorted((edge.source.label.text, edge.target.label.text, edge.heads) for edge in links)


def beside_notes(lines):
    """The objects of some strokes that are drawn under the example's writing."""
    page = example_page()
    notes = [stroke for stroke in page.strokes if stroke.box[2] < 700 and stroke.box[3] < 320]
    drawn = [rough(np.add(line, (100, 400)), number) for number, line in enumerate(lines)]
    objects = inkwise.analyze([*notes, *drawn]).objects
    return [each for each in objects if each.strokes[-1] >= len(notes)]


@pytest.mark.parametrize("degrees", range(0, 180, 15))
def test_a_straight_line_on_an_empty_page_has_geometry(degrees):
    ends = turned([(0, 0), (300, 0)], degrees)
    (line,) = inkwise.analyze([rough(ends, degrees)]).objects
    assert line.name == "line"
    np.testing.assert_allclose(line.geometry["points"], ends, atol=8)


@pytest.mark.parametrize(
    ("name", "clean"),
    [
        ("pentagon", ring(5)),
        ("hexagon", ring(6)),
        ("star", ring(5, step=2)),
        ("arc", ring(60)[:22]),
        ("rounded rectangle", rounded_box(160, 80, 25)),
        ("rectangle", turned(box(0, 0, 140, 70), 25)),
        ("trapezoid", [(35, 0), (125, 0), (160, 70), (0, 70), (35, 0)]),
    ],
)
def test_a_lone_shape_gets_the_name_and_the_form_of_fit_shape(name, clean):
    (found,) = inkwise.analyze([rough(clean)]).objects
    assert found.name == name and found.geometry == inkwise.fit_shape([rough(clean)]).geometry


def test_a_box_in_four_strokes_among_notes_is_one_rectangle_and_no_door():
    sides = [[(0, 0), (0, 200)], [(110, 2), (110, 198)], [(3, 0), (108, 0)], [(2, 200), (112, 200)]]
    assert [(each.name, len(each.strokes)) for each in beside_notes(sides)] == [("rectangle", 4)]


def test_renaming_fits_the_shape_and_any_other_name_keeps_its_own_form():
    live = inkwise.Analyzer(only="drawing")
    (name,) = (key for key, group in live.add(rough(ring(60))).groups.items() if group.type == "object")
    live.rename(name, "hexagon")
    assert (live.group(name).category, len(live.group(name).geometry["corners"])) == ("shape", 6)
    live.rename(name, "server")
    assert (live.group(name).name, len(live.group(name).geometry["radii"])) == ("server", 2)


def test_a_connector_can_end_on_bare_words():
    analysis = charts.analysis_of([LEFT, arrow((125, 30), (245, 30))], {"left": (40, 24), "goal": (255, 24)})
    (connector,) = (each for each in analysis.objects if each.category == "connector")
    words = analysis.groups[connector.to]
    assert (words.type, words.box[0], words.label_of) == ("block", 255, None)


def test_a_connector_can_have_two_heads():
    both = [*arrow((125, 30), (255, 30)), head((255, 30), (125, 30))]
    analysis = charts.analysis_of([LEFT, RIGHT, BELOW, both], IN_BOXES)
    ((*ends, heads),) = edges(analysis)
    assert sorted(ends) == ["left", "right"] and heads == (True, True)
    assert "<-->" in diagrams.export([analysis], "mermaid")


@pytest.mark.parametrize("is_one_object", [True, False])
def test_a_branch_leads_from_where_its_trunk_does(is_one_object):
    trunk, branch = arrow((125, 30), (255, 30)), arrow((180, 31), (180, 190), (255, 190))
    connectors = [[*trunk, *branch]] if is_one_object else [trunk, branch]
    analysis = charts.analysis_of([LEFT, RIGHT, BELOW, *connectors], IN_BOXES)
    assert edges(analysis) == [("left", "below", (False, True)), ("left", "right", (False, True))]


@pytest.mark.parametrize(
    "junction",
    [
        [[(200, -30), (200, 30)]],
        [[(200, 0), (200, -25), (150, -25)], [(200, 0), (200, 25), (150, 25)]],
        [ring(60, (5, 5), step=3, centre=(200, 0))],
        [[(200, -40), (200, 40)], ring(60, (4, 4), step=3, centre=(200, 0))],
    ],
    ids=["crossbar", "fork", "dot", "crossbar with a dot"],
)
def test_a_wire_with_a_junction_is_no_arrow(junction):
    analysis = charts.analysis_of([[[(0, 0), (200, 0)], *junction]], {})
    assert [each.name for each in analysis.objects] != ["arrow"]


def test_a_gate_is_no_arrowhead():
    gate = [[(200, -30), (200, 30)], [(200, -30), *ring(40, (30, 30), centre=(225, 0))[:21], (200, 30)]]
    wires = [[(0, -15), (199, -15)], [(0, 15), (199, 15)], [(256, 0), (400, 0)]]
    ink = [rough(line, number) for number, line in enumerate([wires[0], *gate, *wires[1:]])]
    objects = inkwise.analyze(ink, only="drawing").objects
    assert "arrow" not in [each.name for each in objects] and (1, 2) in [each.strokes for each in objects]


def test_a_live_page_links_its_chart_as_a_whole_one_does():
    page, live = charts.page_of(words={}), inkwise.Analyzer(only="drawing")
    for stroke in page.strokes:
        live.add(stroke)
    for analysis in (live.analysis, inkwise.analyze(page.strokes, only="drawing")):
        arrows = [each for each in analysis.objects if each.name == "arrow"]
        assert [(analysis.groups[each.from_].name, analysis.groups[each.to].name) for each in arrows] == [
            ("ellipse", "diamond"),
            ("diamond", "rectangle"),
            ("diamond", "parallelogram"),
            ("rectangle", "ellipse"),
        ]
