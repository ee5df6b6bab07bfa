"""Writing a file whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from inkwise.errors import InkError


def refuse_existing(path: Path, force: bool) -> None:
    """Raises InkError if writing would replace a file without leave. Call it before slow work, too."""
    if path.is_dir():
        raise InkError(f"{path}: is a folder, not a file")
    if not force and os.path.lexists(path):
        raise InkError(f"{path}: exists already; --force replaces it")


def write_whole(path: str | os.PathLike[str], data: bytes | Iterable[bytes], force: bool = False) -> None:
    """Writes `data`, making folders as needed. After a failure, whatever was at `path` is as it was."""
    refuse_existing(Path(path), force)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    if target.exists() and not target.is_file():
        raise InkError(f"{path}: is not a plain file")
    try:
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
