"""The answerers for each kind of question. The first whose draft is trusted gives the answer."""

from citewell.core.answerers import (
    claim,
    digest,
    explanation,
    fact,
    hops,
    listing,
    mentions,
    quiz,
    quote,
    sides,
    summary,
    title_block,
    written,
    yes_no,
)
from citewell.core.answerers.context import Answerer, Reviser
from citewell.core.records.questions import Kind

ANSWERERS: dict[Kind, tuple[Answerer, ...]] = {
    "fact": (fact.draft, quote.in_place_of_a_fact),
    "yes_no": (yes_no.draft, quote.in_place_of_a_label),
    "authors": (title_block.draft, fact.draft, quote.in_place_of_a_fact),
    "list": (listing.draft, fact.draft, quote.in_place_of_a_fact),
    "reason": (quote.of_reason,),
    "topic": (quote.of_topic,),
    "more": (quote.of_topic,),
    "comparison": (sides.draft, quote.of_topic),
    "summary": (summary.draft, quote.of_reason),
    "documents": (mentions.draft,),
    "claim": (claim.draft,),
    "explain": (explanation.draft,),
    "quiz": (quiz.draft,),
}

# At the careful effort, the writer then has its turn. The first with something to add gives it.
REVISERS: dict[Kind, tuple[Reviser, ...]] = {
    "fact": (hops.revised, written.in_doubt),
    "list": (written.in_doubt,),
    "yes_no": (hops.revised, yes_no.second_look),
    "reason": (written.revised,),
    "topic": (written.revised,),
    "comparison": (written.revised,),
    "summary": (digest.revised,),
}

# Asked to explain, a model always finds something to say. So a short answer goes first: it is
# shown meanwhile, and decides "not found".
AFTER_A_SHORT_ANSWER: frozenset[Kind] = frozenset({"explain"})
