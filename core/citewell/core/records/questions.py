"""What is asked."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal

from citewell.core.errors import RequestError
from citewell.core.records.documents import storable

Retrieval = Literal["hybrid", "dense", "keyword"]
Precision = Literal["auto", "float32", "int8"]
Task = Literal["answer", "explain", "question", "check"]
TaskChoice = Literal["auto", Task]
Effort = Literal["quick", "careful"]
ReaderJob = Literal["fact", "yes_no", "explain", "quiz", "claim"]
"""The kinds of question that the reader has a prompt for."""
Strictness = Literal["lenient", "balanced", "strict"]

NOT_ENOUGH = "not enough information"

MAX_QUESTION_CHARACTERS = 2000
MAX_K = 100
MAX_BEAMS = 16
MAX_DECODER_ROWS = 200  # k × beams. Thorough scores this many candidates under each passage.


class Decoding(Enum):
    THOROUGH = "RAG-Sequence (Thorough)"
    FAST = "RAG-Sequence (Fast)"
    TOKEN = "RAG-Token"


@dataclass(frozen=True)
class TaskTraits:
    """How a task differs from the others, outside its answerer."""

    is_question: bool  # What is typed is one, and not a claim or a topic.
    is_long: bool = False  # The reply is a sentence or more.
    labels: tuple[str, ...] = ()  # The only replies, if they are few.


TASKS: dict[TaskChoice, TaskTraits] = {
    "auto": TaskTraits(is_question=True),
    "answer": TaskTraits(is_question=True),
    "explain": TaskTraits(is_question=True, is_long=True),
    "question": TaskTraits(is_question=False, is_long=True),
    "check": TaskTraits(is_question=False, labels=("supported", "refuted", NOT_ENOUGH)),
}


@dataclass(frozen=True)
class Turn:
    """An earlier question, as it was understood, with its answer if it got one."""

    question: str
    answer: str | None = None


@dataclass(frozen=True, kw_only=True)
class Request:
    question: str
    history: tuple[Turn, ...] = ()  # Oldest first.
    as_typed: bool = False  # No word of it is to be changed.
    k: int = 5
    retrieval: Retrieval = "hybrid"
    documents: tuple[int, ...] | None = None  # Ids of the documents to search; None for all.
    decoding: Decoding = Decoding.THOROUGH
    beams: int = 1
    model: str | None = None
    always_answer: bool = False
    task: TaskChoice = "answer"
    effort: Effort = "quick"
    writer: str | None = None  # For careful answers: a model, or a server's address.
    writer_model: str | None = None  # Which of that server's models.
    writer_key_env: str | None = None  # The environment variable that holds its API key.
    strictness: Strictness = "balanced"
    without: tuple[int, ...] = ()  # Ids of passages to leave out.
    read_all: bool = False  # Read even the passages that can't change the answer.
    from_memory: bool = False  # Also ask the model with no passage at all.

    def checked_question(self) -> str:
        """The question on one line. Raises RequestError if it, or k, can't be searched with."""
        question = " ".join(storable(self.question).split())
        if not question:
            raise RequestError("The question is empty. Type what you want to know.")
        if len(question) > MAX_QUESTION_CHARACTERS:
            raise RequestError(
                f"The question is too long: {len(question):,} characters, and the limit is "
                f"{MAX_QUESTION_CHARACTERS:,}. Ask one short question, and import long text "
                "as a document."
            )
        if self.k < 1:
            raise RequestError("k is the number of passages to use, and must be at least 1.")
        return question

    def check_size(self, passages: int) -> None:
        """Refuse to read and decode more than an ordinary laptop can manage."""
        if not 1 <= self.beams <= MAX_BEAMS:
            raise RequestError(f"The number of beams must be from 1 to {MAX_BEAMS}.")
        if passages > MAX_K or passages * self.beams > MAX_DECODER_ROWS:
            raise RequestError(
                f"{passages:,} passages with {self.beams} beams are too much work. Keep k at "
                f"most {MAX_K}, and k × beams at most {MAX_DECODER_ROWS}."
            )
