"""Runs a method on labelled pages, and adds up its scores by set and by writer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import tee
from typing import Any

import numpy as np

from inkwise.analyzer import Analyzer, analyze
from inkwise.batch import bundles, ordered_map
from inkwise.errors import InkError
from inkwise.evaluation.measures import Result, is_latin, right_kinds, score_page
from inkwise.evaluation.reading import Searchable, score_reading, true_words
from inkwise.evaluation.score import Score, intervals
from inkwise.evaluation.sets import Case
from inkwise.evaluation.stress import STRESSES, in_page_order
from inkwise.ink import Page
from inkwise.knowledge.vocabulary import knowledge_base, known_names
from inkwise.search.records import words_record
from inkwise.settings import Settings

PLAIN = "plain"


@dataclass(frozen=True, slots=True)
class Scored:
    result: Result  # for the plain page
    scores: dict[str, Score]  # for that, and for each other variant
    searchable: Searchable | None = None  # if the page was read


@dataclass(frozen=True, slots=True)
class Trial:
    """What to run on each page."""

    settings: Settings = field(default_factory=Settings)
    stresses: Sequence[str] = ()
    live: bool = False  # also add the strokes one at a time
    recogniser: bool = False  # instead of the method, only name the true objects

    def __post_init__(self) -> None:
        if unknown := [name for name in self.stresses if name not in STRESSES]:
            raise InkError(f"there is no stress test {unknown[0]!r}; the choices are {', '.join(STRESSES)}")

    def run(self, cases: Iterable[Case], executor: Executor | None = None) -> Iterator[tuple[Case, Scored]]:
        sent, kept = tee(bundles(cases, lambda case: case.page))
        for scored, task in zip(ordered_map(self._score_all, sent, executor), kept, strict=True):
            yield from zip(task, scored, strict=True)

    def _score_all(self, cases: list[Case]) -> list[Scored]:
        names = frozenset(known_names(self.settings.get("index"), self.settings.get("weights")))
        if self.recogniser:
            return self._recognise([case.page for case in cases], names)
        return [self._score(case.page, case.result, names) for case in cases]

    def _score(self, page: Page, given: Result | None, names: frozenset[str]) -> Scored:
        plain, searchable, is_read = given, None, self.settings.get("read")
        if plain is None:
            analysis = analyze(page.strokes, **self.settings)
            plain = analysis.to_dict()
            if is_read and is_latin(page):
                searchable = Searchable(true_words(page), words_record(analysis))
        results: dict[str, Result] = {}
        for name in self.stresses:
            stressed = STRESSES[name](page)
            results[name] = in_page_order(
                analyze(stressed.values(), **self.settings).to_dict(), list(stressed)
            )
        if self.live:
            live = Analyzer(**self.settings)
            at_pen_up = [change.kinds[change.added[0]] for change in map(live.add, page.strokes)]
            if is_read:
                live.read()
            results["live"] = live.analysis.to_dict()
        scores = {
            name: score_page(page, result, names) for name, result in ({PLAIN: plain} | results).items()
        }
        for name, result in results.items():
            scores[name].count(
                "agreement", [a == b for a, b in zip(plain["kinds"], result["kinds"], strict=True)]
            )
        for name, result in ({PLAIN: plain} | results).items() if is_read else ():
            score_reading(scores[name], page, result)
        if self.live:
            scores["live"].count("pen_up_accuracy", right_kinds(page, at_pen_up))
        return Scored(plain, scores, searchable)

    def _recognise(self, pages: list[Page], names: frozenset[str]) -> list[Scored]:
        objects = [[group for group in page.groups if group["type"] == "object"] for page in pages]
        drawings = [
            [page.strokes[n].points for n in sorted(group["strokes"])]
            for page, groups in zip(pages, objects, strict=True)
            for group in groups
        ]
        knowledge = knowledge_base(self.settings.get("index"), self.settings.get("weights"))
        rows: Iterator[np.ndarray] = iter(knowledge.distributions(drawings) if drawings else ())
        scored = []
        for page, groups in zip(pages, objects, strict=True):
            found: list[dict[str, Any]] = []
            for group, row in zip(groups, rows, strict=False):
                best = [(knowledge.words[n], float(row[n])) for n in np.argsort(-row)[:5]]
                found.append({"type": "object", "strokes": group["strokes"], "alternatives": best})
            result = {"kinds": page.kinds, "groups": found}
            score = score_page(page, result, names)
            score.sums = {name: score.sums[name] for name in ("top1", "top5") if name in score.sums}
            scored.append(Scored(result, {PLAIN: score}))
        return scored


@dataclass
class Totals:
    """The scores of one set: for each variant, and on plain pages for each writer."""

    variants: defaultdict[str, Score] = field(default_factory=lambda: defaultdict(Score))
    writers: defaultdict[str, Score] = field(default_factory=lambda: defaultdict(Score))

    def add(self, scored: Scored, writer: object = None) -> None:
        for variant, score in scored.scores.items():
            self.variants[variant].add(score)
        if writer is not None:
            self.writers[str(writer)].add(scored.scores[PLAIN])

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """None unless every page has a writer."""
        is_known = sum(score.pages for score in self.writers.values()) == self.variants[PLAIN].pages
        return intervals(list(self.writers.values())) if is_known else {}

    def to_dict(self) -> dict[str, Any]:
        variants = {name: score.to_dict() for name, score in self.variants.items()}
        writers = {name: score.to_dict() for name, score in self.writers.items()}
        return variants.pop(PLAIN) | {"intervals": self.intervals, "variants": variants, "writers": writers}
