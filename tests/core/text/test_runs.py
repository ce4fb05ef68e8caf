"""Styled text reads the same in every format."""

import re
import tempfile
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citewell.core.text.parts import Omissions
from citewell.core.text.runs import PLAIN, Style, shown
from tests.core.text.reading import notices_of, texts_of
from tests.fakes.styled import WRITERS, write_styled

RAISED, LOWERED = Style(shift=1), Style(shift=-1)
FIGURE = re.compile(r"[0-9]+(?:[.,][0-9]+)*%?|[⁰¹²³⁴-⁹]+")

figures = st.one_of(
    st.integers(0, 10**6).map(str),
    st.integers(1000, 10**7).map("{:,}".format),
    st.integers(1, 9999).map(lambda n: f"{n / 100}%"),
)
gone = st.tuples(figures, st.sampled_from(["struck", "deleted", "hidden"]))
standing = st.tuples(figures, st.just(""))
raised = st.tuples(st.integers(1, 99).map(str), st.just("raised"))
# Nothing parts the runs of one term: that is where figures get glued together.
terms = st.one_of(
    st.tuples(standing),
    st.tuples(gone),
    st.tuples(gone, standing),
    st.tuples(standing, gone),
    st.tuples(gone, standing, gone),
    st.tuples(standing, raised),
    st.tuples(gone, standing, raised),
    st.tuples(st.just(("10", "")), raised),
)
words = st.sampled_from([" pounds or ", " and ", ", not ", " wells, with "])
paragraphs = st.lists(st.tuples(terms, words), min_size=1, max_size=5).map(
    lambda pairs: [
        ("The figure is ", ""),
        *(run for term, word in pairs for run in (*term, (word, ""))),
        ("no more.", ""),
    ]
)


@pytest.mark.parametrize("suffix", WRITERS)
@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(document=st.lists(paragraphs, min_size=1, max_size=3))
def test_exactly_the_figures_that_are_visible_and_standing_are_read(suffix, document):
    with tempfile.TemporaryDirectory() as folder:
        text = " ".join(texts_of(write_styled(Path(folder, f"a{suffix}"), document)))
    # After a per cent sign, a raised figure can only be a note's mark.
    text = re.sub(r"\[(\d+)\]", lambda mark: shown([("x", PLAIN), (mark[1], RAISED)], set()), text)
    read = [
        (unicodedata.normalize("NFKC", figure), "" if figure.isascii() else "raised")
        for figure in FIGURE.findall(text)
    ]
    runs = [run for paragraph in document for run in paragraph if run[0][0].isdigit()]
    assert read == [(figure, style) for figure, style in runs if style in ("", "raised")]


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    ("runs", "text"),
    [
        ([("is ", ""), ("800", "struck"), ("900", ""), (" pounds", "")], "is 900 pounds"),
        ([("is 1,", ""), ("8", "hidden"), ("900 pounds", "")], "is 1,900 pounds"),
        ([("holds 10", ""), ("6", "raised"), (" cells", "")], "holds 10⁶ cells"),
        ([("is 20 m", ""), ("2", "raised"), (", in all", "")], "is 20 m², in all"),
        ([("was 48", ""), ("2", "raised"), (" wells", "")], "was 48 ² wells"),
        ([("was 48.", ""), ("2", "raised"), (" Next", "")], "was 48.[2] Next"),
        ([("on 21", ""), ("st", "raised"), (" May", "")], "on 21st May"),
        ([("is 101", ""), ("2", "lowered"), (" exactly", "")], "is 101₂ exactly"),
        ([("is 50 ", ""), ("m", "symbol"), ("g daily", "")], "is 50 μg daily"),
    ],
)
def test_styled_text_reads_as_the_page_shows_it(tmp_path, suffix, runs, text):
    path = write_styled(tmp_path / f"a{suffix}", [[("It ", ""), *runs]])
    assert [each.replace("µ", "μ") for each in texts_of(path)] == [f"It {text}"]


@pytest.mark.parametrize("suffix", WRITERS)
def test_the_report_says_that_text_was_struck_out(tmp_path, suffix):
    path = write_styled(tmp_path / f"a{suffix}", [[("It is ", ""), ("80", "struck"), ("9.", "")]])
    assert notices_of(path) == ["Left out: struck-out text."]


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        ([("12", PLAIN), (" and ", Style(struck=True)), ("34", PLAIN)], "12 34"),
        ([("3 × 10", PLAIN), ("-1", RAISED), ("2", RAISED)], "3 × 10⁻¹²"),
        ([("10", PLAIN), ("1.5", RAISED)], "10^(1.5)"),
        ([("£10", PLAIN), ("3", RAISED)], "£10 ³"),
        ([("48", PLAIN), ("2", Style(shift=1, is_note_mark=True))], "48[2]"),
        ([("2", RAISED), ("48 were dry", PLAIN)], "² 48 were dry"),
        ([("CO", PLAIN), ("2", LOWERED)], "CO2"),
        ([("log", PLAIN), ("10", LOWERED), ("5", PLAIN)], "log₁₀5"),
        ([("48", RAISED)], "48"),
        ([("\uf0b3\uf0b1W", Style(font="symbol"))], "≥±Ω"),
        ([("\uf0a7 50 \uf06dg", PLAIN)], "• 50 μg"),
        ([("\uf0fe", Style(font="wingdings")), ("Yes ☐ No", PLAIN)], " [selected] Yes [ ] No"),
    ],
)
def test_runs_become_text(runs, text):
    assert shown(runs, Omissions()) == text
