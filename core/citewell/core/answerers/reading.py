"""Careful's answer: the chat model reads each source apart, and a variant decodes what it says."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import accumulate

from citewell.core.answerers import together, weighing
from citewell.core.answerers.context import Context
from citewell.core.answerers.weighing import Weighed
from citewell.core.generation import writing
from citewell.core.generation.chat import Chat, Replies
from citewell.core.models.local_writer import LocalWriter
from citewell.core.rag.candidates import Candidate
from citewell.core.records import bodies
from citewell.core.records.answers import Reply
from citewell.core.records.events import Drafted
from citewell.core.records.sources import Source
from citewell.core.trust.prose import Proposed, Prose
from citewell.core.trust.verification import CUT_OFF, Draft

_HOPELESS = -6.0  # Log odds of answering, under which nothing is written.


def draft(context: Context) -> Draft | None:
    writer, question = context.loaded_writer(), context.plan.text
    if not isinstance(writer, LocalWriter):  # A server gives no probabilities to decode with.
        return together.draft(context)
    chat = Chat(writer.generator, context.request, context.progress)
    if not (weighed := weighing.weighed(context, lambda source: chat.answers(source, question))):
        return None
    if max(weighed.odds) < _HOPELESS and not context.request.always_answer:
        return Draft(Reply("", context.passages), features={"answerable": max(weighed.odds)})
    written = chat.write(
        weighed.texts,
        weighed.log_priors,
        writing.with_manner(context.plan),
        lambda text: context.listener(Drafted(text)),
    )
    best = written.candidates[0]
    leader, is_cut_off = int(best.posterior.argmax()), written.is_cut_off(best.tokens)
    leaned_on = weighed.texts[leader]
    return Draft(
        Reply("", context.passages),
        fit="written",
        body=bodies.Written(),
        odds=math.exp(weighed.odds[leader]),
        features={"answerable": weighed.odds[leader]},
        prose=Prose(
            list(_proposed(chat, best))[: -1 if is_cut_off else None],
            weighed.sources,
            weighed.unread,
            log_probability=best.log_probability,
            quotation=lambda _: chat.words_that_answer(leaned_on, question),
            confirms=partial(chat.confirms, leaned_on, question),
        ),
        others=tuple(_others(chat, written, weighed, leader)),
        has_rivals=True,
        notices=(CUT_OFF,) * is_cut_off,
    )


def _proposed(chat: Chat, best: Candidate) -> Iterator[Proposed]:
    """Its sentences. Under RAG-Token each has the mean posterior of its own tokens."""
    pieces = chat.pieces(best.tokens)
    starts, done = [0, *accumulate(map(len, pieces))][:-1], 0
    for sentence in writing.sentences("".join(pieces)):
        end = max(sum(start < sentence.end for start in starts), done + 1)
        if best.token_posteriors is None or done >= len(pieces):
            yield Proposed(sentence, best.posterior.tolist(), end - done)
        else:
            own = best.token_posteriors[:, done:end]
            tokens = list(zip(pieces[done:end], own.T.tolist(), strict=True))
            yield Proposed(sentence, own.mean(1).tolist(), end - done, tokens)
        done = end


def _others(
    chat: Chat, written: Replies, weighed: Weighed, leader: int
) -> Iterator[tuple[str, Source]]:
    """What each of the other sources says by itself, if it seems to answer too."""
    for number, source in enumerate(weighed.sources):
        if number != leader and weighed.odds[number] > 0:
            said = chat.generator.text(written.own_answer(number, chat.progress))
            yield from ((each.text, source) for each in writing.sentences(said)[:1])
