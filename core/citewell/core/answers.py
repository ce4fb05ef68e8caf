"""What is asked, and what comes back. An answer holds a copy of every passage that it cites.

Three numbers must not be confused. A prior says how well a passage matched the question. A
posterior says how much the answer leaned on it; posteriors sum to 1 even when every passage is
irrelevant. Confidence is a calibrated chance that the answer is right. None is verification.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from citewell.core.errors import RequestError
from citewell.core.records import Backlog, Passage, storable

Retrieval = Literal["hybrid", "dense", "keyword"]
Precision = Literal["auto", "float32", "int8"]
Task = Literal["answer", "explain", "question", "check"]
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


@dataclass(frozen=True, kw_only=True)
class Request:
    question: str
    k: int = 5
    retrieval: Retrieval = "hybrid"
    documents: tuple[int, ...] | None = None  # Ids of the documents to search; None for all.
    decoding: Decoding = Decoding.THOROUGH
    beams: int = 1
    model: str | None = None
    always_answer: bool = False
    task: Task = "answer"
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


@dataclass(frozen=True)
class Citation:
    passage: Passage
    score: float  # The retrieval score, whose softmax at the task's temperature is the prior.
    prior: float
    inherited: str = ""  # Names from its document's opening that it was found and read with.
    signs: Mapping[str, float] = field(default_factory=dict)  # How it matched, for confidence.
    read: bool = True  # If not, it was shown to hold under 1% of the posterior.
    posterior: float | None = None  # None if it wasn't read, or there is no answer.
    quote: tuple[int, int] | None = None  # Where the answer stands in `passage.text`.


@dataclass(frozen=True)
class Alternative:
    text: str
    probability: float
    passage_id: int  # The passage that it leans on most.


@dataclass(frozen=True)
class TokenWeights:
    text: str
    posterior: tuple[float | None, ...]  # In the order of the answer's citations.


@dataclass(frozen=True)
class Statement:
    """Some text, and the one passage behind it."""

    text: str
    passage_id: int | None  # None for a sentence that no passage supports.


@dataclass(frozen=True)
class Answer:
    """With no `text`, nothing was found, and the citations are merely the nearest passages."""

    question: str
    decoding: Decoding
    citations: tuple[Citation, ...]
    backlog: Backlog
    retrieve_seconds: float
    generate_seconds: float = 0.0
    task: Task = "answer"
    text: str | None = None
    log_probability: float | None = None
    alternatives: tuple[Alternative, ...] = ()
    tokens: tuple[TokenWeights, ...] = ()
    is_guess: bool = False  # It would have been "not found", but an answer was insisted on.
    confidence: float | None = None  # Of the best guess too, when nothing was found.
    signs: Mapping[str, float] = field(default_factory=dict)  # What confidence is worked out from.
    is_unquoted: bool = False  # A short answer that stands in none of its passages.
    rivals: tuple[Statement, ...] = ()  # Other answers, if the sources disagree.
    sentences: tuple[Statement, ...] = ()  # Of an explanation.
    quiz: tuple[Statement, ...] = ()  # Questions about a topic; `text` is the first.
    memory: str | None = None  # What the model says with no passage, if that was asked for.

    @property
    def found(self) -> bool:
        return self.text is not None


@dataclass(frozen=True)
class CandidateRow:
    text: str
    likelihoods: tuple[float, ...]  # p(y|x,z), in the order of the comparison's passages.
    marginals: tuple[float | None, ...]  # p(y|x) by each decoding; None where it never met y.


@dataclass(frozen=True)
class Comparison:
    """The three decodings of one reading of the same passages."""

    answers: tuple[Answer, ...]  # In the order of `Decoding`.
    passages: tuple[Citation, ...]  # By prior.
    candidates: tuple[CandidateRow, ...]
    read_seconds: float  # Shared, and counted in each answer's `generate_seconds`.
