"""An answer in whichever form, with the passages that it rests on."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QWidget

from citewell.app.gui.evidence import typesetting
from citewell.app.gui.evidence.calculation_view import CalculationView
from citewell.app.gui.evidence.changes_view import ChangesView
from citewell.app.gui.evidence.grid_view import GridView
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
from citewell.app.output import forms, phrases, weights
from citewell.core.records.answers import Answer
from citewell.core.records.bodies import Catalogued, Changes, Composed, Tabulated

_MOST_SHOWN = 6  # Passages, before the details are opened. Written prose shows all it cites.
_NEAREST_SHOWN = 3
_MOST_DETAILED = 100  # Passages. A large grid has more, each a click from its own cell.
_LONGEST_TITLE = 40  # Characters. A longer answer is set smaller.


class AnswerView(QFrame):
    """A card that shows one answer.

    `asking` and `origin` are as for Sources. `actions` are buttons for its last line, `help_` goes
    beneath "Not found", and `settings` is shown in the details.
    """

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
        items += (paragraph(each, "warning") for each in forms.warnings(answer))
        if isinstance(answer.body, Composed):
            items += [paragraph(forms.WORDING, "quiet"), self._draft_tools()]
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
        footer = row(paragraph(forms.method(answer), "small"), *actions, spacing=2)
        footer.addWidget(self._toggle)
        self._column = column(*items, footer, spacing=8)
        self._column.setContentsMargins(14, 12, 14, 8)
        self.setLayout(self._column)
        if not 0 < len(answer.citations) <= _MOST_DETAILED:
            self._toggle.hide()

    def _said(self) -> list[Item]:
        answer, items = self.answer, list[Item]()
        if isinstance(answer.body, Catalogued | Tabulated | Changes):
            return self._of_the_collection()
        if headline := typesetting.headline(answer):
            is_doubtful = answer.is_guess or answer.is_unquoted
            items.append(paragraph(headline, "doubtful" if is_doubtful else _title_style(headline)))
        if answer.calculation:
            items.append(CalculationView(answer, self._session, self.sources))
        is_in_rows = answer.calculation and answer.calculation.rows and headline
        if not is_in_rows and (body := typesetting.body(answer)).lines:
            items.append(self.sources.prose("Answer", body))
        elif not is_in_rows and self.sources.cards:
            self.sources.cards[min(self.sources.cards)].set_open(True)
        return items

    def _of_the_collection(self) -> list[Item]:
        answer, body = self.answer, self.answer.body
        first, *rest = forms.summary(answer) or [""]
        items: list[Item] = (
            [paragraph(first.removesuffix(":"), _title_style(first))] if first else []
        )
        if answer.sentences:
            items.append(self.sources.prose("Summary", typesetting.summed_up(answer)))
        elif rest:
            items.append(paragraph("\n".join(rest)))
        if isinstance(body, Tabulated):
            items.append(GridView(body.grid, self._session, self.sources, self._asking))
        if isinstance(body, Changes) and body.changes:
            items.append(ChangesView(body, self.sources, forms.passages(answer)))
        return items

    def _draft_tools(self) -> Item:
        def copy() -> None:
            QGuiApplication.clipboard().setText(self.answer.written or "")
            self._session.announced.emit("Copied, without its citations.")

        links = [button("Copy without citations", copy, "link")]
        if asking := self._asking:
            for how in ("shorter", "friendlier"):
                again = partial(asking.ask, f"Make it {how}", effort="careful")
                links.append(button(how.title(), again, "link"))
        return row(*links, None, spacing=2)

    def _not_found(self, help_: Sequence[Item]) -> list[Item]:
        answer = self.answer
        items: list[Item] = [paragraph(phrases.outcome(answer), "title")]
        if answer.calculation:  # A best guess to check, shown as a form with no figure.
            return [*items, CalculationView(answer, self._session, self.sources)]
        if isinstance(answer.body, Tabulated):
            grid = GridView(answer.body.grid, self._session, self.sources, self._asking)
            return [*items, paragraph(forms.not_found(answer)), grid]
        items += help_[:1] or [paragraph(forms.not_found(answer))]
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


def _title_style(text: str) -> str:
    return "title" if len(text) <= _LONGEST_TITLE else "heading"


def _leaned_on(answer: Answer) -> list[int]:
    """List the indexes of the citations to show at first. With no answer, it is the closest."""
    if not answer.found:
        return [0] if answer.closest else []
    if isinstance(answer.body, Catalogued | Tabulated | Changes):  # Each line opens its source.
        return []
    is_prose = answer.form in ("written", "draft")
    return weights.leaned_on(answer)[: None if is_prose else _MOST_SHOWN]


def _heat_map(answer: Answer) -> HeatMap:
    """Tabulate each token's weight on each passage. One that wasn't read has no row."""
    read = {place: each for place, each in enumerate(answer.citations) if each.read}
    heat_map = HeatMap(
        [f"[{place + 1}] {phrases.labelled_place(each.passage)}" for place, each in read.items()],
        [token.text.strip() or "·" for token in answer.tokens],
        [[token.posterior[place] for token in answer.tokens] for place in read],
    )
    heat_map.setAccessibleName("Each token's posterior over the passages")
    return heat_map
