"""What the answerer of a job over the collection is given, and how it makes its answer."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from citewell.core.answerers import excerpts
from citewell.core.models.protocols import Writer
from citewell.core.progress import Progress
from citewell.core.records.answers import Answer, Citation, Reply
from citewell.core.records.bodies import Body, Declined, Quote
from citewell.core.records.documents import Chunk, Passage
from citewell.core.records.events import Event, Listener, PassagesFound, ignore
from citewell.core.records.plans import Errand, Plan
from citewell.core.records.questions import Request
from citewell.core.retrieval import holdings, picking, spans
from citewell.core.retrieval.holdings import Holding
from citewell.core.retrieval.search import Search
from citewell.core.retrieval.spans import Span
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.passages import Selection
from citewell.core.trust.checker import Checker

_MOST_QUOTED = 1500  # Words.
_MOST_NAMED = 12  # Documents, in a sentence.


@dataclass(frozen=True)
class Work:
    """A model is loaded only when it is first used, so exact jobs need none."""

    kb: KnowledgeBase
    request: Request
    plan: Plan
    ask: Callable[[Request, Listener], Answer]  # The ordinary way, which tries no errand.
    search: Callable[[], Search]
    checker: Checker
    writer: Callable[[], Writer] | None
    progress: Progress
    listener: Listener
    started: float = field(default_factory=time.perf_counter)

    @cached_property
    def holdings(self) -> list[Holding]:
        """The documents that the request may draw on."""
        return holdings.every(self.kb, self.request)

    @property
    def errand(self) -> Errand:
        assert self.plan.errand, "Only a plan with an errand is given to these answerers."
        return self.plan.errand

    @property
    def phrase(self) -> str:
        """The words of the question that say which documents it is about."""
        return " ".join(self.plan.scope.documents)

    @property
    def subject(self) -> str:
        return " ".join(self.errand.subjects)

    def named(self) -> list[Holding]:
        """Find the documents that the question may mean by the one that it names."""
        return picking.named(self.kb, self.holdings, self.phrase)

    def passages(self, documents: Iterable[Holding], words: str = "") -> Iterator[Passage]:
        """Give those that may be cited, in their order, or only those that have some words."""
        selection = Selection(tuple(each.document.id for each in documents), words)
        for each in self.kb.passages.each(selection):
            self.progress.check()
            if each.state == "active" and each.id not in self.request.without:
                yield each

    def alone(self, question: str, documents: Iterable[int]) -> Request:
        """Make the request for a question of Citewell's own, which is put to some documents."""
        return replace(
            self.request,
            question=question,
            documents=tuple(documents),
            history=(),
            as_typed=True,
            from_memory=False,
            effort="careful" if self.writer else "quick",
        )

    def ask_of(self, lines: Sequence[Span], question: str, *notices: str) -> Answer:
        """Answer in the ordinary way, from the passages of these lines and no others.

        A passage may hold other lines too. If the answer came from those, these are quoted instead.
        """

        def relay(event: Event) -> None:
            if isinstance(event, PassagesFound):
                event = PassagesFound(self.plan, event.citations)
            self.listener(event)

        request = self.alone(question, {each.passage.document_id for each in lines})
        every = self.kb.passages.ids(Selection(request.documents))
        request = replace(request, without=tuple(set(every) - {each.passage.id for each in lines}))
        answer = self.ask(request, ignore if self.listener is ignore else relay)
        if answer.found and not all(_is_among(each, lines) for each in answer.citations):
            return self.quote(lines, *notices)
        said = (*answer.notices, *filter(None, notices))
        return replace(answer, question=self.plan.text, asked=self.plan.asked, notices=said)

    def answer(self, reply: Reply, body: Body, *notices: str) -> Answer:
        return Answer(
            question=self.plan.text,
            asked=self.plan.asked,
            task="explain" if reply.text and body.form != "short" else "answer",
            effort=self.request.effort,
            decoding=self.request.decoding,
            body=body,
            text=reply.text or None,
            written=reply.written,
            sentences=reply.sentences,
            citations=reply.citations,
            notices=tuple(filter(None, notices)),
            backlog=self.kb.documents.backlog(),
            retrieve_seconds=0.0,
            generate_seconds=time.perf_counter() - self.started,
        )

    def quote(self, lines: Sequence[Span], *notices: str, headline: str | None = None) -> Answer:
        """Answer with the documents' own words, or with as many of them as anyone would read."""
        shown = spans.first_words(lines, _MOST_QUOTED)
        reply = excerpts.quoted(shown, cited(each.passage for each in shown), headline)
        cut = f"Only the first {len(shown):,} of {len(lines):,} lines are shown."
        return self.answer(reply, Quote(), *notices, cut * (len(shown) < len(lines)))

    def decline(self, reason: str, named: Iterable[Holding] = ()) -> Answer:
        """Give no answer, and say exactly why. `named` are the documents that the reason names."""
        ids = tuple(each.document.id for each in named)
        return self.answer(Reply("", ()), Declined(ids), reason)


Answerer = Callable[[Work], Answer | None]
"""None if it finds nothing exact, and then the question is answered in the ordinary way."""


def cited(passages: Iterable[Passage]) -> tuple[Citation, ...]:
    """Cite passages that were looked up and not searched for, so that none outweighs another."""
    own = list({each.id: each for each in passages}.values())
    return tuple(Citation(each, 0.0, 1 / len(own), posterior=1 / len(own)) for each in own)


def as_source(text: str, passage_id: int = 0) -> Citation:
    """Make a text that is no passage into something that a sentence can be checked against."""
    return Citation(Passage(passage_id, 0, "", text, Chunk(text)), 0.0, 0.0)


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _is_among(citation: Citation, lines: Sequence[Span]) -> bool:
    """Whether all that it marks stands in those lines."""
    start, end = citation.marked or (0, 0)
    marked = (e for e in spans.lines([citation.passage]) if e.start < end and start < e.end)
    return all(each in lines or each.is_heading for each in marked)
