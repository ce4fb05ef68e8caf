"""One ledger, written in many layouts, gives the same totals."""

import csv
import io
import random
from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby

import pytest

from citewell.core.ingest import batch
from citewell.core.tables.catalogue import Catalogue
from citewell.core.tables.planning import matching

pytestmark = pytest.mark.usefixtures("no_child_parser")

PAYEES = ["Total Energies", "Baker", "Smith, Sons", "Balance Physio"]
# Each gives its columns' names, and the cells for an amount that is negative if it went out.
SIDES = [
    (["Amount"], lambda n, spell: [spell(n)]),
    (["Amount"], lambda n, spell: [spell(n) if n > 0 else f"({spell(-n)})"]),
    (["Amount"], lambda n, spell: [f"{spell(abs(n))} {'CR' if n > 0 else 'DR'}"]),
    (["Amount"], lambda n, spell: [f"{spell(abs(n))}{' CR' * (n > 0)}"]),
    (["Debit", "Credit"], lambda n, spell: [spell(-n) * (n < 0), spell(n) * (n > 0)]),
    (["Paid in", "Paid out"], lambda n, spell: [spell(n) * (n > 0), spell(n) * (n < 0)]),
    (["Type", "Value"], lambda n, spell: ["Income" if n > 0 else "Expense", spell(abs(n))]),
]
SPELLINGS = [
    "{:.2f}".format,
    "£{:,.2f}".format,
    lambda n: f"{n:,.2f}".translate(str.maketrans(",.", ".,")),
]
DAYS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%d.%m.%y"]


def entries(chance):
    """Three months of days, payees and amounts. Every month has a day past its twelfth."""
    days = [date(2026, 1, 1) + timedelta(3 * n + chance.randrange(3)) for n in range(30)]
    return [
        (day, "Employer", Decimal(1800))
        if n % 10 == 0
        else (day, PAYEES[n % 4], -Decimal(chance.randrange(1, 12) * 505).scaleb(-2))
        for n, day in enumerate(days)
    ]


def files(ledger, chance):
    (names, cells), spell, day = (chance.choice(each) for each in (SIDES, SPELLINGS, DAYS))
    has_balance, has_totals, is_split, is_reversed, shouts = (
        chance.random() < 0.5 for _ in range(5)
    )
    header = ["Date", "Payee", *names, *["Balance"] * has_balance]
    months, balance = [], Decimal(700)
    for _, own in groupby(ledger, lambda entry: entry[0].month):
        rows, start = [], balance
        for when, payee, amount in own:
            balance += amount
            name = payee.upper() if shouts and when.day % 2 else payee
            rows.append([when.strftime(day), name, *cells(amount, spell), spell(balance)])
        total = ["", "Total", *cells(balance - start, spell), ""]
        months.append([*rows[:: -1 if is_reversed else 1], *[total] * has_totals])
    whole = [row for rows in months[:: -1 if is_reversed else 1] for row in rows]
    separator, title = chance.choice(",;\t"), chance.choice([[], [["Current account"], []]])
    for number, rows in enumerate(months if is_split else [whole]):
        text = io.StringIO()
        lines = [*title, header, *(row[: len(header)] for row in rows)]
        csv.writer(text, delimiter=separator, lineterminator="\n").writerows(lines)
        yield f"statement {number}.csv", text.getvalue()


@pytest.mark.parametrize("seed", range(40))
def test_a_ledger_gives_the_same_totals_in_any_layout(shelf, seed):
    chance = random.Random(seed)
    ledger = entries(chance)
    list(batch.add(shelf.kb, [shelf.write(*each) for each in files(ledger, chance)]))
    (data,) = Catalogue(shelf.kb).each()

    def answer(question):
        found = matching.attempt(data, question, frozenset())
        assert not found.unmatched
        return Decimal(found.figure.text.replace(",", "").lstrip("£"))

    spent = [(day.month, payee, -amount) for day, payee, amount in ledger if amount < 0]
    assert answer("How much did I spend?") == sum(each[2] for each in spent)
    assert answer("How much did I spend in February?") == sum(e[2] for e in spent if e[0] == 2)
    assert answer("What did I pay Total Energies?") == sum(e[2] for e in spent if e[1] == PAYEES[0])
    assert answer("How much did I receive from January to March?") == 5400
    assert answer("How many transactions were there?") == len(ledger)
