"""Confidence for a trained model, from its answers to the held-out questions.

They are too few to weigh each feature afresh. So the starting model's logit is scaled and shifted
(Platt scaling), with a pull towards leaving it as it is.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from citewell.core.system.paths import replacing
from citewell.core.trust import confidence
from citewell.core.trust.confidence import Fit

_PULL = np.array([0.5, 8.0])  # The prior's precision, for the shift and for the scale.
_ROUNDS = 200
_UNANSWERABLE_WEIGHT = 0.45  # Most questions that people ask have an answer.


@dataclass(frozen=True)
class Trial:
    features: dict[str, float]
    is_right: bool
    is_answerable: bool


def refitted(start: Fit, trials: Sequence[Trial]) -> Fit | None:
    """None if no trial has the features that it needs."""
    usable = [each for each in trials if start.weights.keys() <= each.features.keys()]
    if not usable:
        return None
    inputs = np.array([[1.0, start.logit(each.features)] for each in usable])
    right = np.array([each.is_right for each in usable])
    weights = np.array([1 if t.is_answerable else _UNANSWERABLE_WEIGHT for t in usable])
    # The steepest that the curve can bend, so that no step overshoots.
    bound = inputs.T @ (weights[:, None] * inputs) / 4 + np.diag(_PULL)
    unchanged = line = np.array([0.0, 1.0])
    for _ in range(_ROUNDS):
        errors = weights * (0.5 + 0.5 * np.tanh(inputs @ line / 2) - right)
        line = line - np.linalg.solve(bound, inputs.T @ errors + _PULL * (line - unchanged))
    shift, scale = line.tolist()
    return replace(
        start,
        intercept=round(shift + scale * start.intercept, 4),
        weights={name: round(scale * weight, 4) for name, weight in start.weights.items()},
    )


def write(folder: Path, fits: Sequence[Fit]) -> None:
    with replacing(folder / confidence.FILE) as scratch:
        scratch.write_text(json.dumps([asdict(fit) for fit in fits], indent=2))
