"""What a chat model may write of a table, and what is made of it."""

from types import SimpleNamespace

import numpy as np
import pytest

from citewell.core.generation import constrained
from citewell.core.progress import SILENT
from citewell.core.tables.planning import choosing
from citewell.core.tables.planning.describing import Choice
from tests.fakes.tables import BANK, METER, ORDERS, dataset

OUT = 'SELECT SUM("Money out") FROM t'
COUNT = "SELECT COUNT(*) FROM t"
BY_N = 'FROM t GROUP BY "Customer" ORDER BY n DESC LIMIT 1'
PAID_BY = """SELECT SUM("Money out") FROM t WHERE "Category" = '{}'"""


def attempt(lines, question, reply):
    return choosing.attempt(dataset(*lines), question, lambda *_: Choice(reply))


@pytest.mark.parametrize(
    ("lines", "question", "reply", "expected"),
    [
        (BANK, "What did petrol cost?", PAID_BY.format("fuel"), "48"),
        (BANK, "What did meals cost from January to February?", PAID_BY.format("Food"), "165.40"),
        (BANK, "What did the grocer set me back?", OUT, "185.40"),
        (BANK, "What did I have in March?", 'SELECT SUM("Balance") FROM t', "3366.60"),
        (BANK, "Gap?", f"SELECT ({PAID_BY.format('Food')}) - ({PAID_BY.format('Fuel')})", "137.40"),
        (BANK, "How many times did I shop at the grocer?", OUT, "3"),
        (ORDERS, "How many deals did Ash do?", f"""{COUNT} WHERE "Paid" = 'yes'""", "3"),
        (ORDERS, "Turnover?", 'SELECT SUM("Unit price" * "Qty") FROM t', "£287"),
        (ORDERS, "Who is keenest?", f'SELECT "Customer", SUM("Qty") AS n {BY_N}', "Ash: 6"),
        (METER, "Consumption?", 'SELECT MAX("Reading") - MIN("Reading") FROM t', "800"),
        (
            ORDERS,
            "Who is our keenest buyer?",
            'SELECT "Customer" FROM t GROUP BY "Customer" ORDER BY SUM("Qty") DESC LIMIT 1',
            "Ash",
        ),
        (
            ORDERS,
            "Who beat Birch's price?",
            """SELECT "Customer" FROM t WHERE "Unit price" > (SELECT "Unit price" FROM t """
            """WHERE "Customer" = 'Birch')""",
            "Ash, Cedar",
        ),
    ],
)
def test_a_reply_becomes_a_typed_query_with_the_questions_own_conditions(
    lines, question, reply, expected
):
    assert attempt(lines, question, reply).figure.text == expected


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("What did it come to?", ""),
        ("What did it come to?", "NONE"),
        ("What did it come to?", "DELETE FROM t"),
        ("What did it come to?", f"{OUT}; DROP TABLE t"),
        ("What did it come to?", 'SELECT SUM("Amount") FROM t'),
        ("What did it come to?", 'SELECT SUM("Payee") FROM t'),
        ("What did it come to?", f'{OUT} WHERE "Money out" > 77'),
        ("What did the summer cost?", f"""{OUT} WHERE "Date" = '2026-02'"""),
        ("What did flights cost?", PAID_BY.format("Flights")),
        ("What did I spend on flights?", OUT),
        ("What did Zorg cost?", OUT),
        ("What did I splurge by category?", OUT),
    ],
)
def test_a_reply_that_leaves_the_table_or_drops_part_of_the_question_gives_no_figure(
    question, reply
):
    assert attempt(BANK, question, reply).figure is None


@pytest.mark.parametrize(
    ("lines", "question", "reply"),
    [
        (
            ORDERS,
            "How many units were booked?",
            """SELECT SUM("Qty") FROM t WHERE "Paid" = 'yes'""",
        ),
        (ORDERS, "How many lamps did we sell?", f"""{COUNT} WHERE "Customer" = 'Birch'"""),
        (ORDERS, "What is the wholesale price?", 'SELECT "Product" FROM t'),
        (BANK, "How many nights did the landlord give?", f"""{OUT} WHERE "Category" = 'Rent'"""),
        (BANK, "What did Netflix get?", """SELECT SUM("Net") FROM t WHERE "Category" = 'Fuel'"""),
    ],
)
def test_a_reply_that_answers_another_question_gives_no_figure(lines, question, reply):
    assert attempt(lines, question, reply).figure is None


class _Speller:
    """A generator of one character a token, which wants to write its own text."""

    end_token = 0

    def __init__(self, wanted):
        self._wanted, self._place = wanted, 0

    def text(self, tokens):
        return "".join(map(chr, tokens))

    def windows(self, prompt, message):
        return [[]]

    def read(self, prompt, passages, progress):
        return SimpleNamespace(decoder=lambda *_: self)

    def step(self):
        log_probs = np.full((1, 128), -20.0)
        log_probs[0, [ord(each) for each in "uel'\0"]] = -9.0
        log_probs[0, ord(self._wanted[self._place : self._place + 1] or "\0")] = -0.1
        return log_probs

    def extend(self, parents, tokens):
        self._place += 1


@pytest.mark.parametrize(("wanted", "surprise"), [("Fuel", 0.1), ("Fizz", 9.0)])
def test_a_model_is_held_to_the_tables_values_and_its_reluctance_is_measured(wanted, surprise):
    replies = []

    def choose(message, allows):
        speller = _Speller(PAID_BY.format(wanted))
        replies.append(constrained.reply(speller, "", message, allows, 99, SILENT))
        return Choice(replies[0].text, replies[0].surprise, replies[0].forced)

    found = choosing.attempt(dataset(*BANK), "What did petrol cost?", choose)
    assert (replies[0].text, replies[0].surprise) == (PAID_BY.format("Fuel"), surprise)
    assert (found.figure is not None) == (wanted == "Fuel")


def test_names_that_tie_for_the_most_entries_are_all_given():
    lines = ("Date|Shop|Amount", "2026-01-02|Ash|£5", "2026-01-03|Oak|£7", "2026-01-09|Ash|£2")
    lines += ("2026-01-12|Oak|£1", "2026-01-13|Elm|£9")
    reply = 'SELECT "Shop" FROM t GROUP BY "Shop" ORDER BY COUNT(*) DESC LIMIT 1'
    assert attempt(lines, "Where do I go most often?", reply).figure.text == "Ash, Oak"
