"""What confidence is worked out from. Stored fits name these, so a name keeps its meaning."""

import math

from citewell.core.generation.reader import Decoded
from citewell.core.language import words
from citewell.core.progress import Progress
from citewell.core.records.answers import Reply
from citewell.core.store import terms
from citewell.core.text import boundaries

_FLOOR = 0.005  # Differences among smaller probabilities tell nothing.


def of_fact(question: str, reply: Reply, decoded: Decoded, progress: Progress) -> dict[str, float]:
    """They mean the same under every decoding, so that one fit serves all three."""
    best, cited, answer = decoded.candidates[0], reply.citations[0], reply.text
    refusal = decoded.prompted.refusals(len(best.posterior), progress)[best.posterior.argmax()]
    text = cited.passage.text
    sentence = max(
        boundaries.sentences(text) or [text],
        key=lambda each: (words.holds(each, answer), words.f1(each, answer)),
    )
    return {
        "answer": math.log(max(decoded.probability, 1e-6)),
        "length": math.log(len(best.tokens)),
        "cited_refusal": _logit(refusal),
        "quoted": float(cited.quote is not None),
        "echo": terms.coverage(answer, question),
        "sentence_coverage": terms.coverage(question, f"{cited.passage.heading} {sentence}"),
        **cited.features,
    }


def _logit(probability: float) -> float:
    return math.log((probability + _FLOOR) / (1 - min(probability, 1) + _FLOOR))
