"""Careful's yes or no. Its reason is the source's own words, so no false reasoning can be shown."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from citewell.core.answerers import weighing
from citewell.core.answerers.context import Context
from citewell.core.generation import writing
from citewell.core.generation.chat import Chat, Replies, Ruling
from citewell.core.generation.source_text import text_of
from citewell.core.generation.writing import Sentence
from citewell.core.language import tokens
from citewell.core.models.local_writer import LocalWriter
from citewell.core.models.protocols import Writer
from citewell.core.rag.candidates import Candidate
from citewell.core.records import bodies
from citewell.core.records.answers import Reply
from citewell.core.records.events import Drafted, Listener, ignore
from citewell.core.records.sources import Source
from citewell.core.retrieval import gathering, quoting, spans
from citewell.core.retrieval.spans import Span
from citewell.core.trust import written_features
from citewell.core.trust.prose import Proposed, Prose
from citewell.core.trust.verification import Draft

_HOPELESS = -3.0  # Log odds of settling the question, under which no reason is looked for.
_A_SENTENCE = 4  # Words. Fewer are likely to be the heading that a clause opens with.


def draft(context: Context) -> Draft | None:
    writer, question = context.loaded_writer(), context.plan.text
    if not isinstance(writer, LocalWriter):  # A server gives no probabilities to decode with.
        return _from_a_server(context, writer)
    chat = Chat(writer.generator, context.request, context.progress)
    ruling_of = cache(lambda source: chat.ruling(source, question))
    if not (weighed := weighing.weighed(context, lambda source: ruling_of(source).settles)):
        return None
    rulings = list(map(ruling_of, weighed.texts))
    nothing = Draft(Reply("", context.passages), features={"settles": max(weighed.odds)})
    if max(weighed.odds) < _HOPELESS and not context.request.always_answer:
        return nothing
    written = chat.quote(
        weighed.texts,
        weighed.log_priors,
        question,
        lambda text: context.listener(Drafted(text)),
    )
    best = written.candidates[0]
    leader = int(best.posterior.argmax())
    found = quoting.meant_by(chat.generator.text(best.tokens), weighed.sources[leader].citations)
    if not found:
        return nothing
    found = _with_better_neighbour(context, found)
    reason = "\n".join(each.text for each in found)
    # The model's odds from before it had the reason count too.
    odds = rulings[leader].yes + chat.leaning(weighed.texts[leader], question, reason)
    (relevance,) = context.search.relevance(question, [reason])
    return Draft(
        Reply("", context.passages),
        fit="ruling",
        body=bodies.Written(),
        odds=math.exp(weighed.odds[leader]),
        features=written_features.of_ruling(weighed.odds[leader], odds, relevance),
        prose=Prose(
            _proposed(found, best, chat.pieces(best.tokens)),
            weighed.sources,
            weighed.unread,
            verdict="yes" if odds > 0 else "no",
            log_probability=best.log_probability,
        ),
        others=tuple(_opposed(chat, written, weighed.sources, rulings, odds)),
        has_rivals=True,
    )


def _with_better_neighbour(context: Context, found: Sequence[Span]) -> list[Span]:
    """Add the sentence just before or after, if the reranker prefers it to the reason.

    The writer tends to point at a paragraph's general rule, and not at the case that decides.
    """
    choices = {" ".join(each.text for each in found): list(found)}
    if (before := spans.before(found[0])) and before.words >= _A_SENTENCE:
        choices[before.text] = [before, *found]
    if (after := spans.after(found[-1])) and after.words >= _A_SENTENCE:
        choices[after.text] = [*found, after]
    scores = context.search.relevance(context.plan.text, list(choices))
    return list(choices.values())[scores.index(max(scores))]


def _from_a_server(context: Context, writer: Writer) -> Draft | None:
    """Ask for the reason, and then for the verdict. Asked for both, a model may give only one."""
    sources = gathering.sources(context.search, context.plan, gathering.ON_A_SERVER)
    if not sources:
        return None

    def reply(ask: str, listener: Listener) -> str:
        text, _ = writing.answer(
            writer,
            map(text_of, sources),
            context.plan.text + ask,
            context.progress,
            lambda piece: listener(Drafted(piece)),
        )
        return " ".join(each.text for each in writing.sentences(text))

    asks, nothing = writing.briefs()["answer"], Draft(Reply("", context.passages))
    passages = [each for source in sources for each in source.citations]
    if not (found := quoting.meant_by(reply(asks["quote"], context.listener), passages)):
        return nothing
    reason = "\n".join(each.text for each in found)
    said = reply(asks["verdict_in_a_word"].replace("{reason}", reason), ignore)
    if (verdict := next(iter(tokens.words(said.lower())), "")) not in ("yes", "no"):
        return nothing
    return replace(
        nothing,
        fit="ruling",
        body=bodies.Written(writer.name),
        prose=Prose(_as_sentences(found, ()), sources, verdict=verdict),
        has_rivals=True,
    )


def _as_sentences(found: Sequence[Span], posterior: Sequence[float]) -> list[Proposed]:
    return [Proposed(Sentence(each.text, each.opens_line), posterior, each.words) for each in found]


def _proposed(found: Sequence[Span], best: Candidate, pieces: Sequence[str]) -> list[Proposed]:
    """RAG-Token's weights for each token are given only if the tokens spell what is shown."""
    first, *rest = _as_sentences(found, best.posterior.tolist())
    is_exact = tokens.words("".join(pieces)) == tokens.words(" ".join(s.text for s in found))
    if is_exact and best.token_posteriors is not None:
        weights = best.token_posteriors[:, : len(pieces)].T.tolist()
        first = replace(first, tokens=list(zip(pieces, weights, strict=True)))
    return [first, *rest]


def _opposed(
    chat: Chat, written: Replies, sources: Sequence[Source], rulings: Sequence[Ruling], yes: float
) -> Iterator[tuple[str, Source]]:
    """The deciding sentence of each other source that goes against the log odds of `yes`."""
    leader = written.candidates[0].posterior.argmax()
    for number, (source, ruling) in enumerate(zip(sources, rulings, strict=True)):
        if number != leader and ruling.settles > 0 and ruling.yes * yes < 0:
            said = chat.generator.text(written.own_answer(number, chat.progress))
            found = quoting.meant_by(said, source.citations)
            yield from ((each.text, source) for each in found[-1:])
