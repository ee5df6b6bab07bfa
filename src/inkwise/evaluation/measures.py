"""The measures, over a labelled page and a result in its JSON form.

A stroke whose true kind is null counts nowhere: it is taken out of true and found groups alike.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from inkwise.ink import KINDS, Page
from inkwise.knowledge.aliases import canonical

Result: TypeAlias = Mapping[str, Any]
Members: TypeAlias = frozenset[int]

FIGURE_OVERLAP = 0.7

# In the order of a report. docs/commands.md defines them.
MEASURES = (
    *("accuracy", "balanced", "text_recall", "drawing_recall", "pen_up_accuracy", "agreement"),
    *("exact_lines", "exact_words", "exact_objects", "stroke_iou"),
    *("top1", "top5", "named", "name_precision", "exact_top1"),
    *("both_ends", "figure_precision", "figure_recall"),
)
HEADLINE = ("accuracy", "exact_lines", "exact_words", "exact_objects", "top1", "figure_recall")


@dataclass
class Score:
    """Each measure as a sum and a count, so that the scores of pages add up to the score of a set."""

    pages: int = 0
    strokes: int = 0
    sums: dict[str, tuple[float, int]] = field(default_factory=dict)

    def count(self, measure: str, values: Sequence[float]) -> None:
        if values:
            self._add(measure, sum(values), len(values))

    def count_page(self, measure: str, values: Sequence[float]) -> None:
        """Counts the mean of the values once, so that every page weighs the same."""
        if values:
            self._add(measure, sum(values) / len(values), 1)

    def add(self, other: "Score") -> None:
        self.pages += other.pages
        self.strokes += other.strokes
        for measure, (total, count) in other.sums.items():
            self._add(measure, total, count)

    @property
    def measures(self) -> dict[str, float]:
        """The measures that the labels allow."""
        values = {measure: total / count for measure, (total, count) in self.sums.items()}
        if "text_recall" in values and "drawing_recall" in values:
            values["balanced"] = (values["text_recall"] + values["drawing_recall"]) / 2
        return {measure: values[measure] for measure in MEASURES if measure in values}

    @property
    def headline(self) -> dict[str, float]:
        """One measure for each job."""
        return {measure: value for measure, value in self.measures.items() if measure in HEADLINE}

    def to_dict(self) -> dict[str, Any]:
        counts = {measure: count for measure, (_, count) in self.sums.items()}
        return {"pages": self.pages, "strokes": self.strokes, **self.measures, "counts": counts}

    def _add(self, measure: str, total: float, count: int) -> None:
        old_total, old_count = self.sums.get(measure, (0.0, 0))
        self.sums[measure] = (old_total + total, old_count + count)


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
    _score_objects(score, page, result, known_names)
    if page.meta.get("figures_checked"):
        true, found = comparable_groups(page, result, "figure")
        for measure, these, those in (("figure_precision", found, true), ("figure_recall", true, found)):
            score.count(measure, [iou >= FIGURE_OVERLAP for iou, _ in _best_matches(these, those).values()])
    return score


def right_kinds(page: Page, kinds: Sequence[str], of: str | None = None) -> list[bool]:
    """Whether each labelled stroke, or each stroke of one true kind, was given its kind."""
    pairs = zip(page.kinds, kinds, strict=True) if page.kinds else ()
    return [true == found for true, found in pairs if true and of in (None, true)]


def comparable_groups(
    page: Page, result: Result, group_type: str
) -> tuple[dict[int, Members], dict[int, Members]]:
    """The true and the found groups of a type, by index, without the strokes that scores leave out."""
    kinds = page.kinds or ()
    left_out = {stroke for stroke, kind in enumerate(kinds) if kind is None}
    true = _members(page.groups, group_type, left_out)
    if group_type in ("line", "word"):
        left_out |= {stroke for stroke, kind in enumerate(kinds) if kind == "text"}.difference(*true.values())
    return true, _members(result.get("groups", ()), group_type, left_out)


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
