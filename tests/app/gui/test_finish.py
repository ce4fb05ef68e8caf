"""What makes the window fit to live with: memory, access, size, and failures."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLabel, QWidget

from citewell.app.gui import application, crashes
from citewell.core.errors import ModelError
from citewell.core.records.questions import Decoding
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
    dialogs = [
        ("View", "Source"),
        ("Edit", "Correct"),
        ("Knowledge Base", "Train"),
        ("File", "Add Note"),
        ("File", "Watched"),
        ("File", "Last Import"),
        ("Decoding", "Model"),
        ("Decoding", "Compare"),
    ]
    for path in dialogs:
        user.choose(*path)
        size = user.dialog().minimumSizeHint()
        assert (unnamed(user, user.dialog()), size.width() <= 1024, size.height() <= 600) == (
            [],
            True,
            True,
        ), path
        user.dialog().reject()
    window.resize(1024, 640)
    user.settle()
    assert window.size().toTuple() == (1024, 640)
    assert window.ask_page.results.widget().width() <= window.ask_page.results.viewport().width()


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

    assert user.sees("downloads three models (1.2 GB)")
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
