"""What a training is asked to do, and what it says as it goes."""

from dataclasses import dataclass
from typing import Literal

from citewell.core.records.questions import Decoding, Request, Retrieval, Task

Part = Literal["retriever", "generator"]
Variant = Literal["sequence", "token"]
Ending = Literal["finished", "time", "collapse"]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    model: str | None = None
    task: Task = "answer"
    variant: Variant = "sequence"
    retrieval: Retrieval = "hybrid"
    k: int = Request.k
    freeze: Part | None = None
    full: bool = False  # Change every weight, and not just low-rank adapters.
    exact: bool = False  # Read all k passages of every pair. See selection.py.
    epochs: int = 2
    pace: float = 1.0  # Multiplies the learning rates.
    max_minutes: float | None = None
    seed: int = 0

    @property
    def trains_generator(self) -> bool:
        return self.freeze != "generator"

    @property
    def trains_retriever(self) -> bool:
        return self.freeze != "retriever" and self.retrieval != "keyword"

    @property
    def request(self) -> Request:
        """How the held-out questions are asked. Fast nearly always gives Thorough's answer."""
        return Request(
            question="",
            model=self.model,
            task=self.task,
            retrieval=self.retrieval,
            k=self.k,
            decoding=Decoding.TOKEN if self.variant == "token" else Decoding.FAST,
        )


@dataclass(frozen=True)
class Point:
    """A loss is -log p(y|x) for each token of y, averaged over pairs."""

    step: int
    loss: float
    held_out: bool = False


@dataclass(frozen=True)
class Marks:
    """On the held-out pairs."""

    score: float
    loss: float


@dataclass(frozen=True)
class Report:
    model: str  # The folder.
    pairs: int  # That were there to learn from.
    held_out: int  # Of the rest, those that `before` and `after` were scored on.
    steps: int
    best_step: int  # The one that was kept; 0 if none did better than the start.
    measure: str  # A field of evaluate's scores.
    before: Marks
    after: Marks
    ending: Ending
    calibrated: bool
    minutes: float

    @property
    def improved(self) -> bool:
        return self.best_step > 0 and self.after.score > self.before.score
