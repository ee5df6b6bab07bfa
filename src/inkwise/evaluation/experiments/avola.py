"""Avola et al.'s accuracy: with shipped weights, trained on each set's own pages, and by single features."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import get_args

import numpy as np

from inkwise import weights
from inkwise.evaluation.experiments.lab import Lab
from inkwise.evaluation.experiments.table import Table
from inkwise.geometry.arrays import Flags
from inkwise.ink import Page
from inkwise.papers.avola.features import FEATURES
from inkwise.papers.avola.separator import svm_name
from inkwise.papers.options import Options, Simplifier
from inkwise.training.papers import SEARCH_EXAMPLES, SVM_EXAMPLES, examples, fit_svm


def kinds(lab: Lab) -> Iterator[Table]:
    def shipped(test: list[Page], options: Options) -> str:
        known = examples([test], options)
        return _scored(weights.load(svm_name(options))(features=known.features)[0][:, 0] > 0.5, known.is_text)

    def own(train: list[Page], test: list[Page]) -> str:
        known, svm = examples([test], Options()), fit_svm(examples([train], Options(), SVM_EXAMPLES))
        return _scored(svm.predict(known.features), known.is_text)

    rows: dict[str, Sequence[str]] = {}
    for name, (train, test) in lab.sets.items():
        if labels := _labels(test):
            what = f"kinds on {len(test)} pages of {name}"
            row = [f"{len(labels):,}", f"{np.mean(labels):.3f}"]
            for options in (Options(simplifier=simplifier) for simplifier in get_args(Simplifier)):
                svm = svm_name(options)
                row.append(lab.kept(f"{what}: {svm}", [svm], partial(shipped, test, options)))
            row.append(lab.kept(f"{what}: own", [], partial(own, train, test)) if _has_both(train) else "")
            rows[f"{name} (generated)" if test[0].meta.get("writer") == "generated" else name] = row
    columns = ["strokes", "share of text", "shipped", "shipped, Douglas-Peucker", "own training pages"]
    yield Table("kinds", "Text or drawing: accuracy / balanced", columns, rows)


def features(lab: Lab) -> Iterator[Table]:
    """Both kinds weigh the same in training, or a weak feature's SVM would only name the commoner kind."""
    chosen = {name: slice(column, column + 1) for column, name in enumerate(FEATURES)} | {
        "all six": slice(None)
    }

    def measure(train: list[Page], test: list[Page]) -> list[float]:
        known, unseen = (
            examples([train], Options(), SEARCH_EXAMPLES),
            examples([test], Options(), SVM_EXAMPLES),
        )
        svms = [(fit_svm(known, columns, balanced=True), columns) for columns in chosen.values()]
        return [_balanced(svm.predict(unseen.features[:, columns]), unseen.is_text) for svm, columns in svms]

    rows: dict[str, Sequence[float]] = {
        name: lab.kept(f"features on {len(test)} pages of {name}", [], partial(measure, train, test))
        for name, (train, test) in lab.sets.items()
        if _has_both(train) and _has_both(test)
    }
    yield Table("features", "Each feature alone: balanced accuracy", list(chosen), rows)


def _labels(pages: list[Page]) -> list[bool]:
    return [kind == "text" for page in pages for kind in page.kinds or () if kind]


def _has_both(pages: list[Page]) -> bool:
    return len(set(_labels(pages))) == 2


def _balanced(found: Flags, true: Flags) -> float:
    return float(np.mean([(found[true == kind] == kind).mean() for kind in np.unique(true)]))


def _scored(found: Flags, true: Flags) -> str:
    accuracy = f"{(found == true).mean():.3f}"
    return f"{accuracy} / {_balanced(found, true):.3f}" if len(np.unique(true)) == 2 else accuracy
