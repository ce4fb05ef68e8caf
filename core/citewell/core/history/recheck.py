"""Asking a pinned question again, and working out why its answer changed."""

from dataclasses import dataclass, replace

from citewell.core.engine import Engine
from citewell.core.errors import ModelError
from citewell.core.history.entries import Entry
from citewell.core.history.file import History
from citewell.core.language import words
from citewell.core.models import catalog
from citewell.core.progress import SILENT, Progress
from citewell.core.records.answers import Answer
from citewell.core.store.knowledge_base import KnowledgeBase


@dataclass(frozen=True)
class Recheck:
    before: Answer
    after: Answer
    reason: str | None  # None if the answer is the same.


def recheck(
    engine: Engine, kb: KnowledgeBase, entry: Entry, progress: Progress = SILENT
) -> Recheck:
    """Ask an entry's question again with its own settings. A changed answer takes over the pin.

    A history from elsewhere doesn't choose the writer, which may be a server that is sent passages.
    """
    request = entry.request
    if not kb.consent().is_full:
        request = replace(request, writer=None, writer_model=None, writer_key_env=None)
        if request.model and not catalog.preset(request.model, catalog.generators()):
            raise ModelError(
                f"This history came from elsewhere, and wants the model '{request.model}', which "
                "isn't one of Citewell's. If you trust whoever made it, add --trust, or choose "
                "Knowledge Base > Trust in the window."
            )
    before, after = entry.answer, engine.ask(kb, replace(request, from_memory=False), progress)
    if before.found == after.found and _said(before) == _said(after):
        return Recheck(before, after, None)
    progress.check()
    with History(kb.path) as history, history.db.writing():
        history.entries.pin([entry.heading.id], False)
        history.entries.pin([history.entries.add(request, after)], True)
    reasons = " ".join(filter(None, [_loss(kb, before), _gain(before, after)]))
    return Recheck(before, after, reasons or "The same passages now rank or read differently.")


def _said(answer: Answer) -> list[str]:
    """Give an answer's words for comparing, without case or articles. 1.5 stays apart from 15."""
    text = answer.text or ""
    figures = [word.rstrip(".,") for word in text.split() if any(map(str.isdigit, word))]
    return [*words.normalised(text), *figures]


def _loss(kb: KnowledgeBase, before: Answer) -> str:
    """Say what became of the passage that the old answer rested on, if anything did."""
    if not before.found:
        return ""
    was = before.citations[0].passage
    now = next(iter(kb.passages.get([was.id])), None)
    if now is None:
        fate = "changed" if kb.documents.size(was.document_id) else "was removed"
        return f"{was.document}, which the old answer rested on, {fate}."
    if now.state == "active" and now.text == was.text:
        return ""
    fate = now.state if now.state != "active" else "edited" if now.edited else "restored"
    return f"The passage of {was.document} that the old answer rested on was {fate}."


def _gain(before: Answer, after: Answer) -> str:
    if not after.found:
        return ""
    leader = after.citations[0].passage
    earlier = {citation.passage.id: citation.passage for citation in before.citations}
    if leader.id not in earlier:
        return f"The new answer rests on a passage of {leader.document} that wasn't found before."
    if before.found and leader.id == before.citations[0].passage.id:
        return ""
    edited = ", which was edited" * (leader.text != earlier[leader.id].text)
    return f"The new answer rests on a passage of {leader.document}{edited}."
