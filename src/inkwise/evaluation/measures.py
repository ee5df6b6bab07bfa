"""The measures, over a labelled page and a result in its JSON form.

A stroke whose true kind is null counts nowhere: it is taken out of true and found groups alike.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

from inkwise.evaluation.score import Score
from inkwise.ink import KINDS, Page
from inkwise.knowledge.aliases import canonical
from inkwise.stages.labels import MARKS, line_role

Result: TypeAlias = Mapping[str, Any]
Members: TypeAlias = frozenset[int]

FIGURE_OVERLAP = 0.7
MARK_LABELS = (*MARKS, "arrow", "line")  # outside figures


def score_page(page: Page, result: Result, known_names: Collection[str] = ()) -> Score:
    """Scores a result. Names are scored on the true objects whose canonical name is in `known_names`."""
    score = Score(1, len(page.strokes))
    if page.kinds and result.get("kinds"):
        for kind in KINDS:
            right = right_kinds(page, result["kinds"], kind)
            score.count("accuracy", right)
            score.count(f"{kind}_recall", right)
    for group_type in ("line", "word", "object"):
        true, found = comparable_groups(page, result, group_type)
        exact = set(found.values())
        score.count_page(f"exact_{group_type}s", [members in exact for members in true.values()])
    _score_lines(score, page, result)
    _score_objects(score, page, result, known_names)
    if page.meta.get("figures_checked"):
        _score_marks(score, page, result)
        _score_figures(score, page, result)
    return score


def is_latin(page: Page) -> bool:
    return bool(page.meta.get("script", "latin") == "latin")


def right_kinds(page: Page, kinds: Sequence[str], of: str | None = None) -> list[bool]:
    """Whether each labelled stroke, or each stroke of one true kind, was given its kind.

    A shape tool's strokes are left out, since the file gives their kind away.
    """
    rows = zip(page.strokes, page.kinds, kinds, strict=True) if page.kinds else ()
    return [
        true == found for stroke, true, found in rows if true and of in (None, true) and not stroke.is_shape
    ]


def comparable_groups(
    page: Page, result: Result, group_type: str
) -> tuple[dict[int, Members], dict[int, Members]]:
    """The true and the found groups of a type, by index, without the strokes that scores leave out."""
    kinds = page.kinds or ()
    left_out = _unlabelled(page)
    true = _members(page.groups, group_type, left_out)
    if group_type in ("line", "word"):
        left_out |= {stroke for stroke, kind in enumerate(kinds) if kind == "text"}.difference(*true.values())
    return true, _members(result.get("groups", ()), group_type, left_out)


def _score_lines(score: Score, page: Page, result: Result) -> None:
    true, found = comparable_groups(page, result, "line")
    exact = _exact_matches(true, found)
    score.count("pooled_lines", [index in exact for index in true])
    if page.meta.get("figures_checked") and any("text" in page.groups[index] for index in true):
        in_figures = _strokes_in_figures(page)
        flow = [index for index, members in true.items() if in_figures.isdisjoint(members)]
        score.count("order", [exact[a] < exact[b] for a, b in pairwise(flow) if a in exact and b in exact])
    words = _members(result.get("groups", ()), "word", _unlabelled(page)).values()
    for index, match in exact.items():
        if not (text := page.groups[index].get("text")):
            continue
        is_formula = line_role(page.groups[index]) == "formula"
        is_called_one = result["groups"][match].get("role") == "formula"
        score.count("formula_recall", [is_called_one] * is_formula)
        score.count("formula_precision", [is_formula] * is_called_one)
        if words and "$" not in text and "~~" not in text and is_latin(page):
            score.count("word_counts", [sum(word <= true[index] for word in words) == len(text.split())])


def _score_marks(score: Score, page: Page, result: Result) -> None:
    true, found = comparable_groups(page, result, "object")
    exact, in_figures = _exact_matches(true, found), _strokes_in_figures(page)
    for index, members in true.items():
        if (name := _mark_name(page.groups[index])) in MARK_LABELS and in_figures.isdisjoint(members):
            score.count("marks", [index in exact and _mark_name(result["groups"][exact[index]]) == name])
    scribbled = set().union(*(found[n] for n in found if result["groups"][n].get("name") == "scribble"))
    score.count(
        "false_scribbles", [n in scribbled for n, kind in enumerate(page.kinds or ()) if kind == "text"]
    )


def _mark_name(group: Result) -> str | None:
    return "strike" if group.get("name") == "scribble" else group.get("name")


def _score_figures(score: Score, page: Page, result: Result) -> None:
    true, found = comparable_groups(page, result, "figure")
    score.count("figure_precision", [iou >= FIGURE_OVERLAP for iou, _ in _best_matches(found, true).values()])
    for index, (iou, match) in _best_matches(true, found).items():
        truth, figure = page.groups[index], result["groups"][match] if iou >= FIGURE_OVERLAP else {}
        score.count("figure_recall", [bool(figure)])
        if figure and truth.get("name"):
            score.count("figure_kinds", [figure.get("name") == truth["name"]])
        if truth.get("rows"):
            is_right = all(figure.get(field) == truth.get(field) for field in ("name", "rows", "columns"))
            score.count("tables", [is_right])
            if cells := _cells(page.groups, true[index]):
                found_cells = _cells(result.get("groups", ()), true[index])
                score.count("cells", [is_right and all(found_cells.get(n) == cells[n] for n in cells)])


def _cells(groups: Sequence[Result], table: Members) -> dict[int, tuple[int, ...]]:
    lines = [group for group in groups if group.get("cell")]
    return {stroke: tuple(line["cell"]) for line in lines for stroke in line["strokes"] if stroke in table}


def _strokes_in_figures(page: Page) -> set[int]:
    return {stroke for group in page.groups if group["type"] == "figure" for stroke in group["strokes"]}


def _exact_matches(true: dict[int, Members], found: dict[int, Members]) -> dict[int, int]:
    places = {members: index for index, members in found.items()}
    return {index: places[members] for index, members in true.items() if members in places}


def _score_objects(score: Score, page: Page, result: Result, known_names: Collection[str]) -> None:
    true, found = comparable_groups(page, result, "object")
    matches = _best_matches(true, found)
    score.count_page("stroke_iou", [iou for iou, _ in matches.values()])
    stands_for = {index: match for index, (_, match) in _best_matches(found, true).items()}
    for index, (iou, match) in matches.items():
        truth = page.groups[index]
        exact = result["groups"][match] if iou == 1 else None
        if (name := canonical(truth.get("name") or "")) in known_names:
            _score_name(score, name, exact)
        if exact and truth.get("from") is not None and truth.get("to") is not None:
            score.count("both_ends", [all(stands_for.get(exact.get(e)) == truth[e] for e in ("from", "to"))])


def _score_name(score: Score, true_name: str, exact: Result | None) -> None:
    best = [canonical(name) for name, _ in exact.get("alternatives", ())[:5]] if exact else []
    score.count("exact_top1", [true_name in best[:1]])
    if exact:
        score.count("top1", [true_name in best[:1]])
        score.count("top5", [true_name in best])
        score.count("named", [bool(exact.get("name"))])
        if exact.get("name"):
            score.count("name_precision", [canonical(exact["name"]) == true_name])


def _unlabelled(page: Page) -> set[int]:
    return {stroke for stroke, kind in enumerate(page.kinds or ()) if kind is None}


def _members(groups: Sequence[Result], group_type: str, left_out: set[int]) -> dict[int, Members]:
    return {
        index: members
        for index, group in enumerate(groups)
        if group["type"] == group_type and (members := frozenset(group["strokes"]) - left_out)
    }


def _best_matches(these: dict[int, Members], those: dict[int, Members]) -> dict[int, tuple[float, int]]:
    """For each of these, its best intersection over union with one of those, and which: (0, -1) for none."""
    owners = defaultdict(list)
    for index, members in those.items():
        for stroke in members:
            owners[stroke].append(index)
    matches = {}
    for index, members in these.items():
        shared = Counter(other for stroke in members for other in owners[stroke])
        overlaps = ((n / (len(members) + len(those[other]) - n), other) for other, n in shared.items())
        matches[index] = max(overlaps, default=(0.0, -1))
    return matches
