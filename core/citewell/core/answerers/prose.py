"""Prose from the writer. Each sentence is weighed and checked as it comes, and kept or dropped."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, islice

import numpy as np

from citewell.core.answerers import excerpts
from citewell.core.answerers.context import Context, Quick
from citewell.core.generation import writing
from citewell.core.language import amounts, orders, refusals, words
from citewell.core.models.protocols import Floats, Writer
from citewell.core.records.answers import Citation, Reply, Statement
from citewell.core.records.events import MoreText
from citewell.core.retrieval import spans
from citewell.core.retrieval.spans import Span
from citewell.core.store import terms
from citewell.core.trust.checker import Checker, Source
from citewell.core.trust.verification import Draft

_LIKELY = 0.5  # The confidence at which a quote stands, though the writer's answer failed.
_SAID = 0.55  # Of a quoted sentence's telling words. With so many written, it would be a repeat.
_MOST_WORDS = 150
_A_CLAUSE = 0.1  # Of a sentence's weight. A passage with so much has its own evidence marked.
_UNSUPPORTED = "The writer gave nothing that the passages support."


def is_likely(quick: Quick) -> bool:
    return (quick.trust.confidence or 0) >= _LIKELY


class Prose:
    def __init__(self, context: Context, writer: Writer, passages: Sequence[Citation]) -> None:
        """`passages` hold every span that will be written from."""
        self._context, self._writer, self._passages = context, writer, passages
        self._places = {each.passage.id: place for place, each in enumerate(passages)}
        self._kept: list[tuple[str, Floats]] = []
        self._quoted: list[Span] = []
        self._dropped = 0

    def write(
        self, job: writing.Job, shown: Sequence[Span], ending: str, most: int, may_cut: bool = True
    ) -> None:
        """Up to `most` more sentences, from these spans alone. `ending` follows them.

        If it `may_cut`, an answer that fails its check is tried without its echo of the question.
        """
        context, sources = self._context, self._sources(shown)
        if not sources:
            return
        checker = Checker(
            context.reader.generator, context.question.text, sources, context.progress
        )
        message = f"<sources>\n{_set_out(sources)}\n</sources>\n\n{ending}"
        for sentence in islice(
            writing.sentences(self._writer, job, message, context.progress), most
        ):
            if refusals.is_one(sentence):
                break
            if any({*words.normalised(sentence)} <= {*words.normalised(s)} for s, _ in self._kept):
                continue
            is_the_answer = job == "answer" and not self._kept
            supported = checker.support(sentence)
            rest = is_the_answer and writing.without_echo(sentence, context.question.text)
            if supported is None and rest and may_cut:
                supported = checker.support(rest)
            if supported is None:
                self._dropped += 1
                if is_the_answer:  # What follows only adds to it, and would mislead alone.
                    break
                continue
            kept, posterior = supported
            weights = np.zeros(len(self._passages))
            weights[[self._places[each.citation.passage.id] for each in sources]] = posterior
            context.listener(MoreText(" " * bool(self._kept) + kept))
            self._kept.append((kept, weights))

    def complete(self, quote: Sequence[Span]) -> None:
        """A small writer stops early, and drops conditions. So what it left of these follows,
        as it stands, from the second line on."""
        written = " ".join(text for text, _ in self._kept)
        room = _MOST_WORDS - len(written.split())
        left = [s for s in quote if orders.without(s.text).strip() and not _is_in(written, s)]
        if self._kept and left and left[0].words <= room:
            self._quoted = spans.first_words(left, room)
            self._context.listener(MoreText(f"\n{excerpts.joined(self._quoted)}"))

    def draft(self, quick: Quick, notices: Sequence[str] = ()) -> Draft:
        """With no sentence left it is "not found", unless the quote is likely to answer."""
        if self._kept:
            said = (*notices, *_left_out(self._dropped))
            return Draft(self._reply(), form="written", writer=self._writer.name, notices=said)
        if quick.draft and (
            is_likely(quick) or quick.draft.is_extract or self._context.request.always_answer
        ):
            return replace(quick.draft, notices=(_UNSUPPORTED,))
        return Draft(
            Reply("", self._context.passages), notices=(_UNSUPPORTED,) * bool(self._dropped)
        )

    def _sources(self, shown: Sequence[Span]) -> list[Source]:
        own: dict[int, list[Span]] = {}
        for span in dict.fromkeys(shown):
            own.setdefault(span.passage.id, []).append(span)
        found = (
            Source(self._passages[self._places[id_]], orders.without(excerpts.joined(each)).strip())
            for id_, each in own.items()
        )
        return [source for source in found if source.text]

    def _reply(self) -> Reply:
        """A passage's weight is its share of the sentences, each counted by its words."""
        alone = np.eye(len(self._passages))
        quoted = [(span.text, alone[self._places[span.passage.id]]) for span in self._quoted]
        every = [*self._kept, *quoted]
        texts, rows = [text for text, _ in every], np.array([row for _, row in every])
        weights = np.average(rows, axis=0, weights=[len(text.split()) for text in texts])
        order, leaders = (-weights).argsort(stable=True).tolist(), rows.argmax(1).tolist()
        citations = (
            replace(
                self._passages[n],
                posterior=weights[n].item(),
                evidence=_evidence(
                    self._passages[n],
                    [t for t, row in every if row[n] >= min(row.max(), _A_CLAUSE)],
                ),
            )
            for n in order
        )
        sentences = (
            Statement(text, self._passages[leader].passage.id, tuple(row))
            for text, leader, row in zip(texts, leaders, rows[:, order].tolist(), strict=True)
        )
        written = " ".join(texts[: len(self._kept)])
        written += f"\n{excerpts.joined(self._quoted)}" if self._quoted else ""
        return Reply(written, tuple(citations), written=written, sentences=tuple(sentences))


def _is_in(written: str, span: Span) -> bool:
    has_figures = amounts.figures(span.text) <= amounts.figures(written)
    return has_figures and terms.coverage(span.text, written) >= _SAID


def _set_out(sources: Sequence[Source]) -> str:
    """Each heading once. No text can close the tag that the sources stand in."""
    parts = (
        "\n".join(filter(None, [heading, *(each.text for each in same)]))
        for heading, same in groupby(sources, lambda source: source.heading)
    )
    return "\n\n".join(parts).replace("sources>", "sources ›")


def _evidence(cited: Citation, written: Sequence[str]) -> tuple[int, int] | None:
    """The range of the passage's sentences that are most like those written from it."""
    own = spans.sentences([cited.passage])
    nearest = [max(own, key=lambda span: terms.coverage(text, span.text)) for text in written]
    return (min(s.start for s in nearest), max(s.end for s in nearest)) if nearest else None


def _left_out(count: int) -> list[str]:
    if count > 1:
        return [f"{count} sentences failed the check, and were left out."]
    return ["One sentence failed the check, and was left out."] if count else []
