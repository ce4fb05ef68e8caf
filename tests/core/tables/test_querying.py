"""Typed queries: their figures, their words, and SQL that gives the same."""

import sqlite3
from contextlib import closing

import pytest

from citewell.core.errors import CitewellError
from citewell.core.records import queries
from citewell.core.records.queries import Filter, Query, Versus
from citewell.core.tables import checking, filtering, querying, running, sql
from tests.fakes.tables import BANK, ORDERS, STOCK, TRIP, dataset

FOOD, JANUARY = Filter("category", values=("food",)), Filter("Date", values=("2026-01",))
RENT = Filter("Category", values=("Rent",))
CASES = [
    (BANK, Query("total", "Money out", (JANUARY,)), "1,005.30"),
    (BANK, Query("total", "Net"), "1,966.60"),
    (BANK, Query("total", "Balance", (Filter("Date", values=("--02",)),)), "3386.60"),
    (BANK, Query("count", filters=((FOOD, JANUARY),)), "5"),
    (BANK, Query("count", filters=(Filter("Payee", "contains", ("energy",), True),)), "7"),
    (BANK, Query("count", filters=(Filter("Date", "between", ("--04", "--01")),)), "4"),
    (BANK, Query("distinct", "Payee"), "4"),
    (BANK, Query("average_per", "Money out", (FOOD,), "Date", "month"), "61.80"),
    (BANK, Query("total", "Money in", group="Date", period="quarter"), "Q1 2026: 4,000"),
    (BANK, Query("total", "Money out", order="ascending", by="Money out", limit=2), "68"),
    (BANK, Query("total", "Money out", (FOOD,), versus=Versus("percentage", (RENT,))), "10.3%"),
    (ORDERS, Query("total", "Qty × Unit price", (Filter("Paid", values=("n",)),)), "£190"),
    (ORDERS, Query("total", "Qty", group="Product"), "Kettle: 8; Lamp: 4"),
    (ORDERS, Query("list", "Customer", (Filter("Order", values=(1002,)),), step=1), "Ash"),
    (STOCK, Query("total", "Stock"), "85"),
    (TRIP, Query("total", "Cost"), "€102; ¥1,500"),
]


@pytest.mark.parametrize(("lines", "query", "expected"), CASES)
def test_a_query_gives_its_figure(lines, query, expected):
    assert querying.figure(dataset(*lines), query).text == expected


@pytest.mark.parametrize(("lines", "query", "_"), CASES)
def test_the_sql_that_is_shown_gives_the_same_figures_in_sqlite(lines, query, _):
    data = dataset(*lines)
    query = checking.checked(data, query)
    with closing(sqlite3.connect(":memory:")) as db:
        db.create_function("has_words", 2, filtering.holds_words)
        names = (f"{sql.quoted(each.name)} COLLATE NOCASE" for each in data.fields)
        db.execute(f"CREATE TABLE t ({', '.join(names)})")
        rows = zip(*(each.values for each in data.fields), strict=True)
        db.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(data.fields))})", rows)
        theirs = [row[-1] for row in db.execute(sql.of(data, query)) if row[-1] is not None]
    ours = [
        r.value if isinstance(r.value, str) else float(r.value) for r in running.run(data, query)
    ]
    assert sorted(ours) == pytest.approx(sorted(theirs))


def test_the_words_are_made_from_the_query():
    figure = querying.figure(dataset(*BANK), Query("total", "money out", (JANUARY, (FOOD, RENT))))
    assert figure.label == "Money out, January 2026, food or Rent"
    assert figure.operation == (
        "Total of Money out where Date is January 2026 and either Category is food or Category "
        "is Rent"
    )


def test_the_latest_balance_is_the_same_when_the_file_has_the_latest_first():
    data = dataset(BANK[0], *BANK[:0:-1])
    figure = querying.figure(
        data, Query("total", "Balance", (Filter("Date", values=("2026-02",)),))
    )
    assert (figure.label, figure.text) == ("Latest Balance, February 2026", "3386.60")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"operation": "total", "measure": "Order"}', "Order is an identifier"),
        ('{"operation": "total", "measure": "Unit price"}', "Unit price is a rate"),
        ('{"operation": "total", "measure": "Cost"}', "Its columns are Order, Date"),
        ('{"operation": "total"}', "needs a measure"),
        ('{"operation": "count", "filter": []}', "unknown field `filter`"),
        ('{"operation": "count", "limit": 2}', "need an order"),
        ('{"operation": "count", "filters": [[]]}', "is empty"),
        ('{"operation": "count", "filters": [{"column": "Qty"}]}', "at least one value"),
        (
            '{"operation": "count", "filters": [{"column": "Qty", "values": ["x"]}]}',
            "holds numbers",
        ),
        ('{"operation": "count", "filters": [{"column": "Date", "values": ["x"]}]}', "holds dates"),
        ("SELECT 1", "Write it as JSON"),
    ],
)
def test_a_query_that_makes_no_sense_is_refused_with_the_cause(text, message):
    with pytest.raises(CitewellError, match=message):
        querying.figure(dataset(*ORDERS), queries.from_json(text))
