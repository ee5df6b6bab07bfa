"""What the sections share: inputs, clocks and the report."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from inkwise.formats.pages import iter_pages
from inkwise.geometry.polylines import bounds
from inkwise.ink import Page, Stroke

METHODS = ("default", "paper")

# A child's peak memory starts at its parent's, so a small process stands between this one and the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


@dataclass(frozen=True, slots=True)
class Usage:
    seconds: float
    peak_mb: float
    output: str


@dataclass(frozen=True, slots=True)
class Bench:
    data: Path
    scratch: Path
    quick: bool = False
    full: bool = False
    index: Path | None = None

    def report(
        self, what: str, value: float, unit: str, target: str = "", paper: float | None = None
    ) -> None:
        """Prints a figure. `paper` is the same figure under the papers' methods."""
        row = f"  {what:<58}{_rounded(value):>9} {unit:<10}"
        if paper is not None:
            ahead = value / paper if unit.endswith("/s") else paper / value
            row += f" paper {_rounded(paper):>7} ({_rounded(ahead)}×)"
        print(f"{row:<104} {f'target {target}' if target else ''}".rstrip(), flush=True)

    def pages(self, name: str, split: str = "test") -> list[Page]:
        return _pages(*self.data.glob(f"data/*/{name}.jsonl.gz"), split)

    def canvas(self, strokes: int, ink: str = "notes") -> list[Stroke]:
        """That many strokes: of `hatching`, or of real pages of `notes` or `scenes` laid side by side."""
        if ink == "hatching":
            return _hatching(strokes)
        real = self.pages("strangers") if ink == "notes" else self.pages("scenes-friss", "train")
        pages = [_normalised(page.strokes) for page in real]
        pitch = 1.1 * max(bounds([stroke.points for stroke in page])[1].max() for page in pages)
        tiled = (
            replace(stroke, points=np.add(stroke.points, np.multiply(divmod(n, 25), pitch)))
            for n, page in enumerate(cycle(pages))
            for stroke in page
        )
        return list(islice(tiled, strokes))

    def command(self, *arguments: object, environment: Mapping[str, str] | None = None) -> Usage:
        """Runs `inkwise ARGUMENTS` from start to exit, with an empty cache unless it is given one."""
        with TemporaryDirectory() as empty:
            environment = {"INKWISE_CACHE": empty, **(environment or {})}
            return self.python("-m", "inkwise", *arguments, environment=environment)

    def python(self, *arguments: object, environment: Mapping[str, str] | None = None) -> Usage:
        line = [sys.executable, "-Sc", _LAUNCHER, sys.executable, *map(str, arguments)]
        done = subprocess.run(line, capture_output=True, text=True, env={**os.environ, **(environment or {})})
        if done.returncode:
            raise RuntimeError(f"{line[4:]} failed:\n{done.stderr}")
        output, _, last_line = done.stdout.rstrip().rpartition("\n")
        seconds, peak = last_line.split()
        return Usage(float(seconds), self.megabytes(int(peak)), output)

    @staticmethod
    def megabytes(maxrss: int) -> float:
        return maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def timed(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> float:
    start = time.perf_counter()
    function(*arguments, **keywords)
    return time.perf_counter() - start


def percentile(values: Sequence[float], rank: float) -> float:
    return float(np.percentile(values, rank))


def up_to(strokes: int, pages: Iterable[Page]) -> list[Page]:
    """The first pages, with the last one cut so that they hold that many strokes."""
    chosen = []
    for page in pages:
        if strokes > 0:
            chosen.append(Page(page.strokes[:strokes]))
            strokes -= len(page.strokes)
    return chosen


@cache
def _pages(path: Path, split: str) -> list[Page]:
    return [page for page in iter_pages(path) if page.meta.get("split") == split]


def _hatching(strokes: int) -> list[Stroke]:
    """One solid patch of cross-hatching, in which every stroke crosses dozens of others."""
    rng = np.random.default_rng(0)
    patches = math.ceil(math.sqrt(strokes / 50))
    along = np.linspace(0, 40, 12)[:, None]
    lines = []
    for n in range(strokes):
        patch, line = divmod(n, 50)
        start = np.multiply(divmod(patch, patches), 30) + np.array([line % 25 * 1.2 + 30 * (line >= 25), 0])
        direction = (0.6 if line < 25 else -0.6, 0.8)
        lines.append(Stroke(start + along * direction + rng.normal(0, 0.15, (12, 2))))
    return lines


def _normalised(strokes: Sequence[Stroke]) -> list[Stroke]:
    """The page at the origin, in units of its typical stroke."""
    low, _ = bounds([stroke.points for stroke in strokes])
    size = np.median([np.ptp(stroke.points, axis=0).max() for stroke in strokes])
    return [Stroke((stroke.points - low) / size) for stroke in strokes]


def _rounded(value: float) -> str:
    """Three significant digits, or the whole number."""
    return f"{value:,.{max(2 - math.floor(math.log10(abs(value))), 0) if value % 1 else 0}f}"
