import json
import subprocess
import sys
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from lxml import html

import inkwise
from inkwise import search
from inkwise.analysis import Analysis, Group
from inkwise.batch import Source
from inkwise.errors import InkError
from inkwise.ink import Page, Stroke
from inkwise.search.hits import best_first
from inkwise.search.matching import Matcher
from inkwise.search.query import Query
from inkwise.search.records import words_record
from inkwise.stages.reading.spotting import lattice

TURN = np.linspace(0, 2 * np.pi, 60)
RING = np.c_[50 * np.cos(TURN), 50 * np.sin(TURN)]
ZIGZAG = np.array([(10 * n, 30 * (n % 2)) for n in range(9)])


def notebook(name, *pages):
    """Writes a Xournal++ file whose pages each hold a typed text."""
    body = "".join(
        f'<page width="600" height="800"><layer><text font="Sans" size="12" x="9" y="9" color="black">{text}'
        '</text><stroke tool="pen" color="#000000ff" width="1">0 99 50 120</stroke></layer></page>'
        for text in pages
    )
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(f"<xournal>{body}</xournal>")


def found(query, *pages):
    """The hits in pages of lines that were read as given, and of named drawings."""
    records = []
    for number, rows in enumerate(pages, 1):
        groups = [
            row
            if isinstance(row, Group)
            else Group("line", (0,), (0, 0, 9, 9), parent=0, text=row, confidence=0.9)
            for row in rows
        ]
        records.append(words_record(Analysis(Page([], number=number), [], [], groups)))
    hits = Matcher(Query.parse(query), True, True, None).hits([(Source(Path("a"), Path("a")), records)])
    return [(hit.page, hit.item.text or hit.item.name) for hit in best_first(hits, None)]


def test_case_accents_and_punctuation_do_not_matter():
    assert found("CAFE", ["Un café, merci"], ["coffee"]) == [(1, "Un café, merci")]
    assert found("größe", ["GROSSE"]) == [(1, "GROSSE")]
    assert found("傅里叶", ["快速傅里", "叶变换"], ["傅叶"]) == [(1, "快速傅里")]


def test_long_words_match_anywhere_and_short_ones_at_a_words_start():
    assert found("cat", ["location"], ["two cats"]) == [(2, "two cats")]
    assert found("speicher", ["Arbeitsspeicher"]) == [(1, "Arbeitsspeicher")]


def test_a_page_needs_every_word_and_lines_with_more_of_them_lead():
    pages = ["low tide", "other", "mountain pass"], ["low"], ["pass the low wall"]
    assert found("low pass", *pages) == [(3, "pass the low wall"), (1, "low tide"), (1, "mountain pass")]


def test_a_phrase_keeps_its_order_and_may_run_on():
    pages = ["pass low"], ["a low-pass filter"], ["it is a low", "pass filter"]
    assert found('"low pass"', *pages) == [(2, "a low-pass filter"), (3, "it is a low")]


def test_figures_and_objects_are_found_with_words():
    table = Group("figure", (0,), (0, 0, 9, 9), name="table", confidence=0.7)
    balloon = replace(table, type="object", name="hot air balloon", alternatives=(("hot air balloon", 0.8),))
    assert found("table", [table], ["table salt"]) == [(2, "table salt"), (1, "table")]
    assert found("prices table", [table], [table, "prices"]) == [(2, "prices"), (2, "table")]
    assert found("Hot air balloon", [balloon], ["hot tea"]) == [(1, "hot air balloon")]


def test_a_mark_comes_with_what_it_marks():
    word = Group("word", (1,), (0, 0, 9, 9), text="urgent", confidence=0.9)
    mark = Group("object", (0,), (0, 9, 9, 9), category="mark", name="underline", targets=(0,))
    assert found("underline", [word, mark]) == [(1, "urgent")]


def test_an_everyday_alias_finds_a_shape_but_a_flowcharts_word_does_not():
    box = Group("object", (0,), (0, 0, 9, 9), name="rectangle", confidence=0.8)
    assert found("square root", [box, "root"], ["root"]) == [(1, "root"), (1, "rectangle")]
    assert found("process", [box], ["due process"]) == [(2, "due process")]


def test_a_word_that_the_transcript_got_wrong_is_found_after_those_that_it_got_right():
    def line(text):
        letters = sorted(set("kernel" + text))
        choices = [{true: 1.5, seen: 0} for seen, true in zip(text, "kernel", strict=True)]
        costs = np.array([[choice.get(letter, 12) for letter in letters] for choice in choices])
        guesses = lattice(letters, costs, np.full(len(text), 12.0))
        return Group("line", (0,), (0, 0, 9, 9), text=text, confidence=0.6, lattice=guesses)

    assert found("kernel", [line("kennel")], [line("kernel")]) == [(2, "kernel"), (1, "kennel")]
    assert found("funnel", [line("kennel")]) == []


@pytest.mark.parametrize("query", ["", " ?! ", "a" * 201])
def test_a_query_without_letters_or_too_long_is_refused(query):
    with pytest.raises(InkError, match="query"):
        search.find(query, [])


def test_without_a_reader_typed_text_is_searched_and_the_rest_is_told(command):
    notebook("notes/a.xopp", "nothing", "Agenda\nthe &lt;b&gt;Budget")
    for _ in range(2):
        done = command("find", "budget", "notes", "--json", "-j", 1, "-o", "notes/hits.html", "--force")
        (hit,) = map(json.loads, done.stdout.splitlines())
        assert (done.returncode, hit["type"], hit["page"], hit["text"]) == (0, "typed", 2, "the <b>Budget")
        assert "Handwriting was not searched: " in done.stderr
    assert html.parse("notes/hits.html").xpath("//h2/text()") == ["100% the <b>Budget"]
    assert command("find", "budget", "notes", "--in", "text", "-j", 1).stdout.endswith(": the <b>Budget\n")


def test_a_later_search_sees_edits_and_reads_only_the_changed_file(monkeypatch):
    notebook("notes/a.xopp", "apples")
    notebook("notes/b.xopp", "apples")
    assert len(search.find("apples", "notes").hits) == 2
    notebook("notes/b.xopp", "pears!")
    opened, read = [], inkwise.read
    monkeypatch.setattr(inkwise, "read", lambda path: opened.append(path.name) or read(path))
    assert [hit.place for hit in search.find("apples", "notes").hits] == ["notes/a.xopp, page 1"]
    assert opened == ["b.xopp"]


def test_drawings_are_found_by_example(command, write_pages):
    def page(points):
        return {
            "strokes": [{"x": points[:, 0].tolist(), "y": points[:, 1].tolist()}],
            "kinds": None,
            "groups": [],
        }

    write_pages("p.jsonl", page(RING), page(ZIGZAG))
    write_pages("sketch.jsonl", page(ZIGZAG * (3, 2.5) + 500))
    done = command(
        "find", "--like", "sketch.jsonl", "p.jsonl", "--only", "drawing", "-o", "like.png", "-j", 1
    )
    assert "p.jsonl, page 2" in done.stdout.splitlines()[0]
    assert Path("like.png").exists()
    assert search.find_like([Stroke(RING * 0.2)], "p.jsonl", only="drawing").hits[0].page == 1


def test_handwriting_is_found_and_a_second_search_loads_no_model(command, write_pages, reader):
    write_pages("notes/p.jsonl")
    line = max(
        inkwise.analyze(inkwise.read("notes/p.jsonl").pages[0], read=True, reader=reader).lines,
        key=lambda g: len(g.text or ""),
    )
    arguments = ["find", max(line.text.split(), key=len).upper(), "notes", "--reader", str(reader), "--json"]
    first = command(*arguments, "-j", 1, "--in", "text", "--in", "drawings", "-o", "hits.png")
    hits = [json.loads(row) for row in first.stdout.splitlines()]
    assert (line.text, list(line.strokes)) in [(hit.get("text"), hit["strokes"]) for hit in hits]
    again = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "inkwise", *arguments], capture_output=True, text=True
    )
    assert again.stdout == first.stdout
    assert not {"numba", "onnxruntime", "PIL"} & {
        row.split("|")[-1].strip() for row in again.stderr.splitlines()
    }


def test_a_language_that_a_long_search_has_left_behind_is_freed_at_once(reader):
    from inkwise.stages.reading.lexicon import Lexicon

    words = Lexicon("el")
    words.next_letters("a")
    left = weakref.ref(words)
    del words
    assert left() is None
