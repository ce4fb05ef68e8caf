"""What a request may hold: the command line's flags, by their names."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from citewell.core.records.documents import storable
from citewell.core.records.questions import (
    MAX_BEAMS,
    Decoding,
    Effort,
    Precision,
    Request,
    Retrieval,
    Strictness,
    TaskChoice,
    Turn,
)

MAX_BYTES = 100_000
TOO_LARGE = f"A request may have {MAX_BYTES:,} bytes. Shorten its question or its history."
NOT_JSON = 'Send one JSON object in UTF-8, such as {"question": "Who signed?"}.'
_MAX_RESULTS = 1000
_MAX_ID = 2**63 - 1  # SQLite's.
_MAX_PROBLEMS = 5
_PAGE, _GRID_PAGE = 50, 20


def _not_a_share(name: str) -> str:
    """Refuse a network path. Windows contacts its computer as soon as the path is looked up."""
    if name.replace("/", "\\").startswith(("\\\\", "\\??\\")):
        raise ValueError("name a document on a network share by its file name, or as #ID")
    return name


_Text = Annotated[str, AfterValidator(storable)]
_OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
_Document = Annotated[_Text, AfterValidator(_not_a_share)]
_Documents = Annotated[tuple[_Document, ...], _OneOrMore]


class Fields(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _as_flags_are_spelt(cls, given: Any) -> Any:
        """A hyphen does for an underscore, and a null is the same as leaving the field out."""
        if not isinstance(given, dict):
            return given
        return {name.replace("-", "_"): value for name, value in given.items() if value is not None}


class Where(Fields):
    kb: _Text | None = Field(None, description="A knowledge base's name. Usually left out.")


class Listing(Where):
    offset: int = Field(0, ge=0, description="How many to skip: the last page's `next_offset`.")
    limit: int | None = Field(None, ge=1, description="The most to list. Without it, all.")


class Page(Listing):
    """Assistants cap the size of a result, so theirs come a page at a time."""

    limit: int = Field(_PAGE, ge=1, description="The most to list.")


class Calculate(Where):
    table: _Text = Field(description="A table's name, as the list of tables gives it.")
    query: dict[str, Any] = Field(description="A typed query, as an answer's calculation has one.")
    within: _Documents = Field(
        (), validation_alias=AliasChoices("in", "document"), description="Use only these documents."
    )


class Exchange(BaseModel):
    question: _Text
    answer: _Text | None = None


class Query(Where):
    question: _Text = Field(validation_alias=AliasChoices("question", "query"))
    within: _Documents = Field(
        (),
        validation_alias=AliasChoices("in", "document"),
        description="Use only these documents: each a name, a path, a folder or #ID.",
    )
    k: int | None = Field(None, ge=1, le=_MAX_RESULTS, description="How many passages to retrieve.")
    retrieval: Retrieval | None = Field(None, description="By meaning, by words, or by both.")
    model: _Text | None = Field(None, description="A preset that has been downloaded.")

    def request(self, defaults: Request) -> Request:
        """Lay these fields over `defaults`. Its documents and models are left as they are."""
        return replace(defaults, question=self.question, **self._given("k", "retrieval"))

    def _given(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.model_fields_set.intersection(names)}


class Search(Query):
    type: Annotated[tuple[_Text, ...], _OneOrMore] = Field(
        (), description="Only these file endings, such as pdf, or note."
    )
    since: date | None = Field(None, description="Only files modified on this day or later.")
    until: date | None = Field(None, description="Only files modified on this day or before.")


class Ask(Query):
    history: tuple[Exchange, ...] = Field(
        (), description="The earlier turns, oldest first, if the question follows them up."
    )
    task: TaskChoice | None = Field(
        None,
        description="auto chooses the form of answer. Or: a short answer, an explanation, quiz "
        "questions on a topic, or a check of a claim.",
    )
    effort: Effort | None = Field(None, description="careful uses larger models, and is slower.")
    strictness: Strictness | None = Field(None, description='How readily it says "not found".')
    always_answer: bool | None = Field(None, description='Give the best guess, never "not found".')
    variant: Literal["sequence", "token"] | None = None
    decoding: Literal["thorough", "fast"] | None = None
    beams: int | None = Field(None, ge=1, le=MAX_BEAMS)
    read_all: bool | None = Field(None, description="Read even passages that can't matter.")
    without: tuple[Annotated[int, Field(ge=1, le=_MAX_ID)], ...] = Field(
        (), description="Ids of passages to leave out."
    )
    without_documents: bool = Field(False, description="Also give what the model says from memory.")
    precision: Precision | None = Field(None, description="Only the server's own.")
    writer: _Text | None = Field(
        None, description="The server's own, or a downloaded preset. It implies careful."
    )
    writer_model: _Text | None = Field(None, description="Only the server's own.")

    def request(self, defaults: Request) -> Request:
        return replace(
            super().request(defaults),
            effort=self.effort or ("careful" if self.writer else defaults.effort),
            history=tuple(Turn(turn.question, turn.answer) for turn in self.history),
            decoding=self._decoding(defaults.decoding),
            from_memory=self.without_documents,
            without=self.without,
            **self._given("task", "strictness", "always_answer", "beams", "read_all"),
        )

    def _decoding(self, default: Decoding) -> Decoding:
        if self.variant == "token" or (self.variant is None and default is Decoding.TOKEN):
            return Decoding.TOKEN
        if self.decoding:
            return Decoding[self.decoding.upper()]
        return Decoding.THOROUGH if default is Decoding.TOKEN else default


class Tabulate(Where):
    questions: Annotated[tuple[_Text, ...], _OneOrMore] = Field(
        description='The columns: questions, or names such as "notice period".'
    )
    within: _Documents = Field(
        (), validation_alias=AliasChoices("in", "document"), description="Ask only these documents."
    )
    effort: Effort | None = Field(None, description="careful uses larger models, and is slower.")
    strictness: Strictness | None = Field(None, description="How readily a cell doesn't say.")
    offset: int = Field(0, ge=0, description="Documents to skip: the last page's `next_offset`.")
    limit: int | None = Field(None, ge=1, description="The most documents to ask. Without it, all.")


class TabulatePage(Tabulate):
    limit: int = Field(_GRID_PAGE, ge=1, description="The most documents to ask.")


class Compare(Where):
    old: _Document = Field(description="The older document: a name, a path or #ID.")
    new: _Document = Field(description="The newer one.")
    effort: Effort | None = Field(None, description="careful also sums the changes up.")
    offset: int = Field(0, ge=0, description="Changes to skip: the last page's `next_offset`.")
    limit: int | None = Field(None, ge=1, description="The most changes to list. Without it, all.")


class ComparePage(Compare):
    limit: int = Field(_GRID_PAGE, ge=1, description="The most changes to list.")


def describe(problems: Iterable[Mapping[str, Any]]) -> str:
    """Put pydantic's findings into one message."""
    return " ".join(map(_problem, list(problems)[:_MAX_PROBLEMS]))


def _problem(found: Mapping[str, Any]) -> str:
    place = ".".join(str(part) for part in found["loc"] if part not in ("body", "query"))
    if found["type"] == "json_invalid" or not place:
        return NOT_JSON
    if found["type"] == "extra_forbidden":
        return f"There is no field '{place[:80]}' here. Leave it out, or check its spelling."
    return f"{place}: {found['msg'].removeprefix('Value error, ')}."
