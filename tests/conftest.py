import os
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

from inkwise.cli import main

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# No test fetches a model, or finds one that the user has. The hub's client reads these when it is imported.
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(Path(__file__).with_name("no-models")))
os.environ.pop("INKWISE_READER", None)


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's labelled ink and files that lies beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs ../shared")
    return SHARED


@pytest.fixture(scope="session")
def reader_file():
    """The default reader's model, as the wheel of RapidOCR has it."""
    if not (find_spec("rapidocr") and find_spec("wordfreq")):
        pytest.skip("needs rapidocr and the extra `read`")
    return Path(find_spec("rapidocr").origin).with_name("models") / "PP-OCRv6_rec_small.onnx"


@pytest.fixture
def reader(reader_file, monkeypatch):
    """Makes handwriting readable, also in processes that the test starts. Without it there is no reader."""
    monkeypatch.setenv("INKWISE_READER", str(reader_file))
    return reader_file


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """No test sees the user's cache, or another test's."""
    monkeypatch.setenv("INKWISE_CACHE", str(tmp_path_factory.mktemp("cache") / "inkwise"))


@pytest.fixture
def command(capsys):
    """Runs `inkwise ARGUMENTS` in this process, for its returncode, stdout and stderr."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return subprocess.CompletedProcess(arguments, stop.value.code or 0, *capsys.readouterr())

    return run
