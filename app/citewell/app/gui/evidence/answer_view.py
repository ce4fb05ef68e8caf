"""An answer in whichever form, with the passages that it rests on."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFrame, QWidget

from citewell.app.gui.evidence import typesetting
from citewell.app.gui.evidence.calculation_view import CalculationView
from citewell.app.gui.evidence.sources import Sources
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import (
    Item,
    button,
    column,
    join_tab_order,
    label,
    panel,
    paragraph,
    row,
    styled,
)
from citewell.app.gui.widgets.heat_map import HeatMap
from citewell.app.output import phrases, weights
from citewell.core.records.answers import Answer

_MOST_SHOWN = 6  # Passages, before the details are opened. Written prose shows all it cites.
_NEAREST_SHOWN = 3
_LONGEST_TITLE = 40  # Characters. A longer answer is set smaller.


class AnswerView(QFrame):
    """`asking` and `origin` are as for Sources. `help_` stands beneath "Not found"."""

    def __init__(
        self,
        answer: Answer,
        session: Session,
        asking: Asking | None = None,
        actions: Sequence[QWidget] = (),
        origin: Path | None = None,
        help_: Sequence[Item] = (),
        settings: str = "",
    ) -> None:
        super().__init__()
        styled(self, "card")
        self.answer, self._session, self._asking, self._settings = answer, session, asking, settings
        shown = _leaned_on(answer) if answer.found or help_ else range(_NEAREST_SHOWN)
        self.sources = Sources(answer.citations, session, shown, asking, origin)
        items = self._said() if answer.found else self._not_found(help_)
        items += (paragraph(each, "warning") for each in phrases.warnings(answer))
        if answer.rivals:
            sides = self.sources.prose("Answers that differ", typesetting.sides(answer))
            items += [paragraph(phrases.DISAGREEMENT, "warning"), sides]
        if answer.steps:
            steps = self.sources.prose("Steps", typesetting.steps(answer))
            items += [label("Steps", "section"), steps]
        if answer.memory is not None:
            memory = f"Without documents: {answer.memory}"
            items += [paragraph(memory, "strong"), paragraph(phrases.FROM_MEMORY, "quiet")]
        if answer.found and (confidence := phrases.confidence(answer)):
            items.append(paragraph(confidence, "warning" if phrases.is_unsure(answer) else "quiet"))
        items.append(self.sources)
        if answer.tokens:
            items += [label("Which passage each word relied on", "section"), _heat_map(answer)]
        self._details: QWidget | None = None
        self._toggle = button("Details", self._show_details, "link")
        self._toggle.setCheckable(True)
        footer = row(paragraph(phrases.method(answer), "small"), *actions, spacing=2)
        footer.addWidget(self._toggle)
        self._column = column(*items, footer, spacing=8)
        self._column.setContentsMargins(14, 12, 14, 8)
        self.setLayout(self._column)
        if not answer.citations:
            self._toggle.hide()

    def _said(self) -> list[Item]:
        answer, items = self.answer, list[Item]()
        if headline := typesetting.headline(answer):
            size = "title" if len(headline) <= _LONGEST_TITLE else "heading"
            is_doubtful = answer.is_guess or answer.is_unquoted
            items.append(paragraph(headline, "doubtful" if is_doubtful else size))
        if answer.calculation:
            items.append(CalculationView(answer, self._session, self.sources))
        is_in_rows = answer.calculation and answer.calculation.rows and headline
        if not is_in_rows and (body := typesetting.body(answer)).lines:
            items.append(self.sources.prose("Answer", body))
        elif not is_in_rows and self.sources.cards:
            self.sources.cards[min(self.sources.cards)].set_open(True)
        return items

    def _not_found(self, help_: Sequence[Item]) -> list[Item]:
        answer = self.answer
        items: list[Item] = [paragraph(phrases.outcome(answer), "title")]
        if answer.calculation:  # Its form, filled in, with no figure claimed.
            return [*items, CalculationView(answer, self._session, self.sources)]
        items += help_[:1] or [paragraph(phrases.not_found(answer))]
        if answer.closest:
            marked = typesetting.closest(answer, answer.closest)
            items.append(self.sources.prose("From the closest passage", marked))
        return [*items, *help_[1:]]

    def _show_details(self) -> None:
        is_wanted = self._toggle.isChecked()
        self.sources.show_all(is_wanted)
        if self._details is None:
            self._details = self._detailed()
            self._column.addWidget(self._details)
            join_tab_order(self._toggle, self._details)
        self._details.setVisible(is_wanted)
        self._toggle.setText("Hide details" if is_wanted else "Details")

    def _detailed(self) -> QWidget:
        answer, asking = self.answer, self._asking
        seconds = f"{answer.retrieve_seconds + answer.generate_seconds:.1f} s"
        notes = (
            phrases.WEIGHTS,
            "" if answer.found else phrases.confidence(answer),
            phrases.alternatives(answer),
            answer.calculation.expression
            if answer.calculation and answer.calculation.query
            else "",
            "  ·  ".join(filter(None, [answer.decoding.value, self._settings, seconds])),
        )
        items: list[Item] = [paragraph(note, "small") for note in notes if note]
        if asking and not all(each.read for each in answer.citations):
            read = button("Read them too", lambda: asking.ask_again(read_all=True), "link")
            skipped = "Passages that couldn't change the answer weren't read."
            items.append(row(paragraph(skipped, "small"), read))
        return panel(column(*items, spacing=4))


def _leaned_on(answer: Answer) -> list[int]:
    """With no answer, it is the place of the closest passage."""
    if not answer.found:
        return [0] if answer.closest else []
    return weights.leaned_on(answer)[: None if answer.form == "written" else _MOST_SHOWN]


def _heat_map(answer: Answer) -> HeatMap:
    heat_map = HeatMap(
        [f"[{n}] {phrases.labelled_place(c.passage)}" for n, c in enumerate(answer.citations, 1)],
        [token.text.strip() or "·" for token in answer.tokens],
        list(zip(*(token.posterior for token in answer.tokens), strict=True)),
    )
    heat_map.setAccessibleName("Each token's posterior over the passages")
    return heat_map
