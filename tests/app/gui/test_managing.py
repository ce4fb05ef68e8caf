import subprocess
import sys
import threading

from PySide6.QtCore import Qt

from citewell.core.ingest import survey
from citewell.core.progress import SILENT
from tests.fakes.files import write_pdf
from tests.fakes.shelf import corpus
from tests.fakes.user import User


def test_a_citation_is_edited_muted_and_undone_in_place(user):
    user.add("a.txt", "The gate is red.")
    user.ask("What is the gate?")
    user.unfold()
    user.click("Edit")
    user.dialog().text.setPlainText(" ")
    user.click("Save")
    assert user.sees("needs some text", user.dialog())
    user.dialog().text.setPlainText("The gate is blue.")
    user.click("Save")
    assert (user.answer().text, user.sees("edited")) == ("blue", True)
    user.unfold()
    user.click("Mute")
    assert not user.answer().found
    user.choose("Edit", "Undo Mute")
    user.click("Undo edit")
    assert user.answer().text == "red"


def test_a_conflict_is_shown_and_can_be_settled(user):
    user.add("a.txt", "The gate is red.")
    user.session.change(lambda kb: kb.edits.edit(1, "The gate is blue."), "")
    user.settle()
    user.add("a.txt", "The gate is green.")
    user.click("Close", user.dialog())
    user.ask("What is the gate?")
    assert user.sees("conflict")
    user.click("Use the file's")
    assert [c.passage.text for c in user.answer().citations] == ["The gate is green."]


def test_the_browser_searches_deletes_restores_and_adds_notes(user, qtbot, qtmodeltester):
    user.add("c.jsonl", corpus(*(f"harbour item{n}" for n in range(150)), "The lighthouse."))
    user.choose("View", "Passages")
    browser = user.window.browser
    assert browser.model.index(150, 3).data() == "The lighthouse."
    qtmodeltester.check(browser.model)
    qtbot.keyClicks(browser.search, "lightho")
    user.wait(lambda: browser.model.rowCount() == 1)
    browser.table.selectRow(0)
    user.settle()
    user.click("Delete")
    assert browser.model.rowCount() == 0
    browser.changed.setChecked(True)
    user.settle()
    browser.table.selectRow(0)
    user.settle()
    user.click("Restore")
    browser.changed.setChecked(False)
    user.click("Add note…")
    user.dialog().text.setPlainText("A second lighthouse.")
    user.click("Save")
    assert [browser.model.index(row, 3).data() for row in range(2)] == [
        "The lighthouse.",
        "A second lighthouse.",
    ]


def test_files_are_added_by_menu_and_removed_from_the_list(user):
    (user.folder / "a.txt").write_text("The gate is red.")
    user.choose("File", "Add Files")
    user.pick_file(user.folder / "a.txt")
    assert user.ask("What is the gate?").text == "red"
    user.window.sidebar.list.selectAll()
    user.choose("Edit", "Remove")
    user.click("Remove", user.dialog())
    assert (user.documents(), user.answer(), user.sees("Ask your own")) == ([], None, True)


def test_a_report_names_failures_and_takes_a_password(user, qtmodeltester):
    user.drop(write_pdf(user.folder / "a.pdf", ["The gate is red."], password="secret"))
    user.settle()
    qtmodeltester.check(user.dialog().model)
    assert user.dialog().model.index(0, 1).data() == "failed"
    user.click("Close", user.dialog())
    user.click("1 file failed")
    user.click("Enter password…")
    user.reply("secret")
    assert (user.documents(), user.session.contents.failed) == (["a.pdf"], ())


def test_an_import_shows_progress_and_can_be_cancelled_and_finished(user, engine, monkeypatch):
    encoder, go_on = engine.loader.encoder(None, SILENT), threading.Event()
    encode = encoder.encode_passages
    monkeypatch.setattr(encoder, "encode_passages", lambda texts: go_on.wait(60) and encode(texts))
    (user.folder / "c.jsonl").write_text(corpus(*(f"item{n} is here" for n in range(100))))
    user.drop(user.folder / "c.jsonl")
    user.wait(lambda: user.sees("Embedding passages (0 of 100 done)"))
    user.type_question("Where is item42?")
    user.wait(lambda: user.sees("1 document not yet fully indexed"))
    user.click("Cancel", user.window.activity, settle=False)
    go_on.set()
    user.settle()
    assert len(encoder.embedded) == 24
    user.click("Finish indexing")
    assert len(encoder.embedded) == 100


def test_a_watched_folder_takes_effect_by_itself(user, qtmodeltester):
    (user.folder / "a.txt").write_text("The gate is red.")
    user.drop(user.folder)
    user.settle()
    (user.folder / "a.txt").rename(user.folder / "b.txt")
    user.wait(lambda: user.documents() == ["b.txt"])
    (user.folder / "c.md").write_text("The roof is slate.")
    (user.folder / "b.txt").unlink()
    user.wait(lambda: user.documents() == ["c.md"])
    user.choose("File", "Watched Folders")
    qtmodeltester.check(user.dialog().model)
    user.click("Exclude…")
    user.reply("drafts, *.md")
    assert user.documents() == []
    user.click("Stop watching")
    assert user.dialog().model.rowCount() == 0


def test_the_window_and_the_command_line_see_each_others_changes(user):
    def command(*arguments):
        run = [sys.executable, "-m", "citewell.app", *arguments]
        return subprocess.run(run, capture_output=True, text=True, check=True).stdout

    user.add("a.txt", "The gate is red.")
    assert "a.txt" in command("documents")
    assert user.ask("What is the gate?").text == "red"
    command("passages", "add", "--title", "Roof", "--text", "The roof is slate.")
    command("remove", "a.txt")
    user.wait(lambda: user.documents() == ["Roof"])
    assert [c.passage.document for c in user.answer().citations] == ["Roof"]
    assert user.ask("What is the roof?").text == "slate"


def test_a_knowledge_base_is_renamed_copied_exported_deleted_and_imported(user, library):
    user.add("a.txt", "The gate is red.")
    user.ask("What is the gate?")
    for item, name in (("Rename", "R&D"), ("Duplicate", "copy")):
        user.choose("Knowledge Base", item)
        user.reply(name)
        assert (user.session.name, user.answer().text) == (name, "red")
    user.choose("Knowledge Base", "Export")
    user.pick_file(user.folder / "backup.citewell")
    user.choose("Knowledge Base", "Delete")
    user.click("Delete", user.dialog())
    assert (library.names(), user.session.name) == (["R&D"], "R&D")
    user.choose("Knowledge Base", "Import")
    user.pick_file(user.folder / "backup.citewell")
    user.reply("backup")
    assert (user.session.name, user.answer().text) == ("backup", "red")


def test_a_failed_rename_says_why_and_leaves_the_knowledge_base_open(user):
    user.add("a.txt", "The gate is red.")
    user.choose("Knowledge Base", "Rename")
    user.reply("<b>")
    assert "'<b>' can't name" in user.dialog().text()
    assert user.dialog().textFormat() == Qt.TextFormat.PlainText
    assert user.documents() == ["a.txt"]


def test_the_encoder_changes_after_the_cost_is_accepted(user):
    user.add("a.txt", "The gate is red.")
    user.choose("Knowledge Base", "Change Encoder")
    user.dialog().table.selectRow(1)
    user.click("OK", user.dialog())
    assert "embeds 1 passage:" in user.dialog().text()
    assert user.session.kb.vectors.encoder().name == "e5-small-v2"
    user.click("Change Encoder", user.dialog())
    assert user.session.kb.vectors.encoder().name == "all-MiniLM-L6-v2"


def test_a_damaged_knowledge_base_does_not_keep_the_window_shut(qtbot, library, engine, folder):
    library.create("default").write_text("damaged " * 999)
    with User(qtbot, library, engine, folder) as user:
        assert ("is damaged" in user.dialog().text(), user.session.name) == (True, "untitled")


def test_a_knowledge_base_on_a_missing_drive_is_not_replaced_by_an_empty_one(
    qtbot, library, engine, folder
):
    path = library.use(str(library.create(str(folder / "away.citewell"))))
    path.unlink()
    with User(qtbot, library, engine, folder) as user:
        assert ("no knowledge base" in user.dialog().text(), path.exists()) == (True, False)


def test_looking_through_a_folder_waits_while_a_question_is_answered(user, monkeypatch):
    answered, seen, walk = threading.Event(), [], survey.walk
    monkeypatch.setattr(survey, "walk", lambda top: (seen.append(e) or e for e in walk(top)))
    for name in "abc":
        (user.folder / f"{name}.txt").write_text(f"Gate {name} is red.")
    user.session.asking.submit("Searching", lambda _: answered.wait(60))
    user.drop(user.folder)
    user.wait(lambda: seen)
    user.qtbot.wait(100)
    seen_meanwhile = len(seen)
    answered.set()
    user.settle()
    assert (seen_meanwhile, user.documents()) == (1, ["a.txt", "b.txt", "c.txt"])
