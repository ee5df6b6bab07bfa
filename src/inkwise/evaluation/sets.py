"""What is scored: sets of labelled pages, and results that another method wrote for them."""

import gzip
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NotRequired, Required, TypedDict

import msgspec

from inkwise.errors import InkError
from inkwise.evaluation.measures import Result
from inkwise.formats import read
from inkwise.formats.faults import place
from inkwise.formats.pages import iter_pages, page_files
from inkwise.ink import Kind, Page, Stroke
from inkwise.training.quickdraw import QuickDraw

PAGE_FILES = (".jsonl", ".jsonl.gz", ".ndjson")

_Group = TypedDict(
    "_Group",
    {
        "type": Required[str],
        "strokes": Required[list[int]],
        "name": str | None,
        "confidence": float | None,
        "alternatives": list[tuple[str, float]],
        "from": int | None,
        "to": int | None,
        "role": str | None,
        "cell": tuple[int, int] | None,
        "rows": int | None,
        "columns": int | None,
        "text": str | None,
    },
    total=False,
)


class _Result(TypedDict):
    id: NotRequired[str | int | None]
    kinds: NotRequired[list[Kind | None] | None]
    groups: NotRequired[list[_Group]]


@dataclass(frozen=True, slots=True)
class Case:
    set: str
    page: Page
    result: Result | None = None  # if another method has given it already


def cases(paths: Iterable[Path], split: str | None = None, limit: int | None = None) -> Iterator[Case]:
    """Streams the pages of files and folders. A file is a set, as are one folder's Quick, Draw! packs.

    `limit` counts the pages of a file, or the drawings of a pack. Packs give their test drawings by default.
    """
    files = list(dict.fromkeys(file for path in paths for file in page_files(path, (*PAGE_FILES, ".npz"))))
    names = [file.name.removesuffix(".gz").rsplit(".", 1)[0] for file in files]
    packs: dict[Path, set[str]] = {}
    for file, name in zip(files, names, strict=True):
        if file.suffix == ".npz" and file.is_file():
            packs.setdefault(file.parent, set()).add(file.stem)
            continue
        pages = iter_pages(file) if file.name.endswith(PAGE_FILES) else read(file).pages
        chosen = islice((page for page in pages if split in (None, page.meta.get("split"))), limit)
        yield from (Case(name if names.count(name) == 1 else str(file), page) for page in chosen)
    for folder, classes in packs.items():
        yield from (Case(folder.resolve().name, page) for page in _drawings(folder, classes, split, limit))


def with_results(unscored: Iterable[Case], path: Path) -> Iterator[Case]:
    """Pairs pages with a file's results: by id if each result has its own, and otherwise in order."""
    results = _read_results(path)
    by_id = {str(result["id"]): result for result in results if result.get("id") is not None}
    in_order = iter(results if len(by_id) < len(results) else ())
    for case in unscored:
        page = case.page
        result = next(in_order, None) if len(by_id) < len(results) else by_id.get(str(page.meta.get("id")))
        with place(f"{path}: for {page.source}, page {page.number}"):
            if result is None:
                raise InkError("there is no result")
            _check_fit(result, len(page.strokes))
        yield Case(case.set, page, result)
    if spare := sum(1 for _ in in_order):
        raise InkError(f"{path}: has {spare} more results than there are pages, and no ids to pair them by")


def _drawings(folder: Path, classes: Collection[str], split: str | None, limit: int | None) -> Iterator[Page]:
    if split not in (None, "train", "test"):
        return
    with place(str(folder)):
        packs = QuickDraw(folder, "train" if split == "train" else "test")
    for label, name in enumerate(packs.classes):
        for number in range(packs.count(label) if name in classes else 0)[:limit]:
            strokes = [Stroke(points) for points in packs.drawing(label, number)]
            whole = {"type": "object", "name": name, "strokes": list(range(len(strokes)))}
            kinds: list[Kind | None] = ["drawing"] * len(strokes)
            yield Page(strokes, name, number + 1, kinds=kinds, groups=[whole])


def _read_results(path: Path) -> Sequence[Result]:
    results = []
    with (
        place(str(path)),
        (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines,
    ):
        for number, line in enumerate(lines, 1):
            if line.strip():
                with place(f"line {number}"):
                    results.append(msgspec.json.decode(line, type=_Result))
    return results


def _check_fit(result: Result, strokes: int) -> None:
    if result.get("kinds") is not None and len(result["kinds"]) != strokes:
        raise InkError(f"there are {len(result['kinds'])} kinds for {strokes} strokes")
    for index, group in enumerate(result.get("groups", ())):
        if strays := [stroke for stroke in group["strokes"] if not 0 <= stroke < strokes]:
            raise InkError(f"group {index}: there is no stroke {strays[0]}")
