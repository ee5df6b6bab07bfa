"""`inkwise find`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkwise.cli import options
from inkwise.cli.cache import NoCache
from inkwise.cli.console import note, say

if TYPE_CHECKING:
    from inkwise.search import Hit
    from inkwise.settings import Settings

LOOK_ALIKES = 20
LONGEST_LINE = 160  # characters of a typed paragraph


class Place(StrEnum):
    text = "text"
    drawings = "drawings"


@options.with_settings(without=["read"])
def find(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="QUERY PATH...",
            help='Words, "a phrase" or the name of a drawing; then notes files, or folders of them.',
        ),
    ],
    places: Annotated[list[Place] | None, typer.Option("--in", help="Search only there.")] = None,
    like: Annotated[
        Path | None,
        typer.Option(metavar="SKETCH", help="In place of QUERY: find drawings like the ink of this file."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a hit.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            metavar="OUT",
            help="Draw the best 100 on a .png or .svg sheet, or in their surroundings on an .html page.",
        ),
    ] = None,
    force: options.Force = False,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help=f"List only the best N. [default: all; {LOOK_ALIKES} with --like]"
        ),
    ] = None,
    least: Annotated[
        float | None,
        typer.Option("--min-probability", min=0, max=1, metavar="P", help="Leave out less likely hits."),
    ] = None,
    jobs: options.Jobs = None,
    no_cache: NoCache = False,
    *,
    settings: "Settings",
) -> None:
    """Search notes for handwriting, typed text and drawings, best first."""
    from inkwise.batch import find_files
    from inkwise.cli.progress import Reported, run_with_progress
    from inkwise.formats.output import Outputs
    from inkwise.search.searching import PLACES, Search, SearchByExample, read_sketch

    query, paths = (f"drawing like {like}", arguments) if like else (arguments[0], arguments[1:])
    if not paths:
        raise typer.BadParameter("give the query, and then the files or folders to search")
    if like and Place.text in (places or ()):
        raise typer.BadParameter("--like finds drawings, not text")
    sources = find_files(paths)
    outputs = Outputs([like, *(source.path for source in sources)], force)
    if out:
        from inkwise.search.pictures import ENDINGS, encode_hits

        options.ending(out, ENDINGS)
        outputs.check(out)
    search: Search | SearchByExample
    if like:
        search, limit = (
            SearchByExample(read_sketch(like), least, settings, not no_cache),
            limit or LOOK_ALIKES,
        )
    else:
        search = Search(query, places or PLACES, least, settings, not no_cache)

    files = Reported(search.records(sources, run_with_progress(jobs)))
    hits = search.hits(files, limit)
    for hit in hits:
        say(json.dumps(hit.to_dict()) if as_json else _line(hit, is_described=places != [Place.drawings]))
    if search.left_out:
        note(search.left_out)
    if not hits:
        names = ", ".join(search.similar_names())
        note(f"Found no {query}" + f"; of the names of drawings, the nearest are {names}" * bool(names))
    elif out:
        outputs.write(out, encode_hits(hits, out.suffix, query))
        note(f"Wrote {out}")
    files.finish()


def _line(hit: "Hit", is_described: bool) -> str:
    box = " ".join(f"{value:.6g}" for value in hit.item.box)
    shown = f": {hit.description(LONGEST_LINE)}" if is_described or hit.item.text else ""
    return f"{hit.probability:4.0%}  {hit.place}, box {box}{shown}"
