"""A saved question and answer, as JSON. These names are the stored format, and never change.

They are spelt out apart from the records that the program uses, so that those can. A new field
has a default. Any other change is a new `VERSION`, and `decode` goes on reading the old ones.
"""

from typing import Self

import msgspec
from msgspec import Struct

from citewell.core.history import collection_record
from citewell.core.history.calculation_record import StoredCalculation
from citewell.core.records.answers import Alternative, Answer, Citation, Step, TokenWeights
from citewell.core.records.bodies import (
    Body,
    Calculated,
    Documents,
    Form,
    Quiz,
    Quote,
    Short,
    Written,
)
from citewell.core.records.documents import Backlog, Box, Chunk, Passage, PassageState
from citewell.core.records.questions import (
    Decoding,
    Effort,
    Request,
    Retrieval,
    Strictness,
    Task,
    TaskChoice,
    Turn,
)
from citewell.core.records.statements import Statement

VERSION = 1
_DECODINGS = {
    "RAG-Sequence (Thorough)": Decoding.THOROUGH,
    "RAG-Sequence (Fast)": Decoding.FAST,
    "RAG-Token": Decoding.TOKEN,
}
_DECODING_NAMES = {decoding: name for name, decoding in _DECODINGS.items()}


def encode(request: Request, answer: Answer) -> tuple[str, str]:
    parts = _Request.of(request), _Answer.of(answer)
    return msgspec.json.encode(parts[0]).decode(), msgspec.json.encode(parts[1]).decode()


def decode(request: str, answer: str) -> tuple[Request, Answer]:
    """Read a request and its answer. Raises ValueError if either is damaged or too new."""
    try:
        asked = msgspec.json.decode(request, type=_Request)
        given = msgspec.json.decode(answer, type=_Answer)
        if given.version > VERSION:
            raise ValueError(given.version)
        return asked.restored(), given.restored()
    except (msgspec.DecodeError, KeyError) as error:
        raise ValueError from error


class _Request(Struct, kw_only=True):
    question: str
    k: int
    retrieval: Retrieval
    documents: tuple[int, ...] | None
    decoding: str
    beams: int
    model: str | None
    always_answer: bool
    task: TaskChoice
    strictness: Strictness
    without: tuple[int, ...]
    read_all: bool
    from_memory: bool
    effort: Effort = "quick"
    earlier: tuple[str, ...] = ()  # The questions of the turns before.
    writer: str | None = None
    writer_model: str | None = None
    writer_key_env: str | None = None

    @classmethod
    def of(cls, r: Request) -> Self:
        return cls(
            question=r.question, k=r.k, retrieval=r.retrieval, documents=r.documents,
            decoding=_DECODING_NAMES[r.decoding], beams=r.beams, model=r.model,
            always_answer=r.always_answer, task=r.task, strictness=r.strictness,
            without=r.without, read_all=r.read_all, from_memory=r.from_memory,
            effort=r.effort, earlier=tuple(turn.question for turn in r.history),
            writer=r.writer, writer_model=r.writer_model, writer_key_env=r.writer_key_env,
        )  # fmt: skip

    def restored(self) -> Request:
        return Request(
            question=self.question, k=self.k, retrieval=self.retrieval, documents=self.documents,
            decoding=_DECODINGS[self.decoding], beams=self.beams, model=self.model,
            always_answer=self.always_answer, task=self.task, strictness=self.strictness,
            without=self.without, read_all=self.read_all, from_memory=self.from_memory,
            effort=self.effort, history=tuple(map(Turn, self.earlier)),
            writer=self.writer, writer_model=self.writer_model, writer_key_env=self.writer_key_env,
        )  # fmt: skip


class _Source(Struct):
    text: str
    title: str
    headings: tuple[str, ...]
    page: int | None
    page_label: str | None
    start: int
    end: int
    boxes: tuple[Box, ...]
    source_id: str | None
    ocr: bool
    listing: bool

    @classmethod
    def of(cls, c: Chunk) -> Self:
        place = c.page, c.page_label, c.start, c.end, c.boxes
        return cls(c.text, c.title, c.headings, *place, c.source_id, c.ocr, c.listing)

    def restored(self) -> Chunk:
        place = self.page, self.page_label, self.start, self.end, self.boxes
        marks = self.source_id, self.ocr, self.listing
        return Chunk(self.text, self.title, self.headings, *place, *marks)


class _Passage(Struct):
    id: int
    document_id: int
    document: str
    text: str
    source: _Source
    edited: bool
    state: PassageState
    conflict: bool

    @classmethod
    def of(cls, p: Passage) -> Self:
        work = p.edited, p.state, p.conflict
        return cls(p.id, p.document_id, p.document, p.text, _Source.of(p.source), *work)

    def restored(self) -> Passage:
        work, source = (self.edited, self.state, self.conflict), self.source.restored()
        return Passage(self.id, self.document_id, self.document, self.text, source, *work)


class _Citation(Struct, kw_only=True):
    passage: _Passage
    score: float
    prior: float
    inherited: str
    signs: dict[str, float]
    read: bool
    posterior: float | None
    quote: tuple[int, int] | None
    evidence: tuple[int, int] | None = None

    @classmethod
    def of(cls, c: Citation) -> Self:
        return cls(
            passage=_Passage.of(c.passage), score=c.score, prior=c.prior, inherited=c.inherited,
            signs=dict(c.features), read=c.read, posterior=c.posterior, quote=c.quote,
            evidence=c.evidence,
        )  # fmt: skip

    def restored(self) -> Citation:
        return Citation(
            self.passage.restored(), self.score, self.prior, self.inherited, self.signs,
            read=self.read, posterior=self.posterior, quote=self.quote, evidence=self.evidence,
        )  # fmt: skip


class _Alternative(Struct):
    text: str
    probability: float
    passage_id: int


class _Token(Struct):
    text: str
    posterior: tuple[float | None, ...]


class _Statement(Struct):
    text: str
    passage_id: int | None
    posterior: tuple[float, ...] = ()


class _Step(Struct):
    question: str
    answer: str | None
    passage_id: int | None


class _Backlog(Struct):
    pending: int
    failed: int


class _Answer(Struct, kw_only=True):
    version: int = 1
    question: str
    decoding: str
    citations: list[_Citation]
    backlog: _Backlog
    retrieve_seconds: float
    generate_seconds: float
    task: Task
    text: str | None
    log_probability: float | None
    alternatives: list[_Alternative]
    tokens: list[_Token]
    is_guess: bool
    confidence: float | None
    signs: dict[str, float]
    is_unquoted: bool
    rivals: list[_Statement]
    sentences: list[_Statement]
    quiz: list[_Statement]
    memory: str | None
    asked: str = ""
    effort: Effort = "quick"
    form: Form | None = None
    written: str | None = None
    is_extract: bool = False
    steps: tuple[_Step, ...] = ()
    calculation: StoredCalculation | None = None
    writer: str | None = None
    notices: tuple[str, ...] = ()
    collection: collection_record.Stored | None = None

    @classmethod
    def of(cls, a: Answer) -> Self:
        return cls(
            version=VERSION,
            question=a.question,
            decoding=_DECODING_NAMES[a.decoding],
            citations=list(map(_Citation.of, a.citations)),
            backlog=_Backlog(a.backlog.pending, a.backlog.failed),
            retrieve_seconds=a.retrieve_seconds,
            generate_seconds=a.generate_seconds,
            task=a.task,
            text=a.text,
            log_probability=a.log_probability,
            alternatives=[
                _Alternative(o.text, o.probability, o.passage_id) for o in a.alternatives
            ],
            tokens=[_Token(token.text, token.posterior) for token in a.tokens],
            is_guess=a.is_guess,
            confidence=a.confidence,
            signs=dict(a.features),
            is_unquoted=a.is_unquoted,
            rivals=_stored(a.rivals),
            sentences=_stored(a.sentences),
            quiz=_stored(a.quiz),
            memory=a.memory,
            asked=a.asked,
            effort=a.effort,
            form=a.form,
            written=a.written,
            is_extract=a.is_extract,
            steps=tuple(_Step(s.question, s.answer, s.passage_id) for s in a.steps),
            calculation=StoredCalculation.of(a.calculation) if a.calculation else None,
            writer=a.writer,
            notices=a.notices,
            collection=collection_record.stored(a.body),
        )

    def restored(self) -> Answer:
        return Answer(
            question=self.question,
            decoding=_DECODINGS[self.decoding],
            citations=tuple(citation.restored() for citation in self.citations),
            backlog=Backlog(self.backlog.pending, self.backlog.failed),
            retrieve_seconds=self.retrieve_seconds,
            generate_seconds=self.generate_seconds,
            task=self.task,
            text=self.text,
            log_probability=self.log_probability,
            alternatives=tuple(
                Alternative(o.text, o.probability, o.passage_id) for o in self.alternatives
            ),
            tokens=tuple(TokenWeights(token.text, token.posterior) for token in self.tokens),
            is_guess=self.is_guess,
            confidence=self.confidence,
            features=self.signs,
            asked=self.asked or self.question,
            rivals=_restored(self.rivals),
            sentences=_restored(self.sentences),
            memory=self.memory,
            effort=self.effort,
            body=self._body(),
            written=self.text if self.sentences and not self.form else self.written,
            steps=tuple(Step(s.question, s.answer, s.passage_id) for s in self.steps),
            notices=self.notices,
        )

    def _body(self) -> Body:
        if self.collection:
            return self.collection.restored()
        if self.calculation:
            return Calculated(self.calculation.restored())
        if self.quiz:
            return Quiz(_restored(self.quiz))
        match self.form or ("written" if self.sentences else "short"):
            case "written":
                return Written(self.writer)
            case "quote":
                return Quote(self.is_extract)
            case "documents":
                return Documents()
        return Short(self.is_unquoted)


def _stored(statements: tuple[Statement, ...]) -> list[_Statement]:
    return [_Statement(each.text, each.passage_id, each.posterior) for each in statements]


def _restored(statements: list[_Statement]) -> tuple[Statement, ...]:
    return tuple(Statement(each.text, each.passage_id, each.posterior) for each in statements)
