"""Fits confidence for the default models, and writes confidence.json.

    python benchmarks/calibrate.py DATA [--large]

For the larger reader it fits only what depends on the reader, and writes confidence-large.json.

Each training question is put to every answerer that its kind allows. Some are asked again without
the passages that bear their answer. Each set is then scored by fits that never saw it.
"""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from citewell import resources
from citewell.core.evaluation import calibration, marking
from citewell.core.evaluation.outcomes import Examiner, is_gold
from citewell.core.ingest.question_files import Labelled
from citewell.core.language import words
from citewell.core.models import catalog
from citewell.core.records.questions import Request, Strictness
from citewell.core.trust import confidence
from citewell.core.trust.confidence import Fit
from citewell.core.trust.verification import Draft
from sets import Row, Sets, engine, table

QUESTIONS = {
    "everyday": 173, "conversations": 100, "lists": 100, "squad2": 260, "yesno": 200, "nq": 200,
    "clapnq": 80, "sleepqa": 80, "tables": 60,
}  # fmt: skip
LARGE = "flan-t5-large"
LARGE_QUESTIONS = {"squad2": 90, "yesno": 60, "nq": 50, "everyday": 173}
# The larger reader is surer of what it gets right, so it can afford higher ones.
LARGE_THRESHOLDS = {"fact": 0.55, "unread": 0.75}
REMOVED_TOO = ("nq", "yesno", "sleepqa")
_MIN_LONG_F1 = 0.2
# These answers are wrong for lacking an item, which no feature shows. They only blunt a fit.
NOT_FITTED = ("lists",)
_FACT = ["answer", "length", "cited_refusal", "quoted", "echo", "sentence_coverage"]
_LABEL = ["margin", "sentence_coverage"]
_RELEVANCE = ["relevance", "sentence_relevance"]
_QUOTE = [*_RELEVANCE, "quote_coverage"]
_READ = [*_RELEVANCE, "cited_answer", "cited_refusal"]
_LEADS = ["lead_over_5", "lead_over_30"]
_OF_THE_READER = {"answer", "margin", "cited_answer", "cited_refusal"}


@dataclass(frozen=True)
class Recipe:
    answers: str
    features: list[str]
    threshold: float  # At the balanced strictness.
    learns_from: tuple[str, ...]


RECIPES = [
    Recipe(answers, features, threshold, learns_from)
    for answers, threshold, learns_from, choices in [
        ("fact", 0.35, ("fact",), [_FACT, [*_FACT, "relevance"], [*_FACT, *_LEADS]]),
        ("yes_no", 0.33, ("yes_no",), [[*_LABEL, "cited_refusal"], [*_LABEL, *_RELEVANCE]]),
        ("topic", 0.3, ("topic", "reason"), [_QUOTE]),
        ("reason", 0.3, ("reason", "unread"), [_QUOTE, _READ]),
        # In place of a short answer, a quote is more often a near miss.
        ("unread", 0.6, ("unread",), [_QUOTE, _READ, [*_READ, *_LEADS]]),
        ("undecided", 0.65, ("topic", "reason"), [_QUOTE]),
    ]
    for features in choices
]


def large_drafts(sets: Sets, name: str, number: int) -> Row:
    return drafts(sets, name, number, LARGE)


def drafts(sets: Sets, name: str, number: int, reader: str | None = None) -> Row:
    labelled = sets.questions(name)[number]
    examiner = Examiner(engine(), sets.kb(name), Request(question="", task="auto", model=reader))
    examiners = [examiner]
    if name in REMOVED_TOO and number % 4 == 0:
        examiners.append(replace(examiner, without_evidence=True))
    asked = []
    for each in examiners:
        request, label = each.posed(labelled)
        made = [
            {
                "answers": draft.fit,
                "features": draft.features,
                "right": is_right_to_the_asker(label, draft),
            }
            for draft in engine().drafts(each.kb, request)
        ]
        asked.append({"answerable": bool(label.answers), "drafts": made})
    return {"asked": asked}


def is_right_to_the_asker(labelled: Labelled, draft: Draft) -> bool:
    """As the person who asked would judge it, which is more lenient to quotes than `evaluate`."""
    reply, written = draft.reply, draft.reply.written or ""
    if labelled.points or not labelled.answers:
        return marking.is_right(labelled, reply.text, written) if labelled.answers else False
    if labelled.kind == "long" or (not labelled.kind and len(labelled.answers[0].split()) > 20):
        # The wording of a long answer is free, so its source says more than its words.
        is_near = max(words.f1(written, each) for each in labelled.answers) >= _MIN_LONG_F1
        return is_near and is_gold(reply.citations[0].passage, labelled)
    if draft.body.form == "quote":
        held = [words.holds(written, part) for part in labelled.items or labelled.answers]
        return fmean(held) >= 0.75 if labelled.items else any(held)
    return marking.is_right(labelled, reply.text, written)


@dataclass(frozen=True)
class Case:
    subject: str
    answers: str
    features: dict[str, float]
    right: bool


def fitted(recipe: Recipe, cases: Sequence[Case], reader: str = "") -> Fit:
    names = recipe.features
    own = [c for c in cases if c.answers in recipe.learns_from and c.features.keys() >= {*names}]
    values = np.array([[case.features[name] for name in names] for case in own])
    scaler = StandardScaler().fit(values)
    model = LogisticRegression(C=0.3).fit(scaler.transform(values), [c.right for c in own])
    slopes = model.coef_[0] / scaler.scale_
    odds = recipe.threshold / (1 - recipe.threshold)
    factors: dict[Strictness, float] = {"lenient": 1 / 3, "balanced": 1, "strict": 3}
    return Fit(
        generator=reader if _OF_THE_READER.intersection(names) else "",
        encoder=catalog.find_encoder().name if _LEADS[0] in names else None,
        intercept=round((model.intercept_[0] - slopes @ scaler.mean_).item(), 4),
        weights=dict(zip(names, slopes.round(4).tolist(), strict=True)),
        thresholds={level: round(f * odds / (f * odds + 1), 3) for level, f in factors.items()},
        answers=recipe.answers,
    )


def all_fitted(cases: Sequence[Case], reader: str, is_large: bool) -> list[Fit]:
    """The larger reader shares the fits that use no reader."""
    large = (
        replace(recipe, threshold=LARGE_THRESHOLDS.get(recipe.answers, recipe.threshold))
        for recipe in RECIPES
        if _OF_THE_READER.intersection(recipe.features)
    )
    return [fitted(recipe, cases, reader) for recipe in (large if is_large else RECIPES)]


def outcome(chain: Sequence[Case], fits: Sequence[Fit]) -> tuple[bool, float | None, bool]:
    """Whether an answer is shown; and the confidence and rightness of it, or of the best guess."""
    tried: list[tuple[bool, float | None, bool]] = []
    for case in chain:
        fit = confidence.best_fit(fits, case.answers, case.features)
        chance = fit.confidence(case.features) if fit else None
        if fit is None or (chance or 0) >= fit.thresholds["balanced"]:
            return True, chance, case.right
        tried.append((False, chance, case.right))
    return next(iter(tried), (False, None, False))


def main() -> None:
    parser = Sets.parser(__doc__)
    parser.add_argument("--large", action="store_true")
    arguments = parser.parse_args()
    task: Callable[[Sets, str, int], Row] = large_drafts if arguments.large else drafts
    reader = catalog.find_generator(LARGE) if arguments.large else catalog.find_generator()
    questions = LARGE_QUESTIONS if arguments.large else QUESTIONS
    sets = Sets(arguments.data, arguments.work, "train")
    asked = [
        (name, each["answerable"], [Case(name, **d) for d in each["drafts"]])
        for name, count in questions.items()
        for row in sets.run(task, name, count)
        for each in row["asked"]
    ]
    cases, rows = [case for n, _, chain in asked for case in chain if n not in NOT_FITTED], []
    shared = confidence.fits("", catalog.find_encoder().name) if arguments.large else []
    for name in questions:
        others = [case for case in cases if case.subject != name]
        fits = [*all_fitted(others, reader.name, arguments.large), *shared]
        own = [(answerable, *outcome(chain, fits)) for n, answerable, chain in asked if n == name]
        judged = [(chance, right) for _, _, chance, right in own if chance is not None]
        figures = (
            fmean(
                shown and right if answerable else not shown for answerable, shown, _, right in own
            ),
            fmean([right for _, shown, _, right in own if shown] or [math.nan]),
            calibration.expected_error(judged),
        )
        rows.append([name, len(own), *(f"{figure:.2f}" for figure in figures)])
    print(table(["Set left out", "Cases", "Right", "Right, of shown", "Calibration error"], rows))
    own_fits = list(map(asdict, all_fitted(cases, reader.name, arguments.large)))
    file = "confidence-large.json" if arguments.large else confidence.FILE
    (resources.FOLDER / file).write_text(json.dumps(own_fits, indent=2) + "\n")


if __name__ == "__main__":
    main()
