"""From a model's frames to words, on frames that are made up."""

import string

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkwise import InkError
from inkwise.stages.reading.drawing import HEIGHT, WIDEST_PIECE, draw
from inkwise.stages.reading.folding import fold
from inkwise.stages.reading.frames import BLANK, Frames
from inkwise.stages.reading.languages import checked_language, language_of
from inkwise.stages.reading.lexicon import lexicon
from inkwise.stages.reading.reader import as_typed
from inkwise.stages.reading.spotting import LIKELY, certain, spot
from inkwise.stages.reading.transcripts import transcribe

pytest.importorskip("wordfreq")


def transcript(best, second=None, language="en"):
    """A frame and a blank for each character. Where `second` differs from `best`, it gets 0.3."""
    second = second or best
    names = [BLANK, *dict.fromkeys(string.ascii_letters + string.digits + " " + best + second)]
    rows = np.zeros((2 * len(best), len(names)))
    rows[1::2, 0] = 1
    for row, one, other in zip(rows[::2], best, second, strict=True):
        row[names.index(one)] += 0.7
        row[names.index(other)] += 0.3
    return transcribe(Frames(names, rows), lexicon(language))


def text(*arguments, **keywords):
    return " ".join(token.text for token in transcript(*arguments, **keywords).tokens)


@pytest.mark.parametrize(
    ("best", "second", "language", "expected"),
    [
        ("the qnick brown fax", "the quick brown fox", "en", "the quick brown fox"),
        ("Tormandel wrote it", None, "en", "Tormandel wrote it"),
        ("costs 4SO now", None, "en", "costs 450 now"),
        ("1) We start", None, "en", "1) We start"),
        ("rate = 92.5", None, "en", "rate = 92.5"),
        ("one 十 two", None, "en", "one + two"),
        ("Die Größe der Flache", "Die Größe der Fläche", "de", "Die Größe der Fläche"),
        ("der Garten zaun", None, "de", "der Garten zaun"),
        ("die Polyederspiegelung", None, "de", "die Polyederspiegelung"),
        ("in tHe faCE (of it ),", "in the face (of it ),", "en", "in the face (of it),"),
        ("une reunion tres longue", None, "fr", "une réunion très longue"),
        ("la funcion es continna", "la funcion es continua", "es", "la función es continua"),
        ("nao ha solucao", None, "pt", "não há solução"),
        ("la velocita è costamte", "la velocità è costante", "it", "la velocità è costante"),
        ("今天的间题", "今天的问题", "zh", "今天的间题"),
    ],
)
def test_the_language_settles_what_the_ink_leaves_open(best, second, language, expected):
    assert text(best, second, language) == expected


def test_a_word_in_doubt_has_less_confidence_than_a_clear_one():
    clear, *doubtful = transcript("garden xqzvtk", "garden wjpfgb").tokens
    assert clear.confidence > 0.9 > 0.3 > min(word.confidence for word in doubtful)


def test_a_word_that_leaves_ink_unread_has_no_confidence():
    names, rows = [BLANK, "="], np.tile([1.0, 0.0], (40, 1))
    rows[20] = 0, 1
    ((narrow,), (wide,)) = (transcribe(Frames(names, r), lexicon("en")).tokens for r in (rows[17:23], rows))
    assert narrow.confidence > 0.5 > 0.05 > wide.confidence


@pytest.mark.parametrize(
    ("rough", "language"),
    [
        ("plant the beans by the shed", "en"),
        ("die Ableitung der Funktion ist nicht stetig", "de"),
        ("calculer la derivee de cette fonction", "fr"),
        ("calcular el valor de la funcion en cada punto", "es"),
        ("calcular o valor da funcao em cada ponto", "pt"),
        ("calcolare il valore della funzione in ogni punto", "it"),
        ("这个问题的 input 很大", "zh"),
        ("これは問題です", "ja"),
        ("了 工 二 山 士 x y", "en"),  # as the model sees a column of digits
        ("", "en"),
    ],
)
def test_the_language_is_found(rough, language):
    assert language_of(rough) == language


def test_a_language_may_be_given_as_a_locale():
    assert [checked_language(name) for name in ("DE", "pt_BR", "zh-Hans", "no")] == ["de", "pt", "zh", "nb"]
    with pytest.raises(InkError, match="cannot read the language 'ru'; the choices are en, de"):
        checked_language("ru")


def test_search_finds_what_the_transcript_got_wrong_and_no_other_word():
    read = transcript("the valve problem", "the valxe problem"), transcript("ask Nora", "ask Zora")
    lattices = [each.lattice for each in read]
    assert "Zora" not in [token.text for token in read[1].tokens]
    assert (spot("ask zora", lattices) >= LIKELY).tolist() == [False, True]
    assert (spot("VÁLVE  problem", lattices) >= LIKELY).tolist() == [True, False]
    assert spot("ask nora", lattices)[1] > spot("ask zora", lattices)[1]
    assert spot("garden", lattices).max() < 0.01
    assert spot("problem ask", lattices).max() < LIKELY  # lines do not run on


def test_typed_text_is_found_only_as_it_is():
    assert (spot("strasse", [certain("Die Straße"), certain("Die Strafe")]) >= LIKELY).tolist() == [
        True,
        False,
    ]
    assert fold("L'Été, déjà!") == "lete deja"


points = st.tuples(*[st.sampled_from([0, 1e-9, 1, 2, 30, 1e6, -1e12])] * 2)


@settings(max_examples=40)
@given(st.lists(st.lists(points, min_size=1, max_size=4), min_size=1, max_size=5), st.text("ab ", max_size=9))
def test_any_ink_is_drawn_and_shared_out_whole(strokes, typed):
    strokes = [np.array(stroke, float) for stroke in strokes]
    drawing = draw(strokes)
    assert drawing.image.shape[0] == HEIGHT
    assert 0 < drawing.image.max() <= 1
    assert max(piece.shape[1] for piece in drawing.pieces()) <= WIDEST_PIECE
    reading = as_typed(strokes, typed)
    assert reading.text == " ".join(typed.split())
    held = sorted(n for word in reading.words for n in word.strokes)
    assert held == (list(range(len(strokes))) if typed.strip() else [])
