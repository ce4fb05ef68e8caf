"""What each form of answer holds, beyond the fields that every answer has."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from citewell.core.records.calculations import Calculation
from citewell.core.records.changes import Change
from citewell.core.records.grids import Grid
from citewell.core.records.statements import Statement

Form = Literal["short", "quote", "written", "documents", "calculated", "grid", "changes", "draft"]


@dataclass(frozen=True)
class Short:
    """A phrase, a list or a verdict."""

    form: ClassVar[Form] = "short"
    is_unquoted: bool = False  # It stands in none of its passages.


@dataclass(frozen=True)
class Quiz:
    """Questions about a topic. The answer's text is the first."""

    form: ClassVar[Form] = "short"
    questions: tuple[Statement, ...]


@dataclass(frozen=True)
class Quote:
    """The documents' own sentences."""

    form: ClassVar[Form] = "quote"
    is_extract: bool = False  # It only picks out key sentences.


@dataclass(frozen=True)
class Written:
    """A model's sentences, each checked against its passage."""

    form: ClassVar[Form] = "written"
    writer: str | None = None  # Who wrote it from several passages, if no variant decoded it.


@dataclass(frozen=True)
class Documents:
    """A line for each of some documents."""

    form: ClassVar[Form] = "documents"


@dataclass(frozen=True)
class Calculated:
    """A figure with its working. With no answer, it is a query to check, and claims no figure."""

    form: ClassVar[Form] = "calculated"
    calculation: Calculation


@dataclass(frozen=True)
class Catalogued:
    """A count or a list that comes from the documents' names, dates and sizes."""

    form: ClassVar[Form] = "documents"
    document_ids: tuple[int, ...]  # Of all that it counts, of which only the first are cited.


@dataclass(frozen=True)
class Tabulated:
    """A grid. The answer's text is its rows, or else what a filter or a total made of them."""

    form: ClassVar[Form] = "grid"
    grid: Grid
    is_plain: bool = False  # The text is only its rows.


@dataclass(frozen=True)
class Changes:
    """What differs between two versions."""

    form: ClassVar[Form] = "changes"
    changes: tuple[Change, ...]
    names: tuple[str, str]  # The older version's first.
    document_ids: tuple[int, int]
    writer: str | None = None  # Who summed them up, in the answer's sentences.


@dataclass(frozen=True)
class Composed:
    """A reply, a notice or a checklist. A sentence with no passage is unsupported, unless it is
    only wording."""

    form: ClassVar[Form] = "draft"
    writer: str
    wording: tuple[str, ...] = ()  # The sentences that claim nothing, or only what the person said.


@dataclass(frozen=True)
class Declined:
    """There is no answer, for an exact reason, which is the answer's last notice."""

    form: ClassVar[Form] = "short"
    document_ids: tuple[int, ...] = ()  # Of those that the reason names.


Body = (
    Short | Quiz | Quote | Written | Documents | Calculated
    | Catalogued | Tabulated | Changes | Composed | Declined
)  # fmt: skip


def document_ids(body: Body) -> tuple[int, ...]:
    """List the documents whose names or text a body holds, whether or not the answer cites them."""
    match body:
        case Catalogued() | Changes() | Declined():
            return body.document_ids
        case Tabulated(grid):
            return tuple(row.document_id for row in grid.rows)
        case Calculated(calculation):
            return calculation.document_ids
    return ()
