import gc
import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkwise import InkError
from inkwise.formats import NotInk, read, read_bytes, source
from inkwise.formats.excalidraw import lzstring
from inkwise.formats.output import write_whole
from tests.formats import samples as make

FILES = make.every_format()


def outcome(data, name):
    """The strokes, or None after a proper refusal."""
    try:
        return [make.lines(page) for page in read_bytes(data, name).pages]
    except InkError as error:
        assert str(error).startswith(f"{name}: ")
        assert "\n" not in str(error)
        return None


@pytest.mark.parametrize("name", sorted(FILES.keys() - {"a.csv"}))  # a CSV has no end mark
@settings(max_examples=25)
@given(share=st.floats(0, 1))
def test_a_cut_off_file_is_refused_or_still_whole(name, share):
    assert outcome(FILES[name][: int(share * len(FILES[name]))], name) in (None, [make.INK])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
@settings(max_examples=40)
@given(random=st.randoms(use_true_random=True))
def test_altered_bytes_give_pages_or_one_line(name, random):
    data = bytearray(FILES[name])
    for _ in range(random.randint(1, 3)):
        data[random.randrange(len(data))] = random.choice([random.randrange(256), *b'09-e"[ '])
    pages = outcome(bytes(data), name)
    assert pages is None or all(len(line) for page in pages for line in page)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.xopp", b"", "the file is empty"),
        ("a.xopp", b"Dear diary", "not of the format that its name says"),
        ("a.xopp", gzip.compress(FILES["a.xopp"])[:-20], "the file is cut off"),
        ("a.xopp", make.xournal("<stroke>1 2 x 4</stroke>"), "page 1: stroke 0: point 1 is not two finite"),
        ("a.xopp", make.xournal("<stroke>1 2 inf 4</stroke>"), "page 1: stroke 0: point 1 is"),
        ("a.inkml", make.inkml("\n<trace>1 2, 3 z</trace>"), "line 2: trace 0: point 1 is '3 z'"),
        ("a.inkml", b"<ink>\n<trace>1 2", "cut-off or damaged XML.*line 2"),
        ("a.svg", make.svg('<g id="a"><use href="#a"/></g>'), "line 1: an element shows itself"),
        ("a.tldr", b'{"records":\n[1,', "JSON at line 2"),
        ("a.tldr", b'{"document": {}, "fileHandle": null}', "tldraw 1"),
        ("a.rnote", b"\x28\xb5\x2f\xfd....", "Zstandard"),
        ("a.rm", b"reMarkable .lines file, version=7", "version 3, 5 or 6"),
        ("a.csv", b"stroke,x,y\n1,2,3\n1,two,3", "line 3: x is 'two'"),
        ("a.csv", b"stroke,x,y\n1,2,5,3,5", "line 2 has 5 cells"),
        ("a.csv", b'stroke,x,y\n1,"1,234",3', "line 2: x is '1,234', which may be thousands or decimals"),
    ],
)
def test_a_fault_is_named(name, data, message):
    with pytest.raises(InkError, match=f"{name}: .*{message}") as error:
        read_bytes(data, name)
    assert not isinstance(error.value, NotInk)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.png", make.PNG, "a picture has no pen strokes"),
        ("a.pdf", make.pdf(), "no ink annotations"),
        ("a.svg", make.svg("<text>typed</text>"), "no pen strokes"),
        ("a.pptx", make.powerpoint("", {}), "no ink"),
        ("a.csv", b"name,age\nAda,36", "no header line"),
        ("package.json", b'{"name": "app"}', "not a format"),
        ("a.html", b"<!DOCTYPE html><p>Hello<br>", "not a format"),
    ],
)
def test_a_sound_file_without_ink_says_so(name, data, message):
    with pytest.raises(NotInk, match=message):
        read_bytes(data, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InkError, match=r"none\.xopp: no such file"):
        read(tmp_path / "none.xopp")


@pytest.mark.parametrize("limit", ["MAX_STROKES", "MAX_PAGE_STROKES", "MAX_POINTS", "MAX_BYTES"])
@pytest.mark.parametrize("name", FILES)
def test_limits_hold_for_every_format(monkeypatch, name, limit):
    monkeypatch.setattr(source, limit, 6)
    with pytest.raises(InkError, match="too large: the limit is 6"):
        read_bytes(FILES[name], name)


def test_the_size_limit_is_on_what_is_unpacked(monkeypatch):
    for module in (source, lzstring):
        monkeypatch.setattr(module, "MAX_BYTES", 20_000)
    padding = b" " * 30_000
    archive = make.zipped({"content.xml": FILES["a.xopp"] + padding, "META-INF/version": ""})
    for data in (
        gzip.compress(FILES["a.xopp"] + padding),
        archive,
        make.obsidian(FILES["a.excalidraw"] + padding),
    ):
        with pytest.raises(InkError, match="the limit is 20,000 bytes"):
            read_bytes(data, "a")


def test_xml_entities_never_read_a_file_or_swell(tmp_path):
    (tmp_path / "points").write_text("1 2, 3 4")
    (tmp_path / "dtd").write_text('<!ENTITY e9 "1 2, 3 4">')
    external = f'<!ENTITY e9 SYSTEM "{(tmp_path / "points").as_uri()}">'
    nested = '<!ENTITY e0 "1 2,">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for declarations in (f"[{external}]", f"[{nested}]", f'SYSTEM "{(tmp_path / "dtd").as_uri()}"'):
        with pytest.raises(InkError, match="XML"):
            read_bytes(f"<!DOCTYPE ink {declarations}><ink><trace>&e9;</trace></ink>".encode(), "a.inkml")


def test_svg_use_never_swells():
    tenfold = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(12))
    with pytest.raises(InkError, match="too large"):
        read_bytes(make.svg(f'<defs><path id="g0" d="M0 0 1 1"/>{tenfold}</defs><use href="#g12"/>'), "a.svg")


def test_reading_leaves_the_garbage_collector_alone(monkeypatch):
    monkeypatch.setattr(gc, "disable", None)
    assert outcome(FILES["a.json"], "a.json") == [make.INK]


def test_output_appears_whole_or_not_at_all(tmp_path):
    def failing():
        yield b"half"
        raise InkError("stop")

    path = tmp_path / "new" / "out"
    write_whole(path, b"old")
    path.chmod(0o600)
    with pytest.raises(InkError, match="--force"):
        write_whole(path, b"new")
    with pytest.raises(InkError, match="stop"):
        write_whole(path, failing(), force=True)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"old", [path])
    write_whole(path, [b"n", b"ew"], force=True)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)
