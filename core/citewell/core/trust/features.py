"""What confidence is worked out from. Stored fits name these, so a name keeps its meaning."""

import math

from citewell.core.generation.reader import Decoded, Reader
from citewell.core.language import words
from citewell.core.progress import Progress
from citewell.core.records.answers import Citation, Reply
from citewell.core.records.plans import Plan
from citewell.core.store import terms
from citewell.core.text import boundaries

_RELEVANT = 2.0
_FLOOR = 0.005  # Differences among smaller probabilities tell nothing.


def of_fact(question: str, reply: Reply, decoded: Decoded, progress: Progress) -> dict[str, float]:
    """They mean the same under every decoding, so that one fit serves all three."""
    best, cited, answer = decoded.candidates[0], reply.citations[0], reply.text
    text = cited.passage.text
    sentence = max(
        boundaries.sentences(text) or [text],
        key=lambda each: (words.holds(each, answer), words.f1(each, answer)),
    )
    return {
        "answer": math.log(max(decoded.probability, 1e-6)),
        "length": math.log(len(best.tokens)),
        "cited_refusal": _logit(_refusal(decoded, progress)),
        "quoted": float(cited.quote is not None),
        "echo": terms.coverage(answer, question),
        "sentence_coverage": terms.coverage(question, f"{cited.passage.heading} {sentence}"),
        "cited_answer": math.log(
            max(math.exp(best.log_likelihoods[best.posterior.argmax()]), 1e-6)
        ),
        **_of_match(cited),
    }


def of_yes_or_no(
    question: str, reply: Reply, decoded: Decoded, progress: Progress
) -> dict[str, float]:
    best, cited = decoded.candidates[0], reply.citations[0]
    deciding = cited.passage.text[slice(*cited.evidence or (0, 0))]
    other = sum(each.probability for each in decoded.candidates[1:])
    return {
        "margin": _logit(best.probability / (best.probability + other)),
        "cited_refusal": _logit(_refusal(decoded, progress)),
        "sentence_coverage": terms.coverage(question, f"{cited.passage.heading} {deciding}"),
        **_of_match(cited),
    }


def of_quote(plan: Plan, reply: Reply, hit: Citation, relevance: float) -> dict[str, float]:
    """`relevance` is that of the quote's best part."""
    asked, passage = plan.text, hit.passage
    return {
        "sentence_relevance": capped(relevance),
        "quote_coverage": terms.coverage(
            asked, f"{passage.document} {passage.heading} {reply.written}"
        ),
        **_of_match(hit),
    }


def of_written(answerable: float, confirmed: float) -> dict[str, float]:
    """The chat model's own log odds: that the source answers, and that it bears the answer out."""
    return {"answerable": float(answerable), "confirmed": confirmed}


def of_check(
    question: str, reply: Reply, chance: float, reader: Reader, progress: Progress
) -> dict[str, float]:
    """What the small reader makes of written prose, and of the question that it answers."""
    refusal = reader.put("fact", question, reply.citations[:1], progress).refusals(1, progress)
    return {"support": _logit(chance), "cited_refusal": _logit(refusal.item())}


def _refusal(decoded: Decoded, progress: Progress) -> float:
    """Under the passage that the answer leaned on most."""
    posterior = decoded.candidates[0].posterior
    return float(decoded.prompted.refusals(len(posterior), progress)[posterior.argmax()])


def capped(relevance: float) -> float:
    """Low relevance foretells a wrong answer. Past a point, more foretells nothing."""
    return min(relevance, _RELEVANT)


def _of_match(hit: Citation) -> dict[str, float]:
    return {name: capped(x) if name == "relevance" else x for name, x in hit.features.items()}


def _logit(probability: float) -> float:
    return math.log((probability + _FLOOR) / (1 - min(probability, 1) + _FLOOR))
