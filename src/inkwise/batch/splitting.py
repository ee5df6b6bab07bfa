"""Sorting the ink of every notes file in a folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Unpack

from inkwise.batch.cache import Cache
from inkwise.batch.running import Outcome, run
from inkwise.batch.sources import Source
from inkwise.batch.walk import find_files
from inkwise.formats.output import Outputs, write_whole
from inkwise.formats.splitting import is_written_back, split
from inkwise.ink import Kind
from inkwise.settings import Settings

MARKER = ".inkwise-split"  # in an output folder that lies among the notes, so that its files are no input


class FolderSplit:
    """A job that writes each of `files` to its own place in `out`, and counts its strokes by kind.

    A file whose format cannot be written back is exported as SVG.
    """

    def __init__(self, folder: Path, out: Path, keep: Kind | None, force: bool, cache: Cache) -> None:
        self._out, self._keep, self._force, self._cache = out, keep, force, cache
        self.files: Sequence[Source] = find_files([folder])
        if folder.resolve() in out.resolve().parents:
            outside = [file for file in self.files if out.resolve() not in file.path.resolve().parents]
            if outside and len(outside) == len(self.files):
                write_whole(out / MARKER, b"", force=True)
            if (out / MARKER).exists():  # or else the notes in it are the user's own
                self.files = outside
        self._others = Outputs([file.path for file in self.files], force)

    def __call__(self, source: Source) -> Counter[Kind]:
        name = source.relative if is_written_back(source.path) else source.output_name(None, ".svg")
        if (target := self._out / name).resolve() != source.path.resolve():
            self._others.check(target)

        def warn(line: str) -> None:
            source.notes.passed_over = line.removeprefix(f"{source.path}: ")

        analyses = split(source.path, target, self._cache.analyze, self._keep, self._force, warn)
        return Counter(kind for analysis in analyses for kind in analysis.kinds)


def split_folder(
    folder: Path,
    out: Path,
    keep: Kind | None = None,
    force: bool = False,
    executor: Executor | None = None,
    **settings: Unpack[Settings],
) -> Iterator[Outcome[Counter[Kind]]]:
    """Splits each notes file in `folder` as its outcome is asked for. A bad file does not stop the rest."""
    job = FolderSplit(folder, out, keep, force, Cache(settings, False))
    return run(job, job.files, executor)
