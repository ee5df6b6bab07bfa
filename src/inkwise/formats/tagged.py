"""Tagged drawings from Quick, Draw! files, labelled pages and SVG clip art."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np

from inkwise.errors import InkError
from inkwise.formats.faults import place
from inkwise.formats.markup import content
from inkwise.formats.pages import iter_pages
from inkwise.formats.source import Source
from inkwise.formats.svg.marks import Drawing
from inkwise.geometry.polylines import offsets
from inkwise.ink import Page, Stroke
from inkwise.knowledge.edgel.store import Tagged

ENDINGS = (".npz", ".ndjson", ".ndjson.gz", ".jsonl", ".jsonl.gz", ".svg", ".svgz")


def find_sources(paths: Iterable[Path]) -> list[Path]:
    """The files named, and those in the folders named that may hold drawings. A link is its target, once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InkError(f"{path}: no such file or folder")
        for file in sorted(filter(_may_hold_drawings, path.rglob("*"))) if path.is_dir() else [path]:
            if not file.is_symlink() or file.resolve() not in files:
                files[file.resolve()] = file
    return list(files.values())


def read_tagged(
    path: str | os.PathLike[str],
    limit: int | None = None,
    tags: Collection[str] = (),
    split: str | None = None,
) -> Iterator[Tagged]:
    """Streams the first `limit` drawings of a file; with `split`, those of its labelled pages of that split.

    `tags` says where clip art gets its words: any of title, keywords, file and folder. By default they are
    its title and keywords or, failing those, its file's name or, failing that, its folder's.
    """
    path = Path(path)
    name = path.name.lower()
    if not name.endswith(ENDINGS):
        raise InkError(f"{path}: an index is built from files that end in {', '.join(ENDINGS)}")
    if split is not None and name.endswith((".svg", ".svgz", ".npz")):
        raise InkError(f"{path}: only labelled pages have splits")
    if name.endswith((".svg", ".svgz")):
        return iter([_clip_art(path, tags)])
    if name.endswith(".npz"):
        return islice(_pack(path), limit)
    pages = (page for page in iter_pages(path) if split in (None, page.meta.get("split")))
    return islice(chain.from_iterable(map(named_objects, pages)), limit)


def named_objects(page: Page) -> Iterator[Tagged]:
    """Those of a labelled page. Where a user has named some, the names of the rest are only guesses."""
    renamed = [
        (given.name, given.strokes) for given in page.corrections if given.type == "object" and given.name
    ]
    labelled = ((group.get("name"), group["strokes"]) for group in page.groups if group["type"] == "object")
    for name, strokes in renamed or labelled:
        if isinstance(name, str) and name.strip():
            lines = [page.strokes[stroke].points for stroke in sorted(strokes)]
            yield Tagged(lines, (name.strip(),), page.source or "", page.number)


def _may_hold_drawings(path: Path) -> bool:
    return path.name.lower().endswith(ENDINGS) and not path.name.startswith(".") and path.is_file()


def _pack(path: Path) -> Iterator[Tagged]:
    with place(f"{path}: not a Quick, Draw! pack"), np.load(path) as pack:
        xy, lengths, counts = pack["xy"].astype(np.float64), pack["stroke_len"], pack["n_strokes"]
        is_whole = xy.shape == (lengths.sum(), 2) and counts.sum() == len(lengths) and (lengths > 0).all()
        if not is_whole or not np.isfinite(xy).all():
            raise InkError("its arrays do not fit together")
        lines = [xy[start:stop] for start, stop in pairwise(offsets(lengths).tolist())]
    for number, (start, stop) in enumerate(pairwise(offsets(counts).tolist()), 1):
        yield Tagged(lines[start:stop], (path.stem,), str(path), number)


def _clip_art(path: Path, tags: Collection[str]) -> Tagged:
    with place(str(path)):
        source = Source.open(path)
        root, pages = source.xml, Drawing(source).pages.values()
        marks = [mark for marks in pages for mark in marks if mark.tag not in ("text", "image")]
        painted = [mark for mark in marks if mark.paint("stroke") or mark.paint("fill")]
        lines = [Stroke(line).points for mark in painted for line in mark.lines if len(line) > 1]
    words = {
        "title": _words(map(content, [*root.iterfind("{*}title"), *root.iterfind(".//{*}Work/{*}title")])),
        "keywords": _words(map(content, root.iterfind(".//{*}Work/{*}subject//{*}li"))),
        "file": _words([path.stem]),
        "folder": _words([path.absolute().parent.name]),
    }
    chosen = [word for tag in tags for word in words[tag]]
    if not tags:
        chosen = words["title"] + words["keywords"] or words["file"] or words["folder"]
    return Tagged(lines, tuple(dict.fromkeys(chosen)), str(path))


def _words(phrases: Iterable[str]) -> list[str]:
    """In lower case, without punctuation or a closing serial number: Fire_truck-02 is fire truck."""
    spaced = (re.sub(r"[\s!-/:-@\[-`{-~]+", " ", phrase.lower()) for phrase in phrases)
    return [word for phrase in spaced if (word := phrase.rstrip(" 0123456789").lstrip())]
