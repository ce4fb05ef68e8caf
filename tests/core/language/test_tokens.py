import pytest

from citewell.core.language import tokens


@pytest.mark.parametrize(
    ("question", "text"),
    [("company policy", "compare police"), ("interest", "internet"), ("1200", "12000")],
)
def test_words_that_only_start_alike_do_not_match(question, text):
    assert tokens.coverage(question, text) == 0


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("What are the fees?", "The fee is £4."),
        ("our company's policies", "Company policy"),
        ("cafés", "The CAFE"),
        ("How many PCs?", "One PC each"),
        ("Why won’t it start?", "It will not be started."),
        ("東京", "東京都の人口"),
    ],
)
def test_forms_of_one_word_match(question, text):
    assert tokens.coverage(question, text) == 1


def test_a_word_that_a_rule_turns_on_is_not_a_stop_word():
    said = "I'm told we can't take time off before June, but who won?"
    expected = ["told", "not", "take", "time", "off", "before", "june", "won"]
    assert tokens.telling_words(said) == expected


def test_a_question_of_stop_words_is_covered_by_nothing():
    assert tokens.coverage("What is it?", "What it is.") == 0
