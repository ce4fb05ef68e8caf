from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citewell.core.text.boundaries import PROSE, ROWS, spans
from tests.core.text.reading import sentences


def pieces(text, rules=PROSE):
    return [text[start:end] for start, end in spans(text, rules)]


def test_prose_is_cut_at_sentence_ends_into_about_a_hundred_words():
    cut = pieces(" ".join(sentences(600)))
    lengths = [len(piece.split()) for piece in cut]
    assert all(piece.endswith(".") for piece in cut)
    assert 85 <= mean(lengths) <= 115
    assert max(lengths) <= 165


@pytest.mark.parametrize("seed", range(10))
def test_an_inserted_sentence_changes_only_the_pieces_near_it(seed):
    original = sentences(600, seed)
    edited = [*original[:20], "A late clause was added here by the landlord.", *original[20:]]
    before, after = pieces(" ".join(original)), pieces(" ".join(edited))
    assert 1 <= len(set(after) - set(before)) <= 5
    assert before[10:] == after[10 - len(before) :]


def test_an_inserted_word_changes_little_in_text_with_no_punctuation():
    text = " ".join(sentences(400)).replace(".", "").lower()
    assert len(set(pieces(f"preface {text}")) - set(pieces(text))) <= 3


def test_an_abbreviation_does_not_end_a_sentence():
    text = " ".join(f"Mr. Lee met Dr. J. Roe at No. {n} in the U.S. Senate." for n in range(80))
    assert all(piece.endswith("Senate.") for piece in pieces(text))


def test_chinese_is_cut_at_its_own_full_stops():
    cut = pieces("".join(f"第{n}条规定承租人应当按时支付租金并保持房屋完好。" for n in range(100)))
    assert all(piece.endswith("。") and len(piece) <= 300 for piece in cut)


@pytest.mark.parametrize(
    ("unit", "cap"), [("สัญญาเช่าจะสิ้นสุด", 310), ("賃貸契約終了", 310), ("x", 1810), ("=", 1810)]
)
def test_text_with_no_spaces_is_capped_in_characters(unit, cap):
    cut = pieces(unit * 3000)
    assert "".join(cut) == unit * 3000
    assert max(map(len, cut)) <= cap


def test_rows_stay_whole_and_few_to_a_piece():
    rows = [f"Item: part {n}; Stock: {n * 7}; Shelf: B{n}; Price: {n}.50" for n in range(200)]
    cut = [piece.split("\n") for piece in pieces("\n".join(rows), ROWS)]
    assert [row for piece in cut for row in piece] == rows
    assert max(map(len, cut)) <= 5


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text("ab .\n。字É,\u0301-", max_size=60), st.integers(1, 150))
def test_nothing_but_white_space_is_lost_or_repeated(unit, repeats):
    text = unit * repeats
    assert "".join("".join(pieces(text)).split()) == "".join(text.split())
