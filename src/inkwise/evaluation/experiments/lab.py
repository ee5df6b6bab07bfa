"""What the experiments share: data, knowledge bases, and results kept on disk."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

from inkwise.analyzer import analyze
from inkwise.errors import InkError
from inkwise.evaluation.measures import score_page
from inkwise.evaluation.score import Score
from inkwise.evaluation.sets import cases
from inkwise.formats.output import write_whole
from inkwise.formats.pages import page_files
from inkwise.ink import Page
from inkwise.knowledge.edgel import EdgelIndex, Tagged, build_index
from inkwise.knowledge.recogniser import Recogniser
from inkwise.papers.options import SEMANTIC, resolve
from inkwise.papers.sun.entropy import Memory
from inkwise.papers.sun.segmenter import Variant, fitted_panel
from inkwise.papers.sun.sketch import Sketch
from inkwise.training.quickdraw import QuickDraw
from inkwise.weights import SHIPPED

Value = TypeVar("Value")


@dataclass(frozen=True)
class Line:
    """A method as an experiment runs it."""

    method: str
    options: Mapping[str, float] = field(default_factory=dict)
    on_index: bool = False  # rather than on the recogniser


class Trials:
    """Labelled pages of drawing, made on first need. Their graphs serve every method."""

    def __init__(self, name: str, pages: Callable[[], Iterable[Page]], panel: float | None = None) -> None:
        self.name, self._make, self._panel = name, pages, panel

    @cached_property
    def pages(self) -> list[Page]:
        return list(self._make())

    @cached_property
    def sketches(self) -> list[Sketch]:
        return [
            Sketch(self._panel or fitted_panel([s.box for s in p.strokes]), p.strokes) for p in self.pages
        ]


@dataclass
class Lab:
    out: Path
    quickdraw: Path | None = None
    data: Sequence[Path] = ()
    index: Path | None = None
    scenes: int = 200
    force: bool = False
    progress: Callable[[str], None] = lambda _: None

    def kept(self, what: str, weights: Sequence[str], measure: Callable[[], Value]) -> Value:
        """Measures once for these weights and this description, so that a stopped run can go on."""
        files = sorted(file for pattern in weights for file in SHIPPED.rglob(f"{pattern}.onnx"))
        key = f"{what} [{sha256(b''.join(file.read_bytes() for file in files)).hexdigest()[:8]}]"
        if key not in self._fresh and (self.force or key not in self._results):
            self.progress(f"measuring {what}")
            self._results[key] = measure()
            self._fresh.add(key)
            write_whole(self.out / "results.json", json.dumps(self._results, indent=1).encode(), force=True)
        return cast(Value, self._results[key])

    def exact_objects(self, line: Line, trials: Trials) -> float:
        """Sun et al.'s accuracy."""

        def measure() -> float:
            score = Score()
            for page, result in zip(trials.pages, self.segment(line, trials), strict=True):
                score.add(score_page(page, result))
            return score.measures["exact_objects"]

        weights = ["*"] if line.method == "default" else []
        if line.method in SEMANTIC:
            weights = ["forest"] if line.on_index else ["forest", "recogniser"]
        options = "" if line.method == "default" else f" {resolve(line.method, line.options)}"
        knowledge = f" with {self.index_name}" if line.on_index else ""
        return self.kept(f"{trials.name}: {line.method}{knowledge}{options}", weights, measure)

    def memory(self, on_index: bool) -> Memory:
        return self._index_memory if on_index else self._recogniser_memory

    @property
    def index_name(self) -> str:
        return f"index {self.index or 'of training drawings'}"

    @cached_property
    def test(self) -> QuickDraw:
        return QuickDraw(cast(Path, self.quickdraw), "test")

    @cached_property
    def train(self) -> QuickDraw:
        return QuickDraw(cast(Path, self.quickdraw), "train")

    @cached_property
    def sets(self) -> dict[str, tuple[list[Page], list[Page]]]:
        """The training and the test pages of each file of labelled pages."""
        sets: dict[str, tuple[list[Page], list[Page]]] = defaultdict(lambda: ([], []))
        for case in cases(file for path in self.data for file in page_files(path)):
            sets[case.set][case.page.meta.get("split") != "train"].append(case.page)
        return {name: split for name, split in sets.items() if split[1]}

    def segment(self, line: Line, trials: Trials) -> Iterable[dict[str, Any]]:
        """A result for each page."""
        if line.method == "default":
            return (analyze(page.strokes, only="drawing").to_dict() for page in trials.pages)
        options, memory = resolve(line.method, line.options), self.memory(line.on_index)
        found = (Variant(line.method, options, memory, None, sketch).segments() for sketch in trials.sketches)
        return ({"groups": [{"type": "object", "strokes": keys} for keys in segments]} for segments in found)

    @cached_property
    def _recogniser_memory(self) -> Memory:
        return Memory(Recogniser())

    @cached_property
    def _index_memory(self) -> Memory:
        folder = self.index or self.out / "index"
        if not self.index and not folder.exists():
            self.progress(f"building {folder}")
            drawings = (
                Tagged(self.train.drawing(label, number), (word,), word, number + 1)
                for label, word in enumerate(self.train.classes)
                for number in range(self.train.count(label))
            )
            build_index(drawings, folder)
        return Memory(EdgelIndex.open(folder))

    @cached_property
    def _fresh(self) -> set[str]:
        return set()

    @cached_property
    def _results(self) -> dict[str, Any]:
        path = self.out / "results.json"
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}
        except (ValueError, TypeError):
            raise InkError(f"{path}: not the results of an earlier run; choose another folder") from None
