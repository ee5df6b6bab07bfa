"""Many files, from start to exit, with one worker and with two."""

import shutil
from compileall import compile_dir
from concurrent.futures import ThreadPoolExecutor

import inkwise
from benchmarks.harness import Bench, Usage, timed
from inkwise.formats import export

ALL_CORES = True
NOTES = "files/xournal/gravmag__prism.xoj"

PROGRAM = """
import sys
from concurrent.futures import ProcessPoolExecutor
from inkwise.batch import analyze_files
with ProcessPoolExecutor(int(sys.argv[2])) as pool:
    assert all(outcome.value for outcome in analyze_files([sys.argv[1]], pool))
"""


def run(bench: Bench) -> None:
    def analyze(path: object, jobs: int = 1) -> Usage:
        return bench.command("analyze", path, "--json", "--jobs", jobs, "--no-cache")  # the files are copies

    copies = 2 if bench.quick else 200 if bench.full else 60
    halves = [bench.scratch / name for name in "ab"]
    for half in halves:
        half.mkdir()
        for n in range(copies // 2):
            shutil.copy(bench.data / NOTES, half / f"{n}.xoj")
    compile_dir(inkwise.__path__[0], quiet=1)  # as pip does when it installs
    analyze(bench.data / NOTES)  # and the compiled loops

    one, two = (analyze(bench.scratch, jobs) for jobs in (1, 2))
    _compare(bench, f"`analyze`, {copies} files", one, two, "≥ 1.7")
    with ThreadPoolExecutor(2) as threads:
        apart = timed(lambda: list(threads.map(analyze, halves)))
    bench.report("  this machine's ceiling: two commands, half each", one.seconds / apart, "times")
    one, two = (bench.python("-c", PROGRAM, bench.scratch, jobs) for jobs in (1, 2))
    _compare(bench, "`analyze_files` on a process pool", one, two, "≥ 1.7")
    notebook = bench.scratch / "notebook.xopp"
    analysis = inkwise.analyze(inkwise.read(bench.data / NOTES).pages[0])
    notebook.write_bytes(export([analysis] * (copies // 2), ".xopp"))
    _compare(bench, f"`analyze`, one file of {copies // 2} pages", *(analyze(notebook, n) for n in (1, 2)))


def _compare(bench: Bench, what: str, one: Usage, two: Usage, target: str = "") -> None:
    bench.report(f"{what}, one worker", one.seconds, "s")
    bench.report("  two workers", two.seconds, "s")
    bench.report("  two against one", one.seconds / two.seconds, "times", target)
    bench.report("  peak memory of the largest process", max(one.peak_mb, two.peak_mb), "MB")
