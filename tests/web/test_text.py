"""Reading over the WebSocket and over HTTP."""

import json

import httpx
import pytest

from inkwise import InkError
from inkwise.example import example_page
from inkwise.formats.pages import page_to_dict
from inkwise.web import Limits
from inkwise.web.session import Session

EXAMPLE = page_to_dict(example_page())
LINES = [group["strokes"] for group in EXAMPLE["groups"] if group["type"] == "line"][:2]
WRITING = [EXAMPLE["strokes"][index] for line in LINES for index in line]
TEXTS = {"Garden plan", "plant the beans by the shed"}


def texts(*changes):
    return {g.get("text") for change in changes for g in change["groups"].values() if g["type"] == "line"}


def session(**settings):
    live = Session(settings, Limits())
    return lambda **message: live.answer(json.dumps(message).encode() if message else None)


def test_the_service_sends_the_text_when_the_pen_rests(reading_server):
    with reading_server.connect() as socket:
        socket.send(json.dumps({"type": "open", "read": True}))
        socket.send(json.dumps({"type": "edit", "add": WRITING}))
        messages = []
        while texts(*messages) != {None, *TEXTS}:
            messages.append(json.loads(socket.recv(120)))
    assert texts(*(message for message in messages if message["type"] == "change")) == {None}
    assert [(m["type"], m["unread"]) for m in messages[-2:]] == [("text", 1), ("text", 0)]


def test_a_client_that_did_not_ask_gets_replies_alone(reader):
    live = session()
    assert live(type="edit", add=WRITING).pause is None
    first, rest = json.loads(live(type="read", lines=1).text), json.loads(live(type="read").text)
    assert (first["unread"], rest["unread"], texts(first, rest)) == (1, 0, TEXTS)


def test_a_pen_that_is_down_does_not_rest():
    live = session()
    live(type="open", read=True)
    assert live(type="pen", down=True).pause is None
    assert live(type="edit", add=WRITING).pause is None
    assert live(type="pen", down=False).pause is not None


def test_without_a_reader_the_problem_is_told_once_a_rest(tmp_path):
    live = session(reader=tmp_path / "absent.onnx")
    live(type="open", read=True)
    answer = live(type="edit", add=WRITING)
    while answer.pause is not None:
        answer = live()
    assert "no such reader" in json.loads(answer.text)["problem"]
    with pytest.raises(InkError, match="no such reader"):
        live(type="read")


def test_a_request_may_ask_for_the_text(reading_server, server):
    def post(url, query):
        return httpx.post(f"{url}/analyze?{query}", json={"strokes": WRITING}, timeout=120, trust_env=False)

    groups = post(reading_server.url, "read=true&language=en").json()["groups"]
    assert {group["text"] for group in groups if group["type"] == "line"} == TEXTS
    assert post(reading_server.url, "read=true&language=klingon").status_code == 422
    assert "reader" in post(server.url, "read=true").json()["detail"]
