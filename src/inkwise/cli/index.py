"""`inkwise index build` and `inkwise index search`."""

import json
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from inkwise.cli import options
from inkwise.cli.console import complain, note, say
from inkwise.errors import InkError

app = typer.Typer(no_args_is_help=True, help="Build and search a knowledge base of your own tagged drawings.")

RESULT_VERSION = 1


class Tag(StrEnum):
    TITLE = "title"
    KEYWORDS = "keywords"
    FILE = "file"
    FOLDER = "folder"


@app.command(no_args_is_help=True)
def build(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", help="Quick, Draw! files, labelled pages, SVG clip art, or folders."
        ),
    ],
    out: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The index's folder.")],
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Take only the first N drawings of each file.")
    ] = None,
    split: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Take only the labelled pages of this split, such as train."),
    ] = None,
    tags: Annotated[
        list[Tag] | None,
        typer.Option(
            "--tag",
            metavar="title|keywords|file|folder",
            help="Where clip art gets its words. May be repeated. "
            "[default: title and keywords, or else file, or else folder]",
        ),
    ] = None,
    force: options.Force = False,
) -> None:
    """Index tagged drawings."""
    from inkwise.cli.progress import tracked
    from inkwise.formats.output import Outputs
    from inkwise.formats.tagged import find_sources, read_tagged
    from inkwise.knowledge.edgel import Tagged, build_index
    from inkwise.render.summary import counted

    files = find_sources(paths)
    Outputs(files, force=True).check(*filter(Path.is_file, out.glob("*")))
    failed = []

    def drawings() -> Iterator[Tagged]:
        for file in files:
            try:
                found = 0
                for drawing in read_tagged(file, limit, tags or (), split):
                    found += bool(drawing.lines and drawing.words)
                    yield drawing
                if not found:
                    note(f"{file}: no tagged drawing in {'it' if split is None else f'its split {split!r}'}")
            except InkError as error:
                failed.append(file)
                complain(str(error))

    count = build_index(tracked(drawings(), f"drawings from {counted(len(files), 'file')}"), out, force)
    say(f"Indexed {counted(count, 'drawing')} in {out}")
    if failed:
        raise InkError(f"{len(failed)} of {len(files)} files could not be read to the end")


@app.command(no_args_is_help=True)
def search(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The index.")],
    sketch: Annotated[
        Path, typer.Argument(metavar="FILE", help="A notes file. All ink of a page is the query.")
    ],
    page: Annotated[int, typer.Option(min=1, metavar="N", help="The page that holds the sketch.")] = 1,
    count: Annotated[
        int, typer.Option("--count", "-n", min=1, max=10_000, metavar="N", help="Drawings to list.")
    ] = 10,
    exact: Annotated[bool, typer.Option("--exact", help="Compare with every drawing. Slow.")] = False,
    as_json: options.AsJson = False,
    out: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="Draw the results in a .png or .svg.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Find the drawings nearest to a sketch, and their words."""
    from inkwise import render
    from inkwise.formats import read
    from inkwise.formats.output import Outputs
    from inkwise.ink import Stroke
    from inkwise.knowledge.edgel import EdgelIndex
    from inkwise.render.summary import counted

    outputs = Outputs([sketch], force)
    if out:
        outputs.check(out)
    index, pages = EdgelIndex.open(folder), read(sketch).pages
    if page > len(pages) or not (strokes := pages[page - 1].strokes):
        raise InkError(f"{sketch}: there is no ink on page {page} (it has {counted(len(pages), 'page')})")
    matches = index.search(strokes, count, exact)
    (chances,) = index.distributions([[stroke.points for stroke in strokes]])
    best = (-chances).argsort(kind="stable")[:5]
    words = [(index.words[word], round(float(chances[word]), 4)) for word in best if chances[word] > 0]
    if out:
        tiles = [(strokes, "query")] + [
            ([Stroke(line) for line in m.lines], f"{m.similarity:.2f} {m.words[0]}\n{m.source}")
            for m in matches
        ]
        sheet = render.sheet([(render.crop(ink, plain=True, side=render.TILE), text) for ink, text in tiles])
        outputs.write(out, render.encode(sheet, options.ending(out, render.SUFFIXES)))
    if as_json:
        found = [
            {"similarity": round(m.similarity, 4), "words": m.words, "source": m.source, "number": m.number}
            for m in matches
        ]
        print(json.dumps({"version": RESULT_VERSION, "words": words, "matches": found}))
        return
    say(f"words: {', '.join(f'{word} {chance:.2f}' for word, chance in words) or 'none; nothing is like it'}")
    for match in matches:
        say(f"{match.similarity:.3f}  {', '.join(match.words)}  ({match.source}, {match.number})")
