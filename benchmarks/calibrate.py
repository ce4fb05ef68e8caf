"""Fits confidence for the default models on training questions, and writes confidence.json.

    python benchmarks/calibrate.py DATA

Each question is asked as it stands. Some are asked again without the passages that bear their
answer, and some of a corpus on another subject.
"""

import json
import math
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

from citewell import resources
from citewell.core.evaluation import calibration
from citewell.core.evaluation.outcomes import Examiner
from citewell.core.language import words
from citewell.core.models import catalog
from citewell.core.records.questions import Decoding, Request, Strictness
from citewell.core.trust.confidence import UNANSWERABLE_WEIGHT, Fit
from sets import Row, Sets, engine, table

QUESTIONS = {"nq": 220, "sleepqa": 180, "clapnq": 50}
OTHER_SUBJECT = {"nq": "sleepqa", "sleepqa": "nq"}
REQUEST = Request(
    question="", decoding=Decoding.FAST
)  # Its features are Thorough's, for less work.
# The least share to answer of what is asked, and the most of the rest.
AIMS = {
    ("nq", "asked"): 0.85,
    ("nq", "removed"): 0.10,
    ("sleepqa", "asked"): 0.70,
    ("sleepqa", "removed"): 0.30,
    ("any", "elsewhere"): 0.03,
}
_WORDS = ["answer", "length", "cited_refusal", "quoted", "echo", "sentence_coverage"]
SIGNS = {
    "Generator and words": _WORDS,
    "With the cosine": [*_WORDS, "cosine"],
    "With the passage's lead": [*_WORDS, "cosine", "lead_over_5", "lead_over_30"],
}


def features(sets: Sets, name: str, number: int) -> Row:
    labelled = sets.questions(name)[number]
    examiners = {"asked": Examiner(engine(), sets.kb(name), REQUEST)}
    if name in OTHER_SUBJECT and number % 3 < 2:
        examiners["removed"] = Examiner(engine(), sets.kb(name), REQUEST, without_evidence=True)
    if name in OTHER_SUBJECT and number % 9 == 2:
        examiners["elsewhere"] = Examiner(engine(), sets.kb(OTHER_SUBJECT[name]), REQUEST)
    row = {}
    for case, examiner in examiners.items():
        outcome = examiner.ask(labelled)
        text, is_right = outcome.answer.text or "", outcome.is_guess_right
        if name == "clapnq":  # Its answers are whole sentences.
            is_right = any(words.holds(answer, text) for answer in labelled.answers)
        kind = case if labelled.answers else "unanswerable"
        row[kind] = {"features": outcome.answer.features, "right": is_right and case == "asked"}
    return row


@dataclass(frozen=True)
class Case:
    subject: str
    number: int
    kind: str
    features: dict[str, float]
    right: bool


def fitted(cases: list[Case], names: list[str]) -> tuple[float, dict[str, float]]:
    """The intercept, and each feature's weight."""
    values = np.array([[case.features[name] for name in names] for case in cases])
    weights = [1.0 if case.kind == "asked" else UNANSWERABLE_WEIGHT for case in cases]
    scaler = StandardScaler().fit(values)
    model = LogisticRegression(C=0.3).fit(
        scaler.transform(values), [case.right for case in cases], weights
    )
    slopes = model.coef_[0] / scaler.scale_
    intercept = model.intercept_[0] - slopes @ scaler.mean_
    return round(intercept.item(), 4), dict(zip(names, slopes.round(4).tolist(), strict=True))


def held_out(cases: list[Case], names: list[str]) -> NDArray[np.float64]:
    """Each case's confidence by a fit that never saw its question."""
    confidences = np.zeros(len(cases))
    for seen, unseen in GroupKFold(10).split(cases, groups=[case.number for case in cases]):
        fit = Fit("", None, *fitted([cases[n] for n in seen], names), {})
        confidences[unseen] = [fit.confidence(cases[n].features) for n in unseen]
    return confidences


def answered(cases: list[Case], confidences: NDArray[np.float64], least: float) -> list[float]:
    """The share that is answered, in each group that has an aim."""
    groups = (
        [c.kind == kind and subject in (c.subject, "any") for c in cases] for subject, kind in AIMS
    )
    return [float(np.mean(confidences[group] >= least)) for group in groups]


def thresholds(cases: list[Case], confidences: NDArray[np.float64]) -> dict[Strictness, float]:
    """Balanced comes nearest to all the aims at once. The others are three times its odds away."""

    def shortfall(least: float) -> float:
        shares = zip(answered(cases, confidences, least), AIMS.items(), strict=True)
        misses = (
            (aim - share if kind == "asked" else share - aim) / math.sqrt(aim * (1 - aim))
            for share, ((_, kind), aim) in shares
        )
        return sum(math.exp(10 * miss) for miss in misses)

    best = min((n / 100 for n in range(5, 95)), key=shortfall)
    factors: dict[Strictness, float] = {"lenient": 1 / 3, "balanced": 1, "strict": 3}
    return {level: round(f * best / (f * best + 1 - best), 3) for level, f in factors.items()}


def main() -> None:
    arguments = Sets.parser(__doc__).parse_args()
    sets, fits, rows = Sets(arguments.data, arguments.work, "train"), [], []
    cases = [
        Case(name, number, kind, **fields)
        for name, count in QUESTIONS.items()
        for number, row in enumerate(sets.run(features, name, count))
        for kind, fields in row.items()
        if fields["features"]  # A yes-or-no question has none.
    ]
    generator, encoder = catalog.find_generator().name, catalog.find_encoder().name
    for title, names in SIGNS.items():
        confidences = held_out(cases, names)
        levels = thresholds(cases, confidences)
        needs = encoder if "cosine" in names else None
        fits.append(asdict(Fit(generator, needs, *fitted(cases, names), levels)))
        judged = list(zip(cases, confidences.tolist(), strict=True))
        errors = (
            calibration.expected_error(
                [(value, c.right) for c, value in judged if (c.subject, c.kind) == (name, "asked")]
            )
            for name in OTHER_SUBJECT
        )
        figures = levels["balanced"], *answered(cases, confidences, levels["balanced"]), *errors
        rows.append([title, *(f"{figure:.2f}" for figure in figures)])
    (resources.FOLDER / "confidence.json").write_text(json.dumps(fits, indent=2) + "\n")
    print(f"{len(cases)} cases, cross-validated")
    print(
        table(
            ["Signs", "Threshold", *map(", ".join, AIMS), *(f"Error, {n}" for n in OTHER_SUBJECT)],
            rows,
        )
    )


if __name__ == "__main__":
    main()
