"""Fits confidence for figures from tables, and writes confidence-tables.json.

    python benchmarks/calculations.py DATA [--ways rows query]

Each training question goes straight to its own table, with no retrieval. The chat model is slow, so
it gets only the first questions that matching words leaves open, and is never asked one twice.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from statistics import fmean

from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import ledgers
from citewell import resources
from citewell.core.answerers import written_calculation
from citewell.core.evaluation import calibration, marking
from citewell.core.ingest import batch
from citewell.core.ingest.question_files import Labelled, read_labelled
from citewell.core.language import operations
from citewell.core.models import catalog
from citewell.core.models.protocols import Writer
from citewell.core.progress import SILENT
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.passages import Selection
from citewell.core.tables.catalogue import Catalogue
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.figures import Attempt
from citewell.core.tables.planning import choosing, matching
from citewell.core.tables.planning.describing import Allows, Choice
from citewell.core.tables.statements import written_arithmetic
from citewell.core.trust.confidence import Fit
from sets import Sets, engine, table

MATCHED = {"tables": 1000, "spreadsheets": 1000, ledgers.NAME: 400}
WRITTEN = {"tables": 300, "spreadsheets": 200, ledgers.NAME: 65}
FILE = resources.FOLDER / "confidence-tables.json"
_FOLDS = 5
_FEATURES = [
    ("cells", "left left_elsewhere label tied spread cues several is_cell"),
    ("rows", "loose guessed unused counts distinct results nothing ledger statement"),
    ("query", "agrees ledger surprise"),
    ("query", "agrees ledger"),  # A server gives no probabilities.
    ("arithmetic", "label numbers nothing"),
]
# A wrong figure is worse than none, so a query has to be likelier than other answers do. The
# writer's is the last try, and its confidence seldom reaches the threshold of a matched one.
_THRESHOLDS = {"cells": 0.5, "rows": 0.75, "query": 0.65, "arithmetic": 0.5}


@dataclass(frozen=True)
class Case:
    method: str
    features: dict[str, float]
    is_right: bool


@dataclass(frozen=True)
class Remembered:
    """The default writer's replies, kept in a folder by the hash of their prompts."""

    folder: Path

    def choose(self, message: str, allows: Allows) -> Choice:
        if not (path := self._path("query", message)).exists():
            found = written_calculation.choose(self._writer, SILENT, message, allows)
            path.write_text(json.dumps(astuple(found)))
        return Choice(*json.loads(path.read_text()))

    def write(self, message: str) -> str:
        if not (path := self._path("arithmetic", message)).exists():
            found = written_calculation.write(self._writer, SILENT, "arithmetic", message)
            path.write_text(json.dumps(found))
        return str(json.loads(path.read_text()))

    def _writer(self) -> Writer:
        return engine().loader.writer(catalog.find_writer(None), SILENT)

    def _path(self, job: str, message: str) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        prompt = written_calculation.briefs()[job]["instructions"] + message
        return self.folder / hashlib.sha256(prompt.encode()).hexdigest()


def posed(folder: Path, work: Path) -> Iterator[tuple[Labelled, Dataset, frozenset[str]]]:
    """Give each question with its table, and the words of the prose around that."""
    lines = (folder / "train.jsonl").read_text(encoding="utf-8").splitlines()
    names = [json.loads(line).get("document") for line in lines[: MATCHED[folder.name]]]
    with KnowledgeBase(work / f"{folder.name}-unembedded.citewell", create=True) as kb:
        list(batch.add(kb, sorted({folder / "documents" / name for name in names if name})))
        ids = {name: id_ for id_, name in kb.cells.documents().items()}
        for name, labelled in zip(names, read_labelled(folder / "train.jsonl"), strict=False):
            for data in Catalogue(kb, [ids[name]]).of(ids[name], name)[:1] if name in ids else ():
                passages = kb.passages.each(Selection((ids[name],)))
                prose = (p.text for p in passages if p.id not in data.printed.passage_ids)
                yield labelled, data, frozenset(w for t in prose for w in operations.words(t))


def cases(folder: Path, work: Path, methods: Sequence[str]) -> Iterator[Case]:
    writer = Remembered(work / "replies" / catalog.find_writer(None).name)
    for number, (labelled, data, around) in enumerate(posed(folder, work)):
        question = labelled.question
        attempt: Attempt | None = matching.attempt(data, question, around)
        if attempt and (attempt.unmatched or not (attempt.figure or attempt.is_final)):
            method = written_calculation.method_for(data, question)
            is_arithmetic = method == written_arithmetic.METHOD
            is_wanted = method in methods and is_arithmetic == (folder.name == "tables")
            if not is_wanted or number >= WRITTEN[folder.name]:
                continue
            if method == choosing.METHOD:
                attempt = choosing.attempt(data, question, writer.choose)
            else:
                attempt = written_arithmetic.attempt(data.printed, question, (), writer.write)
        if attempt and (figure := attempt.figure):
            is_right = bool(labelled.answers) and marking.is_right(labelled, figure.text, None)
            features = {**figure.features, "is_cell": float(figure.is_cell)}
            yield Case(attempt.method, features, is_right)


def fitted(method: str, names: Sequence[str], own: Sequence[Case]) -> Fit:
    values = [[case.features[name] for name in names] for case in own]
    scaler = StandardScaler().fit(values)
    model = LogisticRegression(C=0.3).fit(scaler.transform(values), [c.is_right for c in own])
    slopes, odds = model.coef_[0] / scaler.scale_, _THRESHOLDS[method] / (1 - _THRESHOLDS[method])
    lenient, balanced, strict = (round(f * odds / (f * odds + 1), 3) for f in (1 / 3, 1, 3))
    return Fit(
        generator="",
        encoder=None,
        intercept=round((model.intercept_[0] - slopes @ scaler.mean_).item(), 4),
        weights=dict(zip(names, slopes.round(4).tolist(), strict=True)),
        thresholds={"lenient": lenient, "balanced": balanced, "strict": strict},
        answers=method,
    )


def scored(method: str, names: Sequence[str], own: Sequence[Case]) -> list[object]:
    """Judge each case by a fit that never saw it."""
    judged = [
        (fit.confidence(each.features), each.is_right)
        for fold in range(_FOLDS)
        for fit in [fitted(method, names, [c for n, c in enumerate(own) if n % _FOLDS != fold])]
        for each in own[fold::_FOLDS]
    ]
    shown = [is_right for chance, is_right in judged if chance >= _THRESHOLDS[method]]
    figures = (
        fmean(c.is_right for c in own),
        fmean(shown or [0]),
        calibration.expected_error(judged),
    )
    return [method, len(own), len(shown), *(f"{figure:.2f}" for figure in figures)]


def main() -> None:
    parser = Sets.parser(__doc__)
    parser.add_argument("--ways", nargs="+", default=list(_THRESHOLDS), help="the fits to replace")
    arguments = parser.parse_args()
    ledgers.write(arguments.work)
    folders = [(arguments.work if n == ledgers.NAME else arguments.data) / n for n in MATCHED]
    found = [case for each in folders for case in cases(each, arguments.work, arguments.ways)]
    recipes = [
        (method, names.split(), [case for case in found if case.method == method])
        for method, names in _FEATURES
        if method in arguments.ways
    ]
    header = ["Method", "Figures", "Shown", "Right", "Right, of shown", "Calibration error"]
    print(table(header, [scored(*recipe) for recipe in recipes]))
    kept = [fit for fit in json.loads(FILE.read_bytes()) if fit["answers"] not in arguments.ways]
    fits = [*kept, *(asdict(fitted(*recipe)) for recipe in recipes)]
    FILE.write_text(json.dumps(sorted(fits, key=lambda fit: fit["answers"]), indent=2) + "\n")


if __name__ == "__main__":
    main()
