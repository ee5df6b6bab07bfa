"""Avola et al.'s accuracy: with shipped weights, trained on each set's own pages, and by single features."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

import numpy as np
from msgspec.structs import replace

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
    def own(train: list[Page], test: list[Page], **how: Any) -> str:
        svm, known = (
            fit_svm(examples([train], Options(), SVM_EXAMPLES, **how)),
            examples([test], Options(), **how),
        )
        return _scored(svm.predict(known.features), known.is_text)

    def shipped(test: list[Page], options: Options) -> str:
        return _scored(*verdicts(test, options))

    rows: dict[str, Sequence[str]] = {}
    for name, (train, test) in lab.sets.items():
        if labels := _labels(test):
            what = f"kinds on {len(test)} pages of {name}"
            row = [f"{len(labels):,}", _scored(np.ones(len(labels), np.bool_), np.array(labels))]
            for options in (Options(simplifier=simplifier) for simplifier in get_args(Simplifier)):
                svm = svm_name(options)
                row.append(lab.kept(f"{what}: {svm}", [svm], partial(shipped, test, options)))
            trained, ideal = partial(own, train, test), partial(own, train, test, aggregate=_true_groups)
            row.append(lab.kept(f"{what}: trained", [], trained) if has_both_kinds(train) else "")
            can_be_ideal = has_both_kinds(train) and _is_grouped(train) and _is_grouped(test)
            row.append(lab.kept(f"{what}: true groups", [], ideal) if can_be_ideal else "")
            rows[f"{name} (generated)" if test[0].meta.get("writer") == "generated" else name] = row
    columns = ["strokes", "always text", "shipped", "shipped, Douglas-Peucker", "trained on the set"]
    yield Table(
        "kinds", "Text or drawing: accuracy / balanced", [*columns, "on true words and symbols"], rows
    )


def verdicts(pages: list[Page], options: Options, folder: Path | None = None) -> tuple[Flags, Flags]:
    """For each labelled stroke, whether the SVM calls it text and whether it is."""
    svm = weights.load(svm_name(options), folder)
    known = examples([pages], replace(options, jump=svm.facts.get("jump", 0)))
    return svm(features=known.features)[0][:, 0] > 0.5, known.is_text


def features(lab: Lab) -> Iterator[Table]:
    chosen = {name: slice(column, column + 1) for column, name in enumerate(FEATURES)} | {
        "all six": slice(None)
    }

    def measure(train: list[Page], test: list[Page]) -> list[float]:
        known, unseen = (
            examples([train], Options(), SEARCH_EXAMPLES),
            examples([test], Options(), SVM_EXAMPLES),
        )
        svms = [(fit_svm(known, columns, search=False), columns) for columns in chosen.values()]
        return [balanced(svm.predict(unseen.features[:, columns]), unseen.is_text) for svm, columns in svms]

    rows: dict[str, Sequence[float]] = {
        name: lab.kept(f"features on {len(test)} pages of {name}", [], partial(measure, train, test))
        for name, (train, test) in lab.sets.items()
        if has_both_kinds(train) and has_both_kinds(test)
    }
    yield Table("features", "Each feature alone: balanced accuracy", list(chosen), rows)


def _labels(pages: list[Page]) -> list[bool]:
    return [
        kind == "text"
        for page in pages
        for kind, stroke in zip(page.kinds or (), page.strokes, strict=False)
        if kind and not stroke.is_shape
    ]


def _true_groups(page: Page, _: Options | None = None) -> list[list[int]]:
    """Each stroke's smallest true group, or else the stroke alone."""
    groups = [group["strokes"] for group in page.groups if group["type"] != "figure"]
    owners = {stroke: tuple(group) for group in sorted(groups, key=len, reverse=True) for stroke in group}
    members = defaultdict(list)
    for stroke in range(len(page.strokes)):
        members[owners.get(stroke, (stroke,))].append(stroke)
    return list(members.values())


def _is_grouped(pages: list[Page]) -> bool:
    """Whether the labels divide both the text and the drawing."""
    types = {group["type"] for page in pages for group in page.groups}
    return "object" in types and not types.isdisjoint(("word", "line", "block"))


def has_both_kinds(pages: list[Page]) -> bool:
    return len(set(_labels(pages))) == 2


def balanced(found: Flags, true: Flags) -> float:
    return float(np.mean([(found[true == kind] == kind).mean() for kind in np.unique(true)]))


def _scored(found: Flags, true: Flags) -> str:
    accuracy = f"{(found == true).mean():.3f}"
    return f"{accuracy} / {balanced(found, true):.3f}" if len(np.unique(true)) == 2 else accuracy
