"""A knowledge base, with the models that answer from it."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self, get_args

from citewell.api.records import (
    Answer,
    Calculated,
    Calculation,
    Cell,
    Change,
    Citation,
    Grid,
    ImportedFile,
    Passage,
    Row,
    Sentence,
    Table,
)
from citewell.core.answerers.collection import cells
from citewell.core.conversation import Conversation
from citewell.core.engine import Engine
from citewell.core.errors import RequestError
from citewell.core.ingest import batch, embedding
from citewell.core.ingest.given_vectors import GivenVectors
from citewell.core.models.loader import Loader
from citewell.core.records import answers, calculations, grids, queries
from citewell.core.records import documents as records
from citewell.core.records.bodies import Changes, Composed, Tabulated
from citewell.core.records.questions import TASKS, Decoding, Effort, Request, TaskChoice, Turn
from citewell.core.store.library import Library
from citewell.core.tables import querying, summaries
from citewell.core.tables.catalogue import Catalogue

Name = str | os.PathLike[str]
_VARIANTS = {"sequence": Decoding.THOROUGH, "token": Decoding.TOKEN}


@cache
def _engine() -> Engine:
    """Give the one engine, so that a second knowledge base loads no model again."""
    return Engine(Loader())


class KnowledgeBase:
    """Use the API from one thread at a time. What a person can put right raises CitewellError."""

    def __init__(
        self,
        name: Name | None = None,
        *,
        create: bool = False,
        model: Name | None = None,
        trust: bool = False,
    ) -> None:
        """`name` is as for --kb, `model` as for --model, and `trust` as for --trust."""
        self._kb = Library().open(None if name is None else os.fspath(name), create=create)
        if trust:
            self._kb.trust()
        self._model = None if model is None else os.fspath(model)

    def add(self, *paths: Name, password: str | None = None) -> list[ImportedFile]:
        """Import files and folders. A file that can't be read is reported, and raises nothing."""
        loader, files = _engine().loader, [Path(path).expanduser() for path in paths]
        reports = list(batch.add(self._kb, files, password=password, vectors=GivenVectors(loader)))
        embedding.embed_pending(self._kb, loader)
        return [ImportedFile(**asdict(report)) for report in reports]

    def ask(
        self,
        question: str,
        *,
        task: TaskChoice = "auto",
        variant: Literal["sequence", "token"] = "sequence",
        k: int = Request.k,
        documents: Name | Iterable[Name] = (),
        after: Answer | None = None,
        effort: Effort = "quick",
        writer: Name | None = None,
        writer_model: str | None = None,
        writer_key_env: str | None = None,
    ) -> Answer:
        """Answer a question. `after` is an earlier answer, whose question it may follow up."""
        if task not in TASKS or variant not in _VARIANTS or effort not in get_args(Effort):
            raise RequestError(
                f"task must be one of {', '.join(TASKS)}; variant sequence or token; and effort "
                "quick or careful."
            )
        request = replace(
            self._request(question, k, documents),
            task=task,
            decoding=_VARIANTS[variant],
            history=(Turn(after.question, after.answer),) if after else (),
        )
        request = _with_effort(request, effort, writer, writer_model, writer_key_env)
        return _answer(Conversation(_engine(), lambda: self._kb).ask(request))

    def grid(
        self,
        *questions: str,
        documents: Name | Iterable[Name] = (),
        effort: Effort = "quick",
        writer: Name | None = None,
        writer_model: str | None = None,
        writer_key_env: str | None = None,
    ) -> Answer:
        """Put each question to each document. Cells are kept, so only what is new is asked."""
        request = replace(self._request("", Request.k, documents), task="auto")
        request = _with_effort(request, effort, writer, writer_model, writer_key_env)
        return _answer(_engine().grid(self._kb, request, questions))

    def correct_cell(self, document: Name, question: str, answer: str | None) -> None:
        """Correct a cell of the grid. "" means that it doesn't say, and None takes this back."""
        document_id = self._kb.documents.find_one(os.fspath(document))
        if answer is None:
            self._kb.grid.uncorrect((document_id, cells.columns_of([question])[0]))
        else:
            cells.correct(self._kb, document_id, question, answer)

    def changes(
        self,
        old: Name,
        new: Name,
        *,
        effort: Effort = "quick",
        writer: Name | None = None,
        writer_model: str | None = None,
        writer_key_env: str | None = None,
    ) -> Answer:
        """List what differs between two documents. Careful also sums it up."""
        request = Request(question="", task="auto", model=self._model)
        request = _with_effort(request, effort, writer, writer_model, writer_key_env)
        return _answer(_engine().changes(self._kb, request, os.fspath(old), os.fspath(new)))

    def search(
        self, query: str, *, k: int = Request.k, documents: Name | Iterable[Name] = ()
    ) -> list[Citation]:
        """Find the passages that match best, without answering."""
        return list(map(_citation, _engine().search(self._kb, self._request(query, k, documents))))

    def tables(self) -> list[Table]:
        """List the tables, with each column's role."""
        return [
            Table(
                name=t.name, files=t.files, rows=t.rows, roles={c.name: c.role for c in t.columns}
            )
            for t in map(summaries.of, Catalogue(self._kb).each())
        ]

    def calculate(self, table: str, query: Mapping[str, Any]) -> Calculated:
        """Run a typed query on a table, with no model."""
        typed = queries.from_json(json.dumps(dict(query), default=str))
        found = querying.calculated(Catalogue(self._kb).find(table), typed)
        working = _calculation(found.calculation)
        return Calculated(answer=found.text, calculation=working, notices=found.notices)

    def set_role(self, table: str, column: str, role: queries.Role) -> None:
        """Correct what a column means."""
        if role not in get_args(queries.Role):
            raise RequestError(f"role must be one of {', '.join(get_args(queries.Role))}.")
        Catalogue(self._kb).set_role(table, column, role)

    def edit(self, passage_id: int, text: str) -> Passage:
        """Change what the model reads. The file is left alone."""
        return _passage(self._kb.edits.edit(passage_id, text))

    def add_note(self, title: str, text: str) -> Passage:
        note = self._kb.edits.add_note(title, text)
        embedding.embed_pending(self._kb, _engine().loader)
        return _passage(note)

    def mute(self, passage_id: int) -> Passage:
        return _passage(self._kb.edits.mute(passage_id))

    def restore(self, passage_id: int) -> Passage:
        """Undo a mute, or else an edit."""
        return _passage(self._kb.edits.restore(passage_id))

    def close(self) -> None:
        self._kb.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _request(self, text: str, k: int, documents: Name | Iterable[Name]) -> Request:
        names = [documents] if isinstance(documents, str | os.PathLike) else documents
        ids = self._kb.documents.find_all(os.fspath(name) for name in names)
        return Request(question=text, k=k, documents=ids, model=self._model)


def _with_effort(
    request: Request, effort: Effort, writer: Name | None, model: str | None, key_env: str | None
) -> Request:
    """Set a request's effort and writer. Naming a writer asks for careful answers."""
    if effort not in get_args(Effort):
        raise RequestError("effort must be quick or careful.")
    return replace(
        request,
        effort="careful" if writer else effort,
        writer=os.fspath(writer) if writer else None,
        writer_model=model,
        writer_key_env=key_env,
    )


def _answer(answer: answers.Answer) -> Answer:
    body = answer.body
    wording = body.wording if isinstance(body, Composed) else ()
    return Answer(
        question=answer.question,
        found=answer.found,
        answer=answer.text,
        confidence=answer.confidence,
        form=answer.form,
        written=answer.written,
        sentences=tuple(
            Sentence(**asdict(each), wording=each.text in wording) for each in answer.sentences
        ),
        notices=answer.notices,
        calculation=_calculation(answer.calculation) if answer.calculation else None,
        citations=tuple(map(_citation, answer.citations)),
        closest=_citation(answer.closest) if answer.closest else None,
        grid=_grid(body.grid) if isinstance(body, Tabulated) else None,
        changes=tuple(Change(**asdict(e)) for e in body.changes)
        if isinstance(body, Changes)
        else None,
    )


def _grid(grid: grids.Grid) -> Grid:
    def cell(own: grids.Cell) -> Cell:
        return Cell(
            answer=own.answer,
            passage_id=own.passage_id,
            confidence=own.confidence,
            corrected=own.is_corrected,
        )

    rows = (
        Row(document=row.document, cells=tuple(cell(each or grids.Cell()) for each in row.cells))
        for row in grid.rows
    )
    return Grid(columns=grid.columns, rows=tuple(rows))


def _passage(passage: records.Passage) -> Passage:
    return Passage(
        passage_id=passage.id,
        document=passage.document,
        page=passage.source.page,
        text=passage.text,
        edited=passage.edited,
        muted=passage.state == "muted",
    )


def _calculation(worked: calculations.Calculation) -> Calculation:
    return Calculation(
        operation=worked.operation,
        expression=worked.expression,
        rows=worked.row_count,
        label=worked.label,
        table=worked.table,
        query=queries.as_fields(worked.query) if worked.query else None,
    )


def _citation(cited: answers.Citation) -> Citation:
    fields = asdict(_passage(cited.passage))
    return Citation(
        **fields,
        prior=cited.prior,
        posterior=cited.posterior,
        quote=cited.quote,
        evidence=cited.evidence,
    )
