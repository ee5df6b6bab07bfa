import pytest

from inkwise.evaluation.measures import score_page
from inkwise.evaluation.score import Score, intervals
from inkwise.ink import Page, Stroke

KINDS = {"t": "text", "d": "drawing", "?": None}


def kinds(letters):
    return [KINDS[letter] for letter in letters]


def page(letters, *groups, **meta):
    return Page(
        [Stroke([(n, 0)]) for n in range(len(letters))], kinds=kinds(letters), groups=groups, meta=meta
    )


def group(group_type, *strokes, **fields):
    return {"type": group_type, "strokes": list(strokes)} | {k.rstrip("_"): v for k, v in fields.items()}


def thing(*strokes, **fields):
    return group("object", *strokes, **fields)


def total(*scores):
    whole = Score()
    for score in scores:
        whole.add(score)
    return whole.measures


def test_accuracy_is_pooled_over_labelled_strokes():
    first = score_page(page("tttd?"), {"kinds": kinds("ttttd")})
    second = score_page(page("td"), {"kinds": kinds("dd")})
    expected = {
        "accuracy": 4 / 6,
        "balanced": (3 / 4 + 1 / 2) / 2,
        "text_recall": 3 / 4,
        "drawing_recall": 1 / 2,
    }
    assert total(first, second) == pytest.approx(expected)


def test_a_set_of_one_kind_has_no_balanced_accuracy():
    assert score_page(page("tt"), {"kinds": kinds("td")}).measures == {"accuracy": 0.5, "text_recall": 0.5}


def test_exact_objects_and_overlap_weigh_pages_alike():
    three = page("ddddd", thing(0, 1), thing(2, 3), thing(4))
    first = score_page(three, {"groups": [thing(1, 0), thing(2, 3, 4)]})
    second = score_page(page("d", thing(0)), {"groups": [thing(0)]})
    no_objects = score_page(page("t"), {"groups": [thing(0)]})
    expected = {"exact_objects": (1 / 3 + 1) / 2, "stroke_iou": ((1 + 2 / 3 + 1 / 3) / 3 + 1) / 2}
    assert total(first, second, no_objects) == pytest.approx(expected)


def test_a_group_of_another_type_does_not_count():
    measures = score_page(page("dd", thing(0, 1)), {"groups": [group("word", 0, 1)]}).measures
    assert measures == {"exact_objects": 0, "stroke_iou": 0}


def test_unknown_strokes_and_text_outside_lines_spoil_nothing_but_drawing_does():
    truth = page("tt?ttd", group("line", 0, 1), group("line", 4))
    found = [group("line", 0, 1, 2, 3), group("line", 4, 5)]
    assert score_page(truth, {"groups": found}).measures == {"exact_lines": 0.5, "pooled_lines": 0.5}


def test_names_count_on_exact_objects_of_known_classes():
    names = ("person", "cat", "cat", "unicorn", "cat")
    truth = page("dddddd", *(thing(n, name=name) for n, name in enumerate(names)))
    found = [
        thing(0, name="yoga", alternatives=[["yoga", 0.9]]),
        thing(1, name="tiger", alternatives=[["tiger", 0.6], ["cat", 0.3]]),
        thing(2, name=None, alternatives=[["cat", 0.2]]),
        thing(3, name="horse", alternatives=[["horse", 0.9]]),
        thing(4, 5, name="cat", alternatives=[["cat", 0.9]]),
    ]
    measures = score_page(truth, {"groups": found}, {"person", "cat"}).measures
    expected = {"top1": 2 / 3, "top5": 1, "named": 2 / 3, "name_precision": 1 / 2, "exact_top1": 2 / 4}
    assert {name: measures[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("start", "end", "right"), [(2, 0, 1), (0, 2, 0), (2, None, 0)])
def test_both_ends_need_the_right_objects_in_the_right_direction(start, end, right):
    truth = page("dddddd", thing(0, 1, 2), thing(3, from_=0, to=2), thing(4), thing(5, from_=2))
    found = [thing(4), thing(3, from_=start, to=end), thing(0, 1), thing(2), thing(5)]
    assert score_page(truth, {"groups": found}).sums["both_ends"] == (right, 1)


def test_figures_count_on_checked_pages_from_an_overlap_of_seven_tenths():
    figures = group("figure", *range(10)), group("figure", 10, 11, 12)
    found = {"groups": [group("figure", *range(7)), group("figure", 10, 11)]}
    checked = score_page(page("d" * 13, *figures, figures_checked=True), found)
    without_figures = score_page(page("d" * 13, figures_checked=True), found)
    unchecked = score_page(page("d" * 13, *figures), found)
    assert total(checked, without_figures, unchecked) == {"figure_precision": 1 / 4, "figure_recall": 1 / 2}


def test_order_counts_neighbouring_exact_lines_outside_figures():
    lines = [group("line", n, text="words") for n in range(5)]
    truth = page("ttttt", *lines, group("figure", 1), figures_checked=True)
    found = [group("line", n) for n in (1, 0, 3, 2)]
    sums = score_page(truth, {"groups": found}).sums
    assert (sums["order"], sums["pooled_lines"]) == ((1, 2), (4, 5))


def test_formulas_and_words_count_on_exact_lines_with_a_text():
    texts = ("- $x$", "$y$", "so $z$ is", "two words", "three more words")
    parts = ([0], [1], [2], [3, 4], [5])
    truth = page(
        "tttttt", *(group("line", *part, text=text) for part, text in zip(parts, texts, strict=True))
    )
    roles = ("formula", None, "formula", None, None)
    found = [line | {"role": role} for line, role in zip(truth.groups, roles, strict=True)]
    measures = score_page(truth, {"groups": found + [group("word", n) for n in range(6)]}).measures
    assert (measures["formula_f1"], measures["word_counts"]) == (0.5, 0.5)


def test_marks_need_their_strokes_and_name_and_a_scribble_is_a_strike():
    names = ("strike", "ring", "arrow", "other")
    truth = page("ddddtt", *(thing(n, name=name) for n, name in enumerate(names)), figures_checked=True)
    found = [thing(n, name=name) for n, name in enumerate(("scribble", "brace", "arrow", None, "scribble"))]
    sums = score_page(truth, {"groups": found}).sums
    assert (sums["marks"], sums["false_scribbles"]) == ((2, 3), (1, 2))


@pytest.mark.parametrize(
    ("rows", "cell", "right"), [(2, (1, 0), (1, 1)), (2, (0, 0), (1, 0)), (3, (1, 0), (0, 0))]
)
def test_a_table_needs_its_rows_and_columns_and_then_its_cells(rows, cell, right):
    table = group("figure", 0, 1, name="table", rows=2, columns=2)
    truth = page("dt", table, group("line", 1, cell=[1, 0]), figures_checked=True)
    measures = score_page(truth, {"groups": [table | {"rows": rows}, group("line", 1, cell=cell)]}).measures
    assert (measures["tables"], measures["cells"], measures["figure_kinds"]) == (*right, 1)


def test_intervals_are_over_writers_and_not_strokes():
    writers = [Score(sums={"accuracy": (right, 1000)}) for right in (1000, 1000, 1000, 0)]
    assert intervals(writers) == {"accuracy": (0.25, 1)}
    assert intervals(writers[:1]) == {}
