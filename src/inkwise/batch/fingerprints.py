"""Short values that change when a page, a file or the models do."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import inkwise
from inkwise.ink import Page, TypedText
from inkwise.settings import FOLDERS, Settings
from inkwise.stages.reading.models import identity


def page_digest(page: Page) -> bytes:
    """Of all that an analysis can depend on, and not of where the page is."""
    insets = [inset if isinstance(inset, TypedText) else inset.box for inset in page.insets]
    digest = sha256(ascii((page.size, page.paper, list(page.corrections), insets)).encode())
    for stroke in page.strokes:
        arrays = (stroke.points, stroke.t, stroke.pressure)
        sizes = [0 if array is None else len(array) for array in arrays]
        digest.update(ascii((sizes, stroke.width, stroke.colour, stroke.is_shape)).encode())
        for array in arrays:
            digest.update(b"" if array is None else array.tobytes())
    return digest.digest()


def file_stamp(path: Path) -> str:
    """Changes with any write to the file, or to the pages of the reMarkable notebook that it stands for."""
    files = [path]
    if path.suffix == ".content":
        files += sorted(path.with_suffix("").glob("*.rm"))
    elif path.suffix == ".rm":
        files.append(Path(f"{path.absolute().parent}.content"))
    return _stamp(files)


def settings_key(settings: Settings) -> str:
    """The same for settings that differ only in which defaults they spell out."""
    given = {name: value for name, value in settings.items() if value and value != "default"}
    for name in given.keys() & FOLDERS:
        given[name] = os.path.realpath(str(given[name]))
    if not settings.get("read"):
        given = {name: value for name, value in given.items() if name not in ("language", "reader")}
    return ascii(sorted(given.items()))


def models_stamp(settings: Settings) -> str:
    """Changes with inkwise's code and weights, and with the user's index, weights and reader."""
    folders = [Path(str(folder)) for folder in map(settings.get, FOLDERS) if folder]
    stamps = [_package_checksum(), _stamp(file for folder in folders for file in sorted(folder.rglob("*")))]
    if settings.get("read"):
        stamps.append(identity(settings.get("reader")))
    return ascii(stamps)


@cache
def _package_checksum() -> int:
    """Of contents, so that installing the same release again costs no analyses."""
    checksum = 0
    for file in sorted(Path(inkwise.__file__).parent.rglob("*")):
        if file.suffix in (".py", ".onnx"):
            checksum = zlib.crc32(file.read_bytes(), checksum)
    return checksum


def _stamp(files: Iterable[Path]) -> str:
    digest = sha256()
    for file in files:
        with suppress(OSError):
            status = file.stat()
            digest.update(repr((status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode())
    return digest.hexdigest()[:32]
