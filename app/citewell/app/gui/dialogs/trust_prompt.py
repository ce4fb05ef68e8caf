"""Agreeing to what a knowledge base from elsewhere wants."""

from PySide6.QtWidgets import QWidget

from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.prompts import confirm


def ask_to_trust(parent: QWidget, session: Session) -> None:
    paragraphs = (
        f"'{session.path.stem}' came from elsewhere. If you trust it, it may read the files on "
        "this computer that it names, and download the models that it names.",
        session.contents.wants,
        "Trust it only if it is yours, or you trust whoever made it.",
    )
    confirm(parent, "\n\n".join(filter(None, paragraphs)), "Trust", session.trust)
