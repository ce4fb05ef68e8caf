"""Fits confidence for figures from tables, and writes confidence-tables.json.

    python benchmarks/calculations.py DATA

Each training question's words are matched to its table. The writer is slow, so it gets only the
first questions, and of those only the ones that a careful answer would bring to it.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import cast

from tqdm import tqdm

from calibrate import Case, Recipe, fitted
from citewell import resources
from citewell.core.answerers import calculation, written_calculation
from citewell.core.answerers.ahead import AHEAD
from citewell.core.answerers.context import Answerer, Context
from citewell.core.evaluation import calibration, marking
from citewell.core.evaluation.outcomes import Examiner
from citewell.core.generation.reader import Reader
from citewell.core.language import understanding
from citewell.core.models import catalog
from citewell.core.progress import SILENT, Progress
from citewell.core.records.questions import Request
from citewell.core.retrieval.candidates import Retriever
from citewell.core.retrieval.search import Search
from citewell.core.trust.confidence import Fit
from sets import Sets, engine, table

MATCHED = {"tables": 500, "spreadsheets": 600}
WRITTEN = {"tables": 500, "spreadsheets": 70}
FILE = "confidence-tables.json"
_FOLDS = 5
_FEATURES = {
    "cells": ["left", "left_elsewhere", "label", "tied", "spread", "cues", "several", "is_cell"],
    "rows": ["loose", "guessed", "unknown_noun", "unused", "counts", "distinct", "results"],
    "query": ["ignored", "nothing", "results", "length"],
    "arithmetic": ["label", "numbers", "nothing"],
}
RECIPES = [Recipe(way, features, 0.5, (way,)) for way, features in _FEATURES.items()]


@dataclass(frozen=True)
class RememberedWriter:
    """The default writer, which is never asked the same thing twice."""

    folder: Path
    name: str = "writer"

    def write(
        self, instructions: str, message: str, limit: int, progress: Progress
    ) -> Iterator[str]:
        path = self.folder / hashlib.sha256(f"{instructions}{message}".encode()).hexdigest()
        if not path.exists():
            writer = engine().loader.writer(catalog.find_writer(None), progress)
            self.folder.mkdir(exist_ok=True)
            path.write_bytes("".join(writer.write(instructions, message, limit, progress)).encode())
        yield path.read_bytes().decode()


def context(sets: Sets, name: str, number: int) -> Context | None:
    """With no reader, which neither answerer calls. None if the question isn't for them."""
    kb, writer = sets.kb(name), RememberedWriter(sets.work / "replies")
    examiner = Examiner(engine(), kb, Request(question="", task="auto"))
    request = examiner.posed(sets.questions(name)[number])[0]
    question = understanding.understand(request, "auto", kb.lexicon(request))
    if question.kind not in AHEAD["careful"] or not (found := engine().search(kb, request)):
        return None
    search = Search(Retriever(kb, request, None), None)
    return Context(request, question, found, search, cast("Reader", None), SILENT, lambda: writer)


def case(sets: Sets, name: str, number: int, answerer: Answerer) -> Case | None:
    given = context(sets, name, number)
    if not (given and (draft := answerer(given)) and draft.reply.text):
        return None
    is_right = marking.is_right(sets.questions(name)[number], draft.reply.text, None)
    return Case(name, draft.fit, dict(draft.features), is_right)


def is_shown(found: Case | None, fits: Sequence[Fit]) -> bool:
    own = (fit for fit in fits if found and fit.answers == found.answers)
    return any(found and f.confidence(found.features) >= f.thresholds["balanced"] for f in own)


def scored(recipe: Recipe, cases: Sequence[Case]) -> list[object]:
    """Each case by a fit that never saw it."""
    own = [each for each in cases if each.answers == recipe.answers]
    judged = [
        (fit.confidence(each.features), each.right)
        for fold in range(_FOLDS)
        for fit in [fitted(recipe, [c for n, c in enumerate(own) if n % _FOLDS != fold])]
        for each in own[fold::_FOLDS]
    ]
    shown = [right for chance, right in judged if chance >= recipe.threshold]
    figures = fmean(c.right for c in own), fmean(shown or [0]), calibration.expected_error(judged)
    return [recipe.answers, len(own), len(shown), *(f"{figure:.2f}" for figure in figures)]


def main() -> None:
    arguments = Sets.parser(__doc__).parse_args()
    sets = Sets(arguments.data, arguments.work, "train")
    asked = [(name, number) for name, count in MATCHED.items() for number in range(count)]
    matched = {each: case(sets, *each, calculation.draft) for each in tqdm(asked, "Matching")}
    cases = list(filter(None, matched.values()))
    fits = [fitted(recipe, cases) for recipe in RECIPES[:2]]
    left = [(s, n) for s, n in asked if n < WRITTEN[s] and not is_shown(matched[s, n], fits)]
    written = (case(sets, *each, written_calculation.draft) for each in tqdm(left, "Writing"))
    cases += filter(None, written)
    header = ["Way", "Figures", "Shown", "Right", "Right, of shown", "Calibration error"]
    print(table(header, [scored(recipe, cases) for recipe in RECIPES]))
    text = json.dumps([asdict(fitted(recipe, cases)) for recipe in RECIPES], indent=2)
    (resources.FOLDER / FILE).write_text(text + "\n")


if __name__ == "__main__":
    main()
