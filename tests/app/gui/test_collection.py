import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from citewell.app.gui.evidence.grid_view import GridView
from citewell.core.models import originals
from citewell.core.progress import SILENT


@pytest.fixture
def page(user, no_child_parser):
    user.add("lease-a.txt", "The rent is 900 pounds. The term is one year.")
    user.add("lease-b.txt", "The rent is 75 pounds.")
    return user.window.grid_page


def shown(model):
    return [list(model.cells(row)) for row in range(model.rowCount())]


def add_column(user, page, question, settle=True):
    user.choose("View", "Grid") if settle else user.window.tabs.setCurrentWidget(page)
    page.question.setText(question)
    user.click("Add column", settle=settle)


def test_columns_are_added_sorted_and_exported_as_shown(user, page, folder, qtmodeltester):
    add_column(user, page, "rent")
    add_column(user, page, "How long is the term?")
    assert shown(page.model) == [
        ["lease-a.txt", "900 pounds", "one year"], ["lease-b.txt", "75 pounds", "doesn't say"],
    ]  # fmt: skip
    qtmodeltester.check(page.model)
    page.table.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    user.click("Export…")
    user.pick_file(folder / "grid.csv")
    rows = list(csv.reader((folder / "grid.csv").read_text("utf-8-sig").splitlines()))
    assert [row[:2] for row in rows[1:]] == [
        ["lease-b.txt", "75 pounds"],
        ["lease-a.txt", "900 pounds"],
    ]
    assert rows[1][5] == "The rent is 75 pounds."


def test_a_cell_shows_its_passage_and_is_corrected_and_its_column_reworded(user, page):
    add_column(user, page, "rent")
    page.table.setCurrentIndex(page.model.index(1, 1))
    user.wait(lambda: user.sees("The rent is", page))
    user.click("Correct…")
    user.reply("750 pounds")
    assert page.model.index(1, 1).data() == "✎ 750 pounds"
    user.click("Take back")
    assert shown(page.model)[1] == ["lease-b.txt", "75 pounds"]
    user.click("Reword column…")
    user.reply("term")
    assert (page.model.titles[1:], shown(page.model)[0]) == (
        ("What is the term?",),
        ["lease-a.txt", "one year"],
    )
    page.table.setCurrentIndex(page.model.index(0, 1))
    user.settle()
    user.click("Remove column")
    assert (page.model.titles, user.session.kb.grid.columns()) == (("Document",), ())


def test_it_is_stopped_and_resumed_and_a_typed_question_does_not_stop_it(user, page, engine):
    reader = engine.loader.generator(None, SILENT)
    reader.may_read.clear()
    add_column(user, page, "rent", settle=False)
    user.wait(lambda: user.offers("Stop") and user.sees("0 of 2 cells filled. The rest will take"))
    user.click("Stop")
    user.click("Fill", settle=False)
    user.type_question("What is the term?")
    reader.may_read.set()
    assert (user.answer().text, page.state.left) == ("one year", 0)


def test_a_new_file_costs_only_its_own_row_and_columns_are_remembered(user, page):
    add_column(user, page, "rent")
    user.add("lease-c.txt", "The rent is 60 pounds.")
    user.session.switch(None)
    user.settle()
    assert ([row[1] for row in shown(page.model)], page.state.left) == (
        ["900 pounds", "75 pounds", ""],
        1,
    )
    user.click("Fill")
    assert shown(page.model)[2] == ["lease-c.txt", "60 pounds"]


def test_an_erased_document_leaves_the_grid(user, page):
    add_column(user, page, "rent")
    user.session.erase([page.model.rows[0].document_id])
    user.settle()
    assert shown(page.model) == [["lease-b.txt", "75 pounds"]]


def test_a_grid_from_the_question_box_opens_in_its_page(user, page):
    user.add("menu.txt", "The soup is leek.")
    user.ask("Make a table of the rent in each lease")
    (view,) = user.visible(GridView)
    assert shown(view.table.model()) == [
        ["lease-a.txt", "900 pounds"],
        ["lease-b.txt", "75 pounds"],
    ]
    user.click("Open in the Grid")
    assert (page.isVisible(), len(page.model.rows)) == (True, 2)
    user.click("Show all documents")
    assert (len(page.model.rows), page.state.left) == (3, 1)


def test_changes_stand_side_by_side_and_a_count_is_a_headline(user, page):
    user.ask("diff lease-a.txt and lease-b.txt")
    assert all(
        map(
            user.sees, ["1 altered, 1 removed", "The rent is 900 pounds.", "The rent is 75 pounds."]
        )
    )
    user.ask("How many documents do I have?")
    assert user.sees("2 documents")


def test_a_draft_is_copied_with_or_without_its_citations(user, page, engine, monkeypatch):
    engine.loader.scripted.replies = ["Dear Ann,\nThe rent is 900 pounds. Parking is free."]
    monkeypatch.setattr(originals, "is_here", lambda spec: True)
    user.window.asking.ask("Write an email about the rent", effort="careful")
    user.settle()
    user.click("Copy without citations")
    assert (
        QGuiApplication.clipboard().text()
        == "Dear Ann,\nThe rent is 900 pounds. Parking is free. [unsupported]"
    )
    user.click("Copy")
    assert (
        "The rent is 900 pounds. [1] Parking is free. [unsupported]"
        in QGuiApplication.clipboard().text()
    )
