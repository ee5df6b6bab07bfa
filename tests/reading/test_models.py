"""Fetching the reader from a stand-in for the hub, and loading one from the user's own files."""

import hashlib
import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

import inkwise
from inkwise.example import example_page
from inkwise.formats.pages import page_to_dict
from inkwise.stages.reading import models
from inkwise.weights import SHIPPED, runtime

PAGE = example_page()
HEADING = [PAGE.strokes[n] for n in next(g for g in PAGE.groups if g["type"] == "line")["strokes"]]
FETCH = """
import json, sys
from inkwise.stages.reading import models
models.DEFAULT_DIGESTS.update(json.loads(sys.argv[2]))
try:
    print(models.fetch(sys.argv[1]))
except models.NoReader as error:
    sys.exit(str(error))
"""


@pytest.fixture(scope="session")
def published(reader_file):
    """The model as its publisher has it: the characters are in a YAML file, and not in the metadata."""
    import yaml

    characters = runtime().InferenceSession(reader_file).get_modelmeta().custom_metadata_map["character"]
    settings = {
        "PostProcess": {"name": "CTCLabelDecode", "character_dict": characters.strip("\n").split("\n")}
    }
    return {
        "inference.onnx": reader_file.read_bytes().replace(b"\n\tcharacter\x12", b"\n\tsomething\x12"),
        "inference.yml": yaml.dump(settings, allow_unicode=True, encoding="utf-8"),
    }


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(f"{self.command} {self.path}")
        data = self.server.files.get(self.path.rpartition("/")[2])
        self.send_response(404 if data is None else 200)
        self.send_header("X-Repo-Commit", models.DEFAULT_REVISION)
        self.send_header("ETag", f'"{hashlib.sha256(data or b"").hexdigest()}"')
        self.send_header("Content-Length", str(len(data or b"")))
        self.end_headers()
        return data or b""

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(published, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests = dict(published), []
        digests = {name: hashlib.sha256(data).hexdigest() for name, data in published.items()}
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_HOME": str(tmp_path / "hub"), "no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
        environment["HF_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"

        def fetch(name=models.DEFAULT):
            line = [sys.executable, "-c", FETCH, name, json.dumps(digests)]
            return subprocess.run(line, env=environment, capture_output=True, text=True)

        server.fetch = fetch
        Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def heading(**settings):
    return [line.text for line in inkwise.analyze(HEADING, read=True, **settings).lines]


def test_the_default_is_fetched_once_and_then_works_offline(hub):
    first = hub.fetch()
    assert f"Downloading the reader {models.DEFAULT} (21 MB)" in first.stderr
    assert f"GET /{models.DEFAULT}/resolve/{models.DEFAULT_REVISION}/inference.onnx" in hub.requests
    hub.requests.clear()
    second = hub.fetch()
    assert (second.stdout, second.stderr, hub.requests) == (first.stdout, "", [])
    assert heading(reader=first.stdout.strip()) == ["Garden plan"]


def test_a_wrong_download_is_refused_and_a_later_one_takes_its_place(hub, published):
    hub.files["inference.onnx"] = b"something else"
    refused = hub.fetch()
    assert refused.returncode
    assert "wrong digest" in refused.stderr
    hub.files = published
    assert hub.fetch().stdout.strip().endswith("inference.onnx")


def test_another_name_is_fetched_from_its_main_branch(hub):
    assert hub.fetch("someone/other_rec_onnx").stdout.strip().endswith("inference.onnx")
    assert "HEAD /someone/other_rec_onnx/resolve/main/inference.yml" in hub.requests


def test_one_line_says_why_there_is_no_model_and_what_to_do(hub):
    hub.files = {}
    (line,) = hub.fetch().stderr.splitlines()
    assert all(part in line for part in ("404", "--reader", "INKWISE_READER", models.DEFAULT))


def test_a_command_tells_of_a_missing_reader_once(command, tmp_path):
    for name in ("a.jsonl", "b.jsonl"):
        (tmp_path / name).write_text(json.dumps(page_to_dict(example_page())))
    for arguments in (["--read"], ["-o", tmp_path / "out.md"], ["--reader", tmp_path / "absent.onnx"]):
        done = command("analyze", tmp_path, *arguments)
        assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)


def test_a_missing_package_names_the_extra(monkeypatch):
    monkeypatch.setitem(models.EXTRAS, "read", ("no_such_package",))
    with pytest.raises(inkwise.NoReader, match=r'pip install "inkwise\[read\]"'):
        heading()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "holds no ONNX files"),
        ({"a.onnx": b"", "b.onnx": b""}, "holds 2 ONNX files"),
        ({"a.onnx": b"text"}, "is no PP-OCR text recogniser"),
        ({"a.onnx": (SHIPPED / "svm-radial-distance.onnx").read_bytes()}, "is no PP-OCR text recogniser"),
        ({"inference.onnx": None}, "has no inference.yml beside it"),
        ({"inference.onnx": None, "inference.yml": b"Global: 1"}, "has no PostProcess.character_dict"),
        (
            {"inference.onnx": None, "inference.yml": b"PostProcess: {character_dict: [a]}"},
            "but 1 are listed",
        ),
    ],
    ids=range(7),
)
def test_a_folder_that_is_no_reader_is_told_by_its_cause(files, cause, published, tmp_path):
    for name, data in files.items():
        (tmp_path / name).write_bytes(published[name] if data is None else data)
    with pytest.raises(inkwise.NoReader, match=cause):
        heading(reader=tmp_path)


def test_the_setting_goes_before_the_variable(reader_file, monkeypatch):
    monkeypatch.setenv("INKWISE_READER", "absent.onnx")
    assert heading(reader=reader_file) == ["Garden plan"]
    with pytest.raises(inkwise.NoReader, match="no such reader"):
        heading()
