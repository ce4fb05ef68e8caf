"""Removing documents for good: from the knowledge base, its history, and the bytes of both."""

import html
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from citewell.core.errors import RequestError
from citewell.core.history.corrections import Correction
from citewell.core.history.file import History
from citewell.core.records.answers import Answer
from citewell.core.records.documents import Passage
from citewell.core.store.knowledge_base import KnowledgeBase, checkpoints_path, index_path

_RUN = 5  # So many words in a row make a quotation.
_MAX_LEANING = 0.05  # An answer that leaned on the documents more than this goes whole.


@dataclass(frozen=True)
class Erased:
    names: tuple[str, ...]
    answers: int
    corrections: int


def erase_named(kb: KnowledgeBase, wanted: Sequence[str], reports: Path) -> Erased:
    """A name may also be that of a document that was removed before, and left its traces."""
    ids: list[int] = []
    gone: list[str] = []
    for name in wanted:
        try:
            ids += kb.documents.find_all([name]) or ()
        except RequestError:
            if not (former := _former_names(kb, Path(name).name)):
                raise
            gone += former
    return erase(kb, ids, reports, gone)


def erase(kb: KnowledgeBase, ids: Iterable[int], reports: Path, gone: Iterable[str] = ()) -> Erased:
    """`reports` is the folder of evaluation reports. The documents go last, so that after a crash
    they are still there to be erased again."""
    with History(kb.path) as history:
        target = _Target(kb, history, set(ids), set(gone))
        with history.db.writing():
            answers = _erase_answers(history, target)
            corrections = [each for each in history.corrections.all() if target.taught(each)]
            for correction in corrections:
                history.corrections.delete(correction)
        history.db.scrub()
    for report in reports.glob("*.html"):
        text = html.unescape(report.read_text("utf-8", "replace"))
        if target.is_quoted_in(text) or any(name in text for name in target.names):
            report.unlink()
    kb.documents.remove([*target.ids, *(each.note_id for each in corrections if each.note_id)])
    shutil.rmtree(checkpoints_path(kb.path), ignore_errors=True)
    index_path(kb.path).unlink(missing_ok=True)  # Much of a text can be worked out from its vector.
    kb.db.scrub()
    return Erased(tuple(sorted(target.names)), answers, len(corrections))


class _Target:
    def __init__(self, kb: KnowledgeBase, history: History, ids: set[int], gone: set[str]) -> None:
        self._kb, self.ids = kb, ids
        documents = kb.documents.all()
        self._present = {document.id for document in documents}
        self.names = gone | {document.name for document in documents if document.id in ids}
        # The history may hold versions that the knowledge base no longer does.
        ours = (p for p in _cited(history) if self.includes(p.document_id, p.document))
        self._copies = {text for passage in ours for text in (passage.text, passage.source.text)}
        self._runs = {hash(run) for text in self._texts() for run in _runs(text)}

    def _texts(self) -> Iterator[str]:
        return chain(self._copies, self._kb.passages.every_text(self.ids))

    def includes(self, document_id: int, name: str) -> bool:
        """A file that was removed and added again had another id the first time."""
        return document_id in self.ids or (name in self.names and document_id not in self._present)

    def is_quoted_in(self, text: str) -> bool:
        return any(hash(run) in self._runs for run in _runs(text))

    def taught(self, correction: Correction) -> bool:
        if correction.note_id in self.ids or any(
            self.includes(*d) for d in correction.documents[:1]
        ):
            return True
        if self.is_quoted_in(correction.question) or self.is_quoted_in(correction.answer):
            return True
        said = f" {' '.join(_words(correction.answer))} "
        texts = self._texts()
        return correction.task != "check" and any(said in f" {' '.join(_words(t))} " for t in texts)


def _erase_answers(history: History, target: _Target) -> int:
    erased = 0
    for entry in history.entries.all():
        kept = _without(entry.answer, target)
        if kept is None:
            history.entries.delete([entry.heading.id])
            erased += 1
            continue
        turns = tuple(
            each for each in entry.request.history if not target.is_quoted_in(each.question)
        )
        if (kept, turns) != (entry.answer, entry.request.history):
            history.entries.rewrite(entry.heading.id, replace(entry.request, history=turns), kept)
    return erased


def _without(answer: Answer, target: _Target) -> Answer | None:
    """None if the answer itself came from the target, or its question quotes it."""
    lost = [
        c for c in answer.citations if target.includes(c.passage.document_id, c.passage.document)
    ]
    ids = {citation.passage.id for citation in lost}
    leaning = sum(citation.posterior or 0 for citation in lost)
    is_from_it = any(each.passage_id in ids for each in (*answer.sentences, *answer.quiz))
    if leaning > _MAX_LEANING or is_from_it or target.is_quoted_in(answer.question):
        return None
    if not lost:
        return answer
    return replace(
        answer,
        citations=tuple(c for c in answer.citations if c.passage.id not in ids),
        alternatives=(),
        tokens=(),
        sentences=tuple(replace(each, posterior=()) for each in answer.sentences),
        rivals=tuple(each for each in answer.rivals if each.passage_id not in ids),
    )


def _former_names(kb: KnowledgeBase, name: str) -> set[str]:
    """Of documents that are no longer here, and were called this in any letter case."""
    names = {file.path.name for file in kb.files.all() if file.document_id is None}
    present = {document.id for document in kb.documents.all()}
    with History(kb.path) as history:
        names |= {each.document for each in _cited(history) if each.document_id not in present}
    return {each for each in names if each.casefold() == name.casefold()}


def _cited(history: History) -> Iterator[Passage]:
    return (each.passage for entry in history.entries.all() for each in entry.answer.citations)


def _words(text: str) -> list[str]:
    return re.findall(r"[\u2e80-\ud7ff]|[^\W\u2e80-\ud7ff]+", text.casefold())


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    words = _words(text)
    return zip(*(words[start:] for start in range(_RUN)), strict=False)
