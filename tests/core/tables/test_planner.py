"""Matching a question's words to a table, with no model."""

from datetime import date

import pytest

from citewell.core.language import periods
from citewell.core.tables.planning import matching
from tests.fakes.tables import BANK, METER, ORDERS, STOCK, TRIP, dataset

WIDE = "Item|Jan|Feb|Mar|Total", "Heat|10|20|30|60", "Light|1|2|4|7", "Total|11|22|34|67"
GIFTS = "Date|Donor|Method|Gift", *["2026-01-03|Ann|Card|£5"] * 2, "2026-01-09|Sue|Cash|£50"
POSTED = (
    "Order ID|Item|Quantity|Unit price|Shipping|Status",
    "7001|Mug|2|6.00|3.00|Shipped",
    "7001|Bowl|1|9.00|3.00|Shipped",
    "7002|Mug|4|6.00|3.00|Held",
)
BILLED = "Item|Qty|Unit price|Amount", "Mug|2|£6|£12", "Bowl|1|£9|£9", "Mug|4|£6|£24"
CARD = (
    "Date|Details|Amount",
    "2026-01-03|Grocer|45.10",
    "2026-01-09|Cinema|20.00",
    "2026-01-20|Payment received|-300.00",
)
LETTINGS = "Date|Type|Amount", "2026-01-03|Rent received|900", "2026-01-09|Repair|120"
WEIGHTS = (
    "Date|Weight (kg)",
    *(f"2026-{each}" for each in ("01-01|82.1", "01-08|81.4", "02-01|80.9", "02-08|81.0")),
)
HOUSEHOLD = (
    "Item|Jan|Feb|Mar",
    "Salary|200|200|210",
    "Rent|80|80|80",
    "Food|21|19|23",
    "Total spending|101|99|103",
    "Left over|99|101|107",
)
POTS = (
    "Date|Account|Deposit|Balance",
    "2026-01-03|Car|50|550",
    "2026-01-09|Home|70|970",
    "2026-01-19|Home|5|975",
    "2026-02-02|Home|15|990",
    "2026-02-09|Home|10|1000",
    "2026-03-01|Car|10|560",
)
SHIFTS = (
    "Date|Day|Name|Hours|Rate",
    "2026-03-02|Monday|April Shaw|4|£20",
    "2026-03-09|Monday|April Shaw|6|£20",
    "2026-04-07|Tuesday|Lee Tran|8|£25",
)
DEALS = "Date|Action|Shares|Price|Fee", "2026-01-05|Buy|40|£9|£5", "2026-02-05|Sell|10|£8|£5"
CLUB = "Date|Type|Amount", "2026-01-05|Income|£100", "2026-01-09|Expense|£40"
ROOMS = "Room|Team|Seats", "A|IT|4", "B|IT|6", "A|Sales|9"


@pytest.fixture(autouse=True)
def _today(monkeypatch):
    monkeypatch.setattr(periods, "today", lambda: date(2026, 4, 15))


def attempt(lines, question):
    return matching.attempt(dataset(*lines), question, frozenset())


@pytest.mark.parametrize(
    ("lines", "question", "expected"),
    [
        (BANK, "How much did I spend in January?", "1,005.30"),
        (BANK, "How much was I paid in January?", "2,000"),
        (BANK, "How much did I pay in February?", "108.10"),
        (BANK, "How much came in?", "4,000"),
        (BANK, "My balance in February", "3386.60"),
        (BANK, "What was my balance on 25 January?", "1494.70"),
        (BANK, "How much did I spend at the grocer from January to March?", "185.40"),
        (BANK, "Spending on food Jan-Feb", "165.40"),
        (BANK, "Spending on food in January or March", "125.30"),
        (BANK, "How much did I spend on fuel or at the grocer?", "233.40"),
        (BANK, "How much did I spend, excluding rent and fuel?", "185.40"),
        (BANK, "How much did I spend last month?", "20"),
        (BANK, "How much did I spend in Q1?", "1,133.40"),
        (BANK, "Spending by category", "Rent: 1,800; Food: 185.40; Fuel: 48"),
        (BANK, "In which month did I spend the most?", "January 2026"),
        (BANK, "How many payments were over £100?", "3"),
        (BANK, "How much more did I spend in January than in February?", "897.20"),
        (BANK, "How much did my balance change in February?", "1,891.90"),
        (BANK, "When did I last pay the grocer?", "2026-03-09"),
        (BANK, "What percentage of spending was rent?", "88.52%"),
        (BANK, "Were there any payments over 1000?", "no"),
        (ORDERS, "How many orders?", "4"),
        (ORDERS, "How many orders this year?", "3"),
        (ORDERS, "How many orders are paid?", "2"),
        (ORDERS, "How much is unpaid?", "£190"),
        (ORDERS, "How many kettles did we sell?", "8"),
        (ORDERS, "What is the total for order 1001?", "£75"),
        (ORDERS, "What is the average order value?", "£71.75"),
        (STOCK, "How many bolts are in stock?", "25"),
        (STOCK, "What was the total stock in January?", "55"),
        (METER, "How much did we use in February?", "280"),
        (TRIP, "How much did taxis cost?", "€12; ¥1,500"),
        (TRIP, "How much did I spend in euros?", "€102"),
        (WIDE, "What is the total for heat from February to March?", "50"),
        (WIDE, "What is the total?", "67"),
        (POSTED, "What was the total revenue?", "45"),
        (POSTED, "How many orders were shipped?", "1"),
        (POSTED, "How many sales did we make?", "2"),
        (CARD, "How much did I spend in January?", "65.10"),
        (LETTINGS, "How much did I spend?", "120"),
        (WEIGHTS, "What was my weight in January?", "81.4 kg"),
        (HOUSEHOLD, "How much did I spend in February?", "99"),
        ((*BANK, "2026-04-02|Tiles 3 U|Home|-7.00|"), "Total of the 3 grocer payments", "185.40"),
        (GIFTS, "Who gave the most?", "Sue"),
        (TRIP, "How many euros did I spend?", "€102"),
        (POTS, "What was the total balance in February?", "1,550"),
        (SHIFTS, "How many hours did April work?", "10"),
        (SHIFTS, "How many hours in April?", "8"),
        (SHIFTS, "How many days had over 3 hours?", "3"),
        (DEALS, "How many shares did I buy?", "40"),
        (("Client|Net|Gross", "Ash|100|120", "Birch|50|60"), "What is the total?", "180"),
        (CLUB, "What is our net income?", "£60"),
        (CLUB, "What is income minus expenses?", "£60"),
        (CLUB, "What were our expenses?", "£40"),
        (("Flat|Rent", "1A|800", "2B|900", "1A|800"), "How many flats are there?", "2"),
        (DEALS, "What were the total fees?", "£10"),
        (WIDE, "What was the highest monthly total?", "March: 34"),
        (ORDERS, "How many items were in order 1001?", "3"),
        (ORDERS, "How much is a kettle?", "£20, £22"),
        (ORDERS, "How much did I charge for kettles?", "£162"),
        (ORDERS, "How much is order 1001?", "£75"),
        (POSTED, "What do I charge for a mug?", "6.00"),
        (BILLED, "How much is a mug?", "£6"),
        (ROOMS, "Total seats in room A", "13"),
        (ROOMS, "How many seats does IT have?", "10"),
    ],
)
def test_every_word_is_put_to_use(lines, question, expected):
    found = attempt(lines, question)
    assert (found.figure and found.figure.text, found.unmatched) == (expected, ())


@pytest.mark.parametrize(
    ("lines", "question"),
    [
        (BANK, "How much did I spend on holidays?"),
        (BANK, "How much did I spend at weekends?"),
        (BANK, "How much did I spend last year?"),
        (BANK, "How much did I spend in dollars?"),
        (BANK, "How much did I have in March?"),
        (BANK, "What was my opening balance?"),
        (BANK, "How much did I spend in the first week of January?"),
        (ORDERS, "How many kettles were returned?"),
        (ORDERS, "How much are kettles?"),
        (BILLED, "How much do we charge for mugs?"),
        (SHIFTS, "What does April Shaw charge?"),
        (ORDERS, "What is the total for each shop?"),
        (ORDERS, "How much is still to be paid?"),
        (ORDERS, "How much do they still have to pay?"),
        (ORDERS, "How many orders were over £60?"),
        (BANK, "What did I spend the most on?"),
        (BANK, "What did I spend on food in March and on rent in January?"),
        (BANK, "What is the monthly rent?"),
        (BANK, "How much is the rent?"),
        (("Date|Gas", *METER[1:], "2026-05-01|5900", "2026-06-01|5990"), "How much gas in March?"),
        (METER, "In which month did we use the most?"),
        (METER, "What is the average reading?"),
        (BANK, "What did I buy on 11 February?"),
        (BANK, "Did my balance go below 2000?"),
        (ORDERS, "How many orders had kettles and lamps?"),
        (ORDERS, "How many customers ordered more than 3 times?"),
        (("Sponsor|Pledged|Collected", "Ann|£5|£5", "Bo|£9|"), "How many sponsors have paid?"),
        (STOCK, "How many bolts did we sell?"),
        (SHIFTS, "How much time was spent by Lee?"),
        (DEALS, "How many shares do I have?"),
        (("Date|Details|Cost", "2026-01-03|Badges|£25"), "How many badges did we buy?"),
        (ROOMS, "Total seats in March"),
        (("Team|Goals home|Goals away", "Ash|4|1", "Oak|2|6"), "What are the goals of Oak?"),
        (GIFTS, "How many people gave by card?"),
        (("Team|Goals", "Ash|4", "Oak|2", "Elm|7"), "Does Ash have more or less goals than Oak?"),
        (("Date|Expense", "2025-03-01|5", "2026-03-01|7"), "What did I spend in March?"),
        (("Date|Expense", "2026-03-01|5", "2026-03-02|7"), "How much did I earn?"),
    ],
)
def test_nothing_is_claimed_for_a_question_that_the_table_does_not_settle(lines, question):
    found = attempt(lines, question)
    assert found.figure is None or found.unmatched
