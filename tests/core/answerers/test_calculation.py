"""Figures from tables, from the file to the answer."""

from datetime import date
from decimal import Decimal

import docx
import pytest
from xlsxwriter import Workbook

from citewell.core.history import erasure
from citewell.core.text import formats
from tests.fakes.files import write_drawn_pdf
from tests.fakes.shelf import holding
from tests.fakes.tables import ORDERS
from tests.fakes.writers import ScriptedWriter

pytestmark = pytest.mark.usefixtures("no_child_parser")

ROWS = [
    ("Date", "Customer", "Region", "Amount"),
    ("2026-01-04", "Harlow", "North", "140.10"),
    ("2026-01-19", "Harlow", "South", "215.20"),
    ("2026-02-02", "Quince", "North", "90.00"),
    ("2026-02-11", "Harlow", "North", "60.05"),
    ("2026-02-20", "Quince", "South", "380.00"),
    ("2026-03-03", "Tamar Mills", "North", "35.00"),
]
LEDGER = "".join(",".join(row) + "\n" for row in ROWS)
REPORT = """# Results

The figures below are in thousands of dollars, except per share.

| | | Year ended 31 March | |
|---|---|---|---|
| | 2026 | 2025 | 2024 |
| Goods | $1,200 | $1,000 | $800 |
| Services | 300 | (50) | — |
| Total sales | 1,500 | 950 | 800 |
| Weighted average shares | 40 | 30 | 20 |
| Earnings per share | $0.75 | $0.50 | $0.25 |
"""


@pytest.fixture
def ask(shelf):
    return lambda question, **options: shelf.ask(question, task="auto", **options)


@pytest.fixture
def ledger(shelf):
    shelf.put("ledger.csv", LEDGER)


def having(shelf, text):
    return next(each for each in shelf.passages() if text in each.text)


def edit(shelf, old, new):
    passage = having(shelf, old)
    shelf.kb.edits.edit(passage.id, passage.text.replace(old, new))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the total amount?", "920.35"),
        ("What is the total amount for Harlow?", "415.35"),
        ("How much did Harlow spend in January?", "355.30"),
        ("total amount for Harlow and Quince in the North", "290.15"),
        ("What is the total amount between 19 January 2026 and 2 February 2026?", "305.20"),
        ("What did Quince or Tamar Mills spend?", "505"),
        ("What is the average amount for Quince?", "235"),
        ("How many orders did Harlow place?", "3"),
        ("How many customers are there?", "3"),
        ("How many rows have an amount over 100?", "3"),
        ("What is the smallest amount in the South?", "215.20"),
        ("Which customer had the largest amount?", "Quince"),
        ("Which customer spent the least?", "Tamar Mills"),
        ("Which region appears most?", "North"),
        ("What is the region of Tamar?", "North"),
        ("Who was the last customer?", "Tamar Mills"),
        ("What is the difference in amount between Harlow and Quince?", "54.65"),
    ],
)
def test_a_question_in_the_tables_words_is_calculated(ledger, ask, question, expected):
    answer = ask(question)
    assert (answer.text, answer.form) == (expected, "calculated")


@pytest.mark.parametrize(
    "question", ["How many stops has Harbour?", "How many routes have a length under 5:00?"]
)
def test_rows_are_not_counted_for_a_cells_items_or_by_the_parts_of_a_time(shelf, ask, question):
    rows = (f"Line {n};{n};Quay" for n in "3456789")
    lines = ["Route;Length;Stops", "Harbour;2;Quay, Mill, Pier", *rows]
    shelf.put("routes.csv", "\n".join(lines))
    assert ask("How many routes have a length under 5?").text == "3"
    assert ask(question).form != "calculated"
    assert "Quay, Mill, Pier" in ask("How many stops has Harbour?").notices[0]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many kettles were sold?", "19"),
        ("How many lamps were sold in the South?", "4"),
        ("How many rows are in the South?", "2"),
        ("How many items were sold in total?", "32"),
        ("How many products were sold?", "2"),
        ("What is the average qty per sale in the North?", "10.5"),
    ],
)
def test_how_many_of_a_product_adds_up_its_quantity(shelf, ask, question, expected):
    rows = ["North,Kettle,20,12", "South,Kettle,21,7", "South,Lamp,35,4", "North,Lamp,30,9"]
    shelf.put("sales.csv", "\n".join(["Region,Product,Unit price,Qty", *rows]))
    assert ask(question).text == expected


def test_money_is_the_column_named_for_it_though_it_has_no_currency(shelf, ask):
    rows = ["Kettle,9,90", "Lamp,1,150", "Kettle,2,20"]
    shelf.put("sales.csv", "\n".join(["Product,Qty,Revenue", *rows]))
    assert ask("Which product brought in the most money?").text == "Lamp"
    assert ask("Which product sold the most?").text == "Kettle"


def test_a_span_of_years_finds_the_column_that_shortens_it(shelf, ask):
    rows = (f"{name},{n},{9 - n}" for n, name in enumerate(["Ash", "Birch", "Cedar", "Elm"]))
    shelf.put("trees.csv", "\n".join(["site,losses_95_99,losses_00_04", *rows]))
    assert ask("Which site had the most losses between 2000 and 2004?").text == "Ash"
    assert ask("Total losses across all sites 1995-1999").text == "6"


def test_the_first_week_is_not_the_first_row(ledger, ask):
    assert ask("What was the amount for Harlow in the first week of January?").form != "calculated"


def test_a_total_names_the_longer_names_that_it_left_out(shelf, ask):
    shelf.put("ledger.csv", f"{LEDGER}2026-03-09,Harlow Ltd,North,10.00\n")
    answer = ask("What is the total amount for Harlow?")
    assert answer.text == "415.35"
    assert answer.notices == ("Left out: rows where Customer is “Harlow Ltd”.",)
    both = ask("What is the total amount for Harlow and Harlow Ltd?")
    assert (both.text, both.notices) == ("425.35", ())


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What were services in 2025?", "(50) thousand"),
        ("What were total sales in 2026?", "1,500 thousand"),
        ("What were earnings per share in 2025?", "$0.50"),
        ("What was the change in services from 2025 to 2026?", "350 thousand"),
        ("What was the percentage change in goods in 2026 from 2025?", "20%"),
        ("What were the average goods from 2024 to 2026?", "$1,000 thousand"),
        ("What was the average weighted average shares for 2025 and 2026?", "35 thousand"),
        ("What is the sum of goods and services in 2024?", "$800 thousand"),
        ("In which year were services smallest?", "2025"),
        ("How many years did goods exceed $0.9 million?", "2"),
    ],
)
def test_a_statements_cells_go_by_label_and_period(shelf, ask, question, expected):
    shelf.put("report.md", REPORT)
    assert ask(question).text == expected


def test_the_working_has_the_query_and_the_rows_with_their_cells_marked(shelf, ledger, ask):
    answer = ask("What is the total amount for Quince?")
    working, cited = answer.calculation, answer.citations[0]
    assert working.operation == "Total of Amount where Customer is Quince"
    assert working.expression == """SELECT SUM("Amount") FROM t WHERE "Customer" = 'Quince'"""
    assert (working.columns, working.row_count) == (ROWS[0], 2)
    assert [(r.passage_id, r.cells, r.marked) for r in working.rows] == [
        (having(shelf, ROWS[n][0]).id, ROWS[n], (1, 3)) for n in (3, 5)
    ]
    assert cited.passage.text[slice(*cited.evidence)].startswith("Date: 2026-02-02")
    assert sum(each.posterior for each in answer.citations) == pytest.approx(1)


def test_a_cell_is_marked_in_its_own_row(ledger, ask):
    cited = ask("What is the region of Tamar Mills?").citations[0]
    assert cited.passage.text[: cited.quote[1]].endswith("Tamar Mills; Region: North")


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("What is the total amount for Zorg?", "Zorg"),
        ("What is the total amount refunded to Harlow?", "refunded"),
        ("How much did Harlow spend on awards?", "awards"),
        ("What is the total amount by product?", "product"),
    ],
)
def test_a_word_that_matches_nothing_is_named_and_no_cell_is_offered(ledger, ask, question, word):
    answer = ask(question)
    assert not answer.found
    assert f"Nothing in the table matches “{word}”" in answer.notices[0]


def test_amounts_in_different_currencies_are_not_added(shelf, ask):
    shelf.put("a.csv", "Trip,Place,Cost\nFair,Lyon,€40\nTalk,Leeds,£25\nVisit,Lyon,€2.50\n")
    assert ask("What is the total cost?").text == "€42.50; £25"
    refused = ask("Which trip had the highest cost?")
    assert (refused.text, "mix currencies or units (£, €)" in refused.notices[0]) == (None, True)
    assert ask("What is the total cost for Lyon?").text == "€42.50"


def _in_word(path):
    document = docx.Document()
    table = document.add_table(len(ROWS), len(ROWS[0]))
    for row, cells in zip(table.rows, ROWS, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    document.save(str(path))


def _in_a_pdf(path):
    cells = [
        (text, 72 + 110 * x, 700 - 16 * y, 10, "Helvetica" if y else "Helvetica-Bold")
        for y, row in enumerate(ROWS)
        for x, text in enumerate(row)
    ]
    write_drawn_pdf(path, cells)


def _in_a_page(path):
    rows = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in ROWS)
    path.write_text(f"<table>{rows}</table>")


@pytest.mark.parametrize(
    ("name", "write"), [("a.docx", _in_word), ("a.pdf", _in_a_pdf), ("a.html", _in_a_page)]
)
def test_a_table_in_a_document_is_a_table(shelf, ask, name, write):
    write(shelf.folder / name)
    shelf.add(shelf.folder / name)
    assert ask("What is the total amount for Harlow?").text == "415.35"


@pytest.mark.parametrize(
    "text",
    [
        LEDGER + "Total,,,920.35\n",
        LEDGER + ",,,920.35\n",
        LEDGER.replace("2026-02-02", ",January total,,355.30\n2026-02-02"),
        LEDGER.replace(",", ";").replace(".", ","),
        "Sales ledger\n\n" + LEDGER,
        LEDGER.replace("140.10", "１４０．１０"),
        LEDGER.replace("2026-02-02", ",".join(ROWS[0]) + "\n2026-02-02"),
    ],
)
def test_the_total_is_the_same_however_the_file_is_laid_out(shelf, ask, text):
    shelf.put("ledger.csv", text)
    assert ask("What is the total amount?").text == "920.35"


def test_a_firm_called_total_is_counted(shelf, ask):
    shelf.put("ledger.csv", LEDGER.replace("Tamar Mills", "Total Energies"))
    assert ask("What is the sum of amount?").text == "920.35"


def test_sums_use_what_a_workbook_holds_and_captions_reach_their_blocks(shelf, ask):
    with Workbook(shelf.folder / "a.xlsx", {"default_date_format": "d mmm"}) as workbook:
        sheet, whole = workbook.add_worksheet("Sales"), workbook.add_format({"num_format": "0"})
        for top, year in ((0, 2025), (6, 2026)):
            sheet.write(top, 0, f"Sales in {year}")
            sheet.write_row(top + 1, 0, ["Shop", "Day", "Weight (kg)"])
            for n, shop in enumerate(["Quay", "Mill", "Quay"], 2):
                sheet.write_row(top + n, 0, [shop, date(year, n, 1)])
                sheet.write(top + n, 2, year - 2024 + 0.4, whole)
    shelf.add(shelf.folder)
    assert ask("What is the total weight for Quay in 2026?").text == "4.8 kg"
    assert ask("What is the total weight?").text == "11.4 kg"


def test_a_table_with_no_header_is_not_given_one(shelf, ask):
    shelf.put("a.csv", LEDGER.partition("\n")[2])
    answer = ask("What is the total for Harlow?")
    assert (answer.text, any(answer.calculation.columns)) == ("415.35", False)


TWO_WAYS = "Date,Item,Cost\n01/02/2026,Ink,4\n03/02/2026,Pen,5\n02/03/2026,Pad,7\n"


@pytest.mark.parametrize(
    "question",
    [
        "What is the total cost in February?",
        "What is the total cost in January?",
        "What is the total cost by month?",
        "What was the last item?",
    ],
)
def test_no_figure_is_given_that_depends_on_whether_the_day_comes_first(shelf, ask, question):
    shelf.put("a.csv", TWO_WAYS)
    answer = ask(question)
    assert (answer.text, "the day or the month first" in answer.notices[0]) == (None, True)
    assert ask("What is the total cost in 2026?").text == "16"


@pytest.mark.parametrize(
    "more", ["13/03/2026,Pin,1\n", "05/03/2026,Pin,1\n01/04/2026,Pin,1\n02/04/2026,Pin,1\n"]
)
def test_a_day_over_twelve_or_a_long_sorted_run_shows_that_the_day_comes_first(shelf, ask, more):
    shelf.put("a.csv", TWO_WAYS + more)
    assert ask("What is the total cost in February?").text == "9"


@pytest.mark.parametrize("effort", ["quick", "careful"])
@pytest.mark.parametrize("question", ["What is the surplus?", "Did we make a profit?"])
def test_no_cell_of_a_ledger_stands_in_for_a_figure(ledger, ask, replying, question, effort):
    replying("NONE")
    answer = ask(question, effort=effort)
    assert (answer.found, answer.calculation.is_proposal) == (False, True)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Amount: 60.05", "Amount: 70.05", "425.35"),
        ("Customer: Tamar Mills", "Customer: Harlow", "450.35"),
        ("Date: 2026-01-04; Customer: Harlow; Region: North; Amount: 140.10\n", "", "275.25"),
        ("Amount: 140.10", "Amount: 140.10\nCustomer: Harlow; Amount: 1,000", "1,415.35"),
    ],
)
def test_an_edit_changes_the_next_total_and_undoing_it_changes_it_back(
    shelf, ask, ledger, old, new, expected
):
    question = "What is the total amount for Harlow?"
    assert ask(question).text == "415.35"
    edit(shelf, old, new)
    assert ask(question).text == expected
    shelf.kb.edits.undo()
    assert ask(question).text == "415.35"


@pytest.fixture
def prices(shelf):
    rows = "".join(f"Part {n},{'Bolt' if n % 3 else 'Nut'},{n}.01\n" for n in range(900))
    shelf.put("parts.csv", f"Name,Kind,Price\n{rows}")
    return sum(Decimal(f"{n}.01") for n in range(900))


@pytest.mark.parametrize("way", ["mute", "delete", "without"])
def test_hidden_rows_are_left_out_and_said_to_be(shelf, ask, prices, way):
    passage = shelf.passages()[3]
    hidden = [Decimal(line.rpartition(" ")[2]) for line in passage.text.split("\n")]
    if way != "without":
        getattr(shelf.kb.edits, way)(passage.id)
    answer = ask("What is the total price?", without=(passage.id,) * (way == "without"))
    assert Decimal(answer.text.replace(",", "")) == prices - sum(hidden)
    assert f"{len(hidden)} rows that you hid" in answer.notices[0]
    working = answer.calculation
    assert working.row_count == len([*working.rows, *working.rest]) == 900 - len(hidden)


def test_an_older_import_gains_its_table_at_the_next_sync_and_keeps_its_edit(shelf, ask):
    shelf.add(shelf.write("ledger.csv", LEDGER).parent)
    edit(shelf, "60.05", "70.05")
    shelf.kb.db.run("UPDATE passages SET cells = NULL")
    for table in ("documents", "files"):
        shelf.kb.db.run(f"UPDATE {table} SET reader = 2")
    assert formats.reader_version(shelf.folder / "ledger.csv") > 2
    before = ask("What is the total amount for Harlow?")
    assert (before.text, "Sync" in before.notices[0]) == (None, True)
    shelf.sync()
    assert ask("What is the total amount for Harlow?").text == "425.35"


def test_no_figure_is_claimed_when_two_tables_fit_and_differ(shelf, ask, ledger):
    shelf.put("other.csv", LEDGER.replace("60.05", "1.00"))
    answer = ask("What is the total amount?")
    assert (answer.text, "fit the question, and their figures" in answer.notices[0]) == (None, True)
    assert ask("What is the total amount for Quince?").text == "470"
    assert ask("What is the total amount in the ledger?").text == "920.35"


def test_orders_are_not_counted_in_another_table_when_their_own_gives_no_figure(shelf, ask, ledger):
    shelf.put("book.csv", "\n".join(ORDERS).replace("|", ","))
    answer = ask("How many orders were over £60?")
    assert (answer.text, answer.calculation.table) == (None, "book.csv")


def test_statements_that_continue_each_other_are_one_table_within_the_scope(shelf, ask):
    for month, rows in (("january", ROWS[1:3]), ("february", ROWS[3:6]), ("march", ROWS[6:])):
        shelf.put(f"sales-{month}.csv", "".join(",".join(r) + "\n" for r in (ROWS[0], *rows)))
    answer = ask("What is the total amount?")
    assert (answer.text, len(answer.calculation.document_ids)) == ("920.35", 3)
    assert "3 files that continue each other" in answer.notices[0]
    assert ask("What is the total amount?", documents=(1,)).text == "355.30"


def test_a_budget_is_not_added_to_the_actual_figures_and_is_used_only_if_it_is_named(shelf, ask):
    with Workbook(shelf.folder / "hall.xlsx") as workbook:
        for name, extra in (("Budget", 0), ("Actual", 7)):
            sheet = workbook.add_worksheet(name)
            rows = [("Item", "Cost"), ("Heating", 100 + extra), ("Paint", 40), ("Locks", 9 + extra)]
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    shelf.add(shelf.folder)
    assert ask("What is the total cost?").text == "163"
    assert ask("What is the total budgeted cost?").text == "149"
    assert ask("What was the budget for heating?").text == "100"


def test_a_papers_table_is_not_added_up_for_a_question_about_its_subject(shelf, ask):
    prose = "Quill has seven rounds. " + "It is a small and quick cipher for sensors. " * 60
    rows = "".join(f"| Attack {n} | {n}.5 | {2000 + n} |\n" for n in range(1, 8))
    shelf.put("quill.md", f"# Quill\n\n{prose}\n\n| Method | Rounds | Year |\n|-|-|-|\n{rows}")
    assert ask("How many rounds does Quill have?").form != "calculated"


@pytest.mark.parametrize(
    ("question", "verdict", "reason"),
    [
        ("Is the amount for Tamar Mills over 2000?", "no", "is 35.00, which is not over 2,000."),
        ("Did Harlow spend more than 400?", "yes", "is 415.35, which is over 400."),
        ("Did Quince spend less than Harlow?", "no", "is -54.65, which is not over 0."),
    ],
)
def test_a_statement_about_a_number_is_calculated(ledger, ask, question, verdict, reason):
    answer = ask(question)
    assert (answer.text, answer.form) == (verdict, "calculated")
    assert answer.written.endswith(reason)


def test_a_ragged_row_is_never_used(shelf, ask):
    shelf.put("ledger.csv", LEDGER.replace("380.00", "1,380.00"))
    answer = ask("What is the total amount for Quince?")
    assert (answer.text, "has 5 cells, and the header has 4" in answer.notices[0]) == (None, True)
    other = ask("What is the total amount for Harlow?")
    assert (other.text, "don't line up" in other.notices[0]) == ("415.35", True)


def test_a_count_of_none_still_cites_its_table(ledger, ask):
    answer = ask("How many rows have an amount over 1000?")
    assert (answer.text, answer.calculation.row_count) == ("0", 0)
    assert (answer.citations[0].posterior, answer.citations[0].evidence) == (1, None)


@pytest.fixture
def replying(engine, monkeypatch):
    """Sets the writer's reply, and returns the messages that it gets."""
    writer = ScriptedWriter()
    monkeypatch.setattr(engine.loader, "writer", lambda *_: writer)
    return lambda reply: writer.replies.extend([reply] * 2) or writer.messages


def test_a_careful_answer_runs_the_writers_query_on_the_table_as_edited(
    shelf, ledger, ask, replying
):
    south = """SELECT COUNT(*) FROM t WHERE "Region" = 'South'"""
    replying(f"SELECT 100.0 * ({south}) / (SELECT COUNT(*) FROM t)")
    question = "What percentage of the deals are southern?"
    assert not ask(question).found
    assert ask(question, effort="careful").text == "33.33%"
    edit(shelf, "Mills; Region: North", "Mills; Region: South")
    answer = ask(question, effort="careful")
    assert (answer.text, answer.form, answer.calculation.row_count) == ("50%", "calculated", 6)


def test_a_careful_answer_works_out_the_writers_arithmetic(shelf, ask, replying):
    shelf.put("report.md", REPORT)
    messages = replying("1200 / 1500 * 100")
    answer = ask("What percentage of total sales were goods in 2026?", effort="careful")
    assert (answer.text, answer.calculation.expression) == ("80%", "1200 / 1500 * 100")
    assert "Goods | 1200 | 1000 | 800" in messages[0]


def test_the_writer_is_not_woken_for_what_words_settle(ledger, ask, replying):
    messages = replying("SELECT 1")
    assert (ask("What is the total amount?", effort="careful").text, messages) == ("920.35", [])


def test_when_the_writers_query_fails_no_cell_is_offered_instead(ledger, ask, replying):
    replying('SELECT SUM("Refund") FROM t')
    answer = ask("What is the total amount refunded to Harlow?", effort="careful")
    assert (answer.found, "“refunded”" in answer.notices[0]) == (False, True)


def test_erasing_a_table_takes_its_cells_and_its_saved_calculations(shelf, library, home, ledger):
    shelf.put("gate.txt", "The gate is red.")
    shelf.save("What is the total amount for Quince?", task="auto")
    shelf.save("The gate?")
    plan = erasure.plan(library, shelf.kb, erasure.find(shelf.kb, ["ledger.csv"]))
    erasure.erase(library, shelf.kb, plan)
    assert [question for question, _ in shelf.saved()] == ["The gate?"]
    assert holding(home, "Quince", "Harlow") == []


def test_a_question_with_no_word_gets_no_figure(shelf, ask):
    shelf.put("report.md", REPORT)
    assert ask("???").calculation is None
