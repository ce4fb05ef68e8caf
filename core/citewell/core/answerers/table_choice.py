"""Which tables compete with the passages for a question, and which of them fits it best."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from citewell.core.answerers.context import Context
from citewell.core.language import money, operations
from citewell.core.language.operations import STOP, words
from citewell.core.records.answers import Citation
from citewell.core.tables.catalogue import Catalogue
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.figures import Attempt, Figure
from citewell.core.tables.planning import matching

_MOST_TABLES = 24
_SMALL = 200  # Passages. A larger table that wasn't retrieved isn't put together on the off chance.
# In the reranker's logits. Prose that is this relevant, and this far ahead of a table's rows, has
# the answer. Rows score low beside prose, since they hold few of a question's words.
_RELEVANT, _CLEAR_LEAD = 2.0, 2.0


@dataclass(frozen=True)
class Candidate:
    data: Dataset
    attempt: Attempt
    is_best_source: bool  # Its rows are the best passage, or no prose that was found is of use.
    fit: tuple[float, ...]  # The smaller, the better.


def candidates(context: Context) -> list[Candidate]:
    """Match the question to each table that competes. The best comes first."""
    kb, request = context.search.retriever.kb, context.request
    catalogue = Catalogue(kb, request.documents, request.without)
    with_rows = kb.cells.among([each.passage.id for each in context.passages])
    prose = [each for each in context.passages if each.passage.id not in with_rows]
    tables = [
        each
        for each in _retrieved(context, catalogue, with_rows)
        if not _is_beaten(context, each, prose)
    ]
    found = _tried(context, tables, prose)
    is_open = not any(_relevance(each) >= _RELEVANT for each in prose)
    if (
        is_open
        and operations.asks_to_calculate(context.plan.text)
        and not any(map(_explains_every_word, found))
    ):
        # "What did I spend?" has no word in common with a bank's statement.
        others = (
            e
            for e in islice(catalogue.each(_SMALL), _MOST_TABLES)
            if e not in tables and not e.is_in_prose
        )
        found += (
            each
            for each in _tried(context, others, prose)
            if each.attempt.matched or _explains_every_word(each)
        )
    named = _of_the_rows_asked_about(_as_named(found, context.plan.text), context.plan.text)
    return sorted(named, key=lambda each: each.fit)


def rival(found: Sequence[Candidate]) -> Candidate | None:
    """Find another table that fits as well as the best, and gives another figure."""
    best = found[0].attempt.figure
    for each in found[1:] if best and _explains_every_word(found[0]) else ():
        figure = each.attempt.figure
        if (
            best
            and figure
            and each.fit == found[0].fit
            and figure.text != best.text
            and not _is_part(figure, best)
        ):
            return each
    return None


def _explains_every_word(candidate: Candidate) -> bool:
    return not matching.rank(candidate.attempt)[0]


def _retrieved(context: Context, catalogue: Catalogue, with_rows: set[int]) -> list[Dataset]:
    """List the tables that were retrieved, and for a spreadsheet its other sheets too."""
    kb, found = context.search.retriever.kb, list[Dataset]()
    for passage in (each.passage for each in context.passages if each.passage.id in with_rows):
        context.progress.check()
        own = catalogue.of(passage.document_id, passage.document)
        hit = [each for each in own if passage.id in each.printed.passage_ids]
        found += hit
        if not any(each.is_in_prose for each in own):
            found += (*(other for each in hit for other in catalogue.alike(each.printed)), *own)
    best = context.passages[0].passage
    if not found and kb.cells.are_few(best.document_id):
        own = catalogue.of(best.document_id, best.document)
        return own if len(own) == 1 else []
    return list(dict.fromkeys(found))[:_MOST_TABLES]


def _relevance(citation: Citation) -> float:
    return citation.features.get("relevance", 0.0)


def _is_beaten(context: Context, data: Dataset, prose: Sequence[Citation]) -> bool:
    """Whether prose answers plainly better. A report's prose is no rival to its own accounts."""
    if not prose or _relevance(prose[0]) < _RELEVANT:
        return False
    if prose[0].passage.document_id == data.printed.documents[0][0] and matching.is_statement(data):
        return False
    own = (each for each in context.passages if each.passage.id in data.printed.passage_ids)
    return all(_relevance(prose[0]) - _relevance(each) >= _CLEAR_LEAD for each in own)


def _tried(
    context: Context, tables: Iterable[Dataset], prose: Sequence[Citation]
) -> list[Candidate]:
    question, best, found = context.plan.text, context.passages[0], []
    around = frozenset(word for each in prose for word in words(each.passage.text))
    for data in tables:
        context.progress.check()
        attempt = matching.attempt(data, question, around)
        is_incomplete, lacks_figure, left = matching.rank(attempt)
        named = _named(question, data.printed.context - STOP)
        is_plan = bool(money.PLANS.intersection(words(data.printed.label or data.name)))
        is_plan &= not _named(question, money.PLANS)
        known = attempt.matched + named if attempt.method == matching.METHOD else 0
        fit = (is_incomplete, is_plan, len(attempt.unmatched), lacks_figure, left, -known)
        is_in_best = best.passage.id in data.printed.passage_ids
        is_unrivalled = not data.is_in_prose and all(_relevance(each) < 0 for each in prose)
        found.append(Candidate(data, attempt, is_in_best or is_unrivalled, fit))
    return found


def _named(question: str, names: Iterable[str]) -> int:
    own = set(names)
    return sum(
        any(operations.same_stem(word, name) for name in own) for word in set(words(question))
    )


def _as_named(found: Sequence[Candidate], question: str) -> list[Candidate]:
    """If the question names a sheet, drop the file's other sheets with that header."""

    def key(each: Candidate) -> object:
        return each.data.printed.documents, each.data.printed.header

    named = [
        e for e in found if _named(question, set(words(e.data.printed.label)) - STOP - {"table"})
    ]
    return [each for each in found if each in named or key(each) not in map(key, named)]


def _of_the_rows_asked_about(found: Sequence[Candidate], question: str) -> list[Candidate]:
    """Drop other tables from "How many orders?" if one has a column of order numbers.

    Any table's rows may be called orders, so another could win just because its query is simpler.
    """
    place = operations.row_noun(question)
    noun = "" if place is None else words(question)[place]
    numbered = [e for e in found if any(noun in f.words for f in e.data.having("identifier"))]
    most = max((each.attempt.matched for each in numbered), default=-1)
    return [
        each
        for each in found
        if each in numbered or each.attempt.matched >= most or noun in each.data.printed.context
    ]


def _is_part(figure: Figure, whole: Figure) -> bool:
    """Whether its rows are only a copy of some that went into the other."""
    cells = {whole.table.rows[row].cells for row in whole.cells}
    return all(figure.table.rows[row].cells in cells for row in figure.cells)
