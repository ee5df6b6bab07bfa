"""A score: each measure as a sum and a count, so that the scores of pages add up to the score of a set."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

# In the order of a report. docs/commands.md defines them.
MEASURES = (
    *("accuracy", "balanced", "text_recall", "drawing_recall", "pen_up_accuracy", "agreement"),
    *("exact_lines", "pooled_lines", "order", "exact_words", "word_counts"),
    *("formula_precision", "formula_recall", "formula_f1"),
    *("exact_objects", "stroke_iou", "marks", "false_scribbles"),
    *("top1", "top5", "named", "name_precision", "exact_top1"),
    *("both_ends", "figure_precision", "figure_recall", "figure_kinds", "tables", "cells"),
    *("word_recall", "characters_right", "search_recall", "search_precision"),
)
HEADLINE = ("accuracy", "exact_lines", "exact_words", "exact_objects", "top1", "figure_recall")
RESAMPLINGS = 1000


@dataclass
class Score:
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
        if "formula_recall" in values:
            precision, recall = values.get("formula_precision", 0), values["formula_recall"]
            values["formula_f1"] = 2 * precision * recall / (precision + recall or 1)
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


def intervals(writers: Sequence[Score]) -> dict[str, tuple[float, float]]:
    """Where each measure lies in 95% of sets of as many writers, drawn from these with replacement."""
    names = list(dict.fromkeys(name for score in writers for name in score.sums))
    if len(writers) < 2 or not names:
        return {}
    table = np.array([[score.sums.get(name, (0, 0)) for name in names] for score in writers])
    shares = np.full(len(writers), 1 / len(writers))
    draws = np.random.default_rng(0).multinomial(len(writers), shares, RESAMPLINGS)
    values: dict[str, list[float]] = {}
    for sums in np.tensordot(draws, table, 1).tolist():
        drawn = Score(sums={name: (total, n) for name, (total, n) in zip(names, sums, strict=True) if n})
        for measure, value in drawn.measures.items():
            values.setdefault(measure, []).append(value)
    bounds = {measure: np.percentile(some, (2.5, 97.5)).tolist() for measure, some in values.items()}
    return {measure: (low, high) for measure, (low, high) in bounds.items()}
