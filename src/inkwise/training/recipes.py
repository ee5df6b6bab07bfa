"""Every recipe by name, in the order in which they build on each other."""

import hashlib
import json
import subprocess
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from inkwise.errors import InkError
from inkwise.formats.pages import iter_pages, page_files
from inkwise.training.candidates import train_candidates
from inkwise.training.corpus import Corpus, load_corpus
from inkwise.training.fitting import ORIGIN
from inkwise.training.holding_out import with_held_out
from inkwise.training.objects import train_objects
from inkwise.training.papers import train_forest, train_svm
from inkwise.training.quickdraw import doodle_files
from inkwise.training.recogniser import train_recogniser
from inkwise.training.strokes import train_strokes
from inkwise.training.structure import scouted, train_structure

NETWORKS: Mapping[str, tuple[Callable[[Corpus, Path, int, int], None], int]] = {
    "objects": (train_objects, 10_000),
    "candidates": (train_candidates, 2000),
    "recogniser": (train_recogniser, 9000),
}
"""The recipes of the networks that see only drawing, and the steps that the shipped weights took."""
PAGE_STEPS = {"strokes": 4200, "structure": 2000}
SCOUT_SHARE = 0.35  # of the structure network's steps, for each of its scouts
RECIPES = (*PAGE_STEPS, *NETWORKS, "svm", "forest")
TUNING_STEPS = 300
NEED_DOODLES = ("objects", "candidates", "recogniser", "forest")


def train(
    data: Sequence[Path], out: Path, names: Sequence[str], steps: int | None, seed: int, tune: bool
) -> None:
    """Runs the named recipes, or with no names every network that the data allows."""
    if unknown := [name for name in names if name not in RECIPES]:
        raise InkError(f"there is no recipe {unknown[0]!r}; choose from {', '.join(RECIPES)}")
    if tune and set(names) - {*PAGE_STEPS, "objects"}:
        raise InkError("only the recipes 'strokes', 'structure' and 'objects' can be tuned")
    corpus = load_corpus(data)
    doodles = corpus.doodles
    if doodles is None and not corpus.notes and not corpus.pieces and not corpus.diagrams:
        raise InkError("no training pages: they need `kinds`, and a `split` that is `train` or absent")
    if doodles is None and (needy := [name for name in names if name in NEED_DOODLES]):
        raise InkError(f"the recipe {needy[0]!r} needs a folder of Quick, Draw! drawings among the data")
    names = names or [*PAGE_STEPS, *(NETWORKS if doodles and not tune else ())]
    out.mkdir(parents=True, exist_ok=True)
    _claim(out, data, seed, tune)
    usual = {name: steps or (TUNING_STEPS if tune else count) for name, count in PAGE_STEPS.items()}
    if not PAGE_STEPS.keys().isdisjoint(names):
        notes = with_held_out(data)
        if "strokes" in names:
            train_strokes(notes, out, usual["strokes"], seed, tune)
        if "structure" in names:
            scout_steps = max(round(SCOUT_SHARE * usual["structure"]), 1)
            scouts = [] if tune else scouted(data, out, scout_steps, seed)
            train_structure(notes, scouts, out, usual["structure"], seed, tune)
    for name, (recipe, usual_steps) in NETWORKS.items():
        if name in names and tune:
            train_objects(corpus, out, steps or TUNING_STEPS, seed, tune)
        elif name in names:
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


def _claim(out: Path, data: Sequence[Path], seed: int, tune: bool) -> None:
    """Refuses to go on from another run's checkpoints, which would pass off its weights as this run's."""
    digest = hashlib.sha256(repr((seed, tune)).encode())
    for file in (file for path in data for file in (*page_files(path), *doodle_files(path))):
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    mark = out / "run.sha256"
    if any(out.glob("*.checkpoint")) and mark.exists() and mark.read_text() != digest.hexdigest():
        raise InkError(f"{out}: its checkpoints are of other data or options; choose another folder")
    mark.write_text(digest.hexdigest())
    sets = sorted({file.name for path in data for file in page_files(path)})
    sets += ["quickdraw"] * any(map(doodle_files, data))
    (out / ORIGIN).write_text(json.dumps({"commit": _commit(), "seed": seed, "data": sets, "tuned": tune}))


def _commit() -> str:
    """Of this source if it is a checkout, or else its release."""
    root = Path(__file__).parents[3]
    if not (root / ".git").exists():
        return version("inkwise")
    return subprocess.check_output(["git", "-C", root, "rev-parse", "HEAD"], text=True).strip()
