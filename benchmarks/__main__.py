"""Times every feature through every interface. Each section runs in a process of its own, on one core."""

import argparse
import os
import platform
import resource
import sys
import tempfile
import time
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

SECTIONS = (
    "live",
    "crowded",
    "pages",
    "growth",
    "commands",
    "files",
    "flattened",
    "reading",
    "diagrams",
    "batch",
    "search",
    "service",
    "edgel",
)


def run_section(name: str, arguments: argparse.Namespace) -> None:
    from benchmarks.harness import Bench

    section = import_module(f"benchmarks.{name}")
    if not getattr(section, "ALL_CORES", False) and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(f"\n{name}: {section.__doc__.splitlines()[0]}", flush=True)
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            arguments.data.resolve(), Path(scratch), arguments.quick, arguments.full, arguments.index
        )
        section.run(bench)
    peak = bench.megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    print(f"  ({time.perf_counter() - start:.0f} s; peak memory of this process {peak:,.0f} MB)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)}; default all"
    )
    parser.add_argument("--data", type=Path, default=Path("../shared"), help="holds data/ and files/")
    parser.add_argument("--index", type=Path, help="a full edgel index, to time Semantic over it too")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    size.add_argument(
        "--full", action="store_true", help="the largest sizes everywhere, however long they take"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)!r}; the choices are {', '.join(SECTIONS)}")
    if not (arguments.data / "data").is_dir():
        parser.error(f"{arguments.data} has no data/ folder; docs/speed.md says what it must hold")

    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
    failed = []
    for name in arguments.sections or SECTIONS:
        process = get_context("fork").Process(target=run_section, args=(name, arguments))
        process.start()
        process.join()
        failed += [name] * bool(process.exitcode)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
