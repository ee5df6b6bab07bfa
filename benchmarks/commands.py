"""Each command from start to exit, with its peak memory."""

from statistics import median

from benchmarks.harness import METHODS, Bench

SMALL = "files/xournal/pynq__gui.xopp"
LARGE = "files/xournal/pynq__notes.xopp"


def run(bench: Bench) -> None:
    small, large = bench.data / SMALL, bench.data / (SMALL if bench.quick else LARGE)
    bench.report("--help", median(bench.command("--help").seconds for _ in range(5)), "s", "≤ 0.2")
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
        ours, paper = (bench.command(*arguments, "--method", method) for method in METHODS)
        target = "≤ 1" if what.endswith("small file") else ""
        bench.report(what, ours.seconds, "s", target, paper.seconds)
        bench.report("  peak memory", ours.peak_mb, "MB", paper=paper.peak_mb)
