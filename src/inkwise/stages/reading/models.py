"""Which model reads, and where its files are. Searching imports this, so it loads nothing heavy."""

import hashlib
import logging
import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

from inkwise.errors import NoReader

ReaderName: TypeAlias = str | os.PathLike[str] | None

DEFAULT = "PaddlePaddle/PP-OCRv6_small_rec_onnx"
DEFAULT_REVISION = "b8f84f0b80c529de40b4fbb3544b84fa7233a513"
DEFAULT_DIGESTS = {  # SHA-256
    "inference.onnx": "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
    "inference.yml": "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1",
}
PPOCR_FILES = ("inference.yml", "inference.onnx")
TROCR_FILES = (
    *("config.json", "preprocessor_config.json", "tokenizer_config.json"),
    *("vocab.json", "merges.txt", "model.safetensors"),
)
EXTRAS = {
    "read": ("huggingface_hub", "symspellpy", "wordfreq", "yaml"),
    "trocr": ("huggingface_hub", "torch", "transformers"),
}
READING_VERSION = 1  # goes up when the same model would give other text, or lattices of another format

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_log = logging.getLogger("inkwise")


def chosen(reader: ReaderName) -> str:
    return os.fspath(reader or os.environ.get("INKWISE_READER") or DEFAULT)


def identity(reader: ReaderName = None) -> str:
    """Differs whenever the same ink may be read differently. It neither fetches nor loads anything."""
    name = chosen(reader)
    if not _is_on_hub(name):
        path = Path(name).expanduser().resolve()
        files = [file for file in (sorted(path.iterdir()) if path.is_dir() else [path]) if file.is_file()]
        name = f"{path} {[(file.stat().st_size, file.stat().st_mtime_ns) for file in files]}"
    return f"{READING_VERSION} {name}"


def is_at_hand(reader: ReaderName = None) -> bool:
    """Whether handwriting can be read without a download."""
    try:
        fetch(reader, may_download=False)
    except NoReader:
        return False
    return True


def fetch(reader: ReaderName = None, may_download: bool = True) -> Path:
    """A PP-OCR model's ONNX file or a TrOCR model's folder. Raises NoReader, with the ways out.

    A model on the hub is downloaded once. After that the network is not touched.
    """
    name = chosen(reader)
    if not _is_on_hub(name):
        model = _local_model(Path(name).expanduser())
        _check_extra("trocr" if model.is_dir() else "read")
        return model
    is_trocr = "trocr" in name.lower() and "onnx" not in name.lower()
    _check_extra("trocr" if is_trocr else "read")
    files = [_hub_file(name, file, may_download) for file in (TROCR_FILES if is_trocr else PPOCR_FILES)]
    return files[-1].parent if is_trocr else files[-1]


def _is_on_hub(name: str) -> bool:
    is_path = name.lower().endswith(".onnx") or os.path.lexists(name)
    return bool(_HUB_NAME.fullmatch(name)) and not is_path


def _local_model(path: Path) -> Path:
    if path.is_file():
        return path
    if not path.is_dir():
        raise NoReader(f"{path}: there is no such reader; give a file, a folder or a hub name like {DEFAULT}")
    found = list(path.glob("inference.onnx")) or list(path.glob("*.onnx"))
    if not found and (path / "config.json").is_file():
        return path
    if len(found) != 1:
        raise NoReader(f"{path}: holds {len(found) or 'no'} ONNX files; name the text recogniser's own file")
    return found[0]


def _check_extra(extra: str) -> None:
    if not all(map(find_spec, EXTRAS[extra])):
        raise NoReader(f'reading handwriting needs more packages: pip install "inkwise[{extra}]"')


def _hub_file(name: str, file: str, may_download: bool) -> Path:
    import huggingface_hub as hub

    revision = DEFAULT_REVISION if name == DEFAULT else None
    path = hub.try_to_load_from_cache(name, file, revision=revision)
    if isinstance(path, str) and _is_intact(name, Path(path)):
        return Path(path)
    ways_out = (
        f"try again online, or give --reader (or INKWISE_READER) a folder with the files of "
        f"https://huggingface.co/{name}"
    )
    if not may_download:
        raise NoReader(f"the reader {name} has not been downloaded; {ways_out}")
    try:
        # Asking first fails at once and by its true cause, where a download would retry and then guess.
        size = hub.get_hf_file_metadata(hub.hf_hub_url(name, file, revision=revision)).size or 0
        if file.endswith((".onnx", ".safetensors")):
            _log.warning(f"Downloading the reader {name} ({size / 1e6:.0f} MB), once. No ink is sent.")
        if isinstance(path, str):  # a damaged copy, and the cache's link to it
            Path(path).resolve().unlink()
            Path(path).unlink(missing_ok=True)
        path = hub.hf_hub_download(name, file, revision=revision)
    except Exception as error:  # the client's errors are those of whichever HTTP library it has
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise NoReader(f"cannot download {file} of the reader {name}: {cause}; {ways_out}") from None
    if not _is_intact(name, Path(path)):
        raise NoReader(f"the download of {file} of the reader {name} has the wrong digest; {ways_out}")
    return Path(path)


def _is_intact(name: str, path: Path) -> bool:
    return name != DEFAULT or hashlib.sha256(path.read_bytes()).hexdigest() == DEFAULT_DIGESTS[path.name]
