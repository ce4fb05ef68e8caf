"""What is made of a writer's arithmetic, sound or not."""

import pytest

from citewell.core.tables.statements import written_arithmetic
from tests.fakes.tables import table

REPORT = table("|2026|2025", "Goods|$1,200|$1,000", "Services|300|(50)", scale="million")


def worked(reply, question="What?", sentences=()):
    return written_arithmetic.attempt(REPORT, question, sentences, lambda _: reply)


@pytest.mark.parametrize(
    ("reply", "question", "expected"),
    [
        ("300 - (-50)", "The change?", "350 million"),
        ("($1,200 + $1,000) / 2 = 1100", "The average?", "$1,100 million"),
        ("300 / 1200", "The ratio?", "0.25"),
        ("300 / 1200", "What percentage?", "25%"),
    ],
)
def test_arithmetic_is_worked_out_by_code_in_the_tables_unit(reply, question, expected):
    assert worked(reply, question).figure.text == expected


def test_arithmetic_is_told_in_the_names_of_its_cells():
    figure = worked("(300 - (-50)) / 1200 * 100").figure
    assert figure.operation == "([Services, 2026] − [Services, 2025]) ÷ [Goods, 2026] × 100"
    assert {row: [c.name for c in marked] for row, marked in figure.cells.items()} == {
        1: ["2026", "2025"],
        0: ["2026"],
    }


def test_a_number_may_come_from_a_sentence_that_was_shown():
    sentence = written_arithmetic.Sentence("Refunds were 75.", (7, 0, 16))
    assert worked("300 - 75", sentences=[sentence]).figure.quoted == [(7, 0, 16)]


@pytest.mark.parametrize(
    "reply",
    ["300 - 75", "350", "2 + 2", "300 / 0", "300 ** 1200", "__import__('os')", "", "(" * 300],
)
def test_invented_numbers_and_anything_but_arithmetic_give_no_figure(reply):
    assert worked(reply).figure is None
