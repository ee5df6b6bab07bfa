"""Every recipe by name, in the order in which they build on each other."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from inkwise.errors import InkError
from inkwise.formats.pages import iter_pages
from inkwise.papers.training import train_forest, train_svm
from inkwise.training.candidates import train_candidates
from inkwise.training.corpus import Corpus, load_corpus, page_files
from inkwise.training.graphs import train_objects, train_strokes
from inkwise.training.recogniser import train_recogniser

NETWORKS: Mapping[str, tuple[Callable[[Corpus, Path, int, int], None], int]] = {
    "strokes": (train_strokes, 5000),
    "objects": (train_objects, 4000),
    "candidates": (train_candidates, 4000),
    "recogniser": (train_recogniser, 9000),
}
"""Each network's recipe, and the steps that the shipped weights took."""
RECIPES = (*NETWORKS, "svm", "forest")
NEED_DOODLES = ("objects", "candidates", "recogniser", "forest")


def train(data: Sequence[Path], out: Path, names: Sequence[str], steps: int | None, seed: int) -> None:
    """Runs the named recipes, or with no names every network that the data allows."""
    if unknown := [name for name in names if name not in RECIPES]:
        raise InkError(f"there is no recipe {unknown[0]!r}; choose from {', '.join(RECIPES)}")
    corpus = load_corpus(data)
    doodles = corpus.doodles
    if doodles is None and not corpus.notes and not corpus.diagrams:
        raise InkError("no training pages: they need `kinds`, and a `split` that is `train` or absent")
    if doodles is None and (needy := [name for name in names if name in NEED_DOODLES]):
        raise InkError(f"the recipe {needy[0]!r} needs a folder of Quick, Draw! drawings among the data")
    names = names or [name for name in NETWORKS if doodles or name not in NEED_DOODLES]
    out.mkdir(parents=True, exist_ok=True)
    for name, (recipe, usual_steps) in NETWORKS.items():
        if name in names:
            recipe(corpus, out, steps or usual_steps, seed)
    if "svm" in names:
        files = [file for path in data for file in page_files(path)]
        train_svm(
            [(p for p in iter_pages(file) if p.meta.get("split", "train") == "train") for file in files],
            out,
            seed,
        )
    if "forest" in names and doodles:
        train_forest(doodles, out, seed)
