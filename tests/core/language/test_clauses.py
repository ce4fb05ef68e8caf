import pytest

from citewell.core.language import clauses


def test_every_added_clause_is_cut_off():
    sentence = "The pipe leaked, flooding the whole basement floor, and the pool was closed."
    assert clauses.without_additions(sentence) == "The pipe leaked."


def test_an_opening_stays_with_the_main_clause():
    sentence = "In May, the pipe leaked, and the pool was closed."
    assert clauses.without_additions(sentence) == "In May, the pipe leaked."


@pytest.mark.parametrize(
    "sentence",
    [
        "The pool was closed.",
        "The pool is open, unless the water is too cold.",
        "The pool is open, but only on weekday mornings.",
        "The pool is open, depending on the weather that day.",
        "The pool is open, providing a lifeguard is there.",
        "If the pipe leaks, calling the plumber is your job.",
        "Staff at the pool, working on the night shift, are paid more.",
        "Bring a towel, a cap, and a coin for the locker.",
        "The pool is open, something that few people know.",
    ],
)
def test_a_condition_a_list_or_the_main_clause_is_never_cut(sentence):
    assert clauses.without_additions(sentence) == sentence
