"""What a written answer's confidence is worked out from. Stored fits name these features."""

from citewell.core.generation.reader import Reader
from citewell.core.language import tokens
from citewell.core.progress import Progress
from citewell.core.records.answers import Reply
from citewell.core.records.questions import Request
from citewell.core.trust import confidence, features
from citewell.core.trust.checker import Checker, as_evidence
from citewell.core.trust.prose import CheckedProse

_FLOOR = 0.02  # Differences among smaller probabilities tell nothing.


def of_ruling(settles: float, yes: float, relevance: float) -> dict[str, float]:
    """The features of a verdict.

    `settles` is the model's log odds that the source decides the question, and `yes` those of its
    verdict once it has found the reason. `relevance` is the reranker's logit for that reason.
    """
    return {
        "settles": settles,
        "margin": abs(yes),
        "sentence_relevance": features.capped(relevance),
    }


def of_check(prose: CheckedProse) -> dict[str, float]:
    """How well the answer's points follow from its passages, and how much of it failed."""
    return {"support": _logit(prose.chance), "failed": prose.failed}


def of_premise(question: str, reply: Reply, checker: Checker) -> dict[str, float]:
    """How firmly the passage that it leaned on most rules out what the question takes for granted.

    A true sentence can follow a false premise, so the check of the answer doesn't show this. The
    checker also doubts a question that is merely in other words, so its doubt counts only as far as
    the words are the passage's own.
    """
    evidence = as_evidence(reply.citations[0])
    doubt = _logit(checker.refutes(evidence, question)) - _logit(0.0)
    return {"false_premise": doubt * tokens.coverage(question, evidence)}


def of_reader(question: str, reply: Reply, reader: Reader, progress: Progress) -> dict[str, float]:
    """The small reader's opinion of a verdict, from the passage that it leaned on most: its log
    odds that the verdict is right, and that the passage holds no answer."""
    request = Request(question=question)
    decoded = reader.decode("yes_no", question, reply.citations[:1], request, progress)
    chances = {each.label: each.probability for each in decoded.candidates}
    return {
        "agreement": _logit(chances[reply.text] / (chances["yes"] + chances["no"])),
        "cited_refusal": _logit(decoded.prompted.refusals(1, progress).item()),
    }


def _logit(chance: float) -> float:
    return confidence.log_odds(chance, _FLOOR)
