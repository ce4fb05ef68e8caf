"""The routes: for each job, the answerers to try at each effort.

They are tried in turn, and the first whose draft is trusted gives the answer. A job over the whole
collection has one answerer, which goes before those and gives way if it finds nothing exact.
"""

from typing import NamedTuple, get_args

from citewell.core.answerers import (
    calculation,
    claim,
    explanation,
    fact,
    listing,
    mentions,
    quiz,
    quote,
    reading,
    ruling,
    sides,
    summary,
    title_block,
    together,
    written_summary,
    yes_no,
)
from citewell.core.answerers.collection import (
    address,
    catalogue,
    changes,
    diary,
    drafts,
    grid,
    lengths,
    tasks,
    work,
)
from citewell.core.answerers.context import Answerer, Context
from citewell.core.records.plans import CollectionJob, Job, Operation


class Route(NamedTuple):
    quick: tuple[Answerer, ...]
    careful: tuple[Answerer, ...] = ()  # If there are none, Careful takes Quick's.


# A calculation claims only the questions that a table suits, so it is tried first.
_SUM = calculation.draft
_FACT = fact.draft, quote.in_place_of_a_fact
_READ = _SUM, reading.draft

ROUTES: dict[Job, Route] = {
    "fact": Route((_SUM, *_FACT), (*_READ, together.in_two_steps)),
    "yes_no": Route((_SUM, yes_no.draft, quote.in_place_of_a_label), (_SUM, ruling.draft)),
    "authors": Route((title_block.draft, *_FACT), (title_block.draft, reading.draft)),
    "list": Route((_SUM, listing.draft, *_FACT), _READ),
    "reason": Route((_SUM, quote.of_reason), _READ),
    "topic": Route((_SUM, quote.of_topic), _READ),
    "more": Route((quote.of_topic,)),
    "comparison": Route((_SUM, sides.draft, quote.of_topic), (_SUM, together.draft)),
    # A quote for a question of two steps tends to give only the first.
    "parts": Route((_SUM, sides.draft, fact.draft), (_SUM, together.draft)),
    "summary": Route((summary.draft, quote.of_reason), (written_summary.draft, reading.draft)),
    "documents": Route((mentions.draft,)),
    "claim": Route((_SUM, claim.draft)),
    "explain": Route((explanation.draft,)),
    "quiz": Route((quiz.draft,)),
}

ERRANDS: dict[CollectionJob, work.Answerer] = {
    "look_up": address.look_up,
    "at_address": address.ask_there,
    "count": catalogue.answer,
    "catalogue": catalogue.answer,
    "newest": catalogue.answer,
    "oldest": catalogue.answer,
    "pages": lengths.pages,
    "items": lengths.items,
    "open_tasks": tasks.listing,
    "done_tasks": tasks.listing,
    "task": tasks.whether_done,
    "last_time": diary.last_time,
    "first_time": diary.last_time,
    "diary": diary.in_the_days,
    "grid": grid.table,
    "filter": grid.which,
    **dict.fromkeys(get_args(Operation), grid.calculated),
    "changes": changes.answer,
    "draft": drafts.first,
    "redraft": drafts.again,
}

# Without the reranker nothing can be quoted: for the task "answer", and in other languages.
_NEED_THE_RERANKER = {
    listing.draft, mentions.draft, sides.draft, summary.draft, title_block.draft, quote.of_reason,
    quote.of_topic, quote.in_place_of_a_fact, quote.in_place_of_a_label,
}  # fmt: skip


def answerers(context: Context) -> tuple[Answerer, ...]:
    route = ROUTES[context.plan.job]
    if context.writer and route.careful:
        return route.careful
    if context.search.reranker:
        return route.quick
    left_out = {*_NEED_THE_RERANKER, *[_SUM] * (context.request.task == "answer")}
    able = tuple(each for each in route.quick if each not in left_out)
    return able if set(able) - {_SUM} else (*able, fact.draft)
