"""One passage: where it is from, its text, its weights, and what can be done with it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QProgressBar, QPushButton, QWidget

from citewell.app.gui.evidence.passage_editor import PassageEditor
from citewell.app.gui.evidence.source_viewer import SourceViewer
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import (
    ElidedButton,
    Item,
    button,
    column,
    label,
    paragraph,
    row,
    styled,
)
from citewell.app.gui.widgets.plain_text import marked
from citewell.app.output import phrases
from citewell.core.records.answers import Citation
from citewell.core.records.documents import Passage
from citewell.core.store.edits import Edits

_CONFLICT = "The file changed here after your edit. Its new text is a separate passage."


class PassageCard(QFrame):
    """A citation adds weights, and `asking` lets it be left out.

    A copy can't be edited. `copy_of` is the knowledge base that it came from.
    """

    def __init__(
        self,
        passage: Passage,
        session: Session,
        citation: Citation | None = None,
        number: int | None = None,
        asking: Asking | None = None,
        copy_of: Path | None = None,
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self.passage, self._session, self._kb = passage, session, copy_of or session.path
        self._quote, place = citation.marked if citation else None, phrases.place(passage)
        self.source = ElidedButton(f"[{number}]  {place}" if number else place, self.show_source)
        self.source.setToolTip("Show it in its source")
        header = row(styled(self.source, "source"), None, spacing=4)
        if asking:
            header.insertWidget(0, _tick(passage, asking))
        actions = [] if copy_of else self._actions()
        for item in [*(label(word, "badge") for word in phrases.labels(passage)), *actions]:
            header.addWidget(item, alignment=Qt.AlignmentFlag.AlignVCenter)
        self.body = paragraph()
        self.body.setTextFormat(Qt.TextFormat.RichText)
        self.body.setText(marked(passage.text, self._quote))
        items: list[Item] = [header]
        if context := phrases.context(passage):
            items.append(paragraph(context, "quiet"))
        items.append(self.body)
        if passage.conflict:
            items.append(paragraph(_CONFLICT, "warning"))
        if citation and citation.inherited:
            about = f"Read together with “{citation.inherited}”, from elsewhere."
            items.append(paragraph(about, "quiet"))
        if citation:
            items.append(_weights(citation, asking))
        elif passage.edited:
            items.append(paragraph(f"Original: {passage.source.text}", "quiet"))
        self.setLayout(column(*items, margin=12, spacing=5))

    def show_source(self) -> None:
        SourceViewer(self.window(), self._session, self._kb, self.passage, self._quote)

    def _actions(self) -> list[QPushButton]:
        session, passage = self._session, self.passage

        def action(name: str, change: Callable[[Edits, int], object], done: str) -> QPushButton:
            def run() -> None:
                session.change(lambda kb: change(kb.edits, passage.id), f"Passage {done}.")

            return button(name, run, "link")

        if passage.state == "deleted":
            return [action("Restore", Edits.restore, "restored")]
        edit = button("Edit", lambda: PassageEditor(self.window(), session, passage), "link")
        delete = action("Delete", Edits.delete, "deleted")
        if passage.state == "muted":
            return [edit, action("Unmute", Edits.restore, "restored"), delete]
        if passage.conflict:
            keep = action("Keep mine", lambda edits, id_: edits.edit(id_, passage.text), "kept")
            return [edit, keep, action("Use the file's", Edits.restore, "restored")]
        restore = [action("Restore", Edits.restore, "restored")] if passage.edited else []
        return [edit, *restore, action("Mute", Edits.mute, "muted"), delete]


def _tick(passage: Passage, asking: Asking) -> QCheckBox:
    box = QCheckBox()
    box.setChecked(True)
    box.setAccessibleName("Use this passage")
    box.setToolTip("Untick to answer again without this passage")
    box.toggled.connect(lambda: asking.leave_out(passage.id))
    return box


def _weights(citation: Citation, asking: Asking | None) -> QHBoxLayout:
    items: list[Item] = []
    for name, weight in (("posterior", citation.posterior), ("prior", citation.prior)):
        bar = styled(QProgressBar(textVisible=False, maximum=1000), name)
        bar.setMinimumWidth(24)
        bar.setValue(round(1000 * (weight or 0)))
        bar.setAccessibleName(name)
        bar.setToolTip(phrases.WEIGHTS)
        value: QWidget = label("–" if weight is None else phrases.percent(weight))
        if weight is None and not citation.read:
            value = _unread(asking)
        value.setFixedWidth(value.fontMetrics().horizontalAdvance(phrases.UNREAD) + 20)
        items += [label(name.title(), "quiet"), bar, value]
    return row(*items)


def _unread(asking: Asking | None) -> QWidget:
    if asking is None:
        return label(phrases.UNREAD)
    link = button(phrases.UNREAD, asking.read_all, "link")
    link.setToolTip("Not read, since it couldn't change the answer. Click to read it.")
    return link
