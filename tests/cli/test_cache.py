import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import inkwise
from inkwise import batch
from inkwise.weights import SHIPPED


def page(length):
    return {"strokes": [{"x": [0, 5, length], "y": [0, 9, 0]}], "kinds": None, "groups": []}


@pytest.fixture
def analysed(monkeypatch):
    """The numbers of the pages that were really analysed."""
    numbers, analyze = [], inkwise.analyze
    monkeypatch.setattr(
        inkwise, "analyze", lambda p, **given: numbers.append(p.number) or analyze(p, **given)
    )
    return numbers


def kept():
    with closing(sqlite3.connect(batch.cache_file())) as database:
        return database.execute("SELECT count(*) FROM analyses").fetchone()[0]


def test_a_second_run_gives_the_same_without_analysing(command, write_pages, analysed):
    write_pages("p.jsonl")
    first = command("analyze", "p.jsonl", "--json", "-j", 1).stdout
    assert command("analyze", "p.jsonl", "--json", "-j", 1).stdout == first
    assert command("extract", "p.jsonl", "-o", "out", "-j", 1).returncode == 0
    assert analysed == [1]
    assert batch.cache_file().stat().st_mode & 0o077 == batch.cache_file().parent.stat().st_mode & 0o077 == 0


def test_only_changed_pages_are_done_again_and_vanished_ones_go(command, write_pages, analysed):
    write_pages("p.jsonl", page(10), page(20), page(30))
    command("analyze", "p.jsonl", "-j", 1)
    write_pages("p.jsonl", page(10), page(25))
    command("analyze", "p.jsonl", "-j", 1)
    Path("p.jsonl").rename("q.jsonl")
    assert command("analyze", "q.jsonl", "-j", 1).stdout.startswith("q.jsonl, page 1")
    assert (analysed, kept()) == ([1, 2, 3, 2], 2)
    Path("q.jsonl").unlink()
    write_pages("r.jsonl", page(40))
    command("analyze", "r.jsonl", "-j", 1)
    assert kept() == 1


def test_other_settings_and_changed_weights_are_not_served_old_results(command, write_pages, analysed):
    write_pages("p.jsonl", page(10))
    Path("mine").mkdir()
    shutil.copy(SHIPPED / "recogniser.onnx", "mine")
    for options in (["--only", "text"], ["--only", "drawing"], ["--weights", "mine"]) * 2:
        command("analyze", "p.jsonl", *options, "-j", 1)
    assert len(analysed) == 3
    shutil.copy(SHIPPED / "recogniser.onnx", "mine")
    command("analyze", "p.jsonl", "--weights", "mine", "-j", 1)
    assert len(analysed) == 4


@pytest.mark.parametrize(
    "damage", [lambda data: b"?" * 999, lambda data: data[:5000], lambda data: data.replace(b"text", b"tent")]
)
def test_a_damaged_cache_is_made_anew(command, write_pages, analysed, damage):
    write_pages("p.jsonl", page(10))
    arguments = ("analyze", "p.jsonl", "--only", "text", "--json", "-j", 1)
    first = command(*arguments).stdout
    batch.cache_file().write_bytes(damage(batch.cache_file().read_bytes()))
    assert [command(*arguments).stdout for _ in range(2)] == [first, first]
    assert analysed == [1, 1]


@pytest.mark.parametrize(("old", "new"), [(b"p.jsonl", b"p\0jsonl"), (b"TABLE pages", b"TABLE\xffpages")])
def test_damage_to_a_path_or_a_table_stops_no_command(command, write_pages, old, new):
    write_pages("p.jsonl", page(10))
    arguments = ("analyze", "p.jsonl", "--only", "text", "--json", "-j", 1)
    first = command(*arguments).stdout
    batch.cache_file().write_bytes(batch.cache_file().read_bytes().replace(old, new))
    assert [command(*arguments).stdout for _ in range(2)] == [first, first]
    assert new not in batch.cache_file().read_bytes()


def test_the_cache_can_be_bypassed_or_cleared_or_be_out_of_reach(command, write_pages, analysed, monkeypatch):
    write_pages("p.jsonl", page(10))
    command("analyze", "p.jsonl", "--no-cache", "-j", 1)
    assert not batch.cache_file().exists()
    command("analyze", "p.jsonl", "-j", 1)
    command("analyze", "p.jsonl", "--no-cache", "-j", 1)
    assert len(analysed) == 3
    assert command("cache", "--clear").stdout.endswith(": empty\n")
    monkeypatch.setenv("INKWISE_CACHE", "p.jsonl/cache")
    assert command("analyze", "p.jsonl", "-j", 1).returncode == 0


def test_runs_at_once_share_it(write_pages):
    write_pages("p.jsonl", *map(page, range(10, 30)))
    with ThreadPoolExecutor(3) as threads:
        runs = list(
            threads.map(lambda _: list(batch.analyze_files("p.jsonl", cache=True, only="text")), "abc")
        )
    assert runs == [list(batch.analyze_files("p.jsonl", only="text"))] * 3
    assert kept() == 20
