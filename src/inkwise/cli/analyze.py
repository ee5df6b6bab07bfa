"""`inkwise analyze`."""

import json
import operator
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkwise.cli import options
from inkwise.cli.console import note, printable
from inkwise.errors import InkError
from inkwise.render.summary import contents, counted

if TYPE_CHECKING:
    from inkwise.analysis import Analysis
    from inkwise.batch import Source
    from inkwise.settings import Settings

PER_PAGE, PER_FILE, JOINED = (".svg", ".png"), (".inkml", ".xopp"), (".html", ".jsonl")


@dataclass(frozen=True, slots=True)
class _Analysed:
    page: int | None  # or the whole file
    report: str  # for standard output
    output: bytes


_Files = Iterable[tuple["Source", list[_Analysed]]]


def analyze(
    paths: options.Paths,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON result a page.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            metavar="OUT",
            help="Write .svg, .png, .html, .jsonl, .inkml or .xopp. Several pictures, or several "
            ".inkml or .xopp files, go into a folder named as OUT without its ending.",
        ),
    ] = None,
    force: options.Force = False,
    only: options.Only = None,
    method: options.Method = "default",
    option: options.Options = None,
    index: options.Index = None,
    weights: options.Weights = None,
    jobs: options.Jobs = None,
) -> None:
    """Sort ink into handwriting and named objects."""
    from inkwise.batch import find_files
    from inkwise.cli.progress import each_file
    from inkwise.formats.output import refuse_existing, write_whole

    ending = options.ending(out, PER_PAGE + JOINED + PER_FILE) if out else None
    sources = find_files(paths)
    if out:
        if ending != ".jsonl" and out.exists() and any(s.path.resolve() == out.resolve() for s in sources):
            raise InkError(
                f"{out}: is an input, and would lose all but its ink; `inkwise split` keeps the rest"
            )
        refuse_existing(out, force)
        # What an earlier run wrote may lie in a folder that is being searched.
        ours = {out.resolve()}
        if ending in PER_FILE:
            ours |= {_name_in_folder(out, source, None).resolve() for source in sources}
        sources = [source for source in sources if source.is_named or source.path.resolve() not in ours]
    settings = options.settings(method, only, option, index, weights)
    job = partial(_analyse, settings=settings, as_json=as_json, ending=ending)
    files = each_file(job, sources, jobs, None if ending in PER_FILE else operator.iadd)
    printed = _printed(files, as_json)
    if not out:
        deque(printed, maxlen=0)
    elif ending in JOINED:
        write_whole(out, _joined(printed, ending), force)
        note(f"Wrote {out}")
    else:
        note(f"Wrote {_write_apart(printed, out, len(paths) == 1 and not paths[0].is_dir(), force)}")
    files.finish()


def _analyse(source: "Source", settings: "Settings", as_json: bool, ending: str | None) -> list[_Analysed]:
    import inkwise
    from inkwise.formats import export

    analyses = (inkwise.analyze(page, **settings) for page in source.pages())
    if ending in PER_FILE:
        whole = list(analyses)
        report = "".join(_report(analysis, as_json) for analysis in whole)
        return [_Analysed(None, report, export(whole, ending))]
    return [_Analysed(a.page.number, _report(a, as_json), _encode(a, ending)) for a in analyses]


def _report(analysis: "Analysis", as_json: bool) -> str:
    result = analysis.to_dict()
    if as_json:
        return f"{json.dumps(result)}\n"
    lines = [f"{result['source']}, page {result['page']}", *(f"  {line}" for line in contents(result))]
    return "".join(f"{printable(line)}\n" for line in lines)


def _encode(analysis: "Analysis", ending: str | None) -> bytes:
    if not ending:
        return b""
    from inkwise.formats import export
    from inkwise.render import encode, overview, report

    if ending in PER_PAGE:
        return encode(overview(analysis.page.strokes, analysis.to_dict()), ending)
    return report.section(analysis).encode() if ending == ".html" else export([analysis], ending)


def _printed(files: _Files, as_json: bool) -> _Files:
    for source, parts in files:
        report = "".join(part.report for part in parts)
        print(
            report if report or as_json else f"{printable(str(source.path))}: no pages\n", end="", flush=True
        )
        yield source, parts


def _joined(files: _Files, ending: str) -> Iterator[bytes]:
    from inkwise.render import report

    head, tail = (report.HEAD, report.TAIL) if ending == ".html" else ("", "")
    yield head.encode()
    yield from (part.output for _, parts in files for part in parts)
    yield tail.encode()


def _write_apart(files: _Files, out: Path, is_one_file: bool, force: bool) -> str:
    """Writes each file's outputs, if none is in the way, and says where they went."""
    from inkwise.formats.output import refuse_existing, write_whole

    count, is_single = 0, False
    for source, parts in files:
        is_single = is_one_file and len(parts) == 1
        names = [out] if is_single else [_name_in_folder(out, source, part.page) for part in parts]
        for name in names:
            refuse_existing(name, force)
        for name, part in zip(names, parts, strict=True):
            write_whole(name, part.output, force)
        count += len(parts)
    return str(out) if is_single else f"{counted(count, 'file')} in {out.with_suffix('')}"


def _name_in_folder(out: Path, source: "Source", page: int | None) -> Path:
    return out.with_suffix("") / source.output_name(page, out.suffix)
