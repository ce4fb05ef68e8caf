"""The first stage: from what was typed, and the turns before it, to a question."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from citewell.core.language import acronyms, follow_ups, kinds, spelling, tongues
from citewell.core.records.questions import TASKS, Question, Request, TaskChoice, Turn


class Lexicon(spelling.Vocabulary, Protocol):
    def defining(self, acronyms: Iterable[str]) -> list[str]:
        """Passages that may say what one of these stands for."""


def understand(request: Request, task: TaskChoice, lexicon: Lexicon) -> Question:
    """`task` stands in for the request's. Only for "auto" are the person's words mended."""
    text = asked = request.checked_question()
    history = request.history if TASKS[task].is_question else ()
    if history and task == "auto" and kinds.is_more(asked):
        return _more(asked, history)
    earlier = history[-1] if history else None
    if earlier and (whole := follow_ups.understand(asked, earlier)) != asked:
        text, earlier = whole, None
    meant: tuple[tuple[str, str], ...] = ()
    if task == "auto":
        text = text if request.as_typed else spelling.mended(text, lexicon)
        defined = acronyms.defined(lexicon.defining(acronyms.clues(text))).items()
        meant = tuple(pair for pair in defined if acronyms.other_form(text, *pair))
    kind, subjects = kinds.classified(text, task)
    return Question(asked, text, kind, subjects, meant, earlier)


def for_a_writer(question: Question) -> Question:
    """With no reranker nothing can be quoted, but a writer can still say how or why."""
    if tongues.is_foreign(question.text):
        return replace(
            question, kind="reason" if tongues.asks_how_or_why(question.text) else "fact"
        )
    kind, subjects = kinds.classified(question.text, "auto")
    is_open = kind in ("reason", "topic", "comparison", "summary")
    return replace(question, kind=kind, subjects=subjects) if is_open else question


def _more(asked: str, history: Sequence[Turn]) -> Question:
    """The last real question again, without what has been said since."""
    real = [turn for turn in history if not kinds.is_more(turn.question)]
    text = real[-1].question if real else asked
    earlier = next((turn for turn in reversed(real) if turn.question != text), None)
    said = "\n".join(turn.answer or "" for turn in history)
    return Question(asked, text, "more", earlier=earlier, already_said=said)
