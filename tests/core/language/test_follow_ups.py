import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citewell.core.language.follow_ups import understand
from citewell.core.records.questions import Turn


@pytest.mark.parametrize(
    ("first", "answer", "then", "understood"),
    [
        ("When does the lease begin?", "2024", "and when does it end?", "When does the lease end?"),
        ("Does the lease allow pets?", "yes", "When does it end?", "When does the lease end?"),
        ("How often is the boiler serviced?", None, "Who services it?", "Who services the boiler?"),
        ("How much is the deposit?", "£9", "When is it returned?", "When is the deposit returned?"),
        ("What is the capital of Peru?", "Lima", "and its currency?", "What is Peru's currency?"),
        (
            "Who wrote Middlemarch?",
            "George Eliot",
            "When was she born?",
            "When was George Eliot born?",
        ),
        (
            "Who wrote Middlemarch?",
            "George Eliot",
            "When was it published?",
            "When was Middlemarch published?",
        ),
        ("Who owns the flat?", "Ann Lee", "What is her address?", "What is Ann Lee's address?"),
        ("Who sent the letter?", "Ann", "When did she send it?", "When did Ann send the letter?"),
        ("What's the rent?", "£9", "When is it due?", "When is the rent due?"),
        ("When is recycling collected?", None, "What about glass?", "When is glass collected?"),
        ("What was the revenue in 2020?", None, "and in 2021?", "What was the revenue in 2021?"),
        ("What was the revenue in 2020?", None, "and 2021?", "What was the revenue in 2021?"),
        ("When is the meeting held?", "June", "Where?", "Where is the meeting held?"),
        ("When must I return the keys?", None, "Who gets them?", "Who gets the keys?"),
    ],
)
def test_a_follow_up_comes_to_stand_alone(first, answer, then, understood):
    assert understand(then, Turn(first, answer)) == understood


@pytest.mark.parametrize(
    "question",
    [
        "Who services the boiler?",
        "And who services the boiler?",
        "Why does the boiler lose its pressure?",
        "What is melatonin, and how does it work?",
        "How long does it take to renew a passport?",
        "Who runs the IT department?",
        "How many beds are there?",
        "When was he born?",  # The last turn names nobody.
        "Is it possible to sublet?",
        "Is it OK for me to paint?",
        "Where is it? It is important to know.",
        "What about if I leave early?",
        "What kind of sports does it offer for children, adults and seniors?",
        "Wann endet der Vertrag?",
        "and",
    ],
)
def test_a_question_that_needs_nothing_is_left_alone(question):
    assert understand(question, Turn("Who signed the lease?")) == question


@pytest.mark.parametrize(
    "first",
    ["When was it built?", "Which is the most popular?", "Is insurance part of a programme?"],
)
def test_a_turn_with_no_plain_subject_gives_none(first):
    assert understand("How does it work?", Turn(first)) == "How does it work?"


_WORDS = "and what about it its her the of in is does who when there that Lease 2020 's ? , \\1 ("
_TEXTS = st.lists(st.sampled_from(_WORDS.split()), max_size=7).map(" ".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(_TEXTS, _TEXTS, st.none() | _TEXTS)
def test_it_never_fails_and_invents_no_word(first, then, answer):
    def words(text):
        return set(re.findall(r"\w+", text.lower()))

    known = words(f"{first} {then} {answer} what is in s")
    assert words(understand(then, Turn(first, answer))) <= known
