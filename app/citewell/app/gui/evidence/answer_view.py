"""An answer, above the passages that it rests on."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from citewell.app.gui.evidence.passage_card import PassageCard
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import Item, card, label, paragraph, row
from citewell.app.gui.widgets.heat_map import HeatMap
from citewell.app.output import phrases
from citewell.core.records.answers import Answer, Citation


def answer_view(
    answer: Answer,
    session: Session,
    asking: Asking | None = None,
    actions: Sequence[QWidget] = (),
    origin: Path | None = None,
) -> list[Item]:
    """With `asking`, the passages can be changed or left out.

    `origin` is the knowledge base that gave the answer, if that isn't the open one.
    """
    summary = _headline(answer)
    summary += [paragraph(caution, "warning") for caution in phrases.cautions(answer)]
    if answer.rivals:
        summary.append(paragraph(phrases.DISAGREEMENT, "warning"))
        summary += [paragraph(side, "strong") for side in phrases.sides(answer)]
    notes = phrases.confidence(answer), phrases.alternatives(answer)
    summary += [paragraph(note, "quiet") for note in notes if note]
    seconds = answer.retrieve_seconds + answer.generate_seconds
    footer = row(paragraph(f"{seconds:.1f} s", "quiet"), *actions)
    top = row()
    top.addWidget(card(*summary, None, footer), stretch=3)
    if answer.memory is not None:
        memory = paragraph(answer.memory, "strong"), paragraph(phrases.FROM_MEMORY, "quiet")
        top.addWidget(card(label("Without documents", "section"), *memory, None), stretch=1)
    items: list[Item] = [top]
    if answer.tokens:
        heat_map = HeatMap(
            numbered(answer.citations),
            [token.text.strip() or "·" for token in answer.tokens],
            list(zip(*(token.posterior for token in answer.tokens), strict=True)),
        )
        heat_map.setAccessibleName("Each token's posterior over the passages")
        items += [label("Which passage each token leaned on", "section"), heat_map]
    title = "What the answer leaned on" if answer.found else "Nearest passages"
    return items + citations_view(title, answer.citations, session, asking, origin)


def citations_view(
    title: str,
    citations: Sequence[Citation],
    session: Session,
    asking: Asking | None = None,
    origin: Path | None = None,
) -> list[Item]:
    if not citations:
        return []
    copy_of = None if asking else origin or session.path
    cards = [
        PassageCard(c.passage, session, c, n, asking, copy_of) for n, c in enumerate(citations, 1)
    ]
    return [label(title, "section"), *cards, paragraph(phrases.WEIGHTS, "quiet")]


def numbered(citations: Sequence[Citation]) -> list[str]:
    return [f"[{n}] {phrases.labelled_place(c.passage)}" for n, c in enumerate(citations, 1)]


def _headline(answer: Answer) -> list[Item]:
    if not answer.found:
        return [paragraph("Not found", "title"), paragraph(phrases.not_found(answer))]
    headline = phrases.headline(answer)
    body: list[Item] = [
        paragraph(each, "" if headline else "lead") for each in phrases.statements(answer)
    ]
    return [paragraph(headline, "title"), *body] if headline else body
