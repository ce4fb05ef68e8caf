"""Naming a thread."""

from PySide6.QtWidgets import QWidget

from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.prompts import ask_text


def ask_thread_name(parent: QWidget, session: Session, thread: str, name: str) -> None:
    def rename(new: str) -> None:
        session.change_history(lambda entries: entries.rename(thread, new))

    ask_text(parent, "Name of the thread:", rename, value=name)
