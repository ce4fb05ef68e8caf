"""Filling a grid: each question is put to each document alone, and each cell is kept."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from citewell.core.answerers.collection.work import Work
from citewell.core.errors import RequestError
from citewell.core.language import kinds, tokens, topics
from citewell.core.progress import Notice
from citewell.core.records.answers import Answer, Citation
from citewell.core.records.documents import Document, counted, storable
from citewell.core.records.events import CellFilled, ignore
from citewell.core.records.grids import Cell, Grid, GridRow
from citewell.core.records.questions import MAX_QUESTION_CHARACTERS, Request
from citewell.core.retrieval import holdings
from citewell.core.store.knowledge_base import KnowledgeBase

MAX_COLUMNS = 50

_UNTIMED_SECONDS = {"quick": 1.5, "careful": 20.0}  # Until this computer has answered some cells.
_WORTH_A_WARNING = 20.0  # Seconds.
_MIN_REFUTATION = 0.25  # The checker's chance that the sentence behind a "no" rules the thing out.


def columns_of(typed: Sequence[str]) -> tuple[str, ...]:
    """Make each a question: "notice period" becomes "What is the notice period?"."""
    if not 0 < len(typed) <= MAX_COLUMNS:
        raise RequestError(
            f"A grid has from 1 to {MAX_COLUMNS} questions, and this has {len(typed):,}."
        )
    return tuple(dict.fromkeys(_question(Request(question=e).checked_question()) for e in typed))


def kept(
    kb: KnowledgeBase, request: Request, columns: Sequence[str], documents: Sequence[Document]
) -> Grid:
    """Give the grid as far as it has been filled. It needs no model."""
    cells = kb.grid.cells(columns, _method(request))
    if request.without:  # Cells were answered from whole documents.
        cells = {place: cell for place, cell in cells.items() if cell.is_corrected}
    rows = (
        GridRow(each.id, each.name, tuple(cells.get((each.id, column)) for column in columns))
        for each in documents
    )
    return Grid(tuple(columns), tuple(rows))


def seconds_a_cell(kb: KnowledgeBase, request: Request) -> float:
    return kb.grid.seconds_a_cell(_method(request)) or _UNTIMED_SECONDS[request.effort]


def duration(seconds: float) -> str:
    if seconds < 55:
        return "under a minute"
    minutes = round(seconds / 60)
    hours = counted(round(minutes / 60), "hour")
    return f"about {counted(minutes, 'minute') if minutes < 100 else hours}"


def filled(work: Work, columns: Sequence[str], documents: Sequence[Document]) -> Grid:
    """Ask whatever hasn't been asked. If it is stopped, the finished cells stay for next time."""
    request = work.alone("", ())
    grid = kept(work.kb, request, columns, documents)
    rows, gaps = [list(row.cells) for row in grid.rows], grid.gaps()
    pace = seconds_a_cell(work.kb, request)
    if pace * len(gaps) > _WORTH_A_WARNING:
        work.progress.report(
            Notice(
                f"Asking {counted(len(gaps), 'question')} of the documents will take "
                f"{duration(pace * len(gaps))}. You can stop, and ask again later to go on."
            )
        )
    for done, (row, column) in enumerate(gaps):
        left = len(gaps) - done
        work.progress.report(f"Asking each document, {duration(pace * left)} left", done, len(gaps))
        rows[row][column] = cell = asked(work, documents[row].id, columns[column])
        pace = seconds_a_cell(work.kb, request)
        filling = documents[row].name, columns[column], cell, left - 1, pace * (left - 1)
        work.listener(CellFilled(*filling))
    whole = (replace(row, cells=tuple(own)) for row, own in zip(grid.rows, rows, strict=True))
    return Grid(grid.columns, tuple(whole))


def citations(kb: KnowledgeBase, rows: Sequence[GridRow]) -> tuple[Citation, ...]:
    """Cite each cell's passage, with the cell's own words marked."""
    marks = {c.passage_id: c.marked for c in reversed(list(answered(rows))) if c.passage_id}
    found = kb.passages.get(list(reversed(marks)))
    if not found:  # Every answer is the person's own, or there is none.
        found = [first for first, _ in islice(kb.passages.ends(r.document_id for r in rows), 1)]
    share = 1 / max(len(found), 1)
    return tuple(Citation(p, 0.0, share, posterior=share, evidence=marks.get(p.id)) for p in found)


def correct(kb: KnowledgeBase, document_id: int, column: str, answer: str) -> None:
    """Give a cell its right answer. An empty one means that the document doesn't say."""
    right = " ".join(storable(answer).split())
    if len(right) > MAX_QUESTION_CHARACTERS:
        raise RequestError(
            f"A cell holds at most {MAX_QUESTION_CHARACTERS:,} characters. Shorten it."
        )
    kb.grid.correct((document_id, columns_of([column])[0]), right or None)


def answered(rows: Sequence[GridRow]) -> Iterator[Cell]:
    return (cell for row in rows for cell in row.cells if cell and cell.answer)


def _question(text: str) -> str:
    if text.endswith("?") or topics.is_question(text):
        return f"{text[0].upper()}{text[1:].rstrip('?')}?"
    first, _, rest = text.partition(" ")
    name = rest if first.lower() in ("the", "its", "their") and rest else text
    return f"What is the {name.rstrip('.')}?"


def asked(work: Work, document_id: int, question: str) -> Cell:
    """Ask one document, and keep what it says."""
    state = work.kb.grid.state_of(document_id)
    request = work.alone(_anchored(work.kb, document_id, question), [document_id])
    answer = work.ask(request, ignore)
    cell = Cell() if _is_a_no_from_silence(work, answer) else _cell(answer)
    # A question that Citewell reworded may hold another document's words, which erasing would miss.
    if work.plan.text == work.plan.asked and not request.without:
        seconds = answer.retrieve_seconds + answer.generate_seconds
        work.kb.grid.keep((document_id, question), _method(request), cell, seconds, state)
    return cell


def _anchored(kb: KnowledgeBase, document_id: int, question: str) -> str:
    """Say what the document is, by its own word: "What is the governing law in this agreement?".

    Without that, the models take a short question for one about the meaning of its words.
    """
    firsts = (first for first, _ in kb.passages.ends([document_id]))
    if not (kind := next(map(holdings.own_kind, firsts), "")):
        return question
    if "this document" in question:
        return question.replace("this document", f"this {kind}")
    is_anchored = any(map(kinds.is_a_title, tokens.words(question)))
    return question if is_anchored else f"{question.removesuffix('?')} in this {kind}?"


def _is_a_no_from_silence(work: Work, answer: Answer) -> bool:
    """Quick's reader says no where a document merely doesn't say, as many in a folder don't."""
    if answer.effort != "quick" or answer.text != "no" or answer.form != "short":
        return False
    evidence = answer.written or answer.citations[0].passage.text
    return work.checker.refutes(evidence, answer.question) < _MIN_REFUTATION


def _cell(answer: Answer) -> Cell:
    if not answer.found:
        return Cell()
    first, is_quote = answer.citations[0], answer.form == "quote" and answer.text == answer.written
    return Cell(answer.text, first.passage.id, first.marked, answer.confidence, is_quote)


def _method(request: Request) -> str:
    """Spell every setting that could change an answer."""
    writer = [request.writer, request.writer_model] * (request.effort == "careful")
    reading = [request.task, request.effort, request.model, request.k, request.retrieval]
    decoding = [request.decoding.name, request.beams, request.strictness, request.always_answer]
    return json.dumps([*reading, *decoding, *writer])
