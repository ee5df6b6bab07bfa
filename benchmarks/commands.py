"""Each command from start to exit, with its peak memory."""

from compileall import compile_dir

import inkwise
from benchmarks.harness import METHODS, Bench, Usage

SMALL = "files/xournal/pynq__gui.xopp"
LARGE = "files/xournal/pynq__notes.xopp"


def run(bench: Bench) -> None:
    compile_dir(inkwise.__path__[0], quiet=1)  # as pip does when it installs
    small, large = bench.data / SMALL, bench.data / (SMALL if bench.quick else LARGE)
    bench.report("--help", _typical(bench, 5, "--help").seconds, "s", "≤ 0.2")
    cold = bench.command("analyze", small, environment={"NUMBA_CACHE_DIR": str(bench.scratch / "empty")})
    bench.report("analyze, small file, nothing compiled yet", cold.seconds, "s", "≤ 5")
    for method in METHODS:
        bench.command("analyze", small, "--method", method)

    labelled = bench.data / "data/measure-only/flowcharts.jsonl.gz"
    out = bench.scratch
    lines = {
        "analyze, small file": ("analyze", small),
        "analyze --json, large file": ("analyze", large, "--json"),
        "split, large file": ("split", large, "-o", out / "split.xopp", "--force"),
        "extract, large file": ("extract", large, "-o", out / "figures", "--force"),
        "find, large file": ("find", "arrow", large),
        "evaluate, 5 flowcharts": ("evaluate", labelled, "--limit", 5),
    }
    for what, arguments in lines.items():
        is_small = what.endswith("small file")
        ours, paper = (
            _typical(bench, 5 if is_small else 1, *arguments, "--method", method) for method in METHODS
        )
        bench.report(what, ours.seconds, "s", "≤ 1" if is_small else "", paper.seconds)
        bench.report("  peak memory", ours.peak_mb, "MB", paper=paper.peak_mb)


def _typical(bench: Bench, runs: int, *arguments: object) -> Usage:
    """The run of median length."""
    return sorted((bench.command(*arguments) for _ in range(runs)), key=lambda run: run.seconds)[runs // 2]
