import json

import pytest

import inkwise
from inkwise.example import example_page
from inkwise.formats import export
from inkwise.formats.pages import page_to_dict


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def example_xopp():
    return export([inkwise.analyze(example_page())], ".xopp")


@pytest.fixture
def write_pages(tmp_path):
    """Writes a JSON Lines file of pages, each the labelled example with some fields changed."""

    def write(name, *changes):
        pages = [page_to_dict(example_page()) | change for change in changes or [{}]]
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("".join(json.dumps(page) + "\n" for page in pages))
        return pages

    return write


@pytest.fixture
def archive(tmp_path, example_xopp):
    """A folder with two notes files, a cut-off one, and files that are not notes."""
    contents = {"a.xopp": example_xopp, "b.xopp": example_xopp[:200], "week/a.xopp": example_xopp}
    contents |= {
        ".a.autosave.xopp": b"?",
        "a.xopp.bg.pdf": b"?",
        ".trash/a.xopp": b"?",
        "package.json": b"{}",
    }
    for name, data in contents.items():
        (tmp_path / "notes" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "notes" / name).write_bytes(data)
    return tmp_path / "notes"
