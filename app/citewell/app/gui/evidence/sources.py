"""An answer's passages, and the way to them from its sentences."""

from collections.abc import Collection, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from citewell.app.gui.evidence.passage_card import PassageCard
from citewell.app.gui.evidence.source_places import open_source
from citewell.app.gui.evidence.typesetting import Typeset
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import column, join_tab_order
from citewell.app.gui.widgets.prose import Prose
from citewell.app.output import phrases
from citewell.app.output.weights import behind_sentence
from citewell.core.records.answers import Citation
from citewell.core.records.statements import Statement

_UNSUPPORTED = "No passage supports this. Don't rely on it."


class Sources(QWidget):
    """A column of cards, one for each citation.

    `shown` has the indexes of those to show at first, and `show_all` reveals the rest. With
    `asking`, passages can be changed or left out. `origin` is the knowledge base that they came
    from, if that isn't the open one.
    """

    def __init__(
        self,
        citations: Sequence[Citation],
        session: Session,
        shown: Collection[int] | None = None,
        asking: Asking | None = None,
        origin: Path | None = None,
    ) -> None:
        super().__init__()
        self._citations, self._session, self._asking = citations, session, asking
        self._kb = origin or session.path
        self._shown = range(len(citations)) if shown is None else shown
        self.cards: dict[int, PassageCard] = {}  # By their indexes among the citations.
        self._column = column(spacing=4)
        self.setLayout(self._column)
        self.show_all(False)

    def show_all(self, is_wanted: bool) -> None:
        for place, citation in enumerate(self._citations):
            is_shown = is_wanted or place in self._shown
            if place in self.cards:
                self.cards[place].setVisible(is_shown)
            elif is_shown:
                copy_of = None if self._asking else self._kb
                card = PassageCard(
                    citation.passage, self._session, citation, place + 1, self._asking, copy_of
                )
                earlier = sorted(each for each in self.cards if each < place)
                self.cards[place] = card
                self._column.insertWidget(len(earlier), card)
                if earlier and is_wanted:
                    join_tab_order(self.cards[earlier[-1]], card)

    def prose(self, name: str, typeset: Typeset) -> Prose:
        """Make text whose sentences light their cards when pointed at, and open when clicked."""
        sentences = typeset.sentences
        prose = Prose(name, typeset.lines, list(map(self._note, sentences)))
        prose.pointed.connect(lambda n: self._point(None if n is None else sentences[n]))
        prose.chosen.connect(lambda n: self.show_source(sentences[n].passage_id, sentences[n].text))
        return prose

    def show_source(self, passage_id: int | None, *words: str) -> None:
        """Open a passage's source, marking the first of `words` that it has, or else its quote."""
        passages = [each.passage for each in self._citations if each.passage.id == passage_id]
        if passage_id is None:
            self._session.announced.emit(_UNSUPPORTED)
            return
        kb = self._session.kb if self._kb == self._session.path else None
        passages += kb.passages.get([passage_id]) if kb and not passages else []
        if not passages:
            self._session.announced.emit("That passage has changed or gone since this answer.")
            return
        text = passages[0].text
        own = ((text.find(each), text.find(each) + len(each)) for each in words if each in text)
        cited = (each.marked for each in self._citations if each.passage.id == passage_id)
        quote = next(own, next(cited, None))
        open_source(self, self._session, self._kb, passages[0], quote)

    def _weights(self, sentence: Statement) -> dict[int, float | None]:
        """Map the index of each citation behind a sentence to its weight in that sentence."""
        weights = dict(enumerate(sentence.posterior))
        return {place: weights.get(place) for place in behind_sentence(self._citations, sentence)}

    def _note(self, sentence: Statement) -> str:
        if sentence.passage_id is None:
            return _UNSUPPORTED
        return "\n".join(
            f"[{place + 1}] {phrases.labelled_place(self._citations[place].passage)}"
            + ("" if weight is None else f": relied on {phrases.percent(weight)}")
            for place, weight in self._weights(sentence).items()
        )

    def _point(self, sentence: Statement | None) -> None:
        lit = self._weights(sentence) if sentence else {}
        weights = dict(enumerate(sentence.posterior)) if sentence and lit else {}
        for place, card in self.cards.items():
            card.point(weights.get(place), place in lit)
