"""`inkwise analyze`."""

import json
import operator
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkwise.cli import options
from inkwise.cli.cache import NoCache
from inkwise.cli.console import note, printable, say

if TYPE_CHECKING:
    from inkwise.analysis import Analysis
    from inkwise.batch import Cache, Source
    from inkwise.batch.exporting import Describe, Exporting, Made
    from inkwise.settings import Settings


@options.with_settings()
def analyze(
    paths: options.Paths,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON result a page.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            metavar="OUT",
            help="Write .svg, .png, .html, .jsonl, .inkml or .xopp, or .md, .txt or .pdf, which "
            "imply --read. Several files go into a folder named as OUT without its ending.",
        ),
    ] = None,
    force: options.Force = False,
    jobs: options.Jobs = None,
    no_cache: NoCache = False,
    *,
    settings: "Settings",
) -> None:
    """Sort ink into handwriting and named objects."""
    from inkwise.batch import Cache, find_files
    from inkwise.batch.exporting import Exporting
    from inkwise.cli.progress import each_file

    describe = _as_json if as_json else _summary
    if out:
        _export(Exporting(paths, out, force, settings, not no_cache), describe, jobs)
        return
    cache = Cache(settings, not no_cache)
    job = partial(_described, cache=cache, describe=describe)
    files = each_file(job, find_files(paths), jobs, operator.add)
    for source, description in files:
        _print(source, description, describe)
    cache.tidy()
    files.finish()


def _export(exporting: "Exporting", describe: "Describe", jobs: int | None) -> None:
    from inkwise.cli.progress import Reported, run_with_progress
    from inkwise.render.summary import counted

    files = Reported(exporting.made(run_with_progress(jobs), describe))

    def printed() -> Iterator[list["Made"]]:
        for source, parts in files:
            _print(source, "".join(made.description for made in parts), describe)
            yield parts

    written, export = exporting.write(printed()), exporting.export
    where = export.out if export.out in written else f"{counted(len(written), 'file')} in {export.folder}"
    note(f"Wrote {where}")
    files.finish()


def _described(source: "Source", cache: "Cache", describe: "Describe") -> str:
    return "".join(describe(analysis, source) for analysis in cache.analyses(source))


def _as_json(analysis: "Analysis", source: "Source") -> str:
    result = analysis.to_dict()
    return f"{json.dumps(result | {'title': source.title} if source.title else result)}\n"


def _summary(analysis: "Analysis", source: "Source") -> str:
    from inkwise.render.summary import contents

    lines = [f"{source.name}, page {analysis.page.number}"]
    lines += (f"  {line}" for line in contents(analysis.to_dict()))
    lines += (f"  | {line.text}" for line in analysis.lines if line.text)
    return "".join(f"{printable(line)}\n" for line in lines)


def _print(source: "Source", description: str, describe: "Describe") -> None:
    if description:
        print(description, end="", flush=True)
    elif describe is _summary:
        say(f"{source.name}: no pages")
