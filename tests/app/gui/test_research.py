"""History, follow-ups, the table, search, corrections and exports, from the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from citewell.app.gui.evidence.passage_card import PassageCard
from citewell.core.history.file import History
from tests.fakes.user import User


@pytest.fixture
def gates(user):
    for name, text in {
        "a.txt": "The gate is red.",
        "b.md": "The gate is green.",
        "c.txt": "The roof is slate.",
    }.items():
        user.add(name, text)


def column(table, number):
    model = table.model()
    return [model.index(row, number).data() for row in range(model.rowCount())]


def test_history_outlasts_the_window_and_pins_say_what_changed(qtbot, library, engine, folder):
    with User(qtbot, library, engine, folder) as user:
        user.add("c.txt", "The roof is slate.")
        user.ask("What is the roof?")
        user.ask("What is the cellar?")
    with User(qtbot, library, engine, folder) as user:
        user.add("c.txt", "The roof is thatch.")
        user.choose("View", "History")
        page = user.window.history_page
        page.search.setText("ROOF slate")
        user.wait(lambda: column(page.table, 2) == ["slate"])
        page.table.selectRow(0)
        user.settle()
        assert user.visible(PassageCard)[0].passage.text == "The roof is slate."
        user.click("Pin")
        user.click("Recheck pinned")
        assert column(user.dialog().table, 2) == ["slate → thatch"]
        assert user.sees("c.txt, which the old answer rested on, changed.")


def test_a_follow_up_shows_how_it_was_understood_and_can_be_asked_as_typed(user, gates):
    user.ask("How old is the roof?")
    assert user.ask("and what colour is it?").text == "slate"
    assert user.sees("Understood as: What colour is the roof?")
    user.click("Ask as typed")
    assert (user.answer().found, user.sees("Understood as")) == (False, False)
    user.choose("Task", "Understand Follow-ups")
    user.ask("How old is the roof?")
    assert user.ask("How old is it?").question == "How old is it?"


def test_a_file_of_questions_is_asked_from_the_window(user, gates, folder):
    (folder / "q.text").write_text("What is the roof?\n\nWhat is the cellar?\n")
    user.choose("File", "Ask a File")
    user.pick_file(folder / "q.text")
    assert column(user.dialog().table, 2) == ["slate", "Not found"]
    user.dialog().table.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    user.click("Export…")
    user.pick_file(folder / "t.csv")
    assert (folder / "t.csv").read_text().splitlines()[1].startswith("What is the cellar?")


def test_search_needs_no_generator_and_filters_by_type_and_date(user, gates, engine, qtbot):
    user.choose("View", "Search")
    page = user.window.search_page
    page.query.setText("gate")
    page.kind.setCurrentText("MD")
    user.click("Search", page)
    assert [card.passage.document for card in user.visible(PassageCard)] == ["b.md"]
    page.until.setDate(page.until.date().addDays(-2))
    page.dated.click()
    user.settle()
    assert (user.sees("No passage matches"), engine.loader.loaded) == (True, ["e5-small-v2"])


def test_a_correction_is_kept_and_its_note_works_at_once(user, gates):
    assert not user.ask("What is the cellar?").found
    user.more("Correct This Answer")
    user.click("Save")
    assert user.sees("Type the right answer")
    user.dialog().right.setText("damp")
    user.dialog().note.setPlainText("The cellar is damp.")
    user.click("Save")
    user.click("Ask the last question again")
    assert user.answer().text == "damp"
    with History(user.session.path) as history:
        assert [(c.question, c.answer) for c in history.corrections.all()] == [
            ("What is the cellar?", "damp")
        ]


def test_an_answer_is_copied_with_its_citation(user, gates):
    user.ask("What is the roof?")
    user.click("Copy")
    assert QGuiApplication.clipboard().text().startswith("What is the roof?\nslate\n\n[1] c.txt")


def test_removing_permanently_clears_the_screen_and_the_disk(user, gates, home):
    user.ask("What is the roof?")
    user.window.sidebar.list.setCurrentIndex(user.window.sidebar.model.index(2))
    user.choose("Edit", "Remove Permanently")
    user.click("Remove Permanently", user.dialog())
    assert (user.documents(), user.sees("slate")) == (["a.txt", "b.md"], False)
    assert [path for path in home.rglob("*.*") if b"slate" in path.read_bytes()] == []
