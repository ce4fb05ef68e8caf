"""Fits confidence for Careful's written answers, and writes confidence-written.json.

    python benchmarks/calibrate_written.py DATA

Training questions are answered in Careful. There are three fits: one with the chat model's own
odds, one without, for any other writer, and one from the check alone, for summaries. Each is scored
by five-fold cross-validation.
"""

import json
from dataclasses import asdict, replace
from statistics import fmean

from calibrate import Case, Recipe, fitted, is_right_to_the_asker
from citewell import resources
from citewell.core.evaluation import calibration
from citewell.core.evaluation.outcomes import Examiner
from citewell.core.models import catalog
from citewell.core.records.questions import Request
from citewell.core.trust.confidence import Fit
from sets import Row, Sets, engine, table

# Which of each set's training questions are asked.
QUESTIONS = {
    "realwork": range(60),
    "workplace": range(3, 150, 18),
    "everyday": range(1, 173, 6),
    "squad2": range(24),
    "contracts": range(0, 420, 30),
    "yesno": range(14),
    "conversations": range(5, 9),
    "multihop": range(11),
}
FOLDS = 5
_OF_THE_CHECK = ["support"]
_OF_THE_READER = [*_OF_THE_CHECK, "cited_refusal", "agreement"]
_OF_THE_WRITER = ["answerable", "confirmed"]
RECIPES = [
    Recipe("written", features, 0.55, ("written",))
    for features in ([*_OF_THE_WRITER, *_OF_THE_READER], _OF_THE_READER, _OF_THE_CHECK)
]


def written_drafts(sets: Sets, name: str, number: int) -> Row:
    kb, labelled = sets.kb(name), sets.questions(name)[QUESTIONS[name][number]]
    careful = Request(question="", task="auto", effort="careful")
    request, label = Examiner(engine(), kb, careful).posed(labelled)
    made = [
        {"features": draft.features, "right": is_right_to_the_asker(label, draft)}
        for draft in engine().drafts(kb, request)
        if draft.fit == "written" and draft.reply.text
    ]
    return {"drafts": made}


def fit_for(recipe: Recipe, cases: list[Case]) -> Fit:
    writer = catalog.find_writer().name if _OF_THE_WRITER[0] in recipe.features else ""
    reader = catalog.find_generator().name if recipe.features != _OF_THE_CHECK else ""
    return replace(fitted(recipe, cases), generator=reader, writer=writer)


def main() -> None:
    arguments = Sets.parser(__doc__).parse_args()
    sets = Sets(arguments.data, arguments.work, "train")
    cases = [
        Case(name, "written", **draft)
        for name, numbers in QUESTIONS.items()
        for row in sets.run(written_drafts, name, len(numbers))
        for draft in row["drafts"]
    ]
    rows = []
    for recipe in RECIPES:
        judged = [
            (fit.confidence(case.features), case.right)
            for fold in range(FOLDS)
            for fit in [fit_for(recipe, [c for n, c in enumerate(cases) if n % FOLDS != fold])]
            for case in cases[fold::FOLDS]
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
