"""One question, answered by the three decodings or from two knowledge bases."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from citewell.app.gui.evidence.answer_view import AnswerView
from citewell.app.gui.evidence.sources import Sources
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import card, column, label, panel, paragraph, row, scrolled
from citewell.app.gui.widgets.heat_map import HeatMap
from citewell.app.gui.widgets.prompts import Dialog
from citewell.app.output import phrases
from citewell.core.records.answers import Answer, Comparison
from citewell.core.records.questions import Decoding

_KEY = (
    "The first three columns are each decoding's probability for the candidate, with a dash "
    "where its search never met it. The others are its probability under one passage alone."
)


class CompareDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, comparison: Comparison) -> None:
        super().__init__(parent, "Compare Decodings")
        numbers = [f"[{n}]" for n in range(1, len(comparison.passages) + 1)]
        self.table = HeatMap(
            [candidate.text for candidate in comparison.candidates],
            [*(decoding.name.title() for decoding in Decoding), *numbers],
            [(*c.marginals, *c.likelihoods) for c in comparison.candidates],
        )
        self.table.setAccessibleName("Each candidate's probabilities")
        shared = f"Each time includes {comparison.read_seconds:.1f} s for reading the passages."
        answers = row()
        for answer in comparison.answers:
            answers.addWidget(_summary(answer), stretch=1)
        content = column(
            paragraph(comparison.answers[0].question, "strong"),
            answers,
            paragraph(shared, "quiet"),
            label("Candidates", "section"),
            self.table,
            paragraph(_KEY, "quiet"),
            label("Passages", "section"),
            Sources(comparison.passages, session),
            None,
        )
        self.present(scrolled(panel(content)), size=(920, 620))


class ContrastDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, answers: Sequence[tuple[str, Answer]]
    ) -> None:
        super().__init__(parent, "Two Knowledge Bases")
        sides = row(spacing=16)
        for name, answer in answers:
            view = AnswerView(answer, session, origin=session.library.locate(name))
            side = column(paragraph(name, "section"), view, None)
            sides.addWidget(scrolled(panel(side)), stretch=1)
        self.present(paragraph(answers[0][1].question, "strong"), sides, size=(1000, 620))


def _summary(answer: Answer) -> QWidget:
    facts = f"{answer.generate_seconds:.1f} s"
    if answer.found and (top := answer.citations[0]).posterior is not None:
        facts += f"  ·  {phrases.percent(top.posterior)} on {phrases.labelled_place(top.passage)}"
    return card(
        label(answer.decoding.value, "section"),
        paragraph(answer.text or "Not found", "title"),
        None,
        paragraph(facts, "quiet"),
    )
