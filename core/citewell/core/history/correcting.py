"""Correcting an answer: a pair to train on later, and perhaps a note that works at once."""

from citewell.core.errors import RequestError
from citewell.core.history.corrections import Correction
from citewell.core.history.file import History
from citewell.core.ingest.question_files import MAX_ANSWER_CHARACTERS
from citewell.core.records.answers import Answer
from citewell.core.records.documents import storable
from citewell.core.records.questions import TASKS
from citewell.core.store.knowledge_base import KnowledgeBase

NOTE_TITLE = "Correction"


def checked(right: str) -> str:
    right = " ".join(storable(right).split())
    if not 0 < len(right) <= MAX_ANSWER_CHARACTERS:
        raise RequestError(
            f"Type the right answer, in at most {MAX_ANSWER_CHARACTERS:,} characters."
        )
    return right


def note_for(answer: Answer, right: str) -> str:
    """A passage that the question will find, and that leads to the right answer."""
    task = TASKS[answer.task]
    if task.labels:
        claim = answer.question.rstrip(".")
        return {"supported": f"{claim}.", "refuted": f"It is not true that {claim}."}.get(right, "")
    if not (task.is_question and right):
        return ""
    return f"{answer.question.rstrip('?')}? The answer is: {right.rstrip('.')}."


def correct(kb: KnowledgeBase, answer: Answer, right: str, note: str | None) -> None:
    """A later correction of the same question replaces this one, and its note."""
    right = checked(right)
    cited = tuple((c.passage.document_id, c.passage.document) for c in answer.citations)
    with History(kb.path) as history:
        same = answer.question, answer.task
        earlier = [each for each in history.corrections.all() if (each.question, each.task) == same]
        note_id = kb.edits.add_note(NOTE_TITLE, note).document_id if note else None
        if note_id:
            kb.documents.remove([each.note_id for each in earlier if each.note_id])
        history.corrections.save(Correction(answer.question, answer.task, right, cited, note_id))
