"""What each form of answer holds, beyond the fields that every answer has."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from citewell.core.records.calculations import Calculation
from citewell.core.records.statements import Statement

Form = Literal["short", "quote", "written", "documents", "calculated"]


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


Body = Short | Quiz | Quote | Written | Documents | Calculated
