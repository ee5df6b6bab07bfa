"""`inkwise analyze`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from inkwise.cli import options
from inkwise.cli.console import note, say
from inkwise.errors import InkError
from inkwise.summary import contents, counted

if TYPE_CHECKING:
    from inkwise.analysis import Analysis
    from inkwise.batch import Source
    from inkwise.settings import Settings

PER_PAGE, PER_FILE, JOINED = (".svg", ".png"), (".inkml", ".xopp"), (".html", ".jsonl")


@dataclass(frozen=True, slots=True)
class _Analysed:
    results: list[dict[str, Any]]
    outputs: dict[int | None, bytes]  # by page number, or for the whole file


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
    if out and out.exists():
        if ending != ".jsonl" and any(source.path.resolve() == out.resolve() for source in sources):
            raise InkError(
                f"{out}: is an input, and would lose all but its ink; `inkwise split` keeps the rest"
            )
        refuse_existing(out, force)
        sources = [source for source in sources if source.is_named or source.path.resolve() != out.resolve()]
    settings = options.settings(method, only, option, index, weights)
    files = each_file(partial(_analyse, settings=settings, ending=ending), sources, jobs)
    outputs = _print_and_pass_on(files, as_json)
    if out and ending in JOINED:
        write_whole(out, _joined(outputs, ending), force)
        note(f"Wrote {out}")
    else:
        is_one_file = len(paths) == 1 and not paths[0].is_dir()
        written = []
        for source, parts in outputs:
            if out and parts:
                names = [out.with_suffix("") / source.output_name(page, out.suffix) for page in parts]
                written += _write_all(
                    [out] if is_one_file and len(parts) == 1 else names, parts.values(), force
                )
        if out:
            several = f"{counted(len(written), 'file')} in {out.with_suffix('')}"
            note(f"Wrote {out if written == [out] else several}")
    files.finish()


def _analyse(source: "Source", settings: "Settings", ending: str | None) -> _Analysed:
    import inkwise

    analyses = [inkwise.analyze(page, **settings) for page in inkwise.read(source.path).pages]
    return _Analysed(
        [analysis.to_dict() for analysis in analyses], _encode(analyses, ending) if ending else {}
    )


def _encode(analyses: list["Analysis"], ending: str) -> dict[int | None, bytes]:
    from inkwise.formats import export
    from inkwise.render import encode, overview, report

    if ending in PER_PAGE:
        return {a.page.number: encode(overview(a.page.strokes, a.to_dict()), ending) for a in analyses}
    if ending == ".html":
        return {None: "".join(map(report.section, analyses)).encode()}
    return {None: export(analyses, ending)}


def _print_and_pass_on(
    files: Iterable[tuple["Source", _Analysed]], as_json: bool
) -> Iterator[tuple["Source", dict[int | None, bytes]]]:
    for source, analysed in files:
        if not analysed.results and not as_json:
            say(f"{source.path}: no pages")
        for result in analysed.results:
            if as_json:
                print(json.dumps(result))
            else:
                say(f"{source.path}, page {result['page']}")
                for line in contents(result):
                    say(f"  {line}")
        yield source, analysed.outputs


def _joined(outputs: Iterable[tuple["Source", dict[int | None, bytes]]], ending: str) -> Iterator[bytes]:
    from inkwise.render import report

    head, tail = (report.HEAD, report.TAIL) if ending == ".html" else ("", "")
    yield head.encode()
    yield from (parts[None] for _, parts in outputs)
    yield tail.encode()


def _write_all(paths: list[Path], parts: Iterable[bytes], force: bool) -> list[Path]:
    from inkwise.formats.output import refuse_existing, write_whole

    for path in paths:
        refuse_existing(path, force)
    for path, data in zip(paths, parts, strict=True):
        write_whole(path, data, force)
    return paths
