"""Tunes one of the papers' methods on a researcher's own pages, and scores it by class before and after."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from inkwise.errors import InkError
from inkwise.evaluation.experiments.avola import balanced, has_both_kinds, verdicts
from inkwise.evaluation.experiments.lab import Lab, Line, Trials
from inkwise.evaluation.experiments.table import Table
from inkwise.evaluation.experiments.tuning import START, climb
from inkwise.evaluation.measures import comparable_groups
from inkwise.evaluation.sets import cases
from inkwise.formats.output import Outputs
from inkwise.ink import Page
from inkwise.papers.avola.separator import JUMP
from inkwise.papers.options import METHODS, PUBLISHED, Options, resolve
from inkwise.settings import Settings
from inkwise.training.papers import SEARCH_EXAMPLES, examples, fit_svm, train_svm

HELD_OUT = 4  # where pages have no splits, every fourth writer or page is for scoring
MOST_PAGES = 120  # that the search for parameters tries each value on
COLUMNS = ("as shipped", "tuned")


@dataclass(frozen=True)
class Tuned:
    settings: Settings  # as `analyze` takes them
    tables: list[Table]


def tune(
    paths: Iterable[str | os.PathLike[str]],
    out: str | os.PathLike[str],
    method: str = "paper",
    index: str | os.PathLike[str] | None = None,
    force: bool = False,
    progress: Callable[[str], None] = lambda _: None,
) -> Tuned:
    """Writes report.md into `out` and, if the pages have both kinds, SVMs that learnt from them.

    Raises InkError if the pages have neither both kinds nor objects.
    """
    if method not in METHODS:
        raise InkError(f"only the papers' methods can be tuned; choose from {', '.join(METHODS)}")
    files, folder = list(map(Path, paths)), Path(out)
    outputs, report = Outputs(files, force), folder / "report.md"
    outputs.check(report, *folder.glob("svm-*.onnx"), *folder.glob("results.json"))
    train, test = _split([case.page for case in cases(files)])
    lab = Lab(folder, index=Path(index) if index else None, force=True, progress=progress)
    settings, options, tables = Settings(method=method), dict[str, float](), []
    if index:
        settings["index"] = index
    if has_both_kinds(train) and has_both_kinds(test):
        options |= _aggregation(_sample(train), method, progress)
        rules = resolve(method, options)
        train_svm([train], folder, rules=rules)
        settings["weights"] = folder
        tables.append(_kinds_by_class(test, rules, folder))
    scenes, unseen = _drawings(train), _drawings(test)
    if scenes and unseen:
        shipped = Line(method, METHODS[method], on_index=bool(index))
        best = _segmentation(lab, shipped, Trials("training pages", _sample(scenes).copy))
        options |= best.options
        tables.append(_objects_by_class(lab, [shipped, best], Trials("test pages", unseen.copy)))
    if not tables:
        raise InkError("tuning needs training and test pages that have labelled objects, or both kinds")
    settings["options"] = options
    chosen = Table("options", "Options", ["tuned"], {name: [f"{value:g}"] for name, value in options.items()})
    tables.append(chosen)
    outputs.write(report, "\n".join(table.to_markdown() for table in tables).encode())
    return Tuned(settings, tables)


def _split(pages: list[Page]) -> tuple[list[Page], list[Page]]:
    is_training = [page.meta.get("split", "train") == "train" for page in pages]
    if all(is_training):
        writers = [str(page.meta.get("writer")) for page in pages]
        units = writers if len(set(writers)) >= HELD_OUT else list(map(str, range(len(pages))))
        held = set(list(dict.fromkeys(units))[1::HELD_OUT])
        is_training = [unit not in held for unit in units]
    train = [page for page, flag in zip(pages, is_training, strict=True) if flag]
    return train, [page for page, flag in zip(pages, is_training, strict=True) if not flag]


def _sample(pages: list[Page]) -> list[Page]:
    return pages[:: -(-len(pages) // MOST_PAGES)]


def _drawings(pages: list[Page]) -> list[Page]:
    """The pages that have objects, without their handwriting."""
    drawings = []
    for page in pages:
        kinds = page.kinds or ["drawing"] * len(page.strokes)
        kept = {old: new for new, old in enumerate(n for n, kind in enumerate(kinds) if kind != "text")}
        groups = [
            {**group, "strokes": members}
            for group in page.groups
            if group["type"] == "object" and (members := [kept[n] for n in group["strokes"] if n in kept])
        ]
        if groups:
            drawings.append(
                Page([page.strokes[n] for n in kept], kinds=[kinds[n] for n in kept], groups=groups)
            )
    return drawings


def _aggregation(pages: list[Page], method: str, progress: Callable[[str], None]) -> Mapping[str, float]:
    """The pause or jump with which an SVM from half of the pages does best on the other half."""
    halves = pages[::2], pages[1::2]
    clocks = {stroke.t is not None for page in pages for stroke in page.strokes}
    start = {"jump": JUMP} if False in clocks else {}
    if True in clocks and method != "published":
        start["pause"] = Options().pause

    @cache
    def score(*tried: tuple[str, float]) -> float:
        progress(f"measuring aggregation with {dict(tried)}")
        known, unseen = (examples([half], resolve(method, dict(tried)), SEARCH_EXAMPLES) for half in halves)
        return balanced(fit_svm(known, search=False).predict(unseen.features), unseen.is_text)

    return (
        climb(start, lambda options: score(*options.items())) if all(map(has_both_kinds, halves)) else start
    )


def _segmentation(lab: Lab, shipped: Line, trials: Trials) -> Line:
    """`published` keeps the values that the paper gives, and enclosure."""
    is_published = shipped.method == "published"
    fixed = PUBLISHED if is_published else {}

    def score(options: Mapping[str, float]) -> float:
        if is_published and not options["lambda"]:
            return 0
        return lab.exact_objects(replace(shipped, options={**fixed, **options}), trials)

    start = {name: START[name] for name in shipped.options if name not in fixed}
    return replace(shipped, options=max(shipped.options, {**fixed, **climb(start, score)}, key=score))


def _kinds_by_class(pages: list[Page], rules: Options, folder: Path) -> Table:
    (before, true), (after, _) = verdicts(pages, Options()), verdicts(pages, rules, folder)
    rows: dict[str, Sequence[float]] = {
        f"{name} ({chosen.sum():,})": [(found == true)[chosen].mean() for found in (before, after)]
        for name, chosen in (("text", true), ("drawing", ~true), ("all", true | ~true))
    }
    rows["balanced"] = [balanced(found, true) for found in (before, after)]
    return Table("kinds", f"Strokes with the right kind, on {len(pages)} test pages", COLUMNS, rows)


def _objects_by_class(lab: Lab, lines: Sequence[Line], trials: Trials) -> Table:
    exact: dict[str, list[list[bool]]] = defaultdict(list)
    for page, *results in zip(trials.pages, *(lab.segment(line, trials) for line in lines), strict=True):
        compared = [comparable_groups(page, result, "object") for result in results]
        for number, members in compared[0][0].items():
            name = " ".join(str(page.groups[number].get("name") or "unnamed").split()).replace("|", r"\|")
            exact[name].append([members in found.values() for _, found in compared])
    rows: dict[str, Sequence[float]] = {"mean of pages": [lab.exact_objects(line, trials) for line in lines]}
    for name in sorted(exact, key=lambda name: -len(exact[name])):
        rows[f"{name} ({len(exact[name]):,})"] = np.mean(exact[name], axis=0).tolist()
    return Table("objects", f"Objects found exactly, on {len(trials.pages)} test pages", COLUMNS, rows)
