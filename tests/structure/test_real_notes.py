"""Tables and crossings-out on real ink."""

from types import SimpleNamespace

import numpy as np
import pytest

import inkwise
from inkwise.formats.pages import iter_pages
from inkwise.geometry.pen import Pen
from inkwise.ink import Stroke

# Of the test pages, model-labelled. Each variable is a column, and the heading is a row.
TRUTH_TABLES = (
    "5x3 5x4 5x3 5x5 9x4 6x5 4x3 5x3 9x4 9x4 17x5 7x4 5x3 3x2 5x3 6x4 9x4 5x3 5x3 5x3 5x3 5x3 8x4 5x3"
)


def test_truth_tables_have_their_rows_and_columns(shared):
    pages = [
        p for p in iter_pages(shared / "data/trainable/truth-tables.jsonl.gz") if p.meta["split"] == "test"
    ]
    found = [[f"{f.rows}x{f.columns}" for f in inkwise.analyze(page.strokes).figures] for page in pages]
    assert np.mean([own == [true] for own, true in zip(found, TRUTH_TABLES.split(), strict=True)]) >= 0.9


def crossings_out(pages):
    """For each page with prose: a strike and a scribble over a word, and whether each was found as that."""
    from inkwise.training.generators.marks import scratched, struck
    from inkwise.training.sketch import Sketch

    for page in pages:
        hand = SimpleNamespace(pen=Pen(np.random.default_rng(len(page.strokes))))
        if not (words := plain_words(page)):
            continue
        for name, cross_out in (("strike", struck), ("scribble", scratched)):
            word = hand.pen.pick(words)
            pen, ink = page.strokes[word[0]], [page.strokes[stroke].points for stroke in word]
            letter = 0.6 * np.ptp(np.vstack(ink)[:, 1])
            mark = cross_out(hand, Sketch.text([line / letter for line in ink])).moved((0, 0), letter)
            added = [Stroke(line, width=pen.width, colour=pen.colour) for line in mark.lines]
            analysis = inkwise.analyze([*page.strokes, *added])
            found = [group for group in analysis.objects if group.strokes[-1] >= len(page.strokes)]
            targets = {n for group in found for t in group.targets for n in analysis.groups[t].strokes}
            yield name, {group.name for group in found} == {name}, targets == set(word)


def plain_words(page):
    """The words of lines that were found exactly, with as many words as their text."""
    analysis, words = inkwise.analyze(page.strokes), []
    texts = {tuple(g["strokes"]): g.get("text", "$") for g in page.groups if g["type"] == "line"}
    for line in analysis.lines:
        own = [word.strokes for word in analysis.words if word.strokes[0] in line.strokes]
        text = texts.get(line.strokes, "$")
        if "$" not in text and "~" not in text and len(own) == len(text.split()) > 1:
            words += [word for word, read in zip(own, text.split(), strict=True) if len(read) > 2]
    return words


def test_crossings_out_get_their_name_and_their_word(shared):
    pytest.importorskip("HersheyFonts")
    pages = list(iter_pages(shared / "data/measure-only/strangers.jsonl.gz"))[::3]
    assert np.mean([is_named and is_aimed for _, is_named, is_aimed in crossings_out(pages)]) >= 0.85
