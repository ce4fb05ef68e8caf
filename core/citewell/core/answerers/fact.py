"""A fact, in a few words, with the sentence that it stands in."""

from citewell.core.answerers import excerpts, items
from citewell.core.answerers.context import Context
from citewell.core.language import words
from citewell.core.records.bodies import Short
from citewell.core.retrieval import spans
from citewell.core.trust import features
from citewell.core.trust.verification import Draft


def draft(context: Context, is_final: bool = True) -> Draft:
    """The reader's phrase. Unless it `is_final`, it only informs another answerer."""
    decoded, progress = context.decode("fact"), context.progress
    reply = decoded.attribution.reply(decoded.candidates)
    found = features.of_fact(context.plan, reply, decoded, progress)
    is_quoted = any(c.quote or words.holds(c.passage.heading, reply.text) for c in reply.citations)
    is_unquoted = not is_quoted and words.normalised(reply.text) not in (["yes"], ["no"])
    cited = reply.citations[0]
    ranges = [cited.quote] if cited.quote else []
    if is_final and context.request.task == "auto":
        reply, ranges = items.completed(context, reply, decoded)
    evidence = list(
        dict.fromkeys(s for each in sorted(ranges) for s in spans.around(cited.passage, each))
    )
    if context.search.reranker:
        said = " ".join(each.text for each in evidence) or reply.text
        (relevance,) = context.search.relevance(context.plan.text, [said])
        found["sentence_relevance"] = features.capped(relevance)
    # A heading, or one item of a list, means little without what stands around it.
    chance = 0.0 if found["heading_or_item"] else decoded.probability
    return Draft(
        excerpts.with_evidence(context, reply, evidence, chance if is_final else 1.0),
        fit="fact",
        decoded=decoded,
        odds=decoded.odds(progress),
        features=found,
        body=Short(is_unquoted),
        has_rivals=True,
    )
