"""How many examples of a symbol an index needs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np

from inkwise.analyzer import analyze
from inkwise.evaluation.experiments.lab import Lab
from inkwise.evaluation.experiments.table import Table
from inkwise.formats.tagged import named_objects
from inkwise.ink import Page
from inkwise.knowledge.aliases import canonical
from inkwise.knowledge.edgel import Tagged, build_index

EXAMPLES = {"1": 1, "5": 5, "all": None}
DRAWS = 4  # of the examples; each serves a share of the test pages


def vocabulary(lab: Lab) -> Iterator[Table]:
    """For each set, an index of random objects of its training pages, through `analyze` on its test pages."""
    for name, (train, test) in lab.sets.items():
        if drawings := [drawing for page in train for drawing in named_objects(page)]:
            columns = [
                lab.kept(
                    f"{label} of each name, on {len(test)} pages of {name}",
                    ["*"],
                    partial(_scores, drawings, count, test),
                )
                for label, count in EXAMPLES.items()
            ]
            rows: dict[str, Sequence[float]] = {
                f"{word} ({len(columns[0][word])})": [float(np.mean(column[word])) for column in columns]
                for word in sorted(columns[0], key=lambda word: -len(columns[0][word]))
            }
            title = f"{name}: objects found exactly and named rightly, by examples of each name"
            yield Table("vocabulary", title, list(EXAMPLES), rows)


def _scores(drawings: list[Tagged], count: int | None, pages: list[Page]) -> dict[str, list[bool]]:
    right, draws = defaultdict(list), DRAWS if count else 1
    for draw in range(draws):
        by_word = defaultdict(list)
        for number in np.random.default_rng(draw).permutation(len(drawings)):
            by_word[drawings[number].words].append(drawings[number])
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            build_index((drawing for some in by_word.values() for drawing in some[:count]), f"{folder}/index")
            for page in pages[draw::draws]:
                found = {
                    group.strokes: group.name
                    for group in analyze(page.strokes, index=f"{folder}/index").objects
                }
                for group in page.groups:
                    if group["type"] == "object" and (group.get("name"),) in by_word:
                        name = canonical(group["name"])
                        right[name].append(found.get(tuple(sorted(group["strokes"]))) == name)
    return dict(right)
