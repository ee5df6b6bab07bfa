import json
import math

import numpy as np
import pytest

import inkwise
from inkwise.formats.tagged import read_tagged
from inkwise.knowledge.edgel import EdgelIndex, Tagged, build_index
from inkwise.knowledge.edgel.edgels import GRID, outlines, scratch, trace
from inkwise.knowledge.edgel.lists import BLOCK

LEVEL, UPRIGHT = np.array([(0.0, 0), (199, 0)]), np.array([(0.0, 0), (0, 199)])
CLIP_ART = """<svg xmlns="http://www.w3.org/2000/svg">{}<circle cx="50" cy="50" r="40"/></svg>"""
METADATA = """<metadata><Work xmlns="cc"><title>Full Moon 2</title><creator><title>Ann</title></creator>
<subject><Bag><li>night</li><li/></Bag></subject></Work></metadata>"""


def index_of(folder, *drawings):
    build_index(drawings, folder)
    return EdgelIndex.open(folder)


@pytest.fixture
def built(command, quickdraw, tmp_path):
    assert command("index", "build", quickdraw, "-o", tmp_path / "index", "--limit", 20).returncode == 0
    return tmp_path / "index"


@pytest.mark.parametrize(
    ("degrees", "orientation"), [(0, 0), (14, 0), (16, 1), (90, 3), (-14, 0), (-16, 5), (180, 0)]
)
def test_orientation_bins_are_30_degrees_from_minus_15(degrees, orientation):
    line = np.array([(0, 0), (math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))])
    seen, found = scratch()
    edgels = found[: trace(outlines([[line, line]])[0], seen, found)]
    assert (edgels // GRID**2).tolist() == [orientation] * GRID


def test_similarity_is_the_geometric_mean_of_both_directions_and_of_the_parts(tmp_path):
    index = index_of(tmp_path / "index", Tagged([LEVEL, UPRIGHT], ("corner",)))
    # The query's level arm matches, and its upright arm is at the other side. So half of the drawing is hit,
    # and of the query's two parts all of one and, at the floor, 1 edgel in 200 of the other.
    (match,) = index.search([LEVEL, np.add(UPRIGHT, (199, 0))])
    assert match.similarity == pytest.approx(math.sqrt(0.5 * math.sqrt(1 / 200)))
    assert index.search([LEVEL * 0.01 + 5, UPRIGHT * 0.01 + 5])[0].similarity == 1


def test_words_are_weighed_by_similarity(tmp_path):
    plus = [np.add(LEVEL, (0, 99.5)), np.add(UPRIGHT, (99.5, 0))]
    others = [Tagged([UPRIGHT], ("post",))] * 14  # enough that two drawings vote
    index = index_of(tmp_path / "index", Tagged([LEVEL], ("line", "sign")), Tagged(plus, ("sign",)), *others)
    line, sign = 1, 1 + math.sqrt(0.5)
    assert index.words == ["line", "post", "sign"]
    assert index.distributions([[LEVEL]])[0] == pytest.approx(np.array([line, 0, sign]) / (line + sign))


def test_a_poor_match_gets_no_word(tmp_path, forms):
    index = index_of(tmp_path / "index", Tagged(forms["ring"], ("ring",)))
    assert index.distributions([forms["ring"], forms["cross"]]).tolist() == [[1], [0]]


def test_the_first_pass_finds_what_an_exact_scan_does_across_blocks(tmp_path):
    scribbles = np.random.default_rng(0).uniform(size=(BLOCK + 300, 1, 4, 2))
    index = index_of(tmp_path / "index", *(Tagged(list(s), ("x",), "", n) for n, s in enumerate(scribbles)))
    for number in (0, 1500, BLOCK - 1, BLOCK + 299):
        quick, exact = (index.search(scribbles[number], 10, exact) for exact in (False, True))
        assert quick[0].number == number
        assert len(set(quick) & set(exact)) >= 9


def test_search_as_text_json_and_picture(command, built, quickdraw, tmp_path):
    query = ("index", "search", built, quickdraw / "tent.ndjson", "--page", 25, "-n", 3)
    assert command(*query, "-o", tmp_path / "found.png").stdout.startswith("words: tent 1.00\n")
    assert (tmp_path / "found.png").read_bytes().startswith(b"\x89PNG")
    matches = json.loads(command(*query, "--json").stdout)["matches"]
    assert [match["words"] for match in matches] == [["tent"]] * 3
    assert "no ink on page 99" in command(*query, "--page", 99).stderr


@pytest.mark.parametrize("method", ["default", "paper", "published", "megis"])
def test_an_index_names_objects_under_either_method(built, forms, method):
    live = inkwise.Analyzer(method=method, only="drawing", index=built)
    live.edit(add=forms["tent"])
    if len(found := live.analysis.objects) > 1:
        live.merge(*(group.id for group in found))
    assert [group.name for group in live.analysis.objects] == ["tent"]


@pytest.mark.parametrize(
    ("name", "inside", "tags", "words"),
    [
        ("a.svg", METADATA, (), ("full moon", "night")),
        ("a.svg", "<title>Ball</title>", (), ("ball",)),
        ("Snow_ball-02.svg", "", (), ("snow ball",)),
        ("017.svg", "", (), ("round things",)),
        ("a.svg", METADATA, ("folder", "keywords"), ("round things", "night")),
    ],
)
def test_clip_art_gets_its_words(tmp_path, forms, name, inside, tags, words):
    (folder := tmp_path / "round-things").mkdir()
    (folder / name).write_text(CLIP_ART.format(inside))
    (match,) = index_of(tmp_path / "index", *read_tagged(folder / name, tags=tags)).search(forms["ring"])
    assert match.words == words
    assert match.similarity > 0.9


def test_packs_and_labelled_pages(tmp_path):
    xy = np.array([(0, 0), (9, 0), (0, 0), (0, 9), (5, 5)], np.uint8)
    np.savez(tmp_path / "stick.npz", xy=xy, stroke_len=[2, 2, 1], n_strokes=[1, 2])
    assert [(len(d.lines), d.words) for d in read_tagged(tmp_path / "stick.npz")] == [
        (1, ("stick",)),
        (2, ("stick",)),
    ]
    groups = [{"type": "object", "name": "post", "strokes": [1]}, {"type": "object", "strokes": [0]}]
    (tmp_path / "a.jsonl").write_text(
        json.dumps({"strokes": [LEVEL.tolist(), UPRIGHT.tolist()], "groups": groups})
    )
    (post,) = read_tagged(tmp_path / "a.jsonl")
    assert (post.words, post.lines[0].tolist()) == (("post",), UPRIGHT.tolist())


def test_a_bad_file_is_named_and_the_rest_are_indexed(command, quickdraw, tmp_path):
    for name in ("bad.npz", "bad.svg"):
        (tmp_path / name).write_text("<cut off")
    done = command("index", "build", tmp_path, quickdraw, "-o", tmp_path / "index")
    assert done.returncode == 1
    assert "bad.npz" in done.stderr
    assert "bad.svg" in done.stderr
    assert len(EdgelIndex.open(tmp_path / "index")) == 90


def test_an_interrupted_build_leaves_nothing_new(built, tmp_path):
    def interrupted():
        yield from [Tagged([LEVEL], ("line",))] * 300
        raise KeyboardInterrupt

    for folder in (tmp_path / "new", built):
        with pytest.raises(KeyboardInterrupt):
            build_index(interrupted(), folder, force=True)
    assert list(tmp_path.iterdir()) == [built]
    assert len(EdgelIndex.open(built)) == 60


def test_only_an_index_is_replaced_and_only_by_force(built):
    line = [Tagged([LEVEL], ("line",))]
    with pytest.raises(inkwise.InkError, match="--force"):
        build_index(line, built)
    assert build_index(line, built, force=True) == 1
    (built / "thesis.txt").write_text("mine")
    with pytest.raises(inkwise.InkError, match="more than an index"):
        build_index(line, built, force=True)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("lists.bin", "short", "damaged"),
        ("index.json", "{", "damaged"),
        ("index.json", '{"version": 2}', "newer"),
    ],
)
def test_an_unusable_index_says_why(built, file, content, message):
    (built / file).write_text(content)
    with pytest.raises(inkwise.InkError, match=message):
        EdgelIndex.open(built)
