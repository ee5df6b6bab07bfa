"""`inkwise split`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkwise.cli import options
from inkwise.cli.cache import NoCache
from inkwise.cli.console import note

if TYPE_CHECKING:
    from inkwise.settings import Settings


@options.with_settings()
def split(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A notes file, or a folder of them.")],
    out: Annotated[
        Path,
        typer.Option(
            "--out",
            "-o",
            metavar="OUT",
            help="With FILE's own ending, the same file with its ink sorted. "
            "Else an export: .svg, .xopp, .inkml or .jsonl. For a folder, a folder.",
        ),
    ],
    keep: Annotated[options.KindChoice | None, typer.Option(help="Leave only this kind of ink.")] = None,
    force: options.Force = False,
    jobs: options.Jobs = None,
    no_cache: NoCache = False,
    *,
    settings: "Settings",
) -> None:
    """Sort a file's ink into its app's layers or groups."""
    from inkwise.batch import Cache
    from inkwise.formats import EXPORT_ENDINGS, splitting
    from inkwise.ink import KINDS
    from inkwise.render.summary import counted

    cache = Cache(settings, not no_cache)
    wanted = next((kind for kind in KINDS if kind == keep), None)
    # A folder with an export's name for OUT is one notebook of a reMarkable backup.
    if file.is_dir() and out.suffix.lower() not in EXPORT_ENDINGS:
        from inkwise.batch.splitting import FolderSplit
        from inkwise.cli.progress import each_file

        job = FolderSplit(file, out, wanted, force, cache)
        files = each_file(job, job.files, jobs)
        counts = Counter[str](kind for _, own in files for kind in own.elements())
        note(f"Wrote {counted(files.done, 'file')} in {out} with {_strokes(counts, wanted)}")
        cache.tidy()
        files.finish()
    else:
        analyses = splitting.split(file, out, cache.analyze, wanted, force, note)
        note(f"Wrote {out} with {_strokes(Counter(kind for a in analyses for kind in a.kinds), wanted)}")


def _strokes(counts: Counter[str], keep: str | None) -> str:
    from inkwise.render.summary import counted

    return " and ".join(
        counted(counts[kind], f"{kind} stroke") for kind in options.KindChoice if keep in (None, kind)
    )
