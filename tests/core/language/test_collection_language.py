from decimal import Decimal

import pytest

from citewell.core.language import alignment, figures, predicates


@pytest.mark.parametrize(
    ("predicate", "question", "is_denied"),
    [
        ("have a break clause", "Does this document have a break clause?", False),
        ("are governed by Scots law", "is this document governed by Scots law?", False),
        ("don't allow pets", "Does this document allow pets?", True),
        ("aren't signed", "is this document signed?", True),
        ("without a guarantor", "Does this document have a guarantor?", True),
        ("did Ann sign", "did Ann sign?", False),
        ("can i sublet", "can i sublet?", False),
    ],
)
def test_what_is_asked_of_many_becomes_a_question_for_one(predicate, question, is_denied):
    assert predicates.as_question(predicate) == (question, is_denied)


@pytest.mark.parametrize(
    ("answers", "total"),
    [
        (["£81.40", "39.50"], "£120.90"),
        (["The total for May 2025 is £1,200.", "Paid on 3 June 2025: £40.00"], "£1,240.00"),
        (["1.200,50 €", "€99,50"], "€1,300.00"),
        (["900 pounds", "£100", "-£50"], "£950.00"),
        (["120 kWh", "80 kWh"], "200 kWh"),
        (["£10", "$10"], None),
        (["3 hours", "2 days"], None),
        (["£2 million", "£500"], None),
    ],
)
def test_answers_are_added_up_only_in_one_unit(answers, total):
    found = figures.in_one_unit(list(map(figures.only_one, answers)))
    assert (found and figures.spelt(found[0], sum(found[1], Decimal()))) == total


def test_a_sentence_with_two_amounts_gives_neither():
    assert figures.only_one("£40 was paid, and £12 is owed.") is None


def test_a_long_run_of_equal_lines_is_lined_up():
    old = ["Yes.", "No."] * 5000
    new = [*old[:4001], "Perhaps.", *old[4001:]]
    assert alignment.differences(old, new) == [(None, 4001)]
    assert alignment.differences(old, old[1:]) == [(0, None)]


def test_a_sentence_that_moves_is_one_change():
    assert alignment.differences(["A.", "B.", "C.", "D."], ["B.", "C.", "D.", "A."]) == [(0, 3)]
