"""Records as lines for a person to read."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

from citewell.app.output import forms, phrases, working
from citewell.app.output.exports import Row
from citewell.core.records.answers import Answer, Citation, Comparison
from citewell.core.records.bodies import Catalogued, Changes, Tabulated
from citewell.core.records.documents import Passage
from citewell.core.records.events import CellFilled, EarlyAnswer, MoreText, PassagesFound
from citewell.core.records.questions import Decoding

_MOST_OF_A_GRID = 8  # Passages that are printed beneath one.


def passage(passage: Passage, lead: str = "", text: str | None = None) -> Iterator[str]:
    yield f"{lead}{phrases.labelled_place(passage)} (passage {passage.id})"
    width = min(shutil.get_terminal_size().columns, 100)
    for line in (phrases.context(passage), *(text or passage.text).splitlines()):
        yield from textwrap.wrap(line, width, initial_indent="    ", subsequent_indent="    ")


def citations(cited: Sequence[Citation]) -> Iterator[str]:
    for number, citation in enumerate(cited, 1):
        weights, text = f"prior {phrases.percent(citation.prior)}", citation.passage.text
        if citation.posterior is not None:
            weights = f"posterior {phrases.percent(citation.posterior)}, {weights}"
        elif not citation.read:
            weights = f"{phrases.UNREAD}, {weights}"
        if citation.marked:
            start, end = citation.marked
            text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
        yield ""
        yield from passage(citation.passage, f"[{number}] {weights}: ", text)


def event(event: PassagesFound | EarlyAnswer | MoreText | CellFilled) -> str:
    match event:
        case PassagesFound(_, found):
            return "Reading " + "; ".join(dict.fromkeys(phrases.place(c.passage) for c in found))
        case EarlyAnswer(early):
            return phrases.meanwhile(early)
        case MoreText(text):
            return text.strip()
        case CellFilled(document, question, cell):
            return f"{document}: {question} {forms.cell_text(cell)}"


def answer(answer: Answer) -> Iterator[str]:
    if answer.question != answer.asked:
        yield phrases.understood(answer.question)
    if answer.found:
        yield from forms.lines(answer)
    else:
        yield f"{phrases.outcome(answer)}. {forms.not_found(answer)}"
    yield from phrases.steps(answer)
    if answer.calculation:
        yield from working.lines(answer.calculation)
    yield from filter(None, [phrases.confidence(answer), *forms.cautions(answer)])
    if answer.rivals:
        yield phrases.DISAGREEMENT
        yield from (f"    {side}" for side in phrases.sides(answer))
    if answer.memory is not None:
        yield f"Without documents: {answer.memory}"
    is_long = isinstance(answer.body, Tabulated) and len(answer.citations) > _MOST_OF_A_GRID
    if is_long:
        yield "For each cell's passage, add --json or --export."
    elif not isinstance(answer.body, Catalogued | Changes):
        yield from citations(answer.citations)
    if others := phrases.alternatives(answer):
        yield f"\n{others}"


def each(rows: Sequence[Row]) -> tuple[Sequence[str], list[Sequence[str]]]:
    """Give the header and rows of the table for `ask --each`, without the shared question."""
    return phrases.ROW_TITLES[1:], [phrases.row_cells(r.answer, r.document)[1:] for r in rows]


def comparison(comparison: Comparison) -> Iterator[str]:
    for each in comparison.answers:
        yield f"{each.decoding.value}: {each.text or 'Not found'} ({each.generate_seconds:.1f} s)"
    yield from citations(comparison.passages)
    yield "\nEach candidate's probability by each decoding, and under each passage alone:"
    numbers = [f"[{number}]" for number in range(1, len(comparison.passages) + 1)]
    yield "".join(f"{name:>9}" for name in [*(d.name.title() for d in Decoding), *numbers])
    for row in comparison.candidates:
        cells = ("-" if p is None else f"{p:.3f}" for p in (*row.marginals, *row.likelihoods))
        yield "".join(f"{cell:>9}" for cell in cells) + f"  {row.text}"
