"""A figure from a table, found by matching the question's words to its columns and values."""

from collections import Counter
from dataclasses import replace
from itertools import islice

from citewell.core.answerers import excerpts, fact
from citewell.core.answerers.context import Context
from citewell.core.language import operations
from citewell.core.records.answers import Citation, Reply
from citewell.core.retrieval.spans import Span
from citewell.core.store import terms
from citewell.core.tables import assembly, grids, matching
from citewell.core.tables.conditions import Matches
from citewell.core.tables.figures import Attempt, Figure
from citewell.core.tables.table import Table
from citewell.core.trust.verification import Draft

_MOST_CITED = 5
_MOST_TABLES = 4
_FAR_BEHIND = 10.0  # In retrieval scores.
# No one cell is the answer to these. To the others it is, if the question picks out one row.
_OF_SEVERAL = ("percentage", "ratio", "change", "difference", "next", "previous")
ARITHMETIC = ("percentage", "ratio", "change", "difference", "average", "total")
_FEWEST_RECORDS = 6


def draft(context: Context) -> Draft | None:
    found = attempts(context)
    if not (found and found[0].figure) or found[0].unmatched:
        return None
    figure = found[0].figure
    if not operations.could_answer(context.question.text, figure.text):
        return None
    rivals = [
        each.figure
        for each in found
        if each.figure and not each.unmatched and each.figure.text != figure.text
        if each.figure.features.get("left", 0) <= figure.features.get("left", 0)
    ]
    if rivals and figure.is_cell:  # The reader weighs passages that disagree.
        return None
    if rivals:
        also = f"Only one table of {figure.table.document} was used. Another that was found fits "
        also += "the question too: ask within one document to choose."
        figure = replace(figure, notices=(*figure.notices, also))
    return presented(context, figure, found[0].way)


def refusal(context: Context) -> Draft | None:
    """Goes before the reader, which would give one cell for a total."""
    question = context.question.text
    if context.request.always_answer or not operations.cues(operations.words(question)):
        return None
    if not any(terms.table_rows(c.passage.text) for c in context.passages) and not near(context):
        return None
    cited = fact.draft(context, is_final=False).reply.citations[0]
    table = next((each for each in near(context) if _stands_in(cited, each)), None)
    text, at = cited.passage.text, (cited.quote or (0, 0))[0]
    line = text[text.rfind("\n", 0, at) + 1 :].partition("\n")[0] if cited.quote else ""
    said, own = operations.words(question), operations.words(f"{cited.passage.heading} {line}")
    operation = operations.operation(said, [n for n, word in enumerate(said) if word in own])
    if table and operation != "cell":
        best = attempts(context)[0]
        if best.fault or not _may_be_a_cell(table, question, operation):
            return _declined(context, best.fault or _why(context, best.unmatched))
    is_old = context.search.retriever.kb.documents.predates_tables(cited.passage.document_id)
    if is_old and operation in ARITHMETIC and terms.table_rows(line or text):
        why = "This table was imported before Citewell could calculate. Sync, or add its file "
        return _declined(context, f"{why}again: your edits are kept.")
    return None


def near(context: Context) -> list[Table]:
    """Those that were retrieved, in that order, and the only one of the best passage's document."""
    kb, without = context.search.retriever.kb, context.request.without
    passages = [each.passage for each in context.passages]
    with_rows = kb.cells.among([each.id for each in passages])
    found: list[Table] = []
    for passage in (each for each in passages if each.id in with_rows):
        if len(found) < _MOST_TABLES:
            context.progress.check()
            own = assembly.tables_of(kb, passage.document_id, passage.document, without)
            found += (t for t in own if passage.id in t.passage_ids and t not in found)
    best = passages[0]
    if not found and kb.cells.are_few(best.document_id):
        own = assembly.tables_of(kb, best.document_id, best.document, without)
        return own if len(own) == 1 else []
    return found


def is_data(table: Table) -> bool:
    """And not a short list of terms or allowances, which reads like prose."""
    return len(table.records) >= _FEWEST_RECORDS and len(table.header) > 2


def attempts(context: Context) -> list[Attempt]:
    tables = near(context)
    prose = (
        each.passage.text
        for each in context.passages
        if not any(each.passage.id in table.passage_ids for table in tables)
    )
    around = frozenset(word for text in prose for word in operations.words(text))
    return matching.attempts(tables, context.question.text, around)


def presented(context: Context, figure: Figure, fit: str) -> Draft:
    """A passage's weight is its share of the rows that went in, among the passages cited."""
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
    scores = [c.score for c in context.passages if c.passage.id in figure.table.passage_ids]
    behind = min(context.passages[0].score - max(scores), _FAR_BEHIND) if scores else _FAR_BEHIND
    return Draft(
        Reply(figure.text if spans else "", tuple(ranked)),
        fit,
        "calculated",
        features={**figure.features, "behind": behind, "is_cell": float(figure.is_cell)},
        calculation=figure.calculation(),
        notices=figure.notices,
    )


def _cell_in(row: Span, figure: Figure) -> tuple[int, int] | None:
    number, columns = next(iter(figure.cells.items()))
    for column in (each for each in columns if each.cells[number] in figure.text):
        cell, label = column.cells[number], f"{column.title.removesuffix(':')}: "
        named = row.text.find(label + cell)
        if cell and (at := named + len(label) if named >= 0 else row.text.find(cell)) >= 0:
            return row.start + at, row.start + at + len(cell)
    return None


def _stands_in(cited: Citation, table: Table) -> bool:
    if cited.passage.id not in table.passage_ids:
        return False
    own = (row for row in table.rows if row.passage_id == cited.passage.id)
    return not cited.quote or any(row.start <= cited.quote[0] < row.end for row in own)


def _may_be_a_cell(table: Table, question: str, operation: str) -> bool:
    """As in "How many seats has room B?"."""
    if not is_data(table) and not (operation in ARITHMETIC and table.measures):
        return True
    if operation in _OF_SEVERAL or grids.is_statement(table):
        return operation in ("count", "first", "last")
    return Matches(table, question).only_row() is not None


def _why(context: Context, unmatched: tuple[str, ...]) -> str:
    words = operations.as_typed(context.question.text, unmatched)
    quoted = ", ".join(f"“{word}”" for word in words[:3])
    cause = (
        f"Nothing in the table matches {quoted}, so nothing was calculated."
        if words
        else "This asks for a calculation that couldn't be worked out from the table."
    )
    is_quick = context.request.effort == "quick"
    return f"{cause} Use the table's own words{', or ask for a careful answer' * is_quick}."


def _declined(context: Context, why: str) -> Draft:
    return Draft(Reply("", context.passages), is_final=True, notices=(why,))
