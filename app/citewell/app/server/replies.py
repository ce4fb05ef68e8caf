"""The main fields of each reply, for OpenAPI. `output/to_json.py` makes them, and may add more."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class _Open(BaseModel):
    model_config = ConfigDict(extra="allow")


class Match(_Open):
    passage_id: int
    document: str
    title: str | None
    page: int | None
    text: str
    prior: float = Field(description="How well it matched the question.")


class Citation(Match):
    posterior: float | None = Field(
        description="How much the answer leaned on it, which doesn't say that the answer is true."
    )
    quote: tuple[int, int] | None = Field(description="Where the answer stands in `text`.")
    evidence: tuple[int, int] | None = Field(description="Where the deciding sentences stand.")


class Closest(_Open):
    text: str
    passage_id: int


class Answer(_Open):
    question: str = Field(description="As it was understood.")
    found: bool
    answer: str | None
    closest: Closest | None = Field(
        description="With no answer: a passage that may hold one. No claim is made for it."
    )
    form: str
    effort: str
    written: str | None = Field(description="The quoted or written prose.")
    confidence: float | None = Field(description="The chance that the answer is right.")
    citations: list[Citation]
    grid: dict[str, Any] | None = Field(description="It has columns, and rows of cells.")
    changes: list[dict[str, Any]] | None = Field(description="Each has before and after.")
    notices: list[str] = Field(description="To show with it, such as that the writer failed.")
    pending_documents: int = Field(description="Those whose import hasn't finished.")
    knowledge_base: str


class Matches(_Open):
    query: str
    passages: list[Match]


class Document(_Open):
    id: int
    name: str
    path: str | None
    passages: int
    status: str


class Documents(_Open):
    documents: list[Document]
    total: int
    next_offset: int | None = Field(description="The `offset` of the next page, if there is one.")


class Tables(_Open):
    tables: list[dict[str, Any]] = Field(description="Each has name, files, rows and columns.")


class Calculated(_Open):
    answer: str
    calculation: dict[str, Any]
    notices: list[str]


class KnowledgeBases(_Open):
    knowledge_bases: list[str] = Field(description="The default comes first.")


class Refusal(_Open):
    error: str = Field(description="The cause, and the fix.")
