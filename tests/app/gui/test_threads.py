"""Ask as a conversation: its turns, its place in the history, and the keyboard."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication, QLineEdit

from citewell.core.history.file import History
from citewell.core.records.questions import Request
from tests.fakes.user import User

pytestmark = pytest.mark.usefixtures("no_child_parser")


@pytest.fixture
def house(user):
    user.add("a.txt", "The gate is red.")
    user.add("b.txt", "The roof is slate.")


def asked(user):
    return [each.request.question for each in user.window.asking.talk.exchanges]


def test_earlier_turns_stay_and_only_the_last_follows_an_edit(user, house):
    user.ask("What is the gate?")
    user.ask("What is the roof?")
    for passage, text in ((1, "The gate is blue."), (2, "The roof is thatch.")):
        user.session.change(lambda kb, p=passage, t=text: kb.edits.edit(p, t), "")
    user.wait(lambda: user.sees("The roof is thatch."))
    assert (user.sees("The gate is red."), user.sees("slate")) == (True, False)
    assert user.window.ask_page.question.text() == ""


def test_a_thread_is_named_kept_reopened_and_followed_up(qtbot, library, engine, folder):
    with User(qtbot, library, engine, folder) as user:
        user.add("a.txt", "The gate is red. The roof is slate.")
        user.ask("What is the gate?")
        user.ask("How old is the roof?")
        user.click("Rename…")
        user.reply("<b>Outside</b>")
        user.press("Ctrl+N")
        assert (asked(user), user.offers("<b>Outside</b>")) == ([], True)
        assert user.ask("What colour is it?").question == "What colour is it?"
    with User(qtbot, library, engine, folder) as user:
        user.choose("View", "History")
        page = user.window.history_page
        page.search.setText("outside")
        user.wait(lambda: page.model.rowCount() == 2)
        page.table.selectRow(1)
        user.click("Open thread")
        assert asked(user) == ["What is the gate?", "How old is the roof?"]
        assert user.ask("What colour is it?").text == "slate"
        with History(user.session.path) as history:
            names = [each.thread_name for each in history.entries.headings()]
        assert names.count("<b>Outside</b>") == 3


@pytest.mark.parametrize("size", [(800, 500), (1400, 900)])
def test_the_history_fills_its_page_and_gives_its_width_to_the_words(user, house, size):
    user.ask("What is the gate?")
    user.window.resize(*size)
    user.choose("View", "History")
    page = user.window.history_page
    table, alone = page.table, page.table.height()
    assert alone > 0.6 * page.height()
    assert table.horizontalScrollBar().maximum() == 0
    assert min(map(table.columnWidth, (1, 2))) > table.viewport().width() / 3
    table.selectRow(0)
    user.wait(lambda: user.sees("The gate is red.", page) and table.height() < alone)


def test_an_answer_is_pinned_where_it_stands(user, house):
    user.ask("What is the gate?")
    user.click("Pin")
    with History(user.session.path) as history:
        assert [each.pinned for each in history.entries.headings()] == [True]
        user.press("Ctrl+Shift+P")
        assert [each.pinned for each in history.entries.headings()] == [False]
    assert (user.offers("Pin"), user.offers("Unpin")) == (True, False)


def test_a_long_thread_builds_only_the_turns_in_sight(user, house):
    answer = user.ask("What is the gate?")
    with History(user.session.path) as history, history.db.writing():
        for n in range(200):
            turn = replace(answer, question=f"Turn {n}?", asked=f"Turn {n}?")
            history.entries.add(Request(question=turn.question), turn, "long")
    user.window.asking.reopen("long")
    turns = user.window.ask_page.thread_view.turns
    user.wait(lambda: user.sees("Turn 199?"))
    turns.verticalScrollBar().setValue(0)
    user.wait(lambda: 0 in turns.items)
    assert (len(turns.items) < 15, turns.items[0].visibleRegion().isEmpty()) == (True, False)
    user.ask("What is the roof?")
    assert not turns.items[200].visibleRegion().isEmpty()


def test_a_question_asked_too_early_is_answered_when_documents_come(user):
    user.ask("What is the gate?")
    assert "Add some documents" in user.window.statusBar().currentMessage()
    user.add("a.txt", "The gate is red.")
    assert user.answer().text == "red"


def test_a_whole_visit_by_keyboard_alone(user, folder):
    (folder / "a.txt").write_text("The roof is slate.")
    user.press("Ctrl+O")
    user.dialog().findChild(QLineEdit, "fileNameEdit").setText(str(folder / "a.txt"))
    user.press("Return")
    user.press("Ctrl+L")
    for question in ("How old is the roof?", "What colour is it?"):
        user.write(question)
        user.press("Return")
    assert (user.answer().question, user.answer().text) == ("What colour is the roof?", "slate")
    user.tab_to("Answer")
    user.press("Return")
    assert "The roof is slate." in user.source().text.toPlainText()
    user.press("Esc", "Tab", "Space", "Tab", "Tab")
    assert QApplication.focusWidget().text() == "Edit"
    user.press("Return", "Ctrl+A")
    user.write("The roof is thatch.")
    user.press("Tab", "Space")
    assert user.answer().text == "thatch"
    user.press("End")
    user.write("What is the roof?")
    user.press("Return")
    assert (len(asked(user)), user.answer().text) == (3, "thatch")
    user.press("Alt+Up", "Alt+Up")
    assert user.window.ask_page.thread_view.turns.items[1].isAncestorOf(QApplication.focusWidget())


@pytest.mark.parametrize("name", ["Mute", "Delete", "Answer without it", "Show best guess"])
def test_a_button_that_goes_away_hands_the_keyboard_to_the_question(user, house, name):
    if user.ask("Who won?" if "guess" in name else "What is the gate?").found:
        user.unfold()
    user.tab_to(name)
    user.press("Space", "Down")
    assert QApplication.focusWidget() is user.window.ask_page.question
    assert user.session.name == "default"


def test_the_menus_keys_work_in_the_question_box(user, house):
    user.ask("What is the gate?")
    user.press("Ctrl+L", "Ctrl+E")
    assert user.dialog().windowTitle() == "Export Answers"
    user.press("Esc", "Ctrl+K")
    assert QApplication.focusWidget() is user.window.search_page.query
