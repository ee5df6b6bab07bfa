"""An index on disk: flat arrays to map into memory, and a manifest that describes them."""

import os
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from inkwise.errors import InkError, check_version
from inkwise.ink import Points
from inkwise.knowledge.edgel.edgels import Outline, outlines
from inkwise.knowledge.edgel.lists import BLOCK, COARSE_EDGELS, LIST_BYTES, invert

FORMAT_VERSION = 1
MANIFEST = "index.json"
BATCH = 256  # drawings; clip art is dense, so few are held before they are simplified

# Each array's type, and its shape after the first axis.
ARRAYS: dict[str, tuple[str, tuple[int, ...]]] = {
    "outlines": ("u1", (2,)),
    "drawings": ("<i8", (4,)),  # start and stop in `outlines`, origin, number there
    "lists": ("u1", (2, COARSE_EDGELS, LIST_BYTES)),
    "sizes": ("<u2", (BLOCK,)),
}


@dataclass(frozen=True, slots=True)
class Tagged:
    """A drawing and the words that describe it."""

    lines: Sequence[Points]
    words: tuple[str, ...]
    source: str = ""
    number: int = 1  # its place in the source, from 1


class Manifest(msgspec.Struct):
    version: int
    lengths: dict[str, int]
    origins: list[tuple[str, tuple[str, ...]]]  # each distinct source and words


class _Versioned(msgspec.Struct):
    version: int


def build_index(drawings: Iterable[Tagged], folder: str | os.PathLike[str], force: bool = False) -> int:
    """Writes an index and returns its number of drawings. The folder appears, or changes, only on success."""
    target = Path(folder).resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        own = {MANIFEST, *(f"{name}.bin" for name in ARRAYS)}
        if not target.is_dir() or {file.name for file in target.iterdir()} - own:
            raise InkError(f"{folder}: this exists and holds more than an index; choose a new folder")
        if not force:
            raise InkError(f"{folder}: there is an index here already; --force replaces it")
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=f".{target.name}-") as unfinished:
        fresh = Path(unfinished, "index")
        fresh.mkdir()
        count = _write(drawings, fresh)
        if target.exists():
            shutil.move(target, Path(unfinished, "replaced"))
        fresh.rename(target)
    return count


def read_index(folder: Path) -> tuple[Manifest, dict[str, NDArray[Any]]]:
    if not (folder / MANIFEST).is_file():
        raise InkError(f"{folder}: no index here; `inkwise index build` makes one")
    try:
        text = (folder / MANIFEST).read_bytes()
        version = msgspec.json.decode(text, type=_Versioned).version
        check_version(version, FORMAT_VERSION, f"{folder}: an index")
        manifest = msgspec.json.decode(text, type=Manifest)
        return manifest, {
            name: np.asarray(np.memmap(folder / f"{name}.bin", kind, "r", 0, (manifest.lengths[name], *row)))
            for name, (kind, row) in ARRAYS.items()
        }
    except InkError:
        raise
    except (OSError, KeyError, ValueError, msgspec.DecodeError) as error:
        raise InkError(f"{folder}: the index is damaged ({error}); build it again") from None


def _write(drawings: Iterable[Tagged], folder: Path) -> int:
    lengths = dict.fromkeys(ARRAYS, 0)
    origins: dict[tuple[str, tuple[str, ...]], int] = {}

    def append(name: str, array: NDArray[Any]) -> None:
        with (folder / f"{name}.bin").open("ab") as file:
            array.astype(ARRAYS[name][0], copy=False).tofile(file)
        lengths[name] += len(array)

    remaining = (drawing for drawing in drawings if drawing.lines and drawing.words)
    while True:
        block: list[Outline] = []
        edges = [lengths["outlines"]]
        while len(block) < BLOCK // BATCH and (batch := list(islice(remaining, BATCH))):
            rows, starts = outlines([drawing.lines for drawing in batch])
            starts += lengths["outlines"]
            places = [(origins.setdefault((d.source, d.words), len(origins)), d.number) for d in batch]
            append("drawings", np.column_stack([starts[:-1], starts[1:], places]))
            append("outlines", rows)
            block.append(rows)
            edges += starts[1:].tolist()
        if not block:
            break
        lists, sizes = invert(np.concatenate(block), np.array(edges) - edges[0])
        append("lists", lists[None])
        append("sizes", sizes[None])
    if not origins:
        raise InkError("found no tagged drawings to index")
    (folder / MANIFEST).write_bytes(msgspec.json.encode(Manifest(FORMAT_VERSION, lengths, list(origins))))
    return lengths["drawings"]
