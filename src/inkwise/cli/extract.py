"""`inkwise extract`."""

import json
import operator
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkwise.cli import options
from inkwise.cli.console import note
from inkwise.render.summary import counted

if TYPE_CHECKING:
    from inkwise.batch import Source
    from inkwise.formats.cuttings import Cutting
    from inkwise.settings import Settings

LIST = "index.json"


class What(StrEnum):
    figures = "figures"
    objects = "objects"
    lines = "lines"


class Form(StrEnum):
    svg = "svg"
    png = "png"
    json = "json"


def extract(
    paths: options.Paths,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help=f"For the files and {LIST}.")],
    what: Annotated[What, typer.Option(help="What to cut out.")] = What.figures,
    form: Annotated[Form, typer.Option("--format", help="A picture, or the strokes as JSON.")] = Form.svg,
    force: options.Force = False,
    only: options.Only = None,
    method: options.Method = "default",
    option: options.Options = None,
    index: options.Index = None,
    weights: options.Weights = None,
    jobs: options.Jobs = None,
) -> None:
    """Save each figure, object or text line as its own file."""
    from inkwise.batch import find_files
    from inkwise.cli.progress import each_file
    from inkwise.formats.output import refuse_existing, write_whole

    refuse_existing(out / LIST, force)
    group_type = what.removesuffix("s")
    settings = options.settings(method, only, option, index, weights)
    job = partial(_cut, group_type=group_type, ending=f".{form}", settings=settings)
    # An earlier run's strokes may lie in a folder that is being searched.
    sources = [s for s in find_files(paths) if s.is_named or not _is_output(s.path, out)]
    files = each_file(job, sources, jobs, operator.ior)
    count = 0

    def listed() -> Iterator[bytes]:
        nonlocal count
        yield b"["
        for count, entry in enumerate(_write((named for _, named in files), out, force), 1):
            yield f"{',' * (count > 1)}\n{entry}".encode()
        yield b"\n]\n"

    write_whole(out / LIST, listed(), force)
    note(f"Wrote {counted(count, group_type)} in {out}")
    files.finish()


def _is_output(path: Path, out: Path) -> bool:
    return path.resolve().is_relative_to(out.resolve()) and path.match("*-p[0-9]*-*[0-9].json")


def _cut(source: "Source", group_type: str, ending: str, settings: "Settings") -> dict[Path, "Cutting"]:
    import inkwise
    from inkwise.formats.cuttings import cuttings

    return {
        source.output_name(page.number, f"-{group_type}{number:03}{ending}"): cutting
        for page in source.pages()
        for number, cutting in enumerate(cuttings(inkwise.analyze(page, **settings), group_type, ending), 1)
    }


def _write(files: Iterable[dict[Path, "Cutting"]], out: Path, force: bool) -> Iterator[str]:
    """Writes each notes file's cuttings, if none is in the way, and yields their entries in the list."""
    from inkwise.formats.output import refuse_existing, write_whole

    for named in files:
        for name in named:
            refuse_existing(out / name, force)
        for name, cutting in named.items():
            write_whole(out / name, cutting.data, force)
            yield json.dumps({"file": name.as_posix()} | cutting.entry)
