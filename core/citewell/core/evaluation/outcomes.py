"""Asking each question of a set, and saying at which stage it failed, if it did."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from citewell.core.engine import Engine
from citewell.core.errors import RequestError
from citewell.core.evaluation import marking
from citewell.core.ingest.question_files import BatchLine, Labelled
from citewell.core.language import words
from citewell.core.progress import SILENT, Progress
from citewell.core.records.answers import Answer
from citewell.core.records.documents import Passage
from citewell.core.records.questions import NOT_ENOUGH, TASKS, Request, TaskChoice
from citewell.core.store.knowledge_base import KnowledgeBase

Failure = Literal["not retrieved", "retrieved but misread", "wrongly declined", "wrongly answered"]

RECALL_DEPTHS = (1, 5, 10)
_SEARCHED_FOR_EVIDENCE = 200
_SPELLINGS = {
    "supported": ("supports", "true", "yes"),
    "refuted": ("refutes", "false", "no"),
    NOT_ENOUGH: ("not enough info", "nei"),
}


@dataclass(frozen=True)
class Outcome:
    labelled: Labelled
    answer: Answer  # It has the best guess even if it was declined.
    is_declined: bool
    gold_rank: int | None  # From 1; None if no gold passage is within the deepest recall.
    round_trips: tuple[bool, ...] = ()  # For each quiz question, whether asking gave the topic.
    task: TaskChoice = "answer"  # As it was asked for.

    @property
    def given(self) -> str:
        """What the person would have been told."""
        return "" if self.is_declined else self.answer.text or ""

    @property
    def is_guess_right(self) -> bool:
        return _IS_RIGHT[self.task](self, self.answer.text or "")

    @property
    def failure(self) -> Failure | None:
        labelled, task = self.labelled, TASKS[self.task]
        if not labelled.answers:
            return None if self.is_declined else "wrongly answered"
        if self.is_guess_right and not self.is_declined:
            return None
        if task.labels and NOT_ENOUGH in map(as_label, labelled.answers):
            return "wrongly answered"
        passages = [citation.passage for citation in self.answer.citations]
        if labelled.gold:
            is_retrieved = any(is_gold(each, labelled) for each in passages)
        elif not (task.is_long or task.labels):
            is_retrieved = any(bears_answer(each, labelled) for each in passages)
        else:  # Only gold passages could tell.
            is_retrieved = bool(passages)
        if not is_retrieved:
            return "not retrieved"
        is_declined = self.is_declined or (task.labels and self.answer.text == NOT_ENOUGH)
        return "wrongly declined" if is_declined else "retrieved but misread"


_IS_RIGHT: dict[TaskChoice, Callable[[Outcome, str], bool]] = {
    "auto": lambda o, text: marking.is_right(o.labelled, text, o.answer.written),
    "answer": lambda o, text: marking.is_right(o.labelled, text, o.answer.written),
    "explain": lambda o, text: marking.is_right_at_length(o.labelled, text),
    "question": lambda o, text: any(o.round_trips[:1]),
    "check": lambda o, text: text in map(as_label, o.labelled.answers),
}


def as_label(text: str) -> str:
    """FEVER's own spellings count too, and true and false."""
    plain = " ".join(text.lower().replace("_", " ").split())
    return next((label for label, others in _SPELLINGS.items() if plain in others), plain)


def require_labels(claims: Sequence[Labelled]) -> None:
    for claim in claims:
        if others := [each for each in claim.answers if as_label(each) not in _SPELLINGS]:
            raise RequestError(
                f"{claim.place}: The answer is '{others[0]}'. To check claims, each answer "
                f"must be supported, refuted or {NOT_ENOUGH}."
            )


def is_gold(passage: Passage, labelled: Labelled) -> bool:
    """By its id in a corpus, or by its document's name."""
    return passage.source.source_id in labelled.gold or passage.document in labelled.gold


def bears_answer(passage: Passage, labelled: Labelled) -> bool:
    """Many a passage has a "no" in it, and only the gold one bears that answer."""
    text = f"{passage.heading} {passage.text}"
    answers = (each for each in labelled.answers if words.normalised(each) not in (["yes"], ["no"]))
    return is_gold(passage, labelled) or any(words.holds(text, answer) for answer in answers)


@dataclass(frozen=True)
class Examiner:
    engine: Engine
    kb: KnowledgeBase
    request: Request  # Its question is replaced by each one's.
    without_evidence: bool = False  # Leave out what bears each answer, so that none is right.

    def examine(self, questions: Sequence[Labelled], progress: Progress) -> Iterator[Outcome]:
        if TASKS[self.request.task].labels:
            require_labels(questions)
        self.engine.prepare(self.kb, self.request, progress)
        for done, labelled in enumerate(questions):
            progress.report("Asking", done, len(questions))
            yield self.ask(labelled)

    def posed(self, labelled: Labelled) -> tuple[Request, Labelled]:
        """The request for a question, and what is then the right reply."""
        request = (labelled.line or BatchLine(labelled.question)).narrowed(self.request, self.kb)
        if self.without_evidence:
            near = self.engine.search(
                self.kb, replace(request, k=_SEARCHED_FOR_EVIDENCE, task="answer")
            )
            bearing = (each.passage.id for each in near if bears_answer(each.passage, labelled))
            request = replace(request, without=(*request.without, *bearing))
            labelled = Labelled(labelled.question, (), place=labelled.place)
        return request, labelled

    def ask(self, labelled: Labelled) -> Outcome:
        request, labelled = self.posed(labelled)
        insisting = request if TASKS[request.task].labels else replace(request, always_answer=True)
        answer = self.engine.ask(self.kb, insisting, SILENT)
        is_declined = not answer.found or (answer.is_guess and not request.always_answer)
        trips = tuple(self._gives_back(each.text, labelled.question) for each in answer.quiz)
        return Outcome(
            labelled, answer, is_declined, self._gold_rank(labelled, request), trips, request.task
        )

    def _gold_rank(self, labelled: Labelled, request: Request) -> int | None:
        if not labelled.gold:
            return None
        found = self.engine.search(self.kb, replace(request, k=max(RECALL_DEPTHS)))
        return next((n for n, each in enumerate(found, 1) if is_gold(each.passage, labelled)), None)

    def _gives_back(self, question: str, topic: str) -> bool:
        request = replace(self.request, question=question, task="answer", always_answer=False)
        return words.alike(self.engine.ask(self.kb, request).text or "", topic)
