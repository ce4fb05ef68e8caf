"""Correcting an answer: a pair to train on later, and perhaps a note that works at once."""

from collections.abc import Collection, Iterable

from citewell.core.errors import RequestError
from citewell.core.history import provenance
from citewell.core.history.corrections import Correction, Sources
from citewell.core.history.file import History
from citewell.core.ingest.question_files import MAX_ANSWER_CHARACTERS
from citewell.core.language import words
from citewell.core.records.answers import Answer
from citewell.core.records.documents import Passage, storable
from citewell.core.records.questions import TASKS, Request, Task
from citewell.core.store.departed import Departed
from citewell.core.store.knowledge_base import KnowledgeBase

NOTE_TITLE = "Correction"


def checked(right: str) -> str:
    right = " ".join(storable(right).split())
    if not 0 < len(right) <= MAX_ANSWER_CHARACTERS:
        raise RequestError(
            f"Type the right answer, in at most {MAX_ANSWER_CHARACTERS:,} characters."
        )
    return right


def note_for(question: str, task: Task, right: str) -> str:
    """A passage that the question will find, and that leads to the right answer."""
    if TASKS[task].labels:
        claim = question.rstrip(".")
        return {"supported": f"{claim}.", "refuted": f"It is not true that {claim}."}.get(right, "")
    if not (TASKS[task].is_question and right):
        return ""
    return f"{question.rstrip('?')}? The answer is: {right.rstrip('.')}."


def correct(kb: KnowledgeBase, answer: Answer, right: str, note: str | None) -> Correction:
    """A later correction of the same question replaces this one, and its note."""
    right, nearest = checked(right), [each.passage for each in answer.citations[:1]]
    sources = tuple(provenance.sources(answer).items()) or _holding(nearest, right)
    return _save(kb, answer.question, answer.task, right, sources, note)


def add(kb: KnowledgeBase, question: str, task: Task, right: str, note: str | None) -> Correction:
    """As `correct`, for the latest saved answer to this question, or for none."""
    question, right = Request(question=question).checked_question(), checked(right)
    if (labels := TASKS[task].labels) and right not in labels:
        raise RequestError(f"The verdict on a claim must be one of: {', '.join(labels)}.")
    with History(kb.path) as history:
        asked = (each.id for each in history.entries.headings() if each.question == question)
        saved = next((e.answer for e in history.entries.each(asked) if e.answer.task == task), None)
    if saved:
        return correct(kb, saved, right, note)
    nearest = kb.passages.get(list(kb.keywords.search(question, 1, None)))
    return _save(kb, question, task, right, _holding(nearest, right), note)


def delete(kb: KnowledgeBase, ids: Collection[int]) -> None:
    """With their notes: all of them, or none."""
    with History(kb.path) as history:
        notes = {each.id: each.note_id for each in history.corrections.all()}
        if unknown := set(ids) - notes.keys():
            raise RequestError(
                f"There is no correction {min(unknown)}. 'citewell corrections' lists them."
            )
        kb.documents.remove(filter(None, map(notes.get, ids)))
        history.corrections.delete(ids)


def _holding(nearest: Iterable[Passage], right: str) -> Sources:
    """With no answer to go by, the passage that best matches the question, if it has this one."""
    return tuple((p.document_id, p.document) for p in nearest if words.holds(p.text, right))


def _save(
    kb: KnowledgeBase, question: str, task: Task, right: str, sources: Sources, note: str | None
) -> Correction:
    with History(kb.path) as history:
        same = (c for c in history.corrections.all() if (c.question, c.task) == (question, task))
        old_notes = [each.note_id for each in same if each.note_id]
        note_id = kb.edits.add_note(NOTE_TITLE, note).document_id if note else None
        saved = history.corrections.save(question, task, right, sources, note_id)
    if note_id:
        with kb.db.writing():
            kb.documents.remove(old_notes)
            for old in old_notes:
                Departed(kb.db).succeed(old, note_id)
    return saved
