import json
import socket

import httpx
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

import inkwise
from inkwise.example import example_page
from inkwise.formats import export
from inkwise.formats.pages import page_to_dict
from inkwise.web import Limits, create_app, schemas
from inkwise.web.guard import as_origin

BOX = {"x": [0, 90, 90, 0, 0], "y": [0, 0, 60, 60, 0]}


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client:
        yield client


def test_a_page_gets_the_librarys_result(client):
    page = example_page()
    result = client.post("/analyze", json={"strokes": page_to_dict(page)["strokes"]}).json()
    assert result == json.loads(json.dumps(inkwise.analyze(page.strokes).to_dict()))


def test_openapi_describes_every_field_of_a_result(client):
    result = client.post("/analyze", json=page_to_dict(example_page())).json()
    schemas.Result.model_validate(result)
    described = client.get("/openapi.json").json()["components"]["schemas"]
    assert set().union(*result["groups"]) <= described["Group"]["properties"].keys()
    assert "strokes" in described["Page"]["properties"]


def test_a_file_gets_a_result_for_each_page(client):
    data = export([inkwise.analyze(example_page())] * 2, ".xopp")
    as_body = client.post("/analyze?name=notes.xopp&only=text", content=data).json()
    assert as_body == client.post("/analyze?only=text", files={"file": ("notes.xopp", data)}).json()
    assert [(result["source"], result["page"]) for result in as_body] == [
        ("notes.xopp", 1),
        ("notes.xopp", 2),
    ]
    assert set(as_body[0]["kinds"]) == {"text"}


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/analyze", "", "empty"),
        ("/analyze", '{"strokes": [', "JSON"),
        ("/analyze", '{"strokes": [{"x": [1], "y": []}]}', "stroke 0"),
        ("/analyze", '{"strokes": []}\n{"strokes": []}', "?name="),
        ("/analyze?method=magic", '{"strokes": []}', "paper"),
        ("/analyze?only=both", '{"strokes": []}', "only"),
        ("/read?name=a.xopp", "words", "a.xopp"),
    ],
)
def test_bad_input_is_explained(client, path, body, cause):
    response = client.post(path, content=body)
    assert response.status_code == 422
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "other.example"},
    ],
)
def test_other_sites_are_refused(client, headers):
    response = client.post("/analyze", json={"strokes": [BOX]}, headers=headers)
    assert response.status_code == 403
    assert "--allow-origin" in response.json()["detail"]


def test_an_allowed_site_may_call_and_host():
    with TestClient(
        create_app(allow_origins=["HTTPS://Notes.example:443/"]), "https://notes.example"
    ) as client:
        asking = {"Origin": "https://notes.example", "Access-Control-Request-Method": "POST"}
        response = client.options("http://localhost/analyze", headers=asking)
        assert response.headers["Access-Control-Allow-Origin"] == "https://notes.example"
        assert client.get("/info").status_code == 200
        assert (
            client.get("/info", headers={"Origin": "https://notes.example.other.example"}).status_code == 403
        )


@pytest.mark.parametrize(
    "text", ["*", "null", "notes.example", "https://*.example", "http://a.example/b", "http://a:b"]
)
def test_an_origin_must_name_one_site(text):
    with pytest.raises(inkwise.InkError, match="an origin is"):
        as_origin(text)


def test_a_mounted_app_serves_everything_within_its_limits():
    outer = FastAPI()
    outer.mount("/ink", create_app(only="drawing", limits=Limits(message_bytes=500, strokes=2, sessions=1)))
    with TestClient(outer, "http://localhost/ink") as client:
        assert 'src="static/main.js"' in client.get("/").text
        assert "javascript" in client.get("/static/main.js").headers["Content-Type"]
        assert client.post("/analyze", json={"strokes": [BOX]}).json()["kinds"] == ["drawing"]
        assert "2 strokes" in client.post("/analyze", json={"strokes": [BOX] * 3}).json()["detail"]
        assert client.post("/analyze", content=b" " * 501).status_code == 413
        assert client.post("/analyze", content=iter([b" " * 300] * 2)).status_code == 413
        with client.websocket_connect("ws://localhost/ink/live") as first:
            first.send_text(" " * 501)
            assert "500 bytes" in first.receive_json()["message"]
            with client.websocket_connect("ws://localhost/ink/live") as second:
                assert "full" in second.receive()["reason"]
        with client.websocket_connect("ws://localhost/ink/live") as third:
            third.send_json({"type": "edit", "add": [BOX]})
            assert third.receive_json()["kinds"] == {"s1": "drawing"}


def test_the_command_listens_on_loopback(server):
    assert server.url.startswith("http://127.0.0.1:")


def test_the_command_explains_what_stops_it(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in command("draw", "--port", taken.getsockname()[1]).stderr
    assert "absent.xopp" in command("draw", tmp_path / "absent.xopp").stderr
    assert "paper" in command("draw", "--method", "magic").stderr
    assert "an origin is" in command("draw", "--port", 0, "--allow-origin", "*").stderr
