import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

from inkwise.cli import main

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's labelled ink and files that lies beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs ../shared")
    return SHARED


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
