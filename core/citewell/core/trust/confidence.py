"""The calibrated chance that a short answer is right, which decides "not found".

It is a logistic model of a few signs. benchmarks/calibrate.py fits it on training questions, and
writes resources/confidence.json; a trained model has its own. An answer is right if `words.alike`
says so.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from citewell import resources
from citewell.core.errors import ModelError
from citewell.core.language import words
from citewell.core.records.answers import Citation
from citewell.core.records.questions import Strictness
from citewell.core.store import terms
from citewell.core.text import boundaries

_FLOOR = 0.005  # Differences among smaller probabilities tell nothing.
FILE = "confidence.json"
UNANSWERABLE_WEIGHT = 0.45  # In a fit. Most questions that people ask have an answer.


@dataclass(frozen=True)
class Fit:
    generator: str
    encoder: str | None  # None if it uses no sign that depends on the encoder.
    intercept: float
    weights: Mapping[str, float]
    thresholds: Mapping[Strictness, float]

    def logit(self, signs: Mapping[str, float]) -> float:
        return self.intercept + sum(signs[name] * weight for name, weight in self.weights.items())

    def confidence(self, signs: Mapping[str, float]) -> float:
        return 0.5 + 0.5 * math.tanh(self.logit(signs) / 2)


def fits(generator: str, encoder: str) -> list[Fit]:
    """By the models' `calibrated_as`."""
    if not Path(generator).is_absolute():
        return [f for f in _fits() if f.generator == generator and f.encoder in (None, encoder)]
    try:
        return _read(Path(generator))
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(
            f"{Path(generator, FILE)} is missing or damaged. Copy the model's folder again."
        ) from error


def best_fit(generator: str, encoder: str, signs: Mapping[str, float]) -> Fit | None:
    """The fit that uses the most of these signs; None for a model that has none."""
    usable = (fit for fit in fits(generator, encoder) if fit.weights.keys() <= signs.keys())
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
    return _read(resources.FOLDER)


def _read(folder: Path) -> list[Fit]:
    return [Fit(**fields) for fields in json.loads((folder / FILE).read_bytes())]
