"""An answer, above the passages that it rests on."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from citewell.app import phrases
from citewell.app.gui.session import Session
from citewell.app.gui.views.heat_map import HeatMap
from citewell.app.gui.views.passage_card import PassageCard
from citewell.app.gui.views.widgets import Item, card, label, paragraph, row
from citewell.core.answers import Answer, Citation


def answer_view(
    answer: Answer, session: Session | None = None, actions: Sequence[QWidget] = ()
) -> list[Item]:
    summary = [paragraph(answer.text or "Not found", "title")]
    if not answer.found:
        summary.append(paragraph(phrases.not_found(answer)))
    if answer.is_guess:
        summary.append(paragraph("A guess: the passages don't seem to answer this.", "warning"))
    if others := phrases.alternatives(answer):
        summary.append(paragraph(others, "quiet"))
    if waiting := phrases.backlog(answer.backlog):
        summary.append(paragraph(waiting, "warning"))
    seconds = answer.retrieve_seconds + answer.generate_seconds
    footer = row(paragraph(f"{answer.decoding.value}  ·  {seconds:.1f} s", "quiet"), *actions)
    items: list[Item] = [card(*summary, footer)]
    if answer.tokens:
        heat_map = HeatMap(
            numbered(answer.citations),
            [token.text.strip() or "·" for token in answer.tokens],
            list(zip(*(token.posterior for token in answer.tokens), strict=True)),
        )
        heat_map.setAccessibleName("Each token's posterior over the passages")
        items += [label("Which passage each token leaned on", "section"), heat_map]
    title = "What the answer leaned on" if answer.found else "Nearest passages"
    return items + citations_view(title, answer.citations, session)


def citations_view(
    title: str, citations: Sequence[Citation], session: Session | None = None
) -> list[Item]:
    if not citations:
        return []
    cards = [PassageCard(c.passage, session, c, n) for n, c in enumerate(citations, 1)]
    return [label(title, "section"), *cards, paragraph(phrases.WEIGHTS, "quiet")]


def numbered(citations: Sequence[Citation]) -> list[str]:
    return [f"[{n}] {phrases.labelled_place(c.passage)}" for n, c in enumerate(citations, 1)]
