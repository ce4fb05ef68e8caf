"""The documents that mention something, each with its matching sentence."""

from dataclasses import replace

from citewell.core.answerers import excerpts
from citewell.core.answerers.context import Context
from citewell.core.language import tokens
from citewell.core.records.bodies import Documents
from citewell.core.records.documents import Passage
from citewell.core.retrieval import scoring, spans
from citewell.core.trust.verification import Draft

_MOST = 50
_MIN_RELEVANCE = 0.0


def draft(context: Context) -> Draft | None:
    """Find them by the subject's words, since near meanings would make the list endless.

    Only if no passage has them all are the documents of those that match it well given.
    """
    subject = " ".join(context.plan.subjects) or context.plan.text
    retriever = context.search.retriever
    request, kb = retriever.request, retriever.kb
    with kb.db.reading():
        ids = kb.keywords.mentions(subject, request.documents, request.without)
        passages = kb.passages.get(ids[:_MOST])
    passages = passages or _about(context, subject)
    if not passages:
        return None
    sentences = [
        max(
            spans.sentences([each]),
            key=lambda s: (tokens.coverage(subject, s.text), not s.is_heading),
        )
        for each in passages
    ]
    alike = scoring.with_priors([scoring.Match(each, 0.0) for each in passages], "documents")
    names = [each.document for each in passages]
    more = [f"and {len(ids) - _MOST:,} more"] if len(ids) > _MOST else []
    reply = excerpts.quoted(sentences, alike, "\n".join([*names, *more]))
    lines = (f"{name}: {each.text}" for name, each in zip(names, sentences, strict=True))
    return Draft(replace(reply, written="\n".join(lines)), body=Documents())


def _about(context: Context, subject: str) -> list[Passage]:
    best: dict[int, Passage] = {}
    for hit in context.about(subject).passages:
        if hit.features["relevance"] >= _MIN_RELEVANCE:
            best.setdefault(hit.passage.document_id, hit.passage)
    return list(best.values())
