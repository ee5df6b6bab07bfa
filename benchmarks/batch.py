"""`inkwise analyze` on a folder, from start to exit, with one worker and with two."""

import shutil

from benchmarks.harness import Bench

ALL_CORES = True
NOTES = "files/xournal/gravmag__prism.xoj"


def run(bench: Bench) -> None:
    copies = 2 if bench.quick else 200 if bench.full else 60
    for n in range(copies):
        shutil.copy(bench.data / NOTES, bench.scratch / f"{n}.xoj")
    one, two = (bench.command("analyze", bench.scratch, "--json", "--jobs", jobs) for jobs in (1, 2))
    for what, usage in ((f"{copies} files, one worker", one), (f"{copies} files, two workers", two)):
        bench.report(what, usage.seconds, "s")
        bench.report("  peak memory of the largest process", usage.peak_mb, "MB")
    bench.report("two workers against one", one.seconds / two.seconds, "times", "≥ 1.7")
