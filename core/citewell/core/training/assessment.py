"""Asking the held-out questions as a person would, before training and after."""

import time
from collections.abc import Sequence
from dataclasses import replace

from citewell.core.evaluation import scores
from citewell.core.evaluation.outcomes import Examiner, Outcome
from citewell.core.ingest.question_files import Labelled
from citewell.core.language import words
from citewell.core.progress import Progress
from citewell.core.records.questions import TASKS, Task
from citewell.core.training.refit import Trial

MEASURES: dict[Task, str] = {
    "answer": "f1",
    "explain": "rouge_l",
    "question": "rouge_l",
    "check": "accuracy",
}
_MIN_ASKED = 8


def ask(
    examiner: Examiner, pairs: Sequence[Labelled], seconds: float, stage: str, progress: Progress
) -> list[Outcome | None]:
    """The first pairs, as many as there is time for. None for one with no answer to score."""
    outcomes: list[Outcome | None] = []
    deadline = time.monotonic() + seconds
    for done, pair in enumerate(pairs):
        if done >= _MIN_ASKED and time.monotonic() > deadline:
            break
        progress.report(stage, done, len(pairs))
        outcomes.append(examiner.ask(pair) if pair.answers else None)
    return outcomes


def score(outcomes: Sequence[Outcome | None], task: Task) -> float:
    """Of the best guesses, so that it doesn't depend on where "not found" is drawn."""
    guesses = [replace(each, is_declined=False) for each in outcomes if each]
    return float(getattr(scores.score(guesses), MEASURES[task]))


def trials(
    examiner: Examiner,
    pairs: Sequence[Labelled],
    outcomes: Sequence[Outcome | None],
    progress: Progress,
) -> list[Trial]:
    """Short answers to the pairs, and to every other one again with its evidence removed."""
    short = replace(examiner, request=replace(examiner.request, task="answer"))
    is_long, found = TASKS[examiner.request.task].is_long, []
    for done, (pair, known) in enumerate(zip(pairs, outcomes, strict=False)):
        progress.report("Refitting confidence", done, len(outcomes))
        outcome = known if known and not is_long else short.ask(pair)
        is_within = any(words.holds(each, outcome.answer.text or "") for each in pair.answers)
        is_right = outcome.is_guess_right or (is_long and is_within)
        found.append(Trial(dict(outcome.answer.features), is_right, bool(pair.answers)))
        if pair.answers and done % 2 == 0 and not is_long:
            bereft = replace(short, without_evidence=True).ask(pair)
            found.append(Trial(dict(bereft.answer.features), False, False))
    return found
