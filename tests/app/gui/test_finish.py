"""What makes the window fit to live with: memory, access, size, and failures."""

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLabel, QWidget

from citewell.app.gui import application, crashes
from citewell.core.errors import ModelError
from citewell.core.records.questions import Decoding
from citewell.core.system import settings
from tests.fakes.user import User


def unnamed(user, within):
    return [
        type(widget).__name__
        for widget in user.visible(QWidget, within)
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not isinstance(widget.parent(), QAbstractSpinBox | QComboBox)
        and not widget.accessibleName()
        and not (isinstance(widget, QAbstractButton | QLabel) and widget.text())
    ]


def test_every_view_names_its_controls_and_fits_a_small_screen(user):
    user.add(f"{'a long name ' * 15}.txt", "The gate is red.")
    user.ask("What is the gate?")
    window = user.window
    for tab in reversed(range(window.tabs.count())):
        window.go_to(tab)
        user.settle()
        assert unnamed(user, window) == []
    window.sidebar.list.setCurrentIndex(window.sidebar.model.index(0))
    dialogs = [
        ("View", "Source"),
        ("Edit", "Correct"),
        ("Knowledge Base", "Train"),
        ("File", "Add Note"),
        ("File", "Watched"),
        ("File", "Last Import"),
        ("Decoding", "Model"),
        ("Decoding", "Writer"),
        ("Decoding", "Compare"),
        ("View", "Overview"),
        ("Help", "Manual"),
        ("Help", "Keyboard"),
        ("Help", "About"),
    ]
    for path in dialogs:
        user.choose(*path)
        size = user.dialog().minimumSizeHint()
        assert (unnamed(user, user.dialog()), size.width() <= 800, size.height() <= 500) == (
            [],
            True,
            True,
        ), path
        user.dialog().reject()
    window.resize(800, 500)
    user.settle()
    assert window.size().toTuple() == (800, 500)
    turns = window.ask_page.thread_view.turns
    assert user.cards()[0].minimumSizeHint().width() < turns.viewport().width()


def test_the_layout_and_the_choices_are_remembered(qtbot, library, engine, folder):
    with User(qtbot, library, engine, folder) as user:
        user.window.resize(790, 555)
        user.choose("Decoding", "RAG-Token")
        user.choose("Decoding", "Passages", "8")
        height = user.window.height()
    with User(qtbot, library, engine, folder) as user:
        request = user.window.asking.request
        assert (user.window.height(), request.decoding, request.k) == (height, Decoding.TOKEN, 8)


def test_a_first_answer_takes_three_clicks_even_after_a_lost_connection(user, engine, monkeypatch):
    def offline(role, spec, progress):
        raise ModelError("Hugging Face can't be reached.")

    user.click("Try the sample documents")
    with monkeypatch.context() as patch:
        patch.setattr(engine.loader, "_plan", offline)
        user.click("When is the annual residents' meeting?")
    assert user.sees("can't be reached")
    user.click("Try again")
    assert user.answer().found


def test_an_unexpected_error_is_shown_and_logged_without_its_text(user, home):
    passage = "The code is " + "zanzibar".upper()
    try:
        try:
            {}[passage]
        except KeyError as cause:
            raise ValueError(passage) from cause
    except ValueError as error:
        application.report(user.window, error)
    log = crashes.log_path(home).read_text()
    assert (user.sees("Something went wrong"), "KeyError" in log, "test_finish.py" in log) == (
        True,
    ) * 3
    assert "ZANZIBAR" not in log + user.dialog().detailedText()


def test_text_zooms_by_key_and_the_size_is_remembered(user, home):
    box = user.window.ask_page.question
    usual = box.font().pointSizeF()
    user.press("Ctrl+=", "Ctrl+=")
    assert box.font().pointSizeF() == pytest.approx(1.25 * usual, abs=0.2)
    assert settings.load(home).zoom == 125
    user.press("Ctrl+0")
    assert box.font().pointSizeF() == usual


def test_help_has_the_manual_and_every_shortcut_once(user):
    user.choose("Help", "Manual")
    manual = user.dialog().text
    assert manual.toPlainText().startswith("Using Citewell")
    manual.anchorClicked.emit(QUrl("formats.md"))
    assert manual.toPlainText().startswith("File formats")
    user.click("Close")
    user.choose("Help", "Keyboard")
    rows = user.dialog().model.rows
    keys = [keys for _, _, keys in rows if "+" in keys]
    assert ("New Thread" in [name for _, name, _ in rows], len(set(keys))) == (True, len(keys))


@pytest.mark.parametrize("name", ["Light", "Dark"])
def test_the_switchers_highlighted_row_can_be_read(user, name):
    user.choose("View", "Theme", name)
    switcher = user.window.sidebar.switcher
    switcher.showPopup()
    view = switcher.view()
    row = view.viewport().grab(view.visualRect(view.currentIndex())).toImage()
    switcher.hidePopup()
    middle = [row.pixelColor(x, row.height() // 2).lightness() for x in range(4, row.width() // 2)]
    assert max(middle) - min(middle) > 80
