"""What comes back. An answer holds a copy of every passage that it cites.

Three numbers must not be confused. A prior says how well a passage matched the question. A
posterior says how much the answer leaned on it; posteriors sum to 1 even when every passage is
irrelevant. Confidence is a calibrated chance that the answer is right. None is verification.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from citewell.core.records.bodies import (
    Body,
    Calculated,
    Changes,
    Composed,
    Form,
    Quiz,
    Quote,
    Short,
    Written,
)
from citewell.core.records.calculations import Calculation
from citewell.core.records.documents import Backlog, Passage
from citewell.core.records.questions import TASKS, Decoding, Effort, Task, Turn
from citewell.core.records.statements import Statement


@dataclass(frozen=True)
class Citation:
    passage: Passage
    score: float  # The retrieval score, whose softmax at the task's temperature is the prior.
    prior: float
    inherited: str = ""  # Names, a date, a term or a lead-in from elsewhere, that it was read with.
    features: Mapping[str, float] = field(default_factory=dict)  # How it matched, for confidence.
    read: bool = True  # If not, it had too little weight to change the answer.
    posterior: float | None = None  # None if it wasn't read, or there is no answer.
    quote: tuple[int, int] | None = None  # Where the answer stands in `passage.text`.
    evidence: tuple[int, int] | None = None  # Where the sentences that decide it stand.

    @property
    def marked(self) -> tuple[int, int] | None:
        """What to highlight."""
        return self.quote or self.evidence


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
class Step:
    """A question that was asked on the way."""

    question: str
    answer: str | None
    passage_id: int | None


@dataclass(frozen=True)
class Retrieved:
    citations: tuple[Citation, ...]  # By prior.
    backlog: Backlog
    seconds: float


@dataclass(frozen=True)
class Reply:
    """Some text, and how much it leaned on each passage."""

    text: str
    citations: tuple[Citation, ...]  # By posterior.
    log_probability: float | None = None
    alternatives: tuple[Alternative, ...] = ()
    tokens: tuple[TokenWeights, ...] = ()
    written: str | None = None  # What is quoted: the whole reply, or the evidence for a short one.
    sentences: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class Answer:
    """With no `text`, there is no answer, and the citations are merely the nearest passages."""

    question: str  # As it was understood.
    decoding: Decoding
    citations: tuple[Citation, ...]
    backlog: Backlog
    retrieve_seconds: float
    generate_seconds: float = 0.0
    asked: str = ""  # As it was typed.
    task: Task = "answer"
    effort: Effort = "quick"
    body: Body = field(default_factory=Short)
    text: str | None = None  # The answer in short if there is one, and otherwise `written`.
    written: str | None = None
    log_probability: float | None = None
    alternatives: tuple[Alternative, ...] = ()
    tokens: tuple[TokenWeights, ...] = ()
    is_guess: bool = False  # It would have been "not found", but an answer was insisted on.
    confidence: float | None = None  # Of the best guess too, when nothing was found.
    features: Mapping[str, float] = field(default_factory=dict)  # Confidence comes of these.
    rivals: tuple[Statement, ...] = ()  # Other answers, if the sources disagree.
    sentences: tuple[Statement, ...] = ()  # Of `written`.
    memory: str | None = None  # What the model says with no passage, if that was asked for.
    steps: tuple[Step, ...] = ()  # Only in saved answers, from when look-ups were asked in turn.
    notices: tuple[str, ...] = ()  # What went wrong or was left out on the way, in sentences.

    @property
    def found(self) -> bool:
        return self.text is not None

    @property
    def form(self) -> Form:
        return self.body.form if self.found else "short"

    @property
    def calculation(self) -> Calculation | None:
        return self.body.calculation if isinstance(self.body, Calculated) else None

    @property
    def quiz(self) -> tuple[Statement, ...]:
        return self.body.questions if isinstance(self.body, Quiz) else ()

    @property
    def writer(self) -> str | None:
        return self.body.writer if isinstance(self.body, Written | Changes | Composed) else None

    @property
    def is_unquoted(self) -> bool:
        return self.body == Short(is_unquoted=True)

    @property
    def is_extract(self) -> bool:
        return self.body == Quote(is_extract=True)

    @property
    def closest(self) -> Citation | None:
        """With no answer: a passage on the subject that may hold one. No claim is made for it."""
        return next((each for each in self.citations[:1] if each.evidence and not self.found), None)

    @property
    def turn(self) -> Turn:
        """A guess names nothing that a later question could be about."""
        said = self.text if self.form == "short" else self.written
        return Turn(
            self.question, said if TASKS[self.task].is_question and not self.is_guess else None
        )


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
