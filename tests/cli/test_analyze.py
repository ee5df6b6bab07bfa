import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfWriter
from pypdf.annotations import PolyLine

import inkwise
from inkwise import batch
from inkwise.example import example_page

DOT = {"strokes": [{"x": [1], "y": [1]}], "kinds": None, "groups": []}


def test_help_loads_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "inkwise", "--help"], capture_output=True, text=True
    )
    assert "analyze" in done.stdout
    assert not {"numpy", "rich", "fastapi"} & {
        line.split("|")[-1].strip() for line in done.stderr.splitlines()
    }


def test_the_summary_tells_each_page(command, write_pages):
    write_pages("p.jsonl", DOT, DOT | {"strokes": []})
    summary = command("analyze", "p.jsonl", "--only", "text").stdout
    assert [line.partition(" (")[0] for line in summary.splitlines()] == [  # a dot may get any role
        "p.jsonl, page 1",
        "  handwriting: 1 stroke in 1 word, 1 line, 1 block",
        "p.jsonl, page 2",
        "  no ink",
    ]


def test_json_is_what_python_gives(command):
    Path("p.jsonl").write_text(command("example").stdout)
    result = json.loads(command("analyze", "p.jsonl", "--json").stdout)
    expected = json.loads(json.dumps(inkwise.analyze(example_page()).to_dict()))
    assert result == expected | {"source": "p.jsonl"}


@pytest.mark.parametrize("ending", [".jsonl", ".inkml", ".xopp"])
def test_ink_outputs_open_again(command, write_pages, ending):
    (page,) = write_pages("p.jsonl")
    assert command("analyze", "p.jsonl", "-o", f"out{ending}").returncode == 0
    assert len(inkwise.read(f"out{ending}").pages[0].strokes) == len(page["strokes"])


@pytest.mark.parametrize("ending", [".html", ".png", ".xopp"])
def test_one_python_call_writes_what_the_command_does(command, archive, ending):
    command("analyze", "notes", "-o", f"command{ending}", "--only", "text", "-j", 1)
    good, bad, _ = batch.export_files("notes", f"call{ending}", only="text")
    (written,) = good.value
    assert written.read_bytes() == Path(str(written).replace("call", "command")).read_bytes()
    assert "b.xopp" in bad.error
    assert batch.export_files("notes/b.xopp", f"none{ending}")[0].error
    assert not list(Path().glob("none*"))


def test_a_pdf_of_the_users_is_not_taken_for_an_earlier_export(command, write_pages, reader):
    write_pages("in/p.jsonl", DOT)
    arguments = ("analyze", "in", "-o", "in.pdf", "--force", "-j", 1)
    assert [command(*arguments).returncode for _ in range(2)] == [0, 0]
    marked = PdfWriter(clone_from="in/p.jsonl.pdf")
    marked.add_annotation(0, PolyLine([(9, 9), (50, 50)]))
    marked.write("in/p.jsonl.pdf")
    before = Path("in/p.jsonl.pdf").read_bytes()
    assert "is an input" in command(*arguments).stderr
    assert Path("in/p.jsonl.pdf").read_bytes() == before


def test_an_output_is_replaced_only_by_force(command, write_pages):
    write_pages("p.jsonl", DOT)
    Path("out.png").write_text("mine")
    refused = command("analyze", "p.jsonl", "-o", "out.png")
    assert (refused.returncode, Path("out.png").read_text()) == (1, "mine")
    assert "--force" in refused.stderr
    assert command("analyze", "p.jsonl", "-o", "out.png", "--force").returncode == 0
    assert Image.open("out.png").format == "PNG"


def test_pictures_are_named_by_relative_path_and_page(command, write_pages):
    write_pages("in/a/p.jsonl", DOT, DOT)
    write_pages("in/b/p.jsonl", DOT)
    command("analyze", "in/a/p.jsonl", "in/b", "-o", "out.svg", "-j", 1)
    written = sorted(path.as_posix() for path in Path("out").rglob("*.svg"))
    assert written == ["out/a/p.jsonl-p1.svg", "out/a/p.jsonl-p2.svg", "out/b/p.jsonl-p1.svg"]


def test_a_second_run_does_not_read_what_the_first_wrote(command, write_pages):
    write_pages("in/p.jsonl", DOT)
    for out in ("in.svg", "in/report.html", "in/all.jsonl", "in/all.jsonl"):
        assert command("analyze", "in", "-o", out, "--force", "-j", 1).stdout.count(", page 1") == 1
    Path("in/all.jsonl").unlink()
    for _ in range(2):
        assert command("analyze", "in", "-o", "in/ink.xopp", "--force").stdout.count(", page 1") == 1


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_file_is_reported_and_the_rest_go_on(command, archive, jobs):
    done = command("analyze", "notes", "--json", "-o", "report.html", "-j", jobs)
    assert [json.loads(line)["source"] for line in done.stdout.splitlines()] == [
        "notes/a.xopp",
        "notes/week/a.xopp",
    ]
    assert done.returncode == 1
    assert done.stderr.startswith("inkwise: notes/b.xopp: ")
    assert "1 of 3 files failed" in done.stderr
    assert Path("report.html").read_text().count("<section") == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.xopp", "-o", "out.html"], "missing.xopp: no such file"),
        (["notes/package.json"], "package.json"),
        (["notes/a.xopp", "-o", "notes/a.xopp", "--force"], "is an input"),
        (["empty"], "no notes files"),
        (["notes", "-o", "out.gif"], ".png"),
        (["notes", "--method", "magic"], "magic"),
        (["notes", "--method", "paper", "--option", "k"], "KEY=VALUE"),
        (["notes", "--method", "paper", "--option", "speed=11"], "speed"),
        (["notes", "--weights", "nowhere"], "nowhere"),
        (["notes", "--index", "nowhere"], "nowhere"),
        (["\x1b[2J\n.xopp"], r"\x1b[2J\n.xopp"),
    ],
)
def test_bad_input_gets_one_line_and_no_output(command, archive, arguments, message):
    Path("empty").mkdir()
    done = command("analyze", *arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert message in done.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["empty", "notes"]


def test_every_real_xournal_file_is_analysed(command, shared):
    files = sorted((shared / "files/xournal").glob("*.xo*"))
    done = command("analyze", *files, "--json", "-j", 1)
    assert done.returncode == 0
    assert {json.loads(line)["source"] for line in done.stdout.splitlines()} == set(map(str, files))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_spelt_out_in_pages(command, write_pages):
    write_pages("caf\udce9.jsonl", DOT)
    command("analyze", "caf\udce9.jsonl", "-o", "out.jsonl")
    assert json.loads(Path("out.jsonl").read_text())["source"] == "caf\\udce9.jsonl"
