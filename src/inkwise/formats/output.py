"""Writing a file whole or not at all, and never over an input."""

import os
import shutil
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from inkwise.errors import InkError

PICTURE_MARK = 'class="inkwise-picture"'  # so that a search of a folder does not take our pictures for notes


class Outputs:
    """What one command writes: never over a file that it reads, and over any other only by `force`."""

    def __init__(self, inputs: Iterable[str | os.PathLike[str] | None], force: bool = False) -> None:
        self._inputs = {_identity(path) for path in inputs if path} - {None}
        self._force = force

    def check(self, *paths: Path) -> None:
        """Raises InkError unless all of these may be written. Call it before slow work, too."""
        for path in paths:
            if _identity(path) in self._inputs:
                raise InkError(f"{path}: is an input, which is never written over; choose another name")
            refuse_existing(path, self._force)

    def write(self, path: Path, data: bytes | Iterable[bytes]) -> None:
        self.check(path)
        write_whole(path, data, self._force)

    def write_all(self, files: Mapping[Path, bytes]) -> None:
        """Writes files that belong together, if none of them is in the way."""
        self.check(*files)
        for path, data in files.items():
            write_whole(path, data, self._force)


def refuse_existing(path: Path, force: bool) -> None:
    """Raises InkError if writing would replace a file without leave. Call it before slow work, too."""
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises if the name is too long)
        raise InkError(f"{path}: is a folder, not a file")
    if not force and os.path.lexists(path):
        raise InkError(f"{path}: exists already; --force replaces it")


def write_whole(path: str | os.PathLike[str], data: bytes | Iterable[bytes], force: bool = False) -> None:
    """Writes `data`, making folders as needed. After a failure, whatever was at `path` is as it was."""
    refuse_existing(Path(path), force)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        if target.exists() and not target.is_file():
            raise InkError(f"{path}: is not a plain file")
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except BrokenPipeError:  # met while making the data, and no fault of the file
        raise
    except OSError as error:
        raise InkError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _identity(path: str | os.PathLike[str]) -> tuple[int, int] | None:
    """What all names of one file share, through links and whatever their case. None if there is no file."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
