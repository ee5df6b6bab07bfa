import base64
import json
import os
import signal
import socket as sockets
import sys
import time
from pathlib import Path

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from inkwise import InkError
from inkwise.example import example_page
from inkwise.formats import read_bytes
from inkwise.formats.pages import page_to_dict
from inkwise.web import Limits
from inkwise.web.session import Session

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")


def box(left):
    return [(left, 0), (left + 90, 0), (left + 90, 60), (left, 60), (left, 0)]


def ask(socket, **message):
    socket.send(json.dumps(message))
    return json.loads(socket.recv(120))


def session(limits=None, **settings):
    answer = Session(settings, limits or Limits())
    return lambda **message: json.loads(answer(json.dumps(message).encode()))


def objects(reply):
    return {group["id"]: group for group in reply["groups"].values() if group["type"] == "object"}


def children(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    found = {int(child) for task in tasks for child in task.read_text().split()}
    return {child for child in found if Path(f"/proc/{child}/cmdline").read_bytes()}  # a zombie has none


def ticks(pid):
    """Of processor time."""
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11])


def wait_until(check):
    deadline = time.monotonic() + 60
    while not (found := check()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def workers(server):
    return set().union(*map(children, children(server.process.pid)))


def test_changes_alone_mirror_the_page(server):
    kinds, groups = {}, {}
    edits = [{"add": [stroke]} for stroke in page_to_dict(example_page())["strokes"][:60]]
    edits += [{"remove": ["s3", "s40"]}, {"replace": {"s5": box(0)}}, {"pin": {"s7": "drawing"}}]
    with server.connect() as socket:
        for edit in edits:
            change = ask(socket, type="edit", **edit)
            kinds = {
                key: kind
                for key, kind in (kinds | change["kinds"]).items()
                if key not in change["removed_strokes"]
            }
            groups = {
                key: group
                for key, group in (groups | change["groups"]).items()
                if key not in change["removed_groups"]
            }
        whole = ask(socket, type="snapshot")
        assert (kinds, groups) == (whole["kinds"], whole["groups"])
        assert len(kinds) == 58
        assert ask(socket, type="edit")["groups"] == {}


def test_a_session_outlives_bad_messages(server):
    bad = ["", "{", b"\xff", "[]", "[" * 10**5, '{"type": "fly"}', '{"type": "edit", "erase": ["a"]}']
    bad += [
        json.dumps({"type": "edit", "add": {"b": box(200), "c": stroke}}) for stroke in ([], None, "x", [[1]])
    ]
    bad += ['{"type": "edit", "add": {"a": [[0, 0]]}}', '{"type": "edit", "remove": ["z"]}']
    bad += [
        '{"type": "edit", "tie": [{"type": "object", "strokes": ["z"]}]}',
        '{"type": "merge", "groups": []}',
    ]
    bad += ['{"type": "open", "method": "magic"}', '{"type": "open", "saved": "{}"}']
    bad += ['{"type": "export", "ending": ".doc"}', '{"type": "nearest", "strokes": ["a"]}']
    with server.connect() as socket:
        ask(socket, type="edit", add={"a": box(0)})
        for message in bad:
            socket.send(message)
            assert json.loads(socket.recv(120))["type"] == "error", message
        assert ask(socket, type="snapshot")["added"] == ["a"]


def test_another_sites_socket_is_refused(server):
    with pytest.raises(InvalidStatus, match="403"), server.connect(origin="https://other.example"):
        pass


@on_linux
def test_a_stuck_session_stalls_no_other_and_closed_ones_are_freed(server):
    before = workers(server)
    with server.connect() as stuck:
        ask(stuck, type="open")
        (worker,) = workers(server) - before
        os.kill(worker, signal.SIGSTOP)
        stuck.send('{"type": "snapshot"}')
        try:
            with server.connect() as pen:
                assert ask(pen, type="edit", add=[box(0)])["added"] == ["s1"]
        finally:
            os.kill(worker, signal.SIGKILL)
        with pytest.raises(ConnectionClosed, match="1011"):
            stuck.recv(120)
    wait_until(lambda: not workers(server) - before)


@on_linux
def test_a_session_stops_work_when_its_client_leaves(server):
    before = workers(server)
    with server.connect() as leaving:
        ask(leaving, type="open")
        (worker,) = workers(server) - before
        os.kill(worker, signal.SIGSTOP)  # so it would never finish
        for _ in range(3):
            leaving.send('{"type": "snapshot"}')
    wait_until(lambda: worker not in workers(server))


@on_linux
def test_a_request_stops_work_when_its_client_leaves(server):
    httpx.get(f"{server.url}/names", timeout=120, trust_env=False)
    idle = {worker: ticks(worker) for worker in workers(server)}
    body = json.dumps([[(n % 200, n // 200), (n % 200, n % 7)] for n in range(40_000)]).encode()
    head = f"POST /analyze HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    with sockets.create_connection(("127.0.0.1", server.port)) as leaving:
        leaving.sendall(head.encode() + body)
        (busy,) = wait_until(lambda: [w for w in workers(server) if ticks(w) > idle.get(w, 0) + 10])
    wait_until(lambda: busy not in workers(server))


@on_linux
def test_the_death_of_an_idle_worker_fails_no_request(server):
    for _ in range(2):
        assert httpx.get(f"{server.url}/names", timeout=120, trust_env=False).status_code == 200
        for worker in workers(server):
            os.kill(worker, signal.SIGKILL)


def test_a_tag_comes_back_in_the_reply(server):
    with server.connect() as socket:
        assert ask(socket, type="edit", add=[box(0)], tag="first")["tag"] == "first"
        assert ask(socket, type="save", tag=0)["tag"] == 0
        refusal = ask(socket, type="fly", tag=7)
        assert (refusal["type"], refusal["tag"]) == ("error", 7)
        assert "tag" not in ask(socket, type="snapshot")


def test_a_client_asks_what_lies_where_and_undoes_an_erasure():
    live = session(only="drawing")
    apart = [{"type": "object", "strokes": [name], "name": name * 3} for name in "ab"]
    live(type="edit", add={"a": box(0), "b": box(300)}, tie=apart)
    assert live(type="at", x=310, y=30)["groups"][0]["name"] == "bbb"
    assert live(type="within", polygon=[(-9, -9), (99, -9), (99, 99), (-9, 99)])["strokes"] == ["a"]
    before = live(type="snapshot")
    live(type="edit", remove=["a"])
    live(type="edit", add={"a": box(0)}, tie=apart)
    assert live(type="snapshot") == before
    assert "aaa" not in json.dumps(live(type="edit", forget=["a"]))


def test_a_saved_page_keeps_its_typed_text():
    live, other = session(), session()
    typed = {"box": [0, 0, 90, 12], "text": "Agenda", "size": 12}
    live(type="open", insets=[typed])
    other(type="open", saved=live(type="save")["saved"])
    assert json.loads(other(type="save")["saved"])["insets"] == [typed]


def test_a_client_asks_for_a_strokes_clean_shape():
    assert session()(type="fit", strokes=[box(0)])["shape"]["name"] == "rectangle"


def test_collected_pages_export_as_one_file():
    live = session()
    for count in (1, 2):
        live(type="edit", add=[box(200 * count)])
        assert live(type="collect", page={"page": count})["pages"] == count
    with pytest.raises(InkError, match="one page"):
        live(type="export", ending=".png")
    for expected in ([1, 2], [2]):
        pages = read_bytes(base64.b64decode(live(type="export", ending=".jsonl")["data"]), "a.jsonl").pages
        assert [len(page.strokes) for page in pages] == expected


def test_bad_colours_and_lone_surrogates_are_refused_when_they_arrive(server):
    stroke = {"x": [0, 9], "y": [0, 9], "colour": "#102030"}
    with server.connect() as socket:
        ask(socket, type="edit", add={"a": stroke})
        saved = ask(socket, type="save")["saved"]
        for message in (
            {"type": "edit", "add": [stroke | {"colour": "#10203z"}]},
            {"type": "open", "saved": saved.replace("#102030", "#10203z")},
            {"type": "edit", "add": {"\ud800": stroke}},
            {"type": "edit", "tie": [{"type": "object", "strokes": ["a"], "name": "\ud800"}]},
            {"type": "open", "saved": saved.replace('"a"', '"\\ud800"')},
            {"type": "export", "ending": ".jsonl", "page": {"id": "\ud800"}},
        ):
            assert ask(socket, **message)["type"] == "error", message
        assert ask(socket, type="export", ending=".png")["type"] == "file"
    for route in ("analyze", "read"):
        for field in ("id", "source"):
            body = json.dumps({"strokes": [stroke], field: "\ud800"})
            assert (
                httpx.post(f"{server.url}/{route}", content=body, timeout=120, trust_env=False).status_code
                == 422
            )


def test_corrections_survive_saving_and_reach_the_export():
    live = session(only="drawing")
    apart = [{"type": "object", "strokes": [name]} for name in "abc"]
    found = objects(live(type="edit", add={"a": box(0), "b": box(300), "c": box(600)}, tie=apart))
    (merged,) = objects(live(type="merge", groups=list(found)))
    parts = objects(live(type="split", group=merged, strokes=["c"]))
    live(
        type="rename", group=next(key for key, group in parts.items() if "a" in group["strokes"]), name="pair"
    )
    other = session()
    other(type="open", saved=live(type="save")["saved"])
    data = base64.b64decode(other(type="export", ending=".jsonl", page={"id": "p7"})["data"])
    (page,) = read_bytes(data, "page.jsonl").pages
    assert page.meta["id"] == "p7"
    assert [group["strokes"] for group in page.groups if group.get("name") == "pair"] == [[0, 1]]


@pytest.mark.parametrize("ending", [".jsonl", ".inkml", ".xopp"])
def test_an_export_reads_back(ending):
    live = session()
    live(type="edit", add=[box(0), box(200)])
    data = base64.b64decode(live(type="export", ending=ending)["data"])
    assert len(read_bytes(data, f"page{ending}").pages[0].strokes) == 2


def test_a_page_keeps_within_its_limits():
    live = session(Limits(strokes=2, points=12))
    live(type="edit", add={"a": box(0), "b": box(200)})
    with pytest.raises(InkError, match="2 strokes"):
        live(type="edit", add=[[(0, 0)]])
    with pytest.raises(InkError, match="12 points"):
        live(type="edit", replace={"a": box(0) * 2})
    assert live(type="edit", remove=["b"], replace={"a": box(0) * 2})["removed_strokes"] == ["b"]
    live(type="clear")
    assert len(live(type="edit", add=[box(0), box(200)])["added"]) == 2


def test_a_client_searches_the_index_but_neither_sees_nor_chooses_folders(index):
    live = session(index=index)
    live(type="edit", add={"a": box(0)})
    assert live(type="nearest", strokes=["a"])["drawings"][0]["words"] == ["crate"]
    saved = json.loads(live(type="save")["saved"])
    assert "index" not in saved["settings"]
    saved["settings"]["index"] = str(index / "absent")
    assert session()(type="open", saved=json.dumps(saved))["added"] == ["a"]
