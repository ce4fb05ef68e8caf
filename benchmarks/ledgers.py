"""Writes a set of invented ledgers, with training questions whose answers are computed.

    python benchmarks/ledgers.py FOLDER

The questions are model-written. Each is put as a person might type it, and not as the table would.
"""

import csv
import json
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from citewell.core.language import periods

Entry = dict[str, Any]
Asked = Iterator[tuple[str, object]]
"""Each question with its answer, which is None if the table has none."""

NAME = "own-ledgers"
YEAR = periods.today().year


class _Book:
    """One file's entries, and the ways to sum them up."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name, self.chance = folder, name, random.Random(name)
        self.entries: list[Entry] = []

    def days(self, count: int, start: date, span: int) -> list[date]:
        return sorted(start + timedelta(self.chance.randrange(span)) for _ in range(count))

    def money(self, low: int, high: int) -> Decimal:
        return Decimal(self.chance.randrange(low * 100, high * 100)).scaleb(-2)

    def save(self, rows: Iterable[Sequence[object]], separator: str = ",") -> None:
        with (self.folder / self.name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=separator).writerows(rows)

    def each(self, key: str, **tests: Any) -> list[Any]:
        """Give a column of the entries that pass. A test is a value, a set or a function."""

        def passes(value: object, test: Any) -> bool:
            return (
                test(value)
                if callable(test)
                else value in test
                if isinstance(test, set)
                else value == test
            )

        return [e[key] for e in self.entries if all(passes(e[k], t) for k, t in tests.items())]

    def total(self, key: str, **tests: Any) -> Any:
        return sum(self.each(key, **tests))

    def count(self, **tests: Any) -> int:
        return len(self.each(next(iter(self.entries[0])), **tests))

    def mean(self, key: str, **tests: Any) -> Any:
        return round(Decimal(self.total(key, **tests)) / self.count(**tests), 2)

    def top(self, group: str, key: str | None = None, **tests: Any) -> Any:
        totals = Counter(
            {
                g: self.total(key, **{group: g}, **tests)
                if key
                else self.count(**{group: g}, **tests)
                for g in self.each(group, **tests)
            }
        )
        return totals.most_common(1)[0][0]


def _boat_fund(book: _Book) -> Asked:
    kinds = {
        "Harbour Dues": "Mooring",
        "Total Marine": "Fuel",
        "SHELL MARINA": "Fuel",
        "Shell Marina": "Fuel",
        "Ropeworks": "Repairs",
        "The Galley": "Food",
    }
    balance, rows = Decimal(2000), []
    for number, day in enumerate(book.days(70, date(YEAR, 1, 1), 180)):
        is_in = number % 7 == 0
        payee = book.chance.choice(["Charter fee", "Member subs"] if is_in else list(kinds))
        size = book.money(300, 900) if is_in else book.money(5, 160)
        balance += size if is_in else -size
        kind = kinds.get(payee, "Income")
        book.entries.append(
            {
                "day": day,
                "month": day.month,
                "payee": payee.lower(),
                "kind": kind,
                "size": size,
                "out": not is_in,
                "balance": balance,
            }
        )
        rows.append([f"{day:%d/%m/%Y}", payee, kind, size if is_in else -size, balance])
    book.save([["Date", "Details", "Category", "Amount", "Balance"], *reversed(rows)])
    yield "How much did we spend in March?", book.total("size", out=True, month=3)
    yield "How much money came in in April?", book.total("size", out=False, month=4)
    yield "What was our balance at the end of February?", book.each("balance", month=2)[-1]
    yield "What's the current balance?", balance
    yield "how much have we paid Total Marine", book.total("size", payee="total marine")
    yield (
        "What did we spend at Shell Marina from February to April?",
        book.total("size", payee="shell marina", month={2, 3, 4}),
    )
    yield "Total spent on food or fuel", book.total("size", kind={"Food", "Fuel"})
    yield (
        "How much did we spend on everything except mooring?",
        book.total("size", out=True, kind=lambda k: k != "Mooring"),
    )
    yield "Which category did we spend the most on?", book.top("kind", "size", out=True)
    yield "What was the biggest single payment?", max(book.each("size", out=True))
    yield "How many payments over £100 were there?", book.count(out=True, size=lambda s: s > 100)
    yield (
        "How much did diesel cost us in the first quarter?",
        book.total("size", kind="Fuel", month={1, 2, 3}),
    )
    yield "How much did we have in the bank at the end of May?", book.each("balance", month=5)[-1]
    yield "How much did we spend on sails?", None
    yield "How much did we spend in October?", None
    yield "What is our average monthly spend?", round(book.total("size", out=True) / 6, 2)
    yield "How many times did we eat at the Galley?", book.count(payee="the galley")
    yield "Did we spend more than 100 on repairs?", "yes"
    yield "How much did we make from charter fees?", book.total("size", payee="charter fee")


def _nursery(book: _Book) -> Asked:
    prices, rows = (
        {
            "Lavender": Decimal("4.50"),
            "Fern": Decimal("7.25"),
            "Olive tree": Decimal(38),
            "Rose": Decimal("12.99"),
        },
        [],
    )
    for number, day in enumerate(book.days(24, date(YEAR - 1, 11, 1), 150), 5001):
        buyer, town = book.chance.choice(
            [("Okafor", "Hull"), ("Lindqvist", "York"), ("Baptiste", "York"), ("Marsh", "Ripon")]
        )
        for plant in book.chance.sample(list(prices), book.chance.randint(1, 3)):
            count = book.chance.randint(1, 9)
            book.entries.append(
                {
                    "order": number,
                    "year": day.year,
                    "month": day.month,
                    "buyer": buyer,
                    "town": town,
                    "plant": plant,
                    "count": count,
                    "worth": count * prices[plant],
                }
            )
            rows.append([number, day, buyer, town, plant, count, prices[plant]])
    book.save([["Order", "Date", "Customer", "Town", "Plant", "Qty", "Price"], *rows])
    yield "How many orders were there?", 24
    yield "How many orders did Okafor place?", len(set(book.each("order", buyer="Okafor")))
    yield "How many roses did we sell this year?", book.total("count", plant="Rose", year=YEAR)
    yield "What were total sales last year?", book.total("worth", year=YEAR - 1)
    yield "How much did Marsh spend?", book.total("worth", buyer="Marsh")
    yield "What is the revenue from ferns in York?", book.total("worth", plant="Fern", town="York")
    yield "What was the value of order 5003?", book.total("worth", order=5003)
    yield "Who is our best customer?", book.top("buyer", "worth")
    yield "Which plant sold the most?", book.top("plant", "count")
    yield "How many different customers do we have?", 4
    yield "What is the average order value?", round(book.total("worth") / 24, 2)
    yield "How much does a fern cost?", prices["Fern"]
    yield "How many plants were returned?", None
    yield "What was our turnover in January?", book.total("worth", month=1)
    yield "What was the profit on roses?", None


def _tutoring(book: _Book) -> Asked:
    rows = []
    for number, day in enumerate(book.days(30, date(YEAR, 1, 5), 240), 101):
        entry = {
            "month": day.month,
            "pupil": book.chance.choice(["Imogen", "Tariq", "Wen", "Bruno"]),
            "subject": book.chance.choice(["Maths", "Physics"]),
            "hours": book.chance.choice([1, 2, Decimal("1.5")]),
            "paid": book.chance.random() < 0.7,
        }
        book.entries.append({**entry, "fee": entry["hours"] * 40})  # type: ignore[operator]
        rows.append(
            [
                f"T-{number}",
                f"{day:%d %b %Y}",
                entry["pupil"],
                entry["subject"],
                entry["hours"],
                f"£{book.entries[-1]['fee']:.2f}",
                "Yes" if entry["paid"] else "No",
            ]
        )
    total = ["Total", "", "", "", book.total("hours"), f"£{book.total('fee'):,.2f}", ""]
    book.save([["Invoice", "Date", "Pupil", "Subject", "Hours", "Fee", "Paid"], *rows, total])
    yield "How much has been paid?", book.total("fee", paid=True)
    yield "How many invoices are unpaid?", book.count(paid=False)
    yield "How much does Wen still owe me?", book.total("fee", paid=False, pupil="Wen")
    yield "What is the total outstanding?", book.total("fee", paid=False)
    yield "How much hasn't been paid yet?", book.total("fee", paid=False)
    yield "How many hours did I teach Tariq?", book.total("hours", pupil="Tariq")
    yield (
        "How many hours of maths between March and June?",
        book.total("hours", subject="Maths", month={3, 4, 5, 6}),
    )
    yield "How much have I invoiced this year?", book.total("fee")
    yield "How many lessons did Bruno have?", book.count(pupil="Bruno")
    yield "Who had the most hours?", book.top("pupil", "hours")
    yield "What's the average fee?", book.mean("fee")
    yield "How much did I bill Cassandra?", None
    yield "How many hours of chemistry did I teach?", None
    yield (
        "How much did I earn from physics since May?",
        book.total("fee", subject="Physics", month=lambda m: m >= 5),
    )


def _tour(book: _Book) -> Asked:
    rows, stops = [], [("Ghent", "EUR"), ("Lyon", "EUR"), ("Basel", "CHF"), ("Leeds", "GBP")]
    for number, day in enumerate(book.days(36, date(YEAR, 6, 1), 40)):
        (city, currency), kind = (
            stops[number // 9],
            book.chance.choice(["Hotel", "Meals", "Train", "Taxi"]),
        )
        size, who = book.money(8, 220), book.chance.choice(["Ines", "Kofi"])
        book.entries.append(
            {"city": city, "currency": currency, "kind": kind, "size": size, "who": who}
        )
        rows.append([f"{day:%d.%m.%Y}", city, kind, who, str(size).replace(".", ","), currency])
    book.save([["Date", "City", "Type", "Paid by", "Cost", "Currency"], *rows], ";")
    yield "How much did we spend in euros?", book.total("size", currency="EUR")
    yield "What did Basel cost?", book.total("size", city="Basel")
    yield "How much did Kofi pay in Lyon?", book.total("size", city="Lyon", who="Kofi")
    yield "How many taxis did we take?", book.count(kind="Taxi")
    yield "What did accommodation cost in Ghent?", book.total("size", city="Ghent", kind="Hotel")
    yield "How much went on food in pounds?", book.total("size", currency="GBP", kind="Meals")
    yield "How much did we spend in dollars?", None
    yield (
        "What was the most expensive hotel in euros?",
        max(book.each("size", currency="EUR", kind="Hotel")),
    )


def _hall(book: _Book) -> Asked:
    months, rows = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"], []
    for item in ("Heating", "Cleaning", "Insurance", "Repairs", "Broadband"):
        sizes = [book.chance.randrange(30, 400) for _ in months]
        book.entries += ({"item": item, "month": n, "size": s} for n, s in enumerate(sizes, 1))
        rows.append([item, *sizes, sum(sizes)])
    totals = [book.total("size", month=n) for n in range(1, 7)]
    book.save([["Item", *months, "Total"], *rows, ["Total", *totals, sum(totals)]])
    yield (
        "How much was heating from January to April?",
        book.total("size", item="Heating", month={1, 2, 3, 4}),
    )
    yield "What did we spend in May?", totals[4]
    yield "What was cleaning in March?", book.total("size", item="Cleaning", month=3)
    yield "What is the total for repairs?", book.total("size", item="Repairs")
    yield "What is the average monthly cost of broadband?", book.mean("size", item="Broadband")
    yield "Which item cost the most?", book.top("item", "size")
    yield (
        "How much did the internet cost in Q2?",
        book.total("size", item="Broadband", month={4, 5, 6}),
    )
    yield "What were the total costs for the six months?", sum(totals)
    yield (
        "What is the difference in heating between February and March?",
        abs(
            book.total("size", item="Heating", month=2)
            - book.total("size", item="Heating", month=3)
        ),
    )


def _feed_store(book: _Book) -> Asked:
    rows = []
    for month in range(1, 7):
        day = date(YEAR, month + 1, 1) - timedelta(1)
        for feed in ("Oats", "Barley", "Hay"):
            held, came = book.chance.randrange(20, 200), book.chance.randrange(90)
            book.entries.append({"month": month, "feed": feed, "held": held, "came": came})
            rows.append([day, feed, came, held])
    book.save([["Date", "Feed", "Delivered", "Bags in stock"], *rows])
    yield "How many bags of oats are in stock?", book.total("held", feed="Oats", month=6)
    yield "What was the total stock in March?", book.total("held", month=3)
    yield "How much barley was delivered?", book.total("came", feed="Barley")
    yield "How much hay do we have left?", book.total("held", feed="Hay", month=6)
    yield "What was the lowest stock of hay?", min(book.each("held", feed="Hay"))


def _pump(book: _Book) -> Asked:
    reading = 48210
    for month in range(1, 11):
        reading += book.chance.randrange(200, 700)
        book.entries.append({"month": month, "reading": reading})
    book.save(
        [
            ["Date", "Water meter (m3)"],
            *([date(YEAR, e["month"], 1), e["reading"]] for e in book.entries),
        ]
    )
    at = [0, *book.each("reading")]
    yield "What is the latest meter reading?", reading
    yield "What was the water meter reading in April?", at[4]
    yield "How much water did we use in March?", at[4] - at[3]
    yield "How much water was used between 1 February and 1 June?", at[6] - at[2]
    yield "What was our total consumption?", reading - at[1]


def _vans(book: _Book) -> Asked:
    rows = []
    for day in book.days(40, date(YEAR, 2, 1), 120):
        entry = {
            "month": day.month,
            "driver": book.chance.choice(["Noor", "Piet", "Sal"]),
            "van": book.chance.choice(["Van A", "Van B"]),
            "purpose": book.chance.choice(["Delivery", "Collection", "Private"]),
            "miles": book.chance.randrange(4, 140),
            "status": book.chance.choice(["Approved", "Approved", "Pending", "Rejected"]),
        }
        book.entries.append(entry)
        rows.append([f"{day:%m/%d/%Y}", *list(entry.values())[1:]])
    book.save([["Van log"], [], ["Date", "Driver", "Vehicle", "Purpose", "Miles", "Status"], *rows])
    yield "How many miles did Noor drive in March?", book.total("miles", driver="Noor", month=3)
    yield "How far did van A go?", book.total("miles", van="Van A")
    yield "How many trips did Piet make?", book.count(driver="Piet")
    yield "How many miles weren't private?", book.total("miles", purpose={"Delivery", "Collection"})
    yield (
        "How many business miles did Sal do?",
        book.total("miles", driver="Sal", purpose={"Delivery", "Collection"}),
    )
    yield "What was the longest trip?", max(book.each("miles"))
    yield "How many entries are pending or rejected?", book.count(status={"Pending", "Rejected"})
    yield "How many miles are still waiting for approval?", book.total("miles", status="Pending")
    yield "Who drove the most?", book.top("driver", "miles")
    yield "How many litres did Sal use?", None
    yield (
        "What percentage of miles were private?",
        round(Decimal(100 * book.total("miles", purpose="Private")) / book.total("miles"), 2),
    )
    yield "How many miles were driven at weekends?", None


_BOOKS: dict[str, Callable[[_Book], Asked]] = {
    "boat-fund.csv": _boat_fund,
    "nursery.csv": _nursery,
    "tutoring.csv": _tutoring,
    "tour.csv": _tour,
    "village-hall.csv": _hall,
    "feed-store.csv": _feed_store,
    "pump.csv": _pump,
    "vans.csv": _vans,
}


def write(folder: Path) -> None:
    """Write the set into `folder / NAME`."""
    documents = folder / NAME / "documents"
    documents.mkdir(parents=True, exist_ok=True)
    asked = (
        {"question": question, "answers": [] if answer is None else [str(answer)], "document": name}
        for name, book in _BOOKS.items()
        for question, answer in book(_Book(documents, name))
    )
    lines = "".join(json.dumps(each) + "\n" for each in asked)
    (folder / NAME / "train.jsonl").write_text(lines, encoding="utf-8")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
