from decimal import Decimal

import pytest

from citewell.core.records.queries import Query
from citewell.core.tables import querying
from tests.fakes.tables import dataset, table

DATED = "Date|Payee|Amount", "2026-03-02|Garage|20", "2026-03-09|Baker|40"


def restating(*lines):
    return [number for number, row in enumerate(table(*lines).rows) if row.restates]


@pytest.mark.parametrize(
    "last",
    [
        "Total||60",
        "|Total|61",
        "||60",
        "|March|60",
        "|Sum of the above|60",
        "2026-03-31|Total for March|60",
        "2026-03-31|Total|60",
        "2026-03-31|Balance carried forward|60",
        "2026-03-31|Closing balance|560",
    ],
)
def test_a_row_that_restates_others_is_no_entry(last):
    assert restating(*DATED, last) == [2]


@pytest.mark.parametrize(
    "last",
    [
        "2026-03-12|Total Energies|60",
        "2026-03-12|Total|35",
        "2026-03-12|Grocer|60",
        "2026-03-12||60",
        "2026-03-12|Balance Physio|60",
        "|Grocer|15",
    ],
)
def test_a_name_or_a_chance_sum_alone_makes_no_total(last):
    assert restating(*DATED, last) == []


def test_a_closing_row_is_told_by_filling_both_sides_in_any_language():
    rows = "2026-03-02|Loon||90", "2026-03-03|Bakker|7|", "2026-03-04|Huur|50|"
    assert restating("Datum|Naam|Af|Bij", *rows, "2026-03-31|Slot|57|90") == [3]


def test_a_blank_label_is_filled_only_where_subtotals_show_an_outline():
    rows = "North|Tea|1", "|Jam|2", "|Total|3", "South|Tea|4", "|Jam|5", "|Total|9"
    outline = dataset("Area|Item|Sold", *rows)
    assert outline.fields[0].values == ["North", "North", "South", "South"]
    plain = dataset("Voucher|Item|Sold", *(row for row in rows if "Total" not in row))
    assert plain.fields[0].values == ["North", None, "South", None]
    assert querying.figure(plain, Query("total", "Sold", group="Voucher")).obstacles


@pytest.mark.parametrize("day", ["2026-01-05|", ""])
def test_a_long_total_is_exact_when_a_tenth_of_the_payees_start_with_total(day):
    amounts = [Decimal(n * 7919 % 9973 + 1).scaleb(-2) for n in range(5000)]
    names = ["Grocer"] * 9 + ["Total Energies"]
    rows = (f"{day}{names[n % 10]}|{amount}" for n, amount in enumerate(amounts))
    data = dataset(f"{'Date|' * bool(day)}Payee|Amount", *rows)
    assert querying.figure(data, Query("total", "Amount")).text == f"{sum(amounts):,}"
