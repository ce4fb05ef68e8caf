"""The calibrated chance that a short answer is right, which decides "not found".

It is a logistic model of a few signs. benchmarks/calibrate.py fits it on training questions, and
writes resources/confidence.json. An answer is right if `words.alike` says so.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from citewell import resources
from citewell.core import words
from citewell.core.answers import Citation, Strictness
from citewell.core.store import terms
from citewell.core.text import boundaries

_FLOOR = 0.005  # Differences among smaller probabilities tell nothing.
_FILE = resources.FOLDER / "confidence.json"


@dataclass(frozen=True)
class Fit:
    generator: str
    encoder: str | None  # None if it uses no sign that depends on the encoder.
    intercept: float
    weights: Mapping[str, float]
    thresholds: Mapping[Strictness, float]

    def confidence(self, signs: Mapping[str, float]) -> float:
        logit = self.intercept + sum(signs[name] * weight for name, weight in self.weights.items())
        return 0.5 + 0.5 * math.tanh(logit / 2)


def best_fit(generator: str, encoder: str, signs: Mapping[str, float]) -> Fit | None:
    """The fit that uses the most of these signs; None for a model that has none."""
    usable = (
        fit
        for fit in _fits()
        if fit.generator == generator
        and fit.encoder in (None, encoder)
        and fit.weights.keys() <= signs.keys()
    )
    return max(usable, key=lambda fit: len(fit.weights), default=None)


def signs(
    question: str, answer: str, tokens: int, probability: float, cited: Citation, refusal: float
) -> dict[str, float]:
    """`probability` is the RAG-Sequence marginal whatever the decoding, so that one fit serves all
    three. `cited` is the passage leaned on most, and `refusal` is the probability of one there."""
    text = cited.passage.text
    sentence = max(
        boundaries.sentences(text) or [text],
        key=lambda each: (words.holds(each, answer), words.f1(each, answer)),
    )
    return {
        "answer": math.log(max(probability, 1e-6)),
        "length": math.log(tokens),
        "cited_refusal": _logit(refusal),
        "quoted": float(cited.quote is not None),
        "echo": terms.coverage(answer, question),
        "sentence_coverage": terms.coverage(question, f"{cited.passage.heading} {sentence}"),
        **cited.signs,
    }


def _logit(probability: float) -> float:
    return math.log((probability + _FLOOR) / (1 - min(probability, 1) + _FLOOR))


@cache
def _fits() -> list[Fit]:
    return [Fit(**fields) for fields in json.loads(_FILE.read_bytes())]
