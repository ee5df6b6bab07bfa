"""`find` over a folder, from start to exit: the first time, and again."""

from compileall import compile_dir
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import inkwise
from benchmarks.harness import Bench, Usage
from inkwise.formats import export
from inkwise.ink import Page

PAGES_A_FILE = 5
PDF_EVERY = 4  # files
COPIES = 10  # of the small folder's pages in the large one
QUERIES = ("function", "the", '"for each" value', "arrow", "xylophone")


def run(bench: Bench) -> None:
    """Takes 100 and 1,000 pages with --full, and otherwise 20 and 200. It needs a reader."""

    def find(query: str, folder: Path) -> Usage:
        cache = {"INKWISE_CACHE": f"{folder}-cache"}
        return bench.command("find", query, folder, "--jobs", 1, environment=cache)

    real = bench.pages("strangers")
    few, copies = (1, PDF_EVERY) if bench.quick else (100 if bench.full else 20, COPIES)
    pages_a_file = 1 if bench.quick else PAGES_A_FILE
    chosen = [real[n * len(real) // few] for n in range(few)]
    compile_dir(inkwise.__path__[0], quiet=1)  # as pip does when it installs
    warm = _folder(bench.scratch / "warm", chosen[:1], 1)
    bench.command("analyze", warm, "--read")  # compiles the loops, and fails if there is no reader

    first = []
    for count in (few, few * copies):
        pages = [_stretched(page, n // few) for n, page in enumerate(islice(cycle(chosen), count))]
        folder = _folder(bench.scratch / str(count), pages, pages_a_file)
        first.append(find(QUERIES[0], folder))
        bench.report(f"first search of {count:,} pages", first[-1].seconds, "s")
        bench.report("  peak memory", first[-1].peak_mb, "MB")
    bench.report(f"  {count:,} pages against {few}", first[1].seconds / first[0].seconds, "times", "≤ 11")
    for query in QUERIES:
        later = find(query, folder)
        hits = len(later.output.splitlines())
        bench.report(f"later search of {count:,} pages: {query} ({hits:,} hits)", later.seconds, "s", "≤ 1")
    bench.report("  peak memory", later.peak_mb, "MB")


def _stretched(page: Page, percent: int) -> Page:
    """Or the cache would know a page that comes again."""
    return Page([replace(s, points=s.points * (1 + percent / 100, 1)) for s in page.strokes])


def _folder(folder: Path, pages: list[Page], pages_a_file: int) -> Path:
    """Notebooks of Xournal++, and PDFs with the ink flattened into their pages."""
    folder.mkdir()
    for number, start in enumerate(range(0, len(pages), pages_a_file)):
        unsorted = [
            inkwise.Analysis(page, ["text"] * len(page.strokes), [1.0] * len(page.strokes), [])
            for page in pages[start : start + pages_a_file]
        ]
        ending = ".pdf" if number % PDF_EVERY == 1 else ".xopp"
        (folder / f"{number}{ending}").write_bytes(export(unsorted, ending))
    return folder
