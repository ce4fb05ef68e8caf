import os

import pytest
from PySide6.QtWidgets import QDialog

from citewell.core import sharing
from citewell.core.store.library import Library
from tests.fakes.permissions import read_only
from tests.fakes.shelf import Shelf
from tests.fakes.user import User

pytestmark = pytest.mark.usefixtures("no_child_parser")


@pytest.fixture
def emptied(user, tmp_path):
    """A watched folder of two files, one with an edit, that has just been emptied."""
    for name, text in (("a.txt", "The gate is red."), ("b.txt", "The roof is slate.")):
        (user.folder / name).write_text(text)
    user.drop(user.folder)
    user.settle()
    user.session.change(lambda kb: kb.edits.edit(1, "The gate is <b>blue</b>."), "")
    user.settle()
    for path in user.folder.iterdir():
        path.rename(tmp_path / path.name)
    user.wait(lambda: user.visible(QDialog))


def test_documents_stay_if_the_person_refuses_and_a_sync_by_hand_asks_again(user, emptied):
    assert "2 of the 2 files" in user.dialog().text()
    user.click("Keep Them", user.dialog())
    (user.folder / "c.txt").write_text("The fee is 60.")
    user.wait(lambda: user.documents() == ["a.txt", "b.txt", "c.txt"])
    assert user.visible(QDialog) == []
    user.choose("File", "Sync Now")
    assert "2 of the 3 files" in user.dialog().text()


def test_edits_are_kept_after_a_removal_and_can_be_seen_and_discarded(user, emptied, qtmodeltester):
    assert user.documents() == ["a.txt", "b.txt"]
    user.click("Remove", user.dialog())
    assert user.documents() == []
    user.click("1 kept change")
    dialog = user.dialog()
    qtmodeltester.check(dialog.model)
    assert "Yours: The gate is <b>blue</b>." in dialog.detail.toPlainText()
    user.click("Discard…", dialog)
    user.click("Discard", user.dialog())
    assert (dialog.model.rowCount(), user.session.contents.kept) == (0, ())


def test_corrections_are_added_listed_and_deleted(user, qtmodeltester):
    user.choose("Edit", "Corrections")
    dialog = user.dialog()
    qtmodeltester.check(dialog.model)
    user.click("Add…", dialog)
    user.dialog().right.setText("slate")
    user.click("Save", user.dialog())
    assert user.sees("The question is empty", user.dialog())
    user.dialog().question.setText("Which roof?")
    user.click("Save", user.dialog())
    assert dialog.model.cells(0) == ("Which roof?", "slate", "answer", "yes")
    assert user.documents() == ["Correction"]
    user.click("Delete…", dialog)
    user.click("Delete", user.dialog())
    assert (dialog.model.rowCount(), user.documents()) == (0, [])


def test_erasing_lists_what_will_go_first(user):
    user.add("a.txt", "The gate is red.")
    user.ask("What is the gate?")
    user.window.sidebar.list.selectAll()
    user.choose("Edit", "Remove Permanently")
    assert "1 saved answer:\n    What is the gate?" in user.dialog().text()
    user.click("Cancel", user.dialog())
    assert user.documents() == ["a.txt"]


def test_a_backup_holds_the_history(user, tmp_path):
    user.add("a.txt", "The gate is red.")
    user.ask("What is the gate?")
    user.choose("Knowledge Base", "Back Up")
    user.pick_file(tmp_path / "all.citewell")
    assert b"What is the gate?" in (tmp_path / "all.citewell").read_bytes()


def test_one_from_elsewhere_reads_nothing_until_the_person_agrees(user, engine, tmp_path):
    stranger = Library(tmp_path / "stranger")
    with stranger.open(create=True) as kb:
        shelf = Shelf(kb, engine, user.folder)
        shelf.write("a.txt", "The gate is red.")
        shelf.add(user.folder)
    shelf.write("diary.txt", "Private words.")
    user.choose("Knowledge Base", "Open File")
    user.pick_file(sharing.export(stranger, None, tmp_path / "theirs", with_history=True))
    user.choose("File", "Sync Now")
    assert (user.documents(), user.session.contents.folders) == (["a.txt"], ())
    user.ask("What is the gate?")
    user.click("[1]  a.txt")
    assert user.sees("came from elsewhere", user.dialog())
    user.click("Close", user.dialog())
    user.click("Trust it…")
    assert str(user.folder) in user.dialog().text()
    user.click("Trust", user.dialog())
    assert (user.documents(), user.sees("From elsewhere")) == (["a.txt", "diary.txt"], False)


def test_an_export_asks_before_it_replaces_a_file_under_the_name_with_its_ending(user):
    user.add("a.txt", "The gate is red.")
    user.ask("What is the gate?")
    theirs = user.folder / "page.html"
    theirs.write_text("Mine.")
    for choice, is_kept in (("Cancel", True), ("Replace", False)):
        user.choose("File", "Export Answers")
        user.pick_file(user.folder / "page")
        user.click(choice, user.dialog())
        assert (theirs.read_text("utf-8") == "Mine.") == is_kept


def test_a_knowledge_base_is_not_exported_over_a_file_that_nobody_was_asked_about(user):
    theirs = user.folder / "work.old.citewell"
    theirs.write_text("Mine.")
    user.choose("Knowledge Base", "Export")
    user.pick_file(user.folder / "work.old")
    assert ("exists already" in user.dialog().text(), theirs.read_text()) == (True, "Mine.")


@pytest.mark.skipif(os.name != "posix", reason="Windows ignores a folder's mode")
def test_the_window_answers_and_exports_from_a_read_only_home(qtbot, library, engine, folder):
    with User(qtbot, library, engine, folder) as user:
        user.add("a.txt", "The gate is red.")
    with read_only(library.home), User(qtbot, library, engine, folder) as user:
        assert user.ask("What is the gate?").text == "red"
        user.choose("Knowledge Base", "Export")
        user.pick_file(folder / "shared")
    assert (folder / "shared.citewell").exists()
