"""What the API returns. The fields are named as in the command line's JSON."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class ImportedFile:
    path: str
    status: str  # added, updated, unchanged, duplicate, skipped or failed.
    passages: int
    message: str | None


@dataclass(frozen=True, kw_only=True)
class Passage:
    passage_id: int
    document: str
    page: int | None
    text: str
    edited: bool
    muted: bool


@dataclass(frozen=True, kw_only=True)
class Citation(Passage):
    prior: float  # How well it matched the question.
    posterior: float | None  # How much the answer leaned on it, if there is one and it was read.
    quote: tuple[int, int] | None  # Where the answer stands in `text`.
    evidence: tuple[int, int] | None  # Where the sentences that decide it stand.


@dataclass(frozen=True, kw_only=True)
class Sentence:
    text: str
    passage_id: int | None  # None if no passage supports it.
    posterior: tuple[float, ...]  # In the order of the answer's citations.
    wording: bool = False  # In a draft: it claims nothing, and so needs no passage.


@dataclass(frozen=True, kw_only=True)
class Calculation:
    operation: str  # In plain words.
    expression: str  # The query or arithmetic.
    rows: int  # How many went into it.
    label: str  # What the figure is, in a few words.
    table: str
    query: dict[str, Any] | None  # The typed query, as `KnowledgeBase.calculate` takes it.


@dataclass(frozen=True, kw_only=True)
class Calculated:
    answer: str
    calculation: Calculation
    notices: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Table:
    name: str
    files: tuple[str, ...]
    rows: int
    roles: dict[str, str]  # By column.


@dataclass(frozen=True, kw_only=True)
class Cell:
    answer: str | None  # None if the document doesn't say.
    passage_id: int | None
    confidence: float | None
    corrected: bool


@dataclass(frozen=True, kw_only=True)
class Row:
    document: str
    cells: tuple[Cell, ...]


@dataclass(frozen=True, kw_only=True)
class Grid:
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True, kw_only=True)
class Change:
    kind: str  # figure, altered, removed, added or moved.
    before: str | None
    after: str | None
    passage_ids: tuple[int | None, int | None]
    heading: str


@dataclass(frozen=True, kw_only=True)
class Answer:
    question: str  # As it was understood.
    found: bool
    answer: str | None
    confidence: float | None
    citations: tuple[Citation, ...]
    closest: Citation | None  # With no answer: a passage that may hold one.
    form: str  # short, quote, written, documents, calculated, grid, changes or draft.
    written: str | None  # The quoted or written prose.
    sentences: tuple[Sentence, ...]
    notices: tuple[str, ...]  # What went wrong or was left out on the way.
    calculation: Calculation | None
    grid: Grid | None = None
    changes: tuple[Change, ...] | None = None
