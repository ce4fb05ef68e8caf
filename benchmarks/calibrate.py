"""Fits confidence for the default models, and writes confidence.json.

    python benchmarks/calibrate.py DATA [--large]

For the larger reader it fits only what depends on the reader, and writes confidence-large.json.

Each training question is put to every answerer that its kind allows. Most are in people's own
words, with near misses among them. Each set is then scored by fits that never saw it.
"""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from statistics import fmean
from typing import TypeVar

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
    "workplace": 575, "everyday": 173, "realwork": 60, "squad2": 130, "yesno": 90, "nq": 80,
    "conversations": 70,
}  # fmt: skip
LARGE = "flan-t5-large"
LARGE_QUESTIONS = {"squad2": 90, "yesno": 60, "nq": 50, "everyday": 173}
# The larger reader is surer of what it gets right, so its unsure answers are more often wrong.
LARGE_THRESHOLDS = {"fact": 0.55, "unread": 0.75}
_MIN_LONG_F1 = 0.2
_ASKED = ["asks_twice", "asks_for_a_list", "other_words"]
_FACT = [
    "answer", "cited_answer", "cited_refusal", "quoted", "heading_or_item", "echo",
    "sentence_coverage", *_ASKED,
]  # fmt: skip
_LABEL = ["margin", "sentence_coverage", "cited_refusal", "absent", "bare_question"]
_RELEVANCE = ["relevance", "sentence_relevance"]
_QUOTE = [*_RELEVANCE, "quote_coverage"]
_READ = [*_RELEVANCE, "cited_refusal", "firm_refusal"]
_UNREAD = [*_READ, "cited_answer", "asks_twice", "other_words"]
_SITUATION = [*_RELEVANCE, "bare_question", "asked_words"]
_LEAD = "lead_over_5"  # Only hybrid retrieval among thirty passages or more gives it.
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
        ("fact", 0.5, ("fact",), [_FACT, [*_FACT, *_RELEVANCE], [*_FACT, *_RELEVANCE, _LEAD]]),
        ("yes_no", 0.6, ("yes_no",), [_LABEL, [*_LABEL, *_RELEVANCE]]),
        ("topic", 0.6, ("topic", "reason"), [_QUOTE, _READ, [*_READ, _LEAD]]),
        ("reason", 0.5, ("topic", "reason"), [_QUOTE, _READ, [*_READ, _LEAD]]),
        ("list", 0.5, ("list", "topic", "reason"), [_QUOTE]),
        ("sides", 0.55, ("sides",), [_QUOTE]),
        ("unread", 0.6, ("unread",), [_QUOTE, _UNREAD, [*_UNREAD, _LEAD]]),
        ("undecided", 0.6, ("undecided",), [_SITUATION, [*_SITUATION, _LEAD]]),
    ]
    for features in choices
]


def large_drafts(sets: Sets, name: str, number: int) -> Row:
    return drafts(sets, name, number, LARGE)


def drafts(sets: Sets, name: str, number: int, reader: str | None = None) -> Row:
    labelled = sets.questions(name)[number]
    examiner = Examiner(engine(), sets.kb(name), Request(question="", task="auto", model=reader))
    made = [
        {
            "answers": draft.fit,
            "features": draft.features,
            "right": is_right_to_the_asker(labelled, draft),
            "is_final": draft.is_final,
        }
        for draft in engine().drafts(examiner.kb, examiner.posed(labelled)[0])
    ]
    return {"answerable": bool(labelled.answers), "drafts": made}


def is_right_to_the_asker(labelled: Labelled, draft: Draft) -> bool:
    """As the person who asked would judge it. A headline must be right without its quote."""
    reply, written = draft.reply, draft.reply.written or ""
    if not labelled.answers:
        return False
    if draft.fit == "yes_no":
        return words.normalised(labelled.answers[0])[:1] == words.normalised(reply.text)
    if labelled.points:
        return marking.is_right(labelled, reply.text, None if draft.fit == "fact" else written)
    if draft.fit == "undecided":  # A quote leaves a bare "yes or no?" for the person to settle.
        return False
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
    is_final: bool


AnyCase = TypeVar("AnyCase", bound=Case)


def learnt_from(recipe: Recipe, cases: Sequence[AnyCase]) -> list[AnyCase]:
    needed = set(recipe.features)
    return [c for c in cases if c.answers in recipe.learns_from and c.features.keys() >= needed]


def fitted(recipe: Recipe, cases: Sequence[Case], reader: str = "") -> Fit:
    names, own = recipe.features, learnt_from(recipe, cases)
    values = np.array([[case.features[name] for name in names] for case in own])
    scaler = StandardScaler().fit(values)
    model = LogisticRegression(C=0.3).fit(scaler.transform(values), [c.right for c in own])
    slopes = model.coef_[0] / scaler.scale_
    odds = recipe.threshold / (1 - recipe.threshold)
    factors: dict[Strictness, float] = {"lenient": 1 / 3, "balanced": 1, "strict": 3}
    return Fit(
        generator=reader if _OF_THE_READER.intersection(names) else "",
        encoder=catalog.find_encoder().name if _LEAD in names else None,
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
    # Too few cases of one outcome leave a kind of answer without a fit of its own.
    able = (
        recipe
        for recipe in (large if is_large else RECIPES)
        if len({case.right for case in learnt_from(recipe, cases)}) == 2
    )
    return [fitted(recipe, cases, reader) for recipe in able]


def outcome(chain: Sequence[Case], fits: Sequence[Fit]) -> tuple[bool, float | None, bool]:
    """Whether an answer is shown; and the confidence and rightness of it, or of the best guess."""
    tried: list[tuple[bool, float | None, bool]] = []
    for case in chain:
        fit = confidence.best_fit(fits, case.answers, case.features)
        chance = fit.confidence(case.features) if fit else None
        if fit is None or (chance or 0) >= fit.thresholds["balanced"]:
            return True, chance, case.right
        tried.append((False, chance, case.right))
        if case.is_final:
            break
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
        (name, row["answerable"], [Case(name, **each) for each in row["drafts"]])
        for name, count in questions.items()
        for row in sets.run(task, name, count)
    ]
    cases, rows = [case for *_, chain in asked for case in chain], []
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
