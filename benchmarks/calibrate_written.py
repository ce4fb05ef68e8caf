"""Fits confidence for Careful's written answers, and writes confidence-written.json.

    python benchmarks/calibrate_written.py DATA

Training questions are answered in Careful. Prose and verdicts each get one fit with the chat
model's own odds, and one without, for any other writer. A summary has no premise to check, so it
gets a third. Each is scored by five-fold cross-validation.
"""

import json
import tomllib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import takewhile
from pathlib import Path
from statistics import fmean

from calibrate import Case, Recipe, fitted, is_right_to_the_asker, learnt_from
from citewell import resources
from citewell.core.evaluation import calibration
from citewell.core.evaluation.outcomes import Examiner
from citewell.core.models import catalog
from citewell.core.records.questions import Request
from citewell.core.trust.confidence import Fit, log_odds
from sets import Row, Sets, engine, table

# Which of each set's training questions are asked.
QUESTIONS: dict[str, Sequence[int]] = {
    "realwork": range(60),
    "workplace": [
        1, 3, 7, 15, 17, 18, 21, 23, 29, 33, 39, 43, 47, 49, 54, 55, 56, 57, 60, 63, 67, 75, 86, 92,
        93, 97, 103, 108, 111, 120, 129, 132, 147, 152, 156, 173, 177, 190, 195, 197, 202, 203, 212,
        231, 233, 244, 250, 286, 296, 305, 315, 323, 335, 347, 361, 364, 372, 388, 398, 424, 448,
        501, 516, 525, 540, 542, 571,
    ],
    "everyday": range(1, 173, 6),
    "squad2": range(64),
    "nq": range(40),
    "contracts": range(15, 495, 30),
    "yesno": range(20, 70),
    "multihop": range(11),
    "lists": range(12),
    "conversations": range(12),
}  # fmt: skip
FOLDS = 5
ALSO_RIGHT = tomllib.loads(Path(__file__).with_name("also_right.toml").read_text("utf-8"))
_OF_THE_WRITER = {"answerable", "confirmed", "settles", "margin"}
_OF_THE_READER = {"cited_refusal", "agreement"}
# Up to the first threshold, cross-validation loses more wrong answers than right ones. The fits for
# other writers were made from Granite's answers, so they ask for less.
RECIPES = [
    Recipe(answers, features.split(), threshold, (answers,))
    for answers, features, threshold in [
        ("written", "answerable confirmed failed false_premise", 0.5),
        ("written", "support false_premise", 0.4),
        ("written", "support", 0.4),
        ("ruling", "settles margin sentence_relevance", 0.55),
        ("ruling", "cited_refusal agreement", 0.55),
    ]
]


@dataclass(frozen=True)
class Marked(Case):
    is_marked_right: bool  # Without the help of also_right.toml.


def written_drafts(sets: Sets, name: str, number: int) -> Row:
    """A draft that comes after a calculated figure is left out, since nobody would see it."""
    place = QUESTIONS[name][number]
    kb, labelled = sets.kb(name), sets.questions(name)[place]
    careful = Request(question="", task="auto", effort="careful")
    request, label = Examiner(engine(), kb, careful).posed(labelled)
    drafts = takewhile(lambda d: d.body.form != "calculated", engine().drafts(kb, request))
    also = ALSO_RIGHT.get(name, {}).get(str(place))
    made = [
        {
            "answers": d.fit,
            "features": d.features,
            "right": is_marked or bool(also and also in d.reply.text),
            "is_marked_right": is_marked,
        }
        for d in drafts
        if d.fit in ("written", "ruling") and d.reply.text
        for is_marked in [is_right_to_the_asker(label, d)]
    ]
    return {"drafts": made}


def fit_for(recipe: Recipe, cases: list[Marked]) -> Fit:
    """Our own reading of the answers teaches the weights. It may not raise confidence as a whole,
    so the intercept is set by the sets' own marks."""
    writer = catalog.find_writer().name if _OF_THE_WRITER & {*recipe.features} else ""
    reader = catalog.find_generator().name if _OF_THE_READER & {*recipe.features} else ""
    fit, own = fitted(recipe, cases), learnt_from(recipe, cases)
    read, marked = fmean(c.right for c in own), fmean(c.is_marked_right for c in own)
    intercept = round(fit.intercept + log_odds(marked, 0) - log_odds(read, 0), 4)
    return replace(fit, intercept=intercept, generator=reader, writer=writer)


def main() -> None:
    arguments = Sets.parser(__doc__).parse_args()
    sets = Sets(arguments.data, arguments.work, "train")
    cases = [
        Marked(name, **draft, is_final=False)
        for name, numbers in QUESTIONS.items()
        for row in sets.run(written_drafts, name, len(numbers))
        for draft in row["drafts"]
    ]
    rows = []
    for recipe in RECIPES:
        own = learnt_from(recipe, cases)
        judged = [
            (fit.confidence(case.features), case.is_marked_right)
            for fold in range(FOLDS)
            for fit in [fit_for(recipe, [c for n, c in enumerate(own) if n % FOLDS != fold])]
            for case in own[fold::FOLDS]
        ]
        shown = [right for chance, right in judged if chance >= recipe.threshold]
        figures = fmean(r for _, r in judged), fmean(shown), calibration.expected_error(judged)
        rows.append(
            [", ".join(recipe.features), len(judged), len(shown), *map("{:.2f}".format, figures)]
        )
    print(table(["Features", "Answers", "Shown", "Right", "Right, of shown", "Error"], rows))
    fits = [asdict(fit_for(recipe, cases)) for recipe in RECIPES]
    (resources.FOLDER / "confidence-written.json").write_text(json.dumps(fits, indent=2) + "\n")


if __name__ == "__main__":
    main()
