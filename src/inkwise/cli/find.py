"""`inkwise find`."""

import json
import operator
from dataclasses import dataclass
from functools import partial
from heapq import nlargest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from inkwise.cli import options
from inkwise.cli.console import note, say

if TYPE_CHECKING:
    from inkwise.batch import Source
    from inkwise.render import Picture
    from inkwise.settings import Settings

SHEET_TILES = 100

_probability = operator.itemgetter("probability")


@dataclass(frozen=True, slots=True)
class _Hit:
    fields: dict[str, Any]
    tile: "Picture | None"


def find(
    word: Annotated[str, typer.Argument(metavar="WORD", help="A thing or a shape, such as cat or arrow.")],
    paths: options.Paths,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a drawing.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", metavar="OUT", help=f"Draw the best {SHEET_TILES} in a .png or .svg sheet."
        ),
    ] = None,
    force: options.Force = False,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="List only the best N.")] = None,
    least: Annotated[
        float,
        typer.Option("--min-probability", min=0, max=1, metavar="P", help="Leave out less likely ones."),
    ] = 0.2,
    only: options.Only = None,
    method: options.Method = "default",
    option: options.Options = None,
    index: options.Index = None,
    weights: options.Weights = None,
    jobs: options.Jobs = None,
) -> None:
    """List the drawings of a thing in notes, best first."""
    from inkwise import render
    from inkwise.batch import find_files
    from inkwise.cli.progress import each_file
    from inkwise.formats.output import Outputs
    from inkwise.knowledge.vocabulary import known_names
    from inkwise.search.names import known_name

    sources = find_files(paths)
    outputs = Outputs((source.path for source in sources), force)
    if out:
        options.ending(out, render.SUFFIXES)
        outputs.check(out)
    settings = options.settings(method, only, option, index, weights)
    word = known_name(word, known_names(index, weights))
    tiles = SHEET_TILES if out else 0
    job = partial(_search, word=word, least=least, settings=settings, tiles=tiles)
    files = each_file(job, sources, jobs, operator.iadd)
    found: list[dict[str, Any]] = []
    best: list[_Hit] = []
    for _, hits in files:
        found += (hit.fields for hit in hits)
        if limit and len(found) > 2 * limit:
            found = nlargest(limit, found, _probability)
        best = nlargest(min(limit or tiles, tiles), best + hits, lambda hit: _probability(hit.fields))
    for fields in sorted(found, key=_probability, reverse=True)[:limit]:
        box = " ".join(f"{value:.6g}" for value in fields["box"])
        say(json.dumps(fields) if as_json else f"{fields['probability']:4.0%}  {_where(fields)}, box {box}")
    if not found:
        note(f"Found no {word}")
    elif out:
        captioned = [
            (hit.tile, f"{word} {hit.fields['probability']:.0%}\n{_where(hit.fields)}")
            for hit in best
            if hit.tile
        ]
        outputs.write(out, render.encode(render.sheet(captioned), out.suffix))
        note(f"Wrote {out}")
    files.finish()


def _search(source: "Source", word: str, least: float, settings: "Settings", tiles: int) -> list[_Hit]:
    import inkwise
    from inkwise import render
    from inkwise.search.names import matches

    found = [
        (page, *match)
        for page in source.pages()
        for match in matches(inkwise.analyze(page, **settings), word, least)
    ]
    hits = []
    for rank, (page, group, probability) in enumerate(sorted(found, key=lambda row: -row[2])):
        fields: dict[str, Any] = {"source": page.source, "page": page.number, "probability": probability}
        fields |= {"name": group.name, "box": group.box, "strokes": group.strokes}
        tile = (
            render.crop([page.strokes[n] for n in group.strokes], plain=True, side=render.TILE)
            if rank < tiles
            else None
        )
        hits.append(_Hit(fields, tile))
    return hits


def _where(fields: dict[str, Any]) -> str:
    return f"{fields['source']}, page {fields['page']}"
