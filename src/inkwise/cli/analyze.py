"""`inkwise analyze`."""

import json
import operator
import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkwise.cli import options
from inkwise.cli.cache import NoCache
from inkwise.cli.console import note, printable

if TYPE_CHECKING:
    from inkwise.analysis import Analysis
    from inkwise.batch import Cache, Source
    from inkwise.batch.exports import Export
    from inkwise.formats.output import Outputs
    from inkwise.settings import Settings


@dataclass(frozen=True, slots=True)
class _Analysed:
    report: str  # for standard output
    files: dict[Path, bytes]


_Files = Iterable[tuple["Source", list[_Analysed]]]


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
    from inkwise.batch.exports import ENDINGS, Export
    from inkwise.cli.progress import each_file
    from inkwise.formats.output import Outputs

    sources, export = find_files(paths), None
    if out:
        options.ending(out, ENDINGS)
        export = Export(out, is_of_one_file=len(paths) == 1 and not os.path.isdir(paths[0]))  # noqa: PTH112
        sources = export.without_earlier_output(sources)
    outputs = Outputs((source.path for source in sources), force)
    if out:
        outputs.check(out)
    if settings.keys() & {"language", "reader"} or (export and export.needs_text):
        settings = options.with_reading(settings)
    cache = Cache(settings, not no_cache)
    job = partial(_analyse, cache=cache, as_json=as_json, export=export)
    files = each_file(job, sources, jobs, None if export and export.is_per_file else operator.iadd)
    printed = _printed(files, as_json)
    if not export:
        deque(printed, maxlen=0)
    elif export.is_joined:
        pieces = (part.files[export.out] for _, parts in printed for part in parts)
        outputs.write(export.out, export.joined(pieces))
        note(f"Wrote {out}")
    else:
        note(f"Wrote {_write_apart(printed, export, outputs)}")
    cache.tidy()
    files.finish()


def _analyse(source: "Source", cache: "Cache", as_json: bool, export: "Export | None") -> list[_Analysed]:
    report = partial(_report, source=source, as_json=as_json)
    if export and export.is_per_file:
        analyses = list(cache.analyses(source))
        return [_Analysed("".join(map(report, analyses)), export.of_file(source, analyses))]
    return [_Analysed(report(a), export.of_page(source, a) if export else {}) for a in cache.analyses(source)]


def _report(analysis: "Analysis", source: "Source", as_json: bool) -> str:
    from inkwise.render.summary import contents

    result = analysis.to_dict()
    if as_json:
        return f"{json.dumps(result | {'title': source.title} if source.title else result)}\n"
    lines = [f"{source.name}, page {analysis.page.number}", *(f"  {line}" for line in contents(result))]
    lines += (f"  | {line.text}" for line in analysis.lines if line.text)
    return "".join(f"{printable(line)}\n" for line in lines)


def _printed(files: _Files, as_json: bool) -> Iterator[tuple["Source", list[_Analysed]]]:
    for source, parts in files:
        report = "".join(part.report for part in parts)
        print(report if report or as_json else f"{printable(source.name)}: no pages\n", end="", flush=True)
        yield source, parts


def _write_apart(files: _Files, export: "Export", outputs: "Outputs") -> str:
    """Writes each file's outputs, if none is in the way, and says where they went."""
    from inkwise.render.summary import counted

    count, is_single = 0, False
    for _, parts in files:
        named = {name: data for part in parts for name, data in part.files.items()}
        outputs.write_all(named)
        count, is_single = count + len(named), export.out in named
    return str(export.out) if is_single else f"{counted(count, 'file')} in {export.folder}"
