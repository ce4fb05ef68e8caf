"""Careful's answer: the chat model reads each source apart, and a variant decodes what it says."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from citewell.core.answerers import together
from citewell.core.answerers.context import Context
from citewell.core.generation import writing
from citewell.core.generation.chat import Chat, Written
from citewell.core.generation.source_text import text_of
from citewell.core.models.local_writer import LocalWriter
from citewell.core.models.protocols import UNFINISHED, Generator
from citewell.core.rag import marginals
from citewell.core.rag.candidates import Candidate
from citewell.core.records import bodies
from citewell.core.records.answers import Reply
from citewell.core.records.events import Drafted
from citewell.core.records.sources import Source
from citewell.core.retrieval import gathering
from citewell.core.trust import written_features
from citewell.core.trust.confidence import chance_from
from citewell.core.trust.prose import Proposed, Prose
from citewell.core.trust.verification import CUT_OFF, Draft

# docs/benchmarks.md says how these were chosen.
_TEMPERATURE = 2.5  # Of the retrieval scores. At 1, hardly any second source would count.
_UNREAD_SHARE = 0.15  # Reading stops when the unread sources' priors are this small a part.
_LEAST_CHANCE = 0.02  # That a source answers. The model is often surer than it should be.
_HOPELESS = -6.0  # Log odds of answering, under which nothing is written.
_MIN_PRIOR = 0.01  # A source with less is left out of the decoding.


def draft(context: Context) -> Draft | None:
    writer = context.woken_writer()
    if not isinstance(writer, LocalWriter):  # A server gives no probabilities to decode with.
        return together.draft(context)
    chat, asks = Chat(writer.generator, context.progress), writing.briefs()["answer"]
    sources = gathering.sources(context.search, context.plan, gathering.LOCAL)
    if not sources:
        return None
    odds = _read_until_settled(context, chat, sources)
    if max(odds) < _HOPELESS and not context.request.always_answer:
        return Draft(Reply("", context.passages), features={"answerable": max(odds)})
    scores = np.array([each.score for each in sources[: len(odds)]]) / _TEMPERATURE + odds
    counts = np.exp(marginals.log_prior(scores)) >= (0 if context.request.read_all else _MIN_PRIOR)
    chosen = [sources[n] for n in np.flatnonzero(counts)]
    is_verdict, question = context.plan.job == "yes_no", context.plan.text
    written = chat.write(
        [text_of(each) for each in chosen],
        marginals.log_prior(scores[counts]),
        question + asks["manner"].get(context.plan.job, ""),
        asks["never_opens"] + asks["reason_never_opens"] * is_verdict,
        context.request,
        lambda text: context.listener(Drafted(text)),
    )
    best, generator = written.candidates[0], writer.generator
    leader = int(best.posterior.argmax())
    said = generator.text(best.tokens).strip()
    own_odds = np.array(odds)[counts]
    found = written_features.of_writer(
        own_odds[leader], chat.confirms(text_of(chosen[leader]), question, said)
    )
    judge = partial(chat.verdict, question) if is_verdict else None
    is_cut_off = written.is_cut_off(best.tokens)
    sentences = list(_proposed(generator, best))[: -1 if is_cut_off else None]
    unread = [each for each in sources if each not in chosen]
    return Draft(
        Reply("", context.passages),
        fit="written",
        body=bodies.Written(),
        odds=math.exp(own_odds[leader]),
        features=found,
        prose=Prose(
            sentences,
            chosen,
            unread,
            relevance=context.search.relevance,
            log_probability=best.log_probability,
            judge=judge,
        ),
        others=tuple(_others(context, written, generator, chosen, own_odds > 0)),
        has_rivals=True,
        notices=(CUT_OFF,) * is_cut_off,
    )


def _read_until_settled(context: Context, chat: Chat, sources: Sequence[Source]) -> list[float]:
    """For each source in turn, the log odds that it answers, until the rest can't matter.

    A source's weight is its prior times its chance of answering, and an unread one's chance is at
    most 1.
    """
    priors = np.exp(marginals.log_prior(np.array([each.score for each in sources]) / _TEMPERATURE))
    odds, weight = list[float](), 0.0
    for number, source in enumerate(sources):
        if priors[number:].sum() < _UNREAD_SHARE * weight and not context.request.read_all:
            break
        odds.append(chat.answers(text_of(source), context.plan.text))
        weight += priors[number] * max(chance_from(odds[-1]), _LEAST_CHANCE)
    return odds


def _proposed(generator: Generator, best: Candidate) -> Iterator[Proposed]:
    """Its sentences. Under RAG-Token each has the mean posterior of its own tokens."""
    texts = [generator.text(best.tokens[:n]).rstrip(UNFINISHED) for n in range(len(best.tokens))]
    pieces = [after[len(before) :] for before, after in pairwise(texts)]
    starts, done = [0, *accumulate(map(len, pieces))][:-1], 0
    for sentence in writing.sentences(texts[-1]):
        end = max(sum(start < sentence.end for start in starts), done + 1)
        if best.token_posteriors is None or done >= len(pieces):
            yield Proposed(sentence, best.posterior.tolist(), end - done)
        else:
            own = best.token_posteriors[:, done:end]
            tokens = list(zip(pieces[done:end], own.T.tolist(), strict=True))
            yield Proposed(sentence, own.mean(1).tolist(), end - done, tokens)
        done = end


def _others(
    context: Context,
    written: Written,
    generator: Generator,
    sources: Sequence[Source],
    answers: Sequence[bool],
) -> Iterator[tuple[str, Source]]:
    """What each of the other sources says by itself, if it seems to answer too."""
    leader = written.candidates[0].posterior.argmax()
    for number, source in enumerate(sources):
        if number != leader and answers[number]:
            said = generator.text(written.own_answer(number, context.progress))
            yield from ((each.text, source) for each in writing.sentences(said)[:1])
