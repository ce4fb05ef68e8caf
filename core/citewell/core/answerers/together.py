"""An answer from several sources in one prompt, which isn't the paper's method, and says so.

It is for a comparison, a question of two parts or two steps, and for a writer on a server.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from citewell.core.answerers.context import Context
from citewell.core.generation import writing
from citewell.core.generation.chat import Chat
from citewell.core.generation.source_text import text_of
from citewell.core.models.local_writer import LocalWriter
from citewell.core.records.answers import Reply
from citewell.core.records.bodies import Written
from citewell.core.records.events import Drafted, ignore
from citewell.core.records.sources import Source
from citewell.core.retrieval import gathering
from citewell.core.trust.prose import Proposed, Prose
from citewell.core.trust.verification import CUT_OFF, Draft


def draft(context: Context) -> Draft | None:
    writer = context.loaded_writer()
    budget = gathering.TOGETHER if isinstance(writer, LocalWriter) else gathering.ON_A_SERVER
    sources = gathering.sources(context.search, context.plan, budget)
    if not sources:
        return None
    if isinstance(writer, LocalWriter):
        return _decoded(context, writer, sources)
    text, is_cut_off = writing.answer(
        writer,
        map(text_of, sources),
        context.plan.text,
        context.progress,
        lambda piece: context.listener(Drafted(piece)),
    )
    return Draft(
        Reply("", context.passages),
        fit="written",
        prose=Prose(_proposed(text, is_cut_off), sources),
        has_rivals=True,
        body=Written(writer.name),
        notices=(CUT_OFF,) * is_cut_off,
    )


def in_two_steps(context: Context) -> Draft | None:
    """For a fact that no one source gave. It isn't streamed, since another draft may have been."""
    if not context.plan.may_take_two_steps:
        return None
    return draft(replace(context, plan=replace(context.plan, job="parts"), listener=ignore))


def _decoded(context: Context, writer: LocalWriter, sources: Sequence[Source]) -> Draft:
    chat = Chat(writer.generator, context.request, context.progress)
    text, question = "\n\n".join(text_of(each) for each in sources), context.plan.text
    odds = chat.answers(text, question)
    written = chat.write(
        [text],
        np.zeros(1),
        writing.with_manner(context.plan),
        lambda piece: context.listener(Drafted(piece)),
    )
    best = written.candidates[0]
    is_cut_off = written.is_cut_off(best.tokens)
    said = writer.generator.text(best.tokens).strip()
    return Draft(
        Reply("", context.passages),
        fit="written",
        odds=math.exp(odds),
        features={"answerable": odds},
        prose=Prose(
            _proposed(said, is_cut_off),
            sources,
            points=max(len(context.plan.subjects), 1),
            log_probability=best.log_probability,
            quotation=lambda failed: failed,
            confirms=partial(chat.confirms, text, question),
        ),
        body=Written(writer.name if len(sources) > 1 else None),
        notices=(CUT_OFF,) * is_cut_off,
    )


def _proposed(text: str, is_cut_off: bool) -> list[Proposed]:
    sentences = writing.sentences(text)[: -1 if is_cut_off else None]
    return [Proposed(each, (), len(each.text.split())) for each in sentences]
