"""The calibrated chance that an answer is right, which decides "not found".

It is a logistic model of a few features. benchmarks/calibrate.py fits it on training questions, and
writes resources/confidence.json; a trained model has its own. An answer is right if
`evaluation.marking` says so.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from citewell import resources
from citewell.core.errors import ModelError
from citewell.core.records.questions import Strictness

FILE = "confidence.json"


@dataclass(frozen=True)
class Fit:
    generator: str  # Empty if it uses no feature that depends on the generator.
    encoder: str | None  # None if it uses no feature that depends on the encoder.
    intercept: float
    weights: Mapping[str, float]
    thresholds: Mapping[Strictness, float]
    answers: str = "fact"  # What it is for, as a draft names that.
    writer: str = ""  # Empty if it uses no feature that depends on the chat model.

    def logit(self, features: Mapping[str, float]) -> float:
        return self.intercept + sum(
            features[name] * weight for name, weight in self.weights.items()
        )

    def confidence(self, features: Mapping[str, float]) -> float:
        return chance_from(self.logit(features))


def chance_from(logit: float) -> float:
    """The logistic function, in a form that can't overflow."""
    return 0.5 + 0.5 * math.tanh(logit / 2)


def log_odds(chance: float, floor: float) -> float:
    """The reverse of `chance_from`. The floor keeps it finite, and blurs smaller chances."""
    return math.log((chance + floor) / (1 - min(chance, 1) + floor))


def fits(generator: str, encoder: str, writer: str = "") -> list[Fit]:
    """By the models' `calibrated_as`."""
    shipped = [
        f
        for f in _fits()
        if f.generator in ("", generator) and f.encoder in (None, encoder)
        if f.writer in ("", writer)
    ]
    if not Path(generator).is_absolute():
        return shipped
    try:
        return [*_read(Path(generator, FILE)), *shipped]
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(
            f"{Path(generator, FILE)} is missing or damaged. Copy the model's folder again."
        ) from error


def best_fit(fits: Sequence[Fit], answers: str, features: Mapping[str, float]) -> Fit | None:
    """Each form of answer has several fits. This gives the one that uses the most features."""
    usable = (f for f in fits if f.answers == answers and f.weights.keys() <= features.keys())
    return max(usable, key=lambda fit: len(fit.weights), default=None)


@cache
def _fits() -> list[Fit]:
    return [
        fit for path in sorted(resources.FOLDER.glob("confidence*.json")) for fit in _read(path)
    ]


def _read(path: Path) -> list[Fit]:
    return [Fit(**fields) for fields in json.loads(path.read_bytes())]
