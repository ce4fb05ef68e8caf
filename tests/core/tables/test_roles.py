import pytest

from tests.fakes.tables import BANK, ORDERS, TRIP, dataset


def roles(*lines, **corrections):
    return {field.name: field.role for field in dataset(*lines, **corrections).fields}


def test_each_column_of_an_order_book_has_its_role():
    assert roles(*ORDERS) == {
        "Order": "identifier",
        "Date": "date",
        "Customer": "label",
        "Product": "label",
        "Qty": "amount",
        "Unit price": "rate",
        "Paid": "flag",
        "Qty × Unit price": "amount",
    }
    assert roles(*TRIP)["Currency"] == "currency"


@pytest.mark.parametrize("order", [1, -1])
def test_a_running_balance_is_a_level_whatever_it_is_called(order):
    lines = BANK[0].replace("Balance", "Stand"), *BANK[1:][::order]
    assert roles(*lines)["Stand"] == "level"


def test_a_meter_is_told_by_how_it_rises():
    readings = (f"2026-0{n}-01|{9000 + 37 * n * n}|{20 * n * n}" for n in range(1, 8))
    assert list(roles("Date|Gas|Visitors", *readings).values()) == ["date", "level", "amount"]


def test_what_is_left_of_each_invoice_adds_up_though_it_is_called_a_balance():
    rows = "A|100|40|60", "B|75|0|75", "C|30|30|0", "D|210|10|200"
    assert roles("Client|Billed|Received|Balance", *rows)["Balance"] == "amount"


def test_a_price_is_a_rate_only_beside_a_quantity():
    assert roles("Part|Price", "Nut|2.50", "Bolt|3.00")["Price"] == "amount"
    rows = "Nut|4|2.50|10.00", "Bolt|3|3.00|9.00"
    assert roles("Part|Boxes|Cost|Sum", *rows)["Cost"] == "rate"


def test_running_costs_add_up_and_a_running_total_does_not():
    costs = "Item|Jan|Feb|Mar", "Heat|10|20|30", "Light|1|2|4"
    assert roles(*costs, name="running costs.csv")["Amount"] == "amount"
    rows = "A|40|40", "B|75|115", "C|30|145", "D|210|355"
    assert roles("Job|Cost|So far", *rows)["So far"] == "level"


def test_a_correction_holds_unless_the_cells_forbid_it():
    found = roles(*ORDERS, Order="amount", Customer="amount")
    assert (found["Order"], found["Customer"]) == ("amount", "label")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["750", "1.5k", "3.2K"], [750, 1500, 3200]),
        (["240.00", "85.00 CR"], [240, -85]),
        (["10.00 DR", "85.00 CR"], [-10, 85]),
        (["5 m", "12 m"], [5, 12]),
    ],
)
def test_a_mark_after_a_figure_may_be_part_of_its_value(cells, numbers):
    assert dataset("A", *cells).fields[0].values == numbers
