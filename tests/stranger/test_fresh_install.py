"""Installs the project as a stranger would, outside the checkout, and runs every example in the docs.

The installs are slow, so they need INKWISE_STRANGER_PYTHONS: interpreters, joined like the folders of PATH.
They take turns to install from a wheel and from a git URL.
A block that cannot run has the line `<!-- not run: why -->` above it.
"""

import os
import re
import shutil
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHONS = [python for python in os.environ.get("INKWISE_STRANGER_PYTHONS", "").split(os.pathsep) if python]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(<!-- not run: .+ -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

# Python blocks of one page share their variables, so one script runs the page from top to bottom.
RUNNER = """
import subprocess
variables = {{"__name__": "__main__"}}
for language, code in {blocks!r}:
    print(code, flush=True)
    if language == "python":
        exec(code, variables)
    else:
        subprocess.run(["bash", "-euo", "pipefail", "-c", code], check=True)
"""
SAMPLES = """
inkwise example > pages.jsonl
inkwise analyze pages.jsonl -o notes.xopp
mkdir notes && cp notes.xopp notes/week1.xopp && cp notes.xopp notes/week2.xopp
"""


def examples(text):
    blocks = BLOCK.findall(text)
    return [
        (language, code)
        for skip, language, code in blocks
        if not skip and language in ("sh", "bash", "python")
    ]


def check(*arguments, **options):
    done = subprocess.run(
        arguments, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=1200, **options
    )
    assert done.returncode == 0, f"{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    check(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("inkwise-*.whl"))


@pytest.fixture(scope="module", params=list(zip(PYTHONS, cycle(("wheel", "git")))), ids="-".join)
def stranger(request, tmp_path_factory, reader_file):
    """A folder of sample files, and the environment of a clean install."""
    python, origin = request.param
    home = tmp_path_factory.mktemp("stranger")
    environment = {
        key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "VIRTUAL_ENV")
    }
    environment["PATH"] = f"{home / 'venv' / 'bin'}{os.pathsep}{environment['PATH']}"
    environment["INKWISE_READER"] = str(reader_file)
    source = request.getfixturevalue("wheel").as_uri() if origin == "wheel" else f"git+{ROOT.as_uri()}"
    check(python, "-m", "venv", home / "venv")
    check("python", "-m", "pip", "install", f"inkwise[read] @ {source}", env=environment)
    (home / "samples").mkdir()
    check("bash", "-ec", SAMPLES, cwd=home / "samples", env=environment)
    yield home / "samples", environment
    shutil.rmtree(home)


def test_the_install_stands_alone(stranger):
    samples, environment = stranger
    code = "import inkwise, importlib.util as u; print(inkwise.__file__, u.find_spec('torch'))"
    output = check("python", "-c", code, cwd=samples, env=environment)
    assert output.startswith(str(samples.parent))
    assert output.endswith(" None\n")
    summary = check("inkwise", "analyze", "notes.xopp", "--method", "paper", cwd=samples, env=environment)
    assert "handwriting" in summary


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(stranger, page, tmp_path):
    samples, environment = stranger
    folder = shutil.copytree(samples, tmp_path / "work")
    script = RUNNER.format(blocks=examples(page.read_text(encoding="utf-8")))
    check("python", "-c", script, cwd=folder, env=environment)


def test_only_code_without_a_mark_is_run():
    text = "```sh\na\n```\n<!-- not run: a server -->\n```sh\nb\n```\n```text\nc\n```\n\n```python\nd\n```\n"
    assert examples(text) == [("sh", "a\n"), ("python", "d\n")]
