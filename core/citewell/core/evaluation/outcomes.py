"""Asking each question of a set, and saying at which stage it failed, if it did."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from citewell.core.engine import Engine
from citewell.core.errors import RequestError
from citewell.core.ingest.question_files import Labelled
from citewell.core.language import words
from citewell.core.progress import SILENT, Progress
from citewell.core.records.answers import Answer
from citewell.core.records.documents import Passage
from citewell.core.records.questions import NOT_ENOUGH, TASKS, Request, Task
from citewell.core.store.knowledge_base import KnowledgeBase

Failure = Literal["not retrieved", "retrieved but misread", "wrongly declined", "wrongly answered"]

RECALL_DEPTHS = (1, 5, 10)
_SEARCHED_FOR_EVIDENCE = 200
_MIN_LONG_F1 = 0.35  # Two good explanations share fewer words than two good short answers.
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

    @property
    def given(self) -> str:
        """What the person would have been told."""
        return "" if self.is_declined else self.answer.text or ""

    @property
    def is_guess_right(self) -> bool:
        return _IS_RIGHT[self.answer.task](self, self.answer.text or "")

    @property
    def failure(self) -> Failure | None:
        labelled, task = self.labelled, TASKS[self.answer.task]
        if not labelled.answers:
            return None if self.is_declined else "wrongly answered"
        if self.is_guess_right and not self.is_declined:
            return None
        if task.labels and NOT_ENOUGH in map(as_label, labelled.answers):
            return "wrongly answered"
        passages = [citation.passage for citation in self.answer.citations]
        if labelled.gold:
            is_retrieved = any(each.source.source_id in labelled.gold for each in passages)
        elif not (task.is_long or task.labels):
            is_retrieved = any(bears_answer(each, labelled) for each in passages)
        else:  # Only gold passages could tell.
            is_retrieved = bool(passages)
        if not is_retrieved:
            return "not retrieved"
        is_declined = self.is_declined or (task.labels and self.answer.text == NOT_ENOUGH)
        return "wrongly declined" if is_declined else "retrieved but misread"


_IS_RIGHT: dict[Task, Callable[[Outcome, str], bool]] = {
    "answer": lambda o, text: any(words.alike(text, each) for each in o.labelled.answers),
    "explain": lambda o, text: any(words.f1(text, a) >= _MIN_LONG_F1 for a in o.labelled.answers),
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


def bears_answer(passage: Passage, labelled: Labelled) -> bool:
    text = f"{passage.heading} {passage.text}"
    is_gold = passage.source.source_id in labelled.gold
    return is_gold or any(words.holds(text, answer) for answer in labelled.answers)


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

    def ask(self, labelled: Labelled) -> Outcome:
        request = replace(self.request, question=labelled.question)
        if self.without_evidence:
            near = self.engine.search(self.kb, replace(request, k=_SEARCHED_FOR_EVIDENCE))
            bearing = (each.passage.id for each in near if bears_answer(each.passage, labelled))
            request = replace(request, without=(*request.without, *bearing))
            labelled = replace(labelled, answers=(), gold=())
        insisting = request if TASKS[request.task].labels else replace(request, always_answer=True)
        answer = self.engine.ask(self.kb, insisting, SILENT)
        is_declined = not answer.found or (answer.is_guess and not request.always_answer)
        trips = tuple(self._gives_back(each.text, labelled.question) for each in answer.quiz)
        return Outcome(labelled, answer, is_declined, self._gold_rank(labelled, request), trips)

    def _gold_rank(self, labelled: Labelled, request: Request) -> int | None:
        if not labelled.gold:
            return None
        found = self.engine.search(self.kb, replace(request, k=max(RECALL_DEPTHS)))
        ranked = enumerate((citation.passage.source.source_id for citation in found), 1)
        return next((rank for rank, id_ in ranked if id_ in labelled.gold), None)

    def _gives_back(self, question: str, topic: str) -> bool:
        request = replace(self.request, question=question, task="answer", always_answer=False)
        return words.alike(self.engine.ask(self.kb, request).text or "", topic)
