import csv
import zipfile

import pytest


@pytest.fixture
def leases(run, folder, no_child_parser):
    (folder / "lease-1.txt").write_text("The rent is 900 pounds. The code is =1+1")
    (folder / "lease-2.txt").write_text("The rent is 950 pounds.")
    run("add", ".")


def answers(found):
    return [[cell["answer"] for cell in row["cells"]] for row in found["grid"]["rows"]]


def test_a_grid_is_printed_and_exported_with_text_as_text(run, folder, no_child_parser):
    (folder / "flat-1.txt").write_text("The rent is 900 pounds. The code is =1+1")
    (folder / "flat-2.txt").write_text("The rent is 950 pounds.")
    run("add", ".")
    found = run("grid", "rent", "code", "--export", "grid.xlsx", "--json")
    assert (found["form"], found["grid"]["columns"]) == (
        "grid",
        ["What is the rent?", "What is the code?"],
    )
    assert answers(found) == [["900 pounds", "=1+1"], ["950 pounds", None]]
    cited = {each["passage_id"]: each["document"] for each in found["citations"]}
    assert cited[found["grid"]["rows"][1]["cells"][0]["passage_id"]] == "flat-2.txt"
    with zipfile.ZipFile(folder / "grid.xlsx") as book:
        assert b"=1+1" in book.read("xl/sharedStrings.xml")
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    assert "What is the code? doesn't say" in run("grid", "rent", "code", "--export", "grid.csv")
    rows = list(csv.reader((folder / "grid.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1][:3] == ["flat-1.txt", "900 pounds", "'=1+1"]


def test_a_bad_export_is_refused_before_any_work(run, leases, folder):
    (folder / "mine.csv").write_text("mine")
    assert ".csv or .xlsx" in run("grid", "rent", "--export", "grid.pdf", status=1)
    assert "--force" in run("grid", "rent", "--export", "mine.csv", status=1)
    assert (folder / "mine.csv").read_text() == "mine"


def test_a_cell_is_corrected_and_put_back(run, leases):
    run("grid", "rent", "--in", "lease-2.txt", "--correct", "975 pounds")
    assert answers(run("grid", "rent", "--again", "--json")) == [["900 pounds"], ["975 pounds"]]
    assert answers(run("grid", "rent", "--in", "lease-2.txt", "--uncorrect", "--json")) == [
        ["950 pounds"]
    ]
    assert "one --in document" in run("grid", "rent", "--correct", "1", status=2)


def test_cells_are_streamed_as_they_are_asked(run, leases):
    events = run("ask", "make a table of the rent in each lease", "--stream", "--json")
    assert [(each["event"], each.get("left")) for each in events] == [
        ("cell", 1),
        ("cell", 0),
        ("answer", None),
    ]


def test_changes_are_listed_and_exported(run, leases, folder):
    found = run("changes", "lease-1.txt", "lease-2.txt", "--json")
    assert [(each["before"], each["after"]) for each in found["changes"]] == [
        ("The rent is 900 pounds.", "The rent is 950 pounds."), ("The code is =1+1", None),
    ]  # fmt: skip
    assert (found["form"], found["answer"], found["changes"][1]["passage_ids"][1]) == (
        "changes",
        found["written"],
        None,
    )
    assert "  + The rent is 950 pounds." in run(
        "changes", "lease-1.txt", "lease-2.txt", "--export", "c.html"
    )
    assert "The rent is 900 pounds." in (folder / "c.html").read_text("utf-8")
    assert "no document called 'x.txt'" in run("changes", "x.txt", "lease-2.txt", status=1)


def test_an_exact_refusal_says_its_reason_once(run, leases):
    assert run("ask", "Write an email about the rent").splitlines() == [
        "Not found. Writing a draft needs Careful. "
        "Choose it, or add --effort careful, and ask again."
    ]
