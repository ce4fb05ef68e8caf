"""Agreeing to what a knowledge base from elsewhere wants."""

from PySide6.QtWidgets import QWidget

from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.prompts import confirm
from citewell.app.output.keeping_phrases import trusting


def ask_to_trust(parent: QWidget, session: Session) -> None:
    wanted = session.contents.withheld, session.contents.withheld_encoder
    first, every = trusting(*wanted), trusting(*wanted, most=None)
    paragraphs = (
        f"'{session.path.stem}' came from elsewhere. If you trust it, it may read the files on "
        "this computer that it names, and download the models that it names.",
        first,
        "Trust it only if it is yours, or you trust whoever made it.",
    )
    text = "\n\n".join(filter(None, paragraphs))
    confirm(parent, text, "Trust", session.trust, details=every * (every != first))
