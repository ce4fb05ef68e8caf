"""A filtered total over 100,000 rows, against ordinary answers from the same knowledge base.

    python benchmarks/large_table.py [ROWS]

A tenth of the rows are for Total Energies. Both are retrieved by keywords, which spares
embedding the rows.
"""

import random
import sys
import time
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from citewell import resources
from citewell.core.ingest import batch
from citewell.core.records.questions import Request
from citewell.core.store.knowledge_base import KnowledgeBase
from sets import engine, table

ROWS = 100_000
CUSTOMERS = ["Harlow", "Quince", "Tamar Mills", "Ostrander", "Total Energies"]
SHARES = [3, 2, 2, 2, 1]
ORDINARY = [
    "When does the lease end?",
    "Who services the boiler in October?",
    "When is recycling collected?",
    "When did the roof garden open?",
    "When is the deposit returned after the last inspection?",
]


def write_ledger(path: Path, rows: int) -> dict[str, Decimal]:
    """Returns each customer's total."""
    chance, totals = random.Random(0), defaultdict[str, Decimal](Decimal)
    lines = ["Date,Customer,Region,Amount"]
    for number in range(rows):
        (customer,) = chance.choices(CUSTOMERS, SHARES)
        amount = Decimal(chance.randrange(10**5)).scaleb(-2)
        day = date(2024, 1, 1) + timedelta(number // 100)
        lines.append(f"{day},{customer},{chance.choice(['North', 'South'])},{amount}")
        totals[customer] += amount
    path.write_text("\n".join(lines))
    return totals


def timed(path: Path | KnowledgeBase, question: str) -> tuple[str, float]:
    """Given a path, the knowledge base is opened afresh, so no table is remembered."""
    if isinstance(path, Path):
        with KnowledgeBase(path) as kb:
            return timed(kb, question)
    started = time.perf_counter()
    answer = engine().ask(path, Request(question=question, task="auto", retrieval="keyword"))
    return answer.text or "", time.perf_counter() - started


def main() -> None:
    rows = int(sys.argv[1]) if sys.argv[1:] else ROWS
    with TemporaryDirectory() as folder:
        ledger, path = Path(folder, "ledger.csv"), Path(folder, "large.citewell")
        totals, seconds = write_ledger(ledger, rows), defaultdict[str, list[float]](list)
        with KnowledgeBase(path, create=True) as kb:
            list(batch.add(kb, [ledger, resources.FOLDER / "sample"]))
            timed(kb, "What is the largest amount?")  # Loads the table,
            timed(kb, "Who wrote this?")  # and the models.
            for customer, ordinary in zip(CUSTOMERS, ORDINARY, strict=True):
                seconds["An ordinary answer"].append(timed(kb, ordinary)[1])
                for name, own in (("A first total", path), ("A later total", kb)):
                    text, taken = timed(own, f"What is the total amount for {customer}?")
                    assert Decimal(text.replace(",", "")) == totals[customer], text
                    seconds[name].append(taken)
    usual = median(seconds["An ordinary answer"])
    lines = [[n, f"{median(s):.2f}", f"{median(s) / usual:.2f}"] for n, s in seconds.items()]
    print(table(["", "Seconds", "Ratio"], lines))


if __name__ == "__main__":
    main()
