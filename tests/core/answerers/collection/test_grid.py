import pytest

from citewell.core import sharing
from citewell.core.answerers.collection import cells
from citewell.core.errors import CancelledError, RequestError
from citewell.core.history import erasure
from citewell.core.models.protocols import Entailment
from citewell.core.progress import SILENT, Notice, Silent
from citewell.core.records.events import CellFilled
from citewell.core.records.questions import Request
from tests.fakes.encoders import LiteralChecker
from tests.fakes.shelf import holding

AUTO = Request(question="", task="auto")


@pytest.fixture
def leases(shelf):
    shelf.put("lease-a.txt", "The rent is 900 pounds. The term is zanzibar weeks.")
    shelf.put("lease-b.txt", "The rent is 750 pounds.")
    return shelf


def grid(shelf, *questions, request=AUTO, progress=SILENT):
    """Its answers, and the documents that were asked."""
    events = []
    answer = shelf.engine.grid(shelf.kb, request, questions, progress, events.append)
    asked = [each.document for each in events if isinstance(each, CellFilled)]
    return [[cell.answer for cell in row.cells] for row in answer.body.grid.rows], asked


def test_a_table_is_asked_for_in_the_question_box(leases, ask):
    leases.put("shopping.txt", "The rent is none of its business.")
    answer = ask("Make a table of the rent and the term in each lease")
    table, cited = answer.body.grid, {each.passage.id: each.passage for each in answer.citations}
    assert (answer.form, table.columns) == ("grid", ("What is the rent?", "What is the term?"))
    assert answer.text.splitlines() == [
        "lease-a.txt: 900 pounds | zanzibar weeks", "lease-b.txt: 750 pounds | doesn't say",
    ]  # fmt: skip
    assert [cited[row.cells[0].passage_id].document for row in table.rows] == [
        "lease-a.txt",
        "lease-b.txt",
    ]


def test_only_a_new_or_changed_document_is_asked_again(leases):
    assert grid(leases, "rent") == (
        [["900 pounds"], ["750 pounds"]],
        ["lease-a.txt", "lease-b.txt"],
    )
    assert grid(leases, "What is the rent?")[1] == []
    leases.put("lease-c.txt", "The rent is 600 pounds.")
    leases.put("lease-b.txt", "The rent is 800 pounds.")
    assert grid(leases, "rent") == (
        [["900 pounds"], ["800 pounds"], ["600 pounds"]], ["lease-b.txt", "lease-c.txt"],
    )  # fmt: skip
    leases.kb.edits.mute(leases.passages(words="900")[0].id)
    assert grid(leases, "rent")[0][0] == [None]


def test_cells_of_other_settings_are_not_reused(leases):
    grid(leases, "rent")
    assert len(grid(leases, "rent", request=Request(question="", task="auto", k=2))[1]) == 2


def test_it_says_how_long_it_will_take_and_goes_on_from_where_it_was_stopped(leases, monkeypatch):
    monkeypatch.setitem(cells._UNTIMED_SECONDS, "quick", 60)
    told = []

    class Impatient(Silent):
        def report(self, stage, done=0, total=0):
            told.append(stage)
            if done == 1:
                raise CancelledError

    with pytest.raises(CancelledError):
        grid(leases, "rent", progress=Impatient())
    assert isinstance(told[0], Notice)
    assert "about 2 minutes" in told[0]
    assert grid(leases, "rent")[1] == ["lease-b.txt"]


def test_a_cell_is_not_kept_if_its_document_changed_while_it_was_asked(leases, monkeypatch):
    reader = leases.engine.loader.generator(None, SILENT)
    read, passage = reader.read, leases.passages(words="900")[0]
    monkeypatch.setattr(
        reader, "read", lambda *given: (leases.kb.edits.mute(passage.id), read(*given))[1]
    )
    grid(leases, "rent")
    assert leases.kb.db.column("SELECT answer FROM grid_cells") == ["750 pounds"]


def test_a_correction_outlasts_a_change_and_a_missing_file(leases):
    leases.add(leases.folder)
    cells.correct(leases.kb, leases.kb.documents.find_one("lease-a.txt"), "rent", "950 pounds")
    text = (leases.folder / "lease-a.txt").read_text()
    (leases.folder / "lease-a.txt").unlink()
    leases.sync()
    leases.put("lease-a.txt", text)
    assert grid(leases, "rent") == ([["950 pounds"], ["750 pounds"]], ["lease-b.txt"])
    leases.put("lease-a.txt", "The rent is 1000 pounds.")
    cell = leases.engine.grid(leases.kb, AUTO, ["rent"]).body.grid.rows[0].cells[0]
    assert (cell.answer, cell.is_corrected, cell.is_outdated) == ("950 pounds", True, True)


@pytest.mark.parametrize(
    "question", ["Make a table of the rent and the term in each lease", "List all my documents"]
)
def test_cells_corrections_and_saved_answers_are_erased_with_their_document(
    leases, library, home, question
):
    leases.put("lease-z.txt", "The term is xylophone days.")
    grid(leases, "term")
    cells.correct(leases.kb, leases.kb.documents.find_one("lease-z.txt"), "rent", "quokka")
    leases.save(question, task="auto")
    erasure.erase(
        library,
        leases.kb,
        erasure.plan(library, leases.kb, erasure.find(leases.kb, ["lease-z.txt"])),
    )
    assert (holding(home, "xylophone", "quokka"), leases.saved()) == ([], [])


def test_a_shared_copy_has_none_of_the_grid(leases, library, tmp_path):
    grid(leases, "Who is the quokka?")
    leases.kb.grid.set_columns(["Who is the quokka?"])
    (tmp_path / "out").mkdir()
    sharing.export(library, None, tmp_path / "out" / "copy", with_history=False)
    assert holding(tmp_path / "out", "quokka") == []


@pytest.mark.parametrize("questions", [[], [" "], ["rent"] * 51])
def test_columns_are_checked_before_any_work(leases, questions):
    with pytest.raises(RequestError):
        grid(leases, *questions)


@pytest.mark.parametrize(("refuted", "cell"), [(0.9, "no"), (0.1, None)])
def test_a_quick_no_stands_only_if_its_sentence_rules_the_thing_out(
    shelf, monkeypatch, refuted, cell
):
    monkeypatch.setattr(LiteralChecker, "entailment", lambda *_: Entailment(0.0, refuted))
    shelf.put("lease.txt", "The roof is thatch.")
    assert grid(shelf, "Is the roof slate?")[0] == [[cell]]


def test_a_filter_says_how_many_it_looked_at_and_which_gave_nothing(shelf, ask):
    for name, text in (
        ("a", "The roof is slate."),
        ("b", "The roof is thatch."),
        ("c", "No word."),
    ):
        shelf.put(f"lease-{name}.txt", text)
    answer = ask("Which leases have a slate roof?")
    assert answer.text == "1 of 3 documents:\nlease-a.txt"
    assert answer.notices[0] == "Looked at 3 documents. Nothing came of 1: lease-c.txt."
    assert ask("Which leases don't have a slate roof?").text.splitlines()[1:] == [
        "lease-b.txt",
        "lease-c.txt",
    ]


@pytest.fixture
def bills(shelf):
    amounts = {
        "december-2024": "£99",
        "january-2025": "£81",
        "may-2025": "£1,019",
        "june-2025": "£40",
    }
    for month, amount in amounts.items():
        shelf.put(f"{month}.md", f"# Electricity bill\n\nThe amount is {amount}")
    shelf.put("electricity-safety.md", "# Electricity\n\nThe amount is £5,000")
    return shelf


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("How much did I pay for electricity in 2025?", "£1,140.00"),
        ("add up my electricity bills", "£1,239.00"),
        ("what was my average electricity bill last year", "£380.00"),
        ("Which month had the lowest electricity bill?", "June 2025: £40.00"),
    ],
)
def test_a_figure_is_worked_out_over_all_the_bills(bills, ask, question, text):
    assert ask(question).text == text


def test_a_total_names_the_bill_that_gave_nothing(bills, ask):
    bills.put("july-2025.md", "# Electricity bill\n\nSmudged.")
    answer = ask("How much did I pay for electricity in 2025?")
    assert answer.notices[0] == "Looked at 4 documents. Nothing came of 1: july-2025.md."


def test_no_total_is_given_of_mixed_currencies_or_of_a_year_with_no_bills(bills, ask):
    bills.put("july-2025.md", "# Electricity bill\n\nThe amount is €50")
    mixed, none = (ask(f"How much did I pay for electricity in {year}?") for year in (2025, 2021))
    assert (mixed.found, none.found) == (False, False)
    assert "different units" in mixed.notices[-1]
