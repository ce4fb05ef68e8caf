"""Trains on each set's training pairs, and scores the result on its evaluation questions.

    python benchmarks/training.py DATA [EXPERIMENT...]

It prints the tables of docs/training.md. The sleepqa training is timed, so run nothing beside it.
"""

import json
import math
import subprocess
from dataclasses import dataclass
from statistics import fmean, stdev

from citewell.core.evaluation import scores
from citewell.core.evaluation.outcomes import Examiner
from citewell.core.models import trained
from citewell.core.records.questions import Decoding, Request, Retrieval
from citewell.core.system.paths import module_command
from sets import Row, Sets, engine, table

# The retriever still ranks 50 passages: k only shortens the scoring before and after.
RETRIEVER_ONLY = ("--freeze", "generator", "--retrieval", "dense", "-k", "1")
TRAININGS = {
    "sleepqa": ("sleepqa", "--max-minutes", "30"),
    "fever-small": ("fever-small", "--task", "check", "--epochs", "1"),
    "clapnq": ("clapnq", "--task", "explain", "--max-minutes", "15"),
    "retriever-sequence": ("sleepqa", *RETRIEVER_ONLY),
    "retriever-token": ("sleepqa", *RETRIEVER_ONLY, "--variant", "token"),
}


@dataclass(frozen=True)
class Trial:
    """One way of asking, as a task for `Sets.run`."""

    tag: str
    request: Request
    answerable_only: bool = False
    without_evidence: bool = False

    @property
    def __name__(self) -> str:
        return self.tag

    def __call__(self, sets: Sets, name: str, number: int) -> Row:
        questions = [q for q in sets.questions(name) if q.answers or not self.answerable_only]
        examiner = Examiner(engine(), sets.kb(name), self.request, self.without_evidence)
        outcome = examiner.ask(questions[number])
        text, answers = outcome.answer.text or "", outcome.labelled.answers or ("",)
        return {
            "em": scores.exact_match(text, answers),
            "f1": scores.f1(text, answers),
            "rouge_l": scores.rouge_l(text, answers),
            "right": outcome.is_guess_right,
            "gold": scores.cites_gold(outcome),
            "answered": not outcome.is_declined,
            "confidence": outcome.answer.confidence,
        }


def model(sets: Sets, key: str) -> str:
    """Trains it, unless that has been done."""
    out, (name, *flags) = sets.work / "models" / key, TRAININGS[key]
    if not trained.is_finished(out):
        pairs, kb = sets.data / name / "train.jsonl", sets.kb(name).path
        arguments = ["train", str(pairs), f"--out={out}", f"--kb={kb}", *flags]
        subprocess.run([*module_command("citewell.app"), *arguments], check=True)
    report = json.loads((out / "report.json").read_bytes())
    print(f"{key}: {report['steps']} steps, {report['minutes']} minutes")
    return str(out)


def paired(title: str, before: list[Row], after: list[Row], field: str) -> list[object]:
    old, new = ([float(row[field]) for row in rows] for rows in (before, after))
    return [title, len(new), f"{fmean(old):.3f}", f"{fmean(new):.3f}", gain(old, new)]


def gain(old: list[float], new: list[float]) -> str:
    """With a 95% interval, from each question's own difference."""
    gaps = [b - a for a, b in zip(old, new, strict=True)]
    return f"{fmean(gaps):+.3f} ± {1.96 * stdev(gaps) / math.sqrt(len(gaps)):.3f}"


def both(sets: Sets, name: str, count: int, tag: str, **settings: object) -> list[list[Row]]:
    """The same questions, put to the default model and to the one trained on this set."""
    flags = {key: bool(settings.pop(key, 0)) for key in ("answerable_only", "without_evidence")}
    trials = (
        Trial(f"{tag}-{when}", Request(question="", model=each, **settings), **flags)  # type: ignore[arg-type]
        for when, each in (("before", None), ("after", model(sets, name)))
    )
    return [sets.run(trial, name, count) for trial in trials]


def sleepqa(sets: Sets) -> list[list[object]]:
    asked = both(sets, "sleepqa", 200, "answer")
    bereft = both(sets, "sleepqa", 40, "bereft", without_evidence=True)
    fields = {"exact match": "em", "F1": "f1", "citation accuracy": "gold", "answered": "answered"}
    return [
        *(paired(f"sleepqa, {title}", asked[0], asked[1], f) for title, f in fields.items()),
        paired("sleepqa, answered with the evidence removed", bereft[0], bereft[1], "answered"),
    ]


def fever(sets: Sets) -> list[list[object]]:
    before, after = both(sets, "fever-small", 250, "check", task="check")
    return [paired("fever-small, three-way accuracy", before, after, "right")]


def clapnq(sets: Sets) -> list[list[object]]:
    settings = {"task": "explain", "decoding": Decoding.FAST, "answerable_only": True}
    before, after = both(sets, "clapnq", 30, "explain", **settings)
    return [paired("clapnq, explain's ROUGE-L", before, after, "rouge_l")]


def ablation(sets: Sets) -> list[list[object]]:
    """Prints its own table, of recall on every evaluation question."""
    retrievers: dict[str, tuple[Retrieval, str | None]] = {
        "Keyword": ("keyword", None),
        "Dense, frozen": ("dense", None),
        "Dense, learned by RAG-Sequence": ("dense", model(sets, "retriever-sequence")),
        "Dense, learned by RAG-Token": ("dense", model(sets, "retriever-token")),
        "Dense, learned with the generator": ("dense", model(sets, "sleepqa")),
        "Hybrid, frozen": ("hybrid", None),
        "Hybrid, learned with the generator": ("hybrid", model(sets, "sleepqa")),
    }
    hits = {title: recall(sets, *retriever) for title, retriever in retrievers.items()}
    rows = [
        [title, f"{fmean(top):.3f}", f"{fmean(five):.3f}", gain(hits["Dense, frozen"][1], five)]
        for title, (top, five) in hits.items()
    ]
    print(table(["Retriever", "Recall@1", "Recall@5", "Recall@5 less frozen dense"], rows))
    return []


def recall(sets: Sets, retrieval: Retrieval, name: str | None) -> tuple[list[float], list[float]]:
    """For each question, whether a gold passage comes first, and whether among five."""
    marks = []
    for labelled in sets.questions("sleepqa"):
        request = Request(question=labelled.question, retrieval=retrieval, model=name)
        found = engine().search(sets.kb("sleepqa"), request)
        marks.append([each.passage.source.source_id in labelled.gold for each in found])
    return [any(each[:1]) for each in marks], [any(each) for each in marks]


def main() -> None:
    experiments = {each.__name__: each for each in (sleepqa, fever, clapnq, ablation)}
    parser = Sets.parser(__doc__)
    parser.add_argument("names", nargs="*", metavar="EXPERIMENT", help=", ".join(experiments))
    arguments = parser.parse_args()
    sets = Sets(arguments.data, arguments.work)
    rows = [row for name in arguments.names or experiments for row in experiments[name](sets)]
    print(table(["Measure", "Questions", "Before", "After", "Gain"], rows))


if __name__ == "__main__":
    main()
