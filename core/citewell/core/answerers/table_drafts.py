"""A calculated figure as a draft, which cites the passages that its rows stand in."""

import math
from collections import Counter
from dataclasses import replace
from itertools import islice

from citewell.core.answerers import excerpts
from citewell.core.answerers.context import Context
from citewell.core.records.answers import Citation, Reply
from citewell.core.records.bodies import Calculated
from citewell.core.retrieval.spans import Span
from citewell.core.tables.figures import Figure
from citewell.core.trust.verification import Draft

_MOST_CITED = 5
_VERDICTS = {"yes": "supported", "no": "refuted"}


def from_figure(context: Context, figure: Figure, fit: str) -> Draft:
    """Make the draft. A cited passage's weight is its share of the rows that went in."""
    is_empty = not (figure.cells or figure.quoted)  # A count of none still rests on its table.
    rows = [figure.table.rows[number] for number in ([0] if is_empty else figure.cells)]
    counts = Counter(row.passage_id for row in rows)
    counts.update(passage_id for passage_id, _, _ in figure.quoted)
    kb = context.search.retriever.kb
    sources = {p.id: p for p in kb.passages.get(list(islice(counts, _MOST_CITED)))}
    places = [(r.passage_id, r.start, r.end) for r in rows if r.passage_id in sources]
    spans = [Span(sources[id_], a, b) for id_, a, b in (*places, *figure.quoted) if id_ in sources]
    total = sum(counts[id_] for id_ in sources)

    def weighed(citation: Citation) -> Citation:
        own = [span for span in spans if span.passage.id == citation.passage.id]
        if not own:
            return replace(citation, posterior=0.0)
        evidence = min(span.start for span in own), max(span.end for span in own)
        quote = _cell_in(own[0], figure) if figure.is_cell and own[0] is spans[0] else None
        share = counts[citation.passage.id] / total
        return replace(
            citation, posterior=share, evidence=None if is_empty else evidence, quote=quote
        )

    order = {id_: n for n, id_ in enumerate(sources)}
    cited = map(weighed, excerpts.with_sources(spans, context.passages))
    ranked = sorted(cited, key=lambda c: (-(c.posterior or 0), order.get(c.passage.id, 0)))
    is_checked = figure.reason and context.request.task == "check"
    text = _VERDICTS[figure.text] if is_checked else figure.text
    return Draft(
        Reply(text if spans else "", tuple(ranked), written=figure.reason or None),
        fit,
        Calculated(figure.calculation()),
        odds=_odds(figure),
        features={**figure.features, "is_cell": float(figure.is_cell)},
        notices=figure.notices,
    )


def _odds(figure: Figure) -> float:
    """Give the odds for when no fit applies: those of the model's least likely token."""
    surprise = figure.features.get("surprise")
    return 1 / math.expm1(surprise) if surprise else math.inf


def _cell_in(row: Span, figure: Figure) -> tuple[int, int] | None:
    number, columns = next(iter(figure.cells.items()))
    for column in (each for each in columns if each.cells[number] in figure.text):
        cell, label = column.cells[number], f"{column.title.removesuffix(':')}: "
        named = row.text.find(label + cell)
        if cell and (at := named + len(label) if named >= 0 else row.text.find(cell)) >= 0:
            return row.start + at, row.start + at + len(cell)
    return None
