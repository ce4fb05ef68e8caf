"""What Quick's confidence rests on. Stored fits name these features, so each keeps its meaning."""

import math

from citewell.core.generation.reader import Decoded
from citewell.core.language import tokens, topics, words
from citewell.core.progress import Progress
from citewell.core.records.answers import Citation, Reply
from citewell.core.records.plans import Plan
from citewell.core.retrieval import spans
from citewell.core.text import boundaries
from citewell.core.trust import confidence

_RELEVANT = 2.0
_FLOOR = 0.005  # Differences among smaller probabilities tell nothing.


def of_fact(plan: Plan, reply: Reply, decoded: Decoded, progress: Progress) -> dict[str, float]:
    """The features of a phrase. They mean the same under every decoding, so one fit serves all."""
    best, cited, answer = decoded.candidates[0], reply.citations[0], reply.text
    text = cited.passage.text
    sentence = max(
        boundaries.sentences(text) or [text],
        key=lambda each: (words.holds(each, answer), words.f1(each, answer)),
    )
    around = spans.around(cited.passage, cited.quote) if cited.quote else []
    return {
        "answer": math.log(max(decoded.probability, 1e-6)),
        "length": math.log(len(best.tokens)),
        "quoted": float(cited.quote is not None),
        "heading_or_item": float(any(each.is_heading or each.marker for each in around)),
        "echo": tokens.coverage(answer, plan.text),
        "sentence_coverage": tokens.coverage(plan.text, f"{cited.passage.heading} {sentence}"),
        "cited_answer": math.log(
            max(math.exp(best.log_likelihoods[best.posterior.argmax()]), 1e-6)
        ),
        **of_refusal(_refusal(decoded, progress)),
        **_of_match(plan, cited),
    }


def of_yes_or_no(
    plan: Plan, reply: Reply, decoded: Decoded, progress: Progress
) -> dict[str, float]:
    best, cited = decoded.candidates[0], reply.citations[0]
    deciding = cited.passage.text[slice(*cited.evidence or (0, 0))]
    other = sum(each.probability for each in decoded.candidates[1:])
    return {
        "margin": _logit(best.probability / (best.probability + other)),
        "sentence_coverage": tokens.coverage(plan.text, f"{cited.passage.heading} {deciding}"),
        **of_refusal(_refusal(decoded, progress)),
        **_of_match(plan, cited),
    }


def of_quote(plan: Plan, reply: Reply, hit: Citation, relevance: float) -> dict[str, float]:
    """The features of a quote or a list, whose best part has this `relevance`."""
    asked, passage = plan.text, hit.passage
    return {
        "sentence_relevance": capped(relevance),
        "quote_coverage": tokens.coverage(
            asked, f"{passage.document} {passage.heading} {reply.written}"
        ),
        **_of_match(plan, hit),
    }


def of_refusal(probability: float) -> dict[str, float]:
    """How likely the reader is to say that a passage holds no answer.

    It says so half-heartedly of many that answer in other words, so a firm refusal counts apart.
    """
    return {"cited_refusal": _logit(probability), "firm_refusal": max(_logit(probability), 0.0)}


def _refusal(decoded: Decoded, progress: Progress) -> float:
    """Under the passage that the answer leaned on most."""
    posterior = decoded.candidates[0].posterior
    return float(decoded.prompted.refusals(len(posterior), progress)[posterior.argmax()])


def capped(relevance: float) -> float:
    """Low relevance foretells a wrong answer. Past a point, more foretells nothing."""
    return min(relevance, _RELEVANT)


def _of_match(plan: Plan, hit: Citation) -> dict[str, float]:
    """What the question is like, and how its passage matched it."""
    matched = {name: capped(x) if name == "relevance" else x for name, x in hit.features.items()}
    passage = hit.passage
    read = f"{passage.document} {hit.inherited} {passage.heading} {passage.text}"
    return {
        **matched,
        # A reader that is unsure of a question in the passage's own words has met a near miss.
        "other_words": math.log1p(len(tokens.stems(plan.text) - tokens.stems(read))),
        "absent": len(plan.absent) / max(len(tokens.stems(plan.text)), 1),
        "asked_words": math.log(len(plan.text.split())),
        "asks_for_a_list": float(plan.job == "list"),
        "asks_twice": float(plan.job in ("parts", "comparison") or topics.asks_twice(plan.text)),
        "bare_question": float(topics.is_question(plan.text)),
    }


def _logit(probability: float) -> float:
    return confidence.log_odds(probability, _FLOOR)
