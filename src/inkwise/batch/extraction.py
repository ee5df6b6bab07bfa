"""Cutting figures, objects, lines or diagrams out of many files, into a folder that is kept up to date."""

import json
import operator
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from inkwise.batch.cutting import Cutter
from inkwise.batch.running import IN_FLIGHT, Outcome, Runner, run_on
from inkwise.batch.sources import LONGEST_NAME, Source, shortened
from inkwise.batch.walk import Paths, find_files
from inkwise.errors import InkError
from inkwise.formats.output import Outputs, refuse_existing, write_whole
from inkwise.settings import Settings

if TYPE_CHECKING:
    from inkwise.formats.cuttings import Cutting

Entry: TypeAlias = dict[str, Any]

INDEX = "index.json"
_CUTTING_NAME = re.compile(r"(.*)(-p\d+-(?:figure|object|line|diagram|table)\d{3,}\.\w+)", re.DOTALL)


def extract_files(
    paths: Paths,
    out: str | os.PathLike[str],
    executor: Executor | None = None,
    in_flight: int = IN_FLIGHT,
    *,
    what: str = "figures",
    format: str = "svg",
    force: bool = False,
    cache: bool = False,
    **settings: Unpack[Settings],
) -> list[Outcome[list[Entry]]]:
    """Does what `inkwise extract` does. An outcome's value is the entries of its file in index.json."""
    runner = run_on(executor, in_flight)
    outcomes = extract(paths, Path(out), Cutter(what, format, settings, cache), force, runner)
    return [outcome for outcome in outcomes if outcome.value is not None or outcome.error]


def extract(
    paths: Paths, out: Path, cutter: Cutter, force: bool, runner: Runner
) -> Iterator[Outcome[list[Entry]]]:
    """Yields each file's outcome once its cuttings are written. The index is saved however the run ends."""
    sources = [s for s in find_files(paths) if s.is_named or not _is_output(s.path, out)]
    folder = _Folder(out, Outputs((source.path for source in sources), force=True), force)
    try:
        for outcome in runner(cutter, sources, operator.ior):
            if outcome.value is None:
                if not outcome.error and folder.lists(outcome.source):  # its ink has all been erased
                    folder.update(outcome.source, {})
                yield Outcome(outcome.source, error=outcome.error)
                continue
            try:
                yield Outcome(outcome.source, folder.update(outcome.source, outcome.value))
            except InkError as error:
                yield Outcome(outcome.source, error=str(error))
    finally:
        folder.save()
    cutter.cache.tidy()


def _is_output(path: Path, out: Path) -> bool:
    """An earlier run's files may lie in a folder that is being searched."""
    is_named_so = path.name == INDEX or _CUTTING_NAME.fullmatch(path.name)
    return bool(is_named_so) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(out))


class _Folder:
    """The cuttings that index.json lists. Only those are ever replaced or removed, and only if unedited."""

    def __init__(self, path: Path, outputs: Outputs, force: bool) -> None:
        self._path, self._outputs, self._force = path, outputs, force
        self._real = os.path.realpath(path)
        self._is_changed = False
        if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises if the name is too long)
            raise InkError(f"{path}: is a file, not a folder")
        outputs.check(path / INDEX)
        self._entries = {entry["file"]: entry for entry in self._listed()}
        self._names: defaultdict[str, set[str]] = defaultdict(set)  # of the cuttings of each origin
        self._moved: dict[str, str] = {}  # origins that no longer exist, by the path that they were given as
        for name, entry in self._entries.items():
            origin = entry.setdefault("origin", self._origin(entry["source"]))
            if origin not in self._names and not os.path.exists(Path(self._real, origin)):  # noqa: PTH110
                self._moved[entry["source"]] = origin
            self._names[origin].add(name)

    def lists(self, source: Source) -> bool:
        return bool(self._names.get(self._origin(source.path)))

    def update(self, source: Source, cuttings: Mapping[Path, "Cutting"]) -> list[Entry]:
        """Replaces the source's old cuttings, unless a file of the user's is in the way."""
        origin = self._origin(source.path)
        old = self._names[origin] | self._names[self._moved.get(str(source.path), origin)]
        new = {name.as_posix(): cutting for name, cutting in cuttings.items()}
        if any(name in self._entries and name not in old for name in new):
            new = {_told_apart(name, origin): cutting for name, cutting in cuttings.items()}
        # A file that is already as it should be may be from a run that was killed before it could list it.
        due = [name for name, cutting in new.items() if self._digest(name) != _digest(cutting.data)]
        for name in due:
            self._outputs.check(self._path / name)
            refuse_existing(self._path / name, self._force or (name in old and self._is_unedited(name)))
        self._is_changed = True
        for name, cutting in new.items():
            if name in due:
                write_whole(self._path / name, cutting.data, force=True)
            self._entries[name] = {"file": name} | cutting.entry
            self._entries[name] |= {"origin": origin, "digest": _digest(cutting.data)}
        for name in old - new.keys():
            self._remove(name)
        self._names[origin] = set(new)
        return [self._entries[name] for name in new]

    def save(self) -> None:
        if self._is_changed:
            entries = sorted(
                self._entries.values(), key=lambda e: (e["origin"], e["page"], len(e["file"]), e["file"])
            )
            rows = ",".join(f"\n{json.dumps(entry)}" for entry in entries)
            self._outputs.write(self._path / INDEX, f"[{rows}\n]\n".encode())

    def _listed(self) -> list[Entry]:
        index = self._path / INDEX
        with suppress(OSError, ValueError):
            entries = json.loads(index.read_bytes())
            if isinstance(entries, list) and all(map(_is_entry, entries)):
                return entries
        refuse_existing(index, self._force)
        return []

    def _remove(self, name: str) -> None:
        with suppress(InkError, OSError):
            self._outputs.check(self._path / name)
            if self._is_unedited(name):
                (self._path / name).unlink()
        del self._entries[name]

    def _is_unedited(self, name: str) -> bool:
        digest = self._digest(name)
        return digest is not None and self._entries[name].get("digest", digest) == digest  # 0.1 wrote none

    def _digest(self, name: str) -> str | None:
        try:
            return _digest((self._path / name).read_bytes())
        except OSError:
            return None

    def _origin(self, source: str | Path) -> str:
        """The notes file as seen from the folder, which is the same wherever the command is run."""
        real = os.path.realpath(source)
        with suppress(ValueError):  # on another drive
            real = os.path.relpath(real, self._real)
        return Path(real).as_posix()


def _is_entry(entry: object) -> bool:
    match entry:
        case {"file": str(name), "source": str(), "page": int()}:
            is_inside = not Path(name).anchor and ".." not in Path(name).parts
            return is_inside and bool(_CUTTING_NAME.fullmatch(name))
    return False


def _told_apart(name: Path, origin: str) -> str:
    """For a notes file with the same name as one that was extracted here before."""
    stem, suffix = _CUTTING_NAME.findall(name.name)[0]
    suffix = f"~{_digest(os.fsencode(origin))[:6]}{suffix}"
    return name.with_name(shortened(stem, LONGEST_NAME - len(suffix)) + suffix).as_posix()


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]
