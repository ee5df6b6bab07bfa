import gzip
import json
import os
from pathlib import Path

import pytest

from inkwise import batch

DOT = {"strokes": [{"x": [1], "y": [1]}], "kinds": None, "groups": []}
SCENE = {"type": "excalidraw", "elements": [{"type": "freedraw", "x": 0, "y": 0, "points": [[0, 0], [9, 9]]}]}


def names(*paths):
    return [source.relative.as_posix() for source in batch.find_files(paths)]


def write(files):
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())


def test_a_folder_gives_every_file_that_would_be_read_if_named(command, example_xopp):
    drawing = f"---\nexcalidraw-plugin: parsed\n---\n{'words ' * 999}\n"
    drawing += f"## Drawing\n```json\n{json.dumps(SCENE)}\n```\n"
    ink = {"Sketch.md": drawing, "lecture": example_xopp, "points.txt": "stroke,x,y\n1,0,0\n1,5,5\n"}
    others = {
        "Diary.md": "[[Sketch]]",
        "Tags.md": "---\ntags: a\n---\n",
        "plot.py": "x, y = 1, 2\n",
        "empty": "",
    }
    others |= {"a.tar.gz": gzip.compress(bytes(9999)), "cut.zz": b"PK\3\4", "a.xopp~": example_xopp}
    write({f"vault/{name}": data for name, data in (ink | others).items()})
    assert names("vault") == list(ink)
    done = command("analyze", "vault", "--only", "text", "-j", 1)
    assert (done.returncode, done.stderr, done.stdout.count("page 1")) == (0, "", 3)


def test_links_are_followed_once_and_loops_stop_nothing(command, write_pages):
    for name in ("notes/z/p.jsonl", "elsewhere/q.jsonl", "outside.jsonl"):
        write_pages(name, DOT)
    links = {"a": "z", "b.jsonl": "z/p.jsonl", "far": "../elsewhere", "far2": "../elsewhere"}
    for link, target in (links | {"up": "..", "z/back": "..", "self": "self"}).items():
        Path("notes", link).symlink_to(target)
    assert names("notes") == ["far/q.jsonl", "z/p.jsonl"]
    Path("notes/loop.xopp").symlink_to("loop.xopp")
    for arguments in (["analyze", "-o", "out.xopp"], ["extract", "-o", "cut"]):
        done = command(*arguments, "notes", "--only", "text", "-j", 1)
        assert "loop.xopp" in done.stderr
        assert "1 of 3 files failed" in done.stderr


def test_names_too_long_for_the_output_are_shortened_and_kept_apart(command, write_pages):
    for last in "ab":
        write_pages(f"notes/{'é' * 124}{last}.jsonl", DOT)
    assert command("analyze", "notes", "-o", "out.svg", "--only", "text", "-j", 1).returncode == 0
    assert (
        command("extract", "notes", "-o", "cut", "--what", "lines", "--only", "text", "-j", 1).returncode == 0
    )
    assert len(list(Path("out").glob("éé*-p1.svg"))) == len(list(Path("cut").glob("éé*-p1-line001.svg"))) == 2


def test_a_tablets_notebooks_go_by_title_and_its_trash_is_passed_over(command):
    items = {
        "1": ("Physics", "term"),
        "2": ("Old", "trash"),
        "3": ("In a folder in the trash", "binned"),
        "4": ("../a/b", ""),
        "5": ("Notes", ""),
        "6": ("notes", ""),
        "term": ("Term 1", ""),
        "binned": ("Last year", "trash"),
    }
    for name, (title, parent) in items.items():
        kind = "DocumentType" if name.isdigit() else "CollectionType"
        metadata = json.dumps({"visibleName": title, "parent": parent, "type": kind})
        write({f"xochitl/{name}.metadata": metadata, f"xochitl/{name}.content": '{"pages": ["p"]}'})
    assert names("xochitl") == ["Term 1/Physics", "_a_b", "Notes (5)", "notes (6)"]
    assert names("xochitl/2.content") == ["Old"]
    assert "Physics (xochitl/1.content), page 1" in command("analyze", "xochitl", "-j", 1).stdout


def test_a_split_into_a_subfolder_replaces_its_own_files_and_never_the_users(command, archive, example_xopp):
    (archive / "b.xopp").unlink()
    for _ in range(2):
        done = command("split", "notes", "-o", "notes/week", "--only", "text", "--force", "-j", 1)
        assert (done.returncode, "notes/week/a.xopp: is an input" in done.stderr) == (1, True)
        assert (archive / "week/a.xopp").read_bytes() == example_xopp
    for _ in range(2):
        done = command("split", "notes/week", "-o", "notes/week/sorted", "--only", "text", "--force", "-j", 1)
        assert done.returncode == 0
    assert not (archive / "week/sorted/sorted").exists()


def test_an_index_is_not_built_over_its_source(command, write_pages):
    write_pages("mine/index.json")
    before = Path("mine/index.json").read_bytes()
    done = command("index", "build", "mine/index.json", "-o", "mine", "--force")
    assert ("is an input" in done.stderr, Path("mine/index.json").read_bytes()) == (True, before)


@pytest.mark.parametrize(
    "arguments",
    [
        ["find", "house", "in/a.svg", "-o", "in/a.svg"],
        ["find", "house", "in", "-o", "link.svg"],
        ["analyze", "in", "-o", "in/a.svg"],
        ["analyze", "in/a.svg", "-o", "hard.svg"],
        ["analyze", "in/bad.jsonl", "in/p.jsonl", "-o", "in/bad.jsonl"],
        ["analyze", "in", "-o", "in/bad.jsonl"],
        ["analyze", "in", "-o", "in/p.jsonl"],
        ["analyze", "in/p.jsonl", "in/p.jsonl-p1.svg", "-o", "in.svg"],
        ["extract", "in/index.json", "-o", "in"],
    ],
)
def test_no_input_is_written_over_even_by_force(command, write_pages, arguments):
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0L9 9" fill="none" stroke="red"/></svg>'
    write({"in/a.svg": svg, "in/p.jsonl-p1.svg": svg, "in/bad.jsonl": '{"strokes": ['})
    write_pages("in/p.jsonl", DOT)
    write_pages("in/index.json", DOT)
    Path("link.svg").symlink_to("in/a.svg")
    os.link("in/a.svg", "hard.svg")
    before = {path: path.read_bytes() for path in Path("in").iterdir()}
    done = command(*arguments, "--force", "-j", 1)
    assert (done.returncode, "is an input" in done.stderr) == (1, True)
    assert {path: path.read_bytes() for path in before} == before
