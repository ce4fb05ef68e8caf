"""Writes the invented ledgers that ledgers.toml describes, with training questions.

    python benchmarks/ledgers.py FOLDER

Each ledger's entries are drawn at random into SQLite. Its file and the answers to its questions are
both selected from those, so no answer depends on how Citewell reads or calculates.
"""

import csv
import json
import random
import sqlite3
import sys
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from citewell.core.language import periods

NAME = "own-ledgers"
Ledger = dict[str, Any]


def entries(ledger: Ledger) -> Iterator[dict[str, object]]:
    """Draw a ledger's entries, in the order of their days."""
    chance, year = random.Random(ledger["name"]), periods.today().year
    start = date(year, 1, 1) + timedelta(ledger.get("first_day", 0))
    days = sorted(
        start + timedelta(chance.randrange(ledger["days"])) for _ in range(ledger["rows"])
    )
    for n, day in enumerate(days, 1):
        entry = {"n": n, "day": day.isoformat(), "month": day.month, "age": year - day.year}
        for names, choices in ledger["draw"].items():
            if isinstance(choices, dict):
                places = choices.get("places", 0)
                drawn: Any = round(chance.uniform(choices["from"], choices["to"]), places or None)
            else:
                in_turn = choices[n % len(choices)]
                drawn = in_turn if ledger.get("cycles") else chance.choice(choices)
            entry |= zip(names.split(), drawn if " " in names else [drawn], strict=True)
        yield entry


def save(db: sqlite3.Connection, ledger: Ledger, folder: Path) -> None:
    """Write a ledger as one workbook, or as a CSV file for each of its parts."""
    parts = {}
    for name, select in (ledger.get("parts") or {ledger["name"]: ledger["layout"]}).items():
        found = db.execute(select)
        parts[name] = [*ledger.get("above", []), [each[0] for each in found.description], *found]
    if ledger["name"].endswith(".xlsx"):
        with Workbook(folder / ledger["name"]) as workbook:
            for name, rows in parts.items():
                sheet = workbook.add_worksheet(name.removesuffix(".xlsx"))
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return
    for name, rows in parts.items():
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=ledger.get("separator", ",")).writerows(rows)


def asked(db: sqlite3.Connection, ledger: Ledger) -> Iterator[dict[str, object]]:
    """Give each question with its answer, or with a list of items if it has several."""
    for question, select in ledger["questions"].items():
        rows = db.execute(f"SELECT {select}").fetchall() if select else []
        found = [f"{round(v, 2):.15g}" if isinstance(v, float) else str(v) for (v,) in rows]
        own: dict[str, object] = {"points": [[each] for each in found]} if len(found) > 1 else {}
        if "parts" not in ledger:  # Otherwise choosing among the parts is part of the question.
            own["document"] = ledger["name"]
        answers = [", ".join(found)] if found and found != ["None"] else []
        yield {"question": question, "answers": answers, "kind": _kind(answers), **own}


def _kind(answers: list[str]) -> str:
    return "yes-no" if answers in (["yes"], ["no"]) else "arithmetic"


def write(folder: Path) -> None:
    """Write the set into `folder / NAME`."""
    documents, questions = folder / NAME / "documents", list[dict[str, object]]()
    documents.mkdir(parents=True, exist_ok=True)
    for ledger in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["ledger"]:
        rows = list(entries(ledger))
        with closing(sqlite3.connect(":memory:")) as db:
            db.create_function("spelt", 2, lambda day, how: date.fromisoformat(day).strftime(how))
            db.execute(f"CREATE TABLE drawn ({', '.join(rows[0])})")
            db.executemany(f"INSERT INTO drawn VALUES (:{', :'.join(rows[0])})", rows)
            db.execute(f"CREATE TABLE t AS SELECT {ledger.get('add', '0')}, * FROM drawn")
            save(db, ledger, documents)
            questions += asked(db, ledger)
    # The chat model is slow, and gets only the first questions, so those come from every ledger.
    questions.sort(key=lambda each: zlib.crc32(str(each["question"]).encode()) % 2)
    lines = "".join(json.dumps(each) + "\n" for each in questions)
    (folder / NAME / "train.jsonl").write_text(lines, encoding="utf-8")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
