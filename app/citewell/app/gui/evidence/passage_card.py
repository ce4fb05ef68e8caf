"""One passage: where it is from, its weights, and when open its text and what can be done to it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QPushButton, QWidget

from citewell.app.gui.evidence.passage_editor import PassageEditor
from citewell.app.gui.evidence.source_places import open_source
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import (
    ElidedButton,
    ElidedLabel,
    Item,
    button,
    column,
    icon,
    join_tab_order,
    label,
    named,
    panel,
    paragraph,
    row,
    set_state,
    styled,
)
from citewell.app.gui.widgets.plain_text import marked, tooltip
from citewell.app.output import phrases
from citewell.core.records.answers import Citation
from citewell.core.records.documents import Passage
from citewell.core.store.edits import Edits

_CONFLICT = "The file changed here after your edit. Its new text is a separate passage."
_BAR_WIDTH, _GAPS = 44, 56  # In pixels. The gaps are all those in a card's first line.


class PassageCard(QFrame):
    """A card for one passage. With a `citation`, it shows the weights and starts folded.

    `asking` adds a button that answers without the passage. `copy_of` marks the passage as a copy,
    which can't be edited, and names the knowledge base that it came from.
    """

    def __init__(
        self,
        passage: Passage,
        session: Session,
        citation: Citation | None = None,
        number: int | None = None,
        asking: Asking | None = None,
        copy_of: Path | None = None,
        marks: Sequence[tuple[int, int]] = (),
    ) -> None:
        super().__init__()
        self.passage, self._citation = passage, citation
        self._session, self._asking, self._copy_of = session, asking, copy_of
        self._quote, page = citation.marked if citation else None, passage.source.page
        place = f"{passage.document}, page {page}" if page else passage.document
        self._marks = [self._quote] if self._quote else marks
        self.body: QLabel | None = None
        self._inside: QWidget | None = None
        self._extras: list[QWidget] = []
        self.setMinimumWidth(1)
        self.source = ElidedButton(f"[{number}]  {place}" if number else place, self.show_source)
        self.source.setToolTip(tooltip(f"Open {phrases.place(passage)}\n{passage.heading}"))
        badges = (label(word, "badge") for word in phrases.labels(passage))
        self._glimpse = ElidedLabel("", "small")  # It tells one document's passages apart.
        header = row(styled(self.source, "source"), *badges, self._glimpse, spacing=6)
        header.setStretchFactor(self._glimpse, 1)
        for item in self._weights(citation) if citation else self._actions():
            header.addWidget(item, alignment=Qt.AlignmentFlag.AlignVCenter)
        self._column = column(header, spacing=2)
        self._column.setContentsMargins(*((4, 2, 10, 2) if citation else (10, 8, 10, 2)))
        self.setLayout(self._column)
        self.fold = named(button("", self._toggle, "fold"), f"Text of passage {number}")
        self.fold.setCheckable(True)
        header.insertWidget(0, self.fold)
        if not citation:
            self.fold.hide()
        self.set_open(not citation or (passage.conflict and not copy_of))

    def set_open(self, is_open: bool) -> None:
        if is_open and self._inside is None:
            self._inside = self._contents()
            self._column.addWidget(self._inside)
            join_tab_order(self.source, self._inside)
        if self._inside:
            self._inside.setVisible(is_open)
        self._glimpse.setText("" if is_open else phrases.glimpse(self.passage))
        self.fold.setChecked(is_open)
        self.fold.setIcon(icon("arrow" if is_open else "right"))
        self.fold.setToolTip("Hide its text" if is_open else "Show its text")
        set_state(self, "open", is_open)

    def point(self, weight: float | None, is_lit: bool) -> None:
        """Show the passage's weight in one sentence or, with None, in the whole answer."""
        assert self._citation
        if self._citation.posterior is not None:
            shown = self._citation.posterior if weight is None else weight
            words = "Relied on" if weight is None else "This sentence"
            self.weight.setText(f"{words} {phrases.percent(shown)}")
            self._bar.setValue(round(1000 * shown))
        set_state(self, "lit", is_lit)

    def show_source(self) -> None:
        kb = self._copy_of or self._session.path
        open_source(self, self._session, kb, self.passage, self._quote)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow card, the bar and the match give way to the document's name."""
        if self._extras:
            parts = self.fold, self.source, self.weight, self._extras[-1]
            needed = sum(each.sizeHint().width() for each in parts) + _BAR_WIDTH + _GAPS
            for each in self._extras:
                each.setVisible(self.width() >= needed)

    def _toggle(self) -> None:
        self.set_open(self.fold.isChecked())

    def _weights(self, citation: Citation) -> list[QWidget]:
        match = label(f"Match {phrases.percent(citation.prior)}", "match")
        match.setToolTip(tooltip(phrases.MATCH))
        self.weight = label(phrases.UNREAD.capitalize(), "match")
        self.weight.setToolTip(tooltip(phrases.RELIED_ON))
        if citation.posterior is None:
            return [match] if citation.read else [self.weight, match]
        self._bar = named(QProgressBar(textVisible=False, maximum=1000), "Relied on")
        self._bar.setFixedWidth(_BAR_WIDTH)
        self.point(None, is_lit=False)
        match.ensurePolished()
        match.setMinimumWidth(match.fontMetrics().horizontalAdvance("Match 100% "))
        match.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._extras = [self._bar, match]
        return [styled(self.weight, "weight"), *self._extras]

    def _contents(self) -> QWidget:
        passage, citation = self.passage, self._citation
        self.body = paragraph()
        self.body.setTextFormat(Qt.TextFormat.RichText)
        self.body.setText(marked(passage.text, self._marks))
        context = phrases.context(passage)
        items: list[Item] = [paragraph(context, "quiet"), self.body] if context else [self.body]
        if passage.conflict:
            items.append(paragraph(_CONFLICT, "warning"))
        if citation and citation.inherited:
            about = f"Read together with “{citation.inherited}”, from elsewhere."
            items.append(paragraph(about, "quiet"))
        if passage.edited and not citation:
            items.append(paragraph(f"Original: {passage.source.text}", "quiet"))
        if citation and not self._copy_of:
            items.append(row(None, *self._actions(), spacing=4))
        layout = column(*items, spacing=5)
        layout.setContentsMargins(8 if citation else 2, 0, 0, 6)
        return panel(layout)

    def _actions(self) -> list[QPushButton]:
        session, passage, asking = self._session, self.passage, self._asking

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
        actions = [edit, *restore, action("Mute", Edits.mute, "muted"), delete]
        if asking:
            actions.append(
                button("Answer without it", lambda: asking.leave_out(passage.id), "link")
            )
        return actions
