"""Two versions side by side: each sentence that differs, with the words that differ marked."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from citewell.app.gui.evidence.sources import Sources
from citewell.app.gui.evidence.typesetting import Typeset
from citewell.app.gui.widgets.basics import ElidedLabel, button, column, row
from citewell.app.gui.widgets.prose import Line, Piece
from citewell.app.output import forms
from citewell.core.records.bodies import Changes
from citewell.core.records.changes import Change
from citewell.core.records.documents import Passage
from citewell.core.records.statements import Statement

_AT_A_TIME = 15


class ChangesView(QWidget):
    def __init__(self, body: Changes, sources: Sources, passages: Mapping[int, Passage]) -> None:
        super().__init__()
        self._changes, self._sources, self._passages = body.changes, sources, passages
        self._sides, self._shown = QGridLayout(), 0
        self._sides.setHorizontalSpacing(16)
        self._sides.setVerticalSpacing(3)
        for side, name in enumerate(body.names):
            self._sides.addWidget(ElidedLabel(name, "strong"), 0, side)
            self._sides.setColumnStretch(side, 1)
        self._more = button("", self._show_more, "link")
        self.setLayout(column(self._sides, row(self._more, None)))
        self._show_more()

    def _show_more(self) -> None:
        for change in self._changes[self._shown : self._shown + _AT_A_TIME]:
            self._shown += 1
            title = filter(None, [forms.KINDS[change.kind], forms.place_of(change, self._passages)])
            heading = ElidedLabel("  ·  ".join(title), "section")
            heading.setContentsMargins(0, 6, 0, 0)
            self._sides.addWidget(heading, 2 * self._shown - 1, 0, 1, 2)
            for side, name in enumerate(("Before", "After")):
                if typeset := _side(change, side):
                    prose = self._sources.prose(name, typeset)
                    self._sides.addWidget(prose, 2 * self._shown, side, Qt.AlignmentFlag.AlignTop)
        left = len(self._changes) - self._shown
        self._more.setText(f"Show more ({left:,} left)")
        self._more.setVisible(left > 0)


def _side(change: Change, side: int) -> Typeset | None:
    """Set out a change's old sentence (side 0) or its new one (side 1), if it has that."""
    own, other = (change.before, change.after)[:: -1 if side else 1]
    if own is None:
        return None
    pieces = _marked(own, other) if other else [Piece(own, "plain", 0)]
    return Typeset([Line(tuple(pieces))], [Statement(own, change.passage_ids[side])])


def _marked(own: str, other: str) -> Iterator[Piece]:
    words = own.split()
    for tag, start, end, _, _ in SequenceMatcher(None, words, other.split()).get_opcodes():
        if start < end:
            yield Piece(" ".join(words[start:end]), "plain" if tag == "equal" else "marked", 0)
            yield Piece(" ", "plain", 0)
