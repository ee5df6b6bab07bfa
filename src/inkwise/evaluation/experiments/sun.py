"""Sun et al.'s Figures 4, 8 and 10, and their methods on real scenes."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from inkwise.evaluation.experiments.lab import Lab, Line, Trials
from inkwise.evaluation.experiments.table import Table
from inkwise.evaluation.experiments.tuning import LADDERS, spelled, tuned
from inkwise.ink import Points
from inkwise.papers.options import METHODS, PUBLISHED, resolve
from inkwise.papers.sun.entropy import Memory, sketch_entropy, smoothed
from inkwise.papers.sun.segmenter import Variant
from inkwise.papers.sun.sketch import PANEL, Sketch
from inkwise.training.generators.composed import place, scenes

NAMES = {
    "megis": "MEGIS",
    "ncut": "Normalized Cut",
    "proximity-corr": "Proximity-corr",
    "proximity": "Proximity",
    "semantic-c": "Semantic-C",
    "semantic": "Semantic",
}
MAIN = ("proximity", "semantic-c", "semantic")
SEMANTIC = MAIN[1:]
KNOWLEDGE = {"recogniser": False, "index": True}
ALPHA_POINTS = (-0.7, -0.4, -0.3, -0.2, -0.05, 0.1, 0.3, 0.6, 1.0)
PAIRS = 100
COST_STROKES = 60


def entropy(lab: Lab) -> Iterator[Table]:
    """Figure 4a. A non-object has a third of an object's strokes deleted, or as many strays added."""

    def measure(on_index: bool) -> list[list[float]]:
        rng, pairs = np.random.default_rng(0), []
        for _ in range(min(PAIRS, lab.scenes)):
            whole, other = (lab.test.sample(int(rng.integers(len(lab.test.classes))), rng) for _ in range(2))
            changed = -(-len(whole) // 3)
            if len(whole) > 1 and rng.random() < 0.5:
                spoiled = [whole[kept] for kept in np.sort(rng.permutation(len(whole))[changed:])]
            else:
                spoiled = whole + place(other[:changed], [whole], -0.3, rng.uniform(0, 2 * np.pi))
            pairs.append([_entropy(lab, on_index, whole), _entropy(lab, on_index, spoiled)])
        return sorted(pairs)

    summary: dict[str, Sequence[float]] = {}
    for name, on_index in KNOWLEDGE.items():
        what = f"entropy of {min(PAIRS, lab.scenes)} pairs from {lab.quickdraw}"
        whole, spoiled = np.array(_kept_for(lab, what, on_index, measure)).T
        summary[name] = [whole.mean(), spoiled.mean(), (whole < spoiled).mean()]
        title, rows = f"Entropy of objects and non-objects: {name}", {"object": whole, "non-object": spoiled}
        yield Table(f"entropy-{name}", title, range(len(whole)), rows, ("pair", "nats"), in_report=False)
    yield Table(
        "entropy", "Mean entropy", ["object", "non-object", "share of pairs with the object lower"], summary
    )


def strokes(lab: Lab) -> Iterator[Table]:
    """Figure 4b, and how often it holds that an object's last stroke brings a local minimum."""
    labels = [lab.test.classes.index(w) if w in lab.test.classes else 0 for w in ("bicycle", "tree")]
    first, second = (lab.test.drawing(label, 0) for label in labels)
    ink = first + place(second, [first], 0.1, 0)

    def curve(on_index: bool) -> list[float]:
        return [_entropy(lab, on_index, ink[: drawn + 1]) for drawn in range(len(ink))]

    def minima(on_index: bool) -> list[float]:
        found = []
        for page in scenes(lab.test, lab.scenes):
            lines, end = [stroke.points for stroke in page.strokes], len(page.groups[0]["strokes"])
            before, at, after = (_entropy(lab, on_index, lines[: max(end + step, 1)]) for step in (-1, 0, 1))
            found += [[at < before, at < after, at < min(before, after)]] * (end > 1)
        return list(map(float, np.mean(found or [[False] * 3], axis=0)))

    names = [lab.test.classes[label] for label in labels]
    title = f"Entropy while drawing: {names[0]} ({len(first)} strokes), then {names[1]}"
    rows = {
        name: _kept_for(lab, f"{title}, from {lab.quickdraw}", on, curve) for name, on in KNOWLEDGE.items()
    }
    yield Table("strokes", title, range(1, len(ink) + 1), rows, ("strokes drawn", "nats"), in_report=False)
    what = f"entropy minima in {lab.scenes} scenes from {lab.quickdraw}"
    rows = {name: _kept_for(lab, what, on_index, minima) for name, on_index in KNOWLEDGE.items()}
    columns = ["lower than a stroke before", "lower than a stroke after", "both"]
    yield Table("minima", "Entropy at an object's last stroke", columns, rows)


def k(lab: Lab) -> Iterator[Table]:
    """Figure 8a."""
    trials, values = _composed(lab, alphas=(-0.1, 1.0)), LADDERS["k"]
    rows: dict[str, Sequence[float]] = {}
    for method in ("megis", "proximity-corr", "proximity"):
        rest = _best(lab, method).options
        rows[NAMES[method]] = [lab.exact_objects(Line(method, {**rest, "k": k}), trials) for k in values]
    yield Table("k", "Accuracy over k", values, rows, ("k", "exact objects"), log_x=True)


def alpha(lab: Lab) -> Iterator[Table]:
    """Figure 8b, with both knowledge bases, the published parameters and the default method."""
    lines = {NAMES[method]: _best(lab, method) for method in ("megis", "ncut", *MAIN)}
    lines |= {f"{NAMES[method]}, index": _best(lab, method, on_index=True) for method in SEMANTIC}
    lines |= {f"{NAMES[method]}, as published": _published(_best(lab, method)) for method in SEMANTIC}
    points = [_composed(lab, alphas=(value, value)) for value in ALPHA_POINTS]
    yield _sweep(lab, "alpha", "α", ALPHA_POINTS, points, lines)


def objects(lab: Lab) -> Iterator[Table]:
    """Figure 10b."""
    counts, lines = (2, 3, 4, 6), {NAMES[method]: _best(lab, method) for method in MAIN}
    yield _sweep(lab, "objects", "objects", counts, [_composed(lab, objects=n) for n in counts], lines)


def noise(lab: Lab) -> Iterator[Table]:
    """Figure 10c."""
    counts, lines = (0, 2, 5, 10), {NAMES[method]: _best(lab, method) for method in MAIN}
    yield _sweep(lab, "noise", "noise strokes", counts, [_composed(lab, noise=n) for n in counts], lines)


def cost(lab: Lab) -> Iterator[Table]:
    """Figures 8c and 10a, on a tenth as many scenes, of many objects. No answer is known beforehand."""
    count = -(-lab.scenes // 10)

    def measure(line: Line) -> Any:
        spent = np.zeros((count, COST_STROKES, 2))
        for row, page in zip(spent, scenes(lab.test, count, objects=COST_STROKES // 2), strict=True):
            memory = Memory(lab.memory(False).knowledge)
            variant = Variant(line.method, resolve(line.method, line.options), memory, None, Sketch())
            for key, stroke in enumerate(page.strokes[:COST_STROKES]):
                start = time.thread_time()
                variant.sketch.extend({key: stroke})
                variant.segments()
                row[key:] = memory.queries, 1000 * (time.thread_time() - start)
        return [
            spent[:, 9::10, 0].mean(axis=0).tolist(),
            np.median(spent[:, :, 1], axis=0).reshape(-1, 10).mean(axis=1).tolist(),
        ]

    results = {}
    for line in (_best(lab, method) for method in SEMANTIC):
        what = f"cost in {count} scenes from {lab.quickdraw}: {line.method} ({spelled(line)})"
        results[NAMES[line.method]] = lab.kept(what, ["forest", "recogniser"], partial(measure, line))
    for place_, (name, unit) in enumerate({"queries": "queries so far", "time": "ms a stroke"}.items()):
        rows = {label: values[place_] for label, values in results.items()}
        title = f"Cost as the drawing grows: {unit}"
        yield Table(name, title, range(10, COST_STROKES + 1, 10), rows, ("strokes", unit))


def tuning(lab: Lab) -> Iterator[Table]:
    rows: dict[str, Sequence[str]] = {name: [spelled(_best(lab, method))] for method, name in NAMES.items()}
    rows |= {f"{NAMES[method]}, index": [spelled(_best(lab, method, on_index=True))] for method in SEMANTIC}
    yield Table("tuning", "Parameters for composed scenes", ["tuned on training drawings"], rows)


def real_scenes(lab: Lab) -> Iterator[Table]:
    """Every method as shipped, on the sets whose name starts with "scenes"."""
    sets = {name: test for name, (_, test) in lab.sets.items() if name.startswith("scenes")}
    tests = [Trials(f"{len(test)} test pages of {name}", test.copy) for name, test in sets.items()]
    lines = {method: Line(method, METHODS[method]) for method in (*NAMES, "published")}
    if lab.index:
        lines |= {
            f"{method}, index": Line(method, METHODS[method], True) for method in ("semantic", "published")
        }
    rows: dict[str, Sequence[str]] = {
        label: [*(f"{lab.exact_objects(line, trials):.3f}" for trials in tests), spelled(line)]
        for label, line in (lines | {"default": Line("default")}).items()
    }
    yield Table("scenes", "Exact objects in real scenes", [*sets, "parameters"], rows)


def _composed(lab: Lab, training: bool = False, **how: Any) -> Trials:
    """Training scenes, 200 at most, are of training drawings of the forest's classes."""
    how = {name: value for name, value in how.items() if (name, value) not in (("objects", 2), ("noise", 0))}
    count = min(lab.scenes, 200) if training else lab.scenes
    name = f"{count} {'training' if training else 'test'} scenes from {lab.quickdraw} {how or ''}".strip()
    return Trials(
        name,
        lambda: scenes(lab.train if training else lab.test, count, training=training, seed=1, **how),
        PANEL,
    )


def _best(lab: Lab, method: str, on_index: bool = False) -> Line:
    return tuned(lab, Line(method, {}, on_index), _composed(lab, training=True))


def _published(line: Line) -> Line:
    return Line(line.method, {name: PUBLISHED.get(name, value) for name, value in line.options.items()})


def _sweep(
    lab: Lab, name: str, what: str, values: Sequence[float], points: Sequence[Trials], lines: dict[str, Line]
) -> Table:
    rows: dict[str, Sequence[float]] = {
        label: [lab.exact_objects(line, trials) for trials in points]
        for label, line in (lines | {"default": Line("default")}).items()
    }
    return Table(name, f"Accuracy over {what}", values, rows, (what, "exact objects"))


def _entropy(lab: Lab, on_index: bool, lines: Sequence[Points]) -> float:
    return sketch_entropy(smoothed(lab.memory(on_index).recall(lines), 1e-9))


def _kept_for(lab: Lab, what: str, on_index: bool, measure: Any) -> Any:
    knowledge, weights = (lab.index_name, []) if on_index else ("the recogniser", ["recogniser"])
    return lab.kept(f"{what}, with {knowledge}", weights, partial(measure, on_index))
