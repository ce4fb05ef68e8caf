"""Reruns the paper's experiments on small public sets, and writes docs/experiments.md.

    python benchmarks/experiments.py DATA

It takes from half an hour to an hour and a half on two cores, and carries on where it stopped.
"""

from collections.abc import Iterable, Iterator
from statistics import fmean, stdev
from typing import Any

from matplotlib.figure import Figure

import trials
from citewell.core.evaluation import calibration
from citewell.core.records.questions import Decoding
from sets import ROOT, Row, Sets, table

SUBJECTS = ("nq", "sleepqa")
THOROUGH = Decoding.THOROUGH.value
BASELINES = ("Top passage only", "All passages in one prompt")
# How many of each set's first evaluation questions a trial gets.
ANSWERS, REMOVED, ELSEWHERE, UNANSWERABLE, RETRIEVAL, DEPTHS = 200, 100, 20, 20, 200, 10
CHECKS = {
    "fm2": 200,
    "fever-symmetric-original": 80,
    "fever-symmetric-edited": 80,
    "fever-small": 60,
}
EXPLAIN, QUIZ = 20, 8

INTRODUCTION = """# Experiments

This page repeats the comparisons of Lewis et al. (2020) on small public sets, with Quick's reader.
[The method](method.md) explains RAG-Sequence, RAG-Token, and Thorough and Fast decoding. For what
people get by default, see [the exam](benchmarks.md#the-exam) instead.

These scores [can't be compared with the paper's](benchmarks.md#data), so look at which way comes
out ahead. Each table uses a set's first evaluation questions, and none of them was used to choose
anything. `python benchmarks/experiments.py DATA` writes the page.

| Measure | Meaning |
|---|---|
| Exact match | The share of answers that are a right one, word for word |
| F1, ROUGE-L | How many words an answer shares with a right one. ROUGE-L also counts their order |
| Citation accuracy | How often the answer leans most on a passage that holds the right one |
| Recall@k | How often such a passage is among the first k retrieved |
| Expected calibration error | How far confidence is, on average, from the share that is right |
| ± | A 95% interval by the normal approximation. It is too narrow for few cases near 0 or 1 |"""


def interval(values: Iterable[float]) -> tuple[float, float]:
    listed = list(map(float, values))
    return fmean(listed), 1.96 * stdev(listed) / len(listed) ** 0.5


def cell(values: Iterable[float]) -> str:
    return "{:.3f} ± {:.3f}".format(*interval(values))


def answers(sets: Sets) -> Iterator[str]:
    yield (
        f"## Answers\n\n{ANSWERS} questions of each set, with no option of declining. The first "
        "three rows are the paper's method. Closed book is the reader with no passages at all. The "
        "last two rows are differences on the same questions."
    )
    for name in SUBJECTS:
        rows = sets.run(trials.answers, name, ANSWERS)
        body = [
            [
                method,
                *(
                    cell(r[method][key] for r in rows) if key in first else ""
                    for key in ("em", "f1", "gold")
                ),
            ]
            for method, first in rows[0].items()
        ]
        body += [
            [
                f"Thorough less {other.lower()}",
                *(cell(r[THOROUGH][key] - r[other][key] for r in rows) for key in ("em", "f1")),
                "",
            ]
            for other in BASELINES
        ]
        yield table([name, "Exact match", "F1", "Citation accuracy"], body)
        read = fmean(r[THOROUGH]["read"] for r in rows)
        yield f"Thorough read {read:.1f} of the five passages on average."
    yield (
        f"The extractive reader is {trials.EXTRACTIVE_READER}, on the top passage. A single prompt "
        "of over 1,024 tokens is read in windows, like any long passage."
    )


def not_found(sets: Sets) -> Iterator[str]:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    curve, diagram = figure.subplots(1, 2)
    columns = []
    for name in SUBJECTS:
        asked = [row[THOROUGH] for row in sets.run(trials.answers, name, ANSWERS)]
        removed = sets.run(trials.removed, name, REMOVED)
        groups = asked, removed, sets.run(trials.elsewhere, name, ELSEWHERE)
        judged, both = (
            [(r["confidence"], r["right"]) for r in group if r["confidence"] is not None]
            for group in (asked, asked + removed)
        )
        columns.append(
            [
                *(cell(row["answered"] for row in group) for group in groups),
                cell(row["right"] for row in asked),
                cell(row["right"] for row in asked if row["answered"]),
                *(f"{calibration.expected_error(each):.3f}" for each in (judged, both)),
            ]
        )
        curve.plot(*zip(*calibration.accuracy_by_share(judged), strict=True), label=name)
        bins = calibration.reliability(both)
        diagram.plot([b.confidence for b in bins], [b.accuracy for b in bins], "o-")
    names = [
        f"Answered, of {ANSWERS} questions",
        f"Answered, of {REMOVED} with their answer-bearing passages removed",
        f"Answered, of {ELSEWHERE} put to the other set's corpus",
        "Right, of all best guesses",
        "Right, of those answered",
        "Expected calibration error",
        "The same, counting those with passages removed too",
    ]
    diagram.plot([0, 1], [0, 1], ":", color="grey")
    curve.set(xlabel="Share answered, most confident first", ylabel="Share right", ylim=(0.5, 1.02))
    diagram.set(xlabel="Confidence", ylabel="Share right")
    curve.legend()
    unanswerable = (r["answered"] for r in sets.run(trials.unanswerable, "clapnq", UNANSWERABLE))
    yield '## Not found\n\nWith the balanced strictness. "Right" means an F1 of at least 0.5.'
    yield table(["", *SUBJECTS], list(zip(names, *columns, strict=True)))
    yield (
        f"Of {UNANSWERABLE} unanswerable clapnq questions, each with a passage on its very topic, "
        f"{cell(unanswerable)} get an answer."
    )
    yield _saved(
        figure, "confidence", "Accuracy against the share answered, and against confidence"
    )


def retrieval(sets: Sets) -> Iterator[str]:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    recalls, scores = figure.subplots(1, 2)
    body = []
    for name, style in zip(SUBJECTS, ("-", "--"), strict=True):
        ranks, rows = (
            sets.run(trials.retrieval, name, RETRIEVAL),
            sets.run(trials.depths, name, DEPTHS),
        )
        for number, mode in enumerate(trials.MODES):
            found = {k: [row[mode] <= k for row in ranks] for k in trials.DEPTHS}
            f1 = cell(row[mode if mode in row else "5"]["f1"] for row in rows)
            body.append([name, mode, *(cell(found[k]) for k in (1, 5, 20)), f1])
            _plot(recalls, found, f"{name}, {mode}", f"C{number}{style}")
        _plot(
            scores, {k: [r[str(k)]["f1"] for r in rows] for k in trials.DEPTHS}, name, f"C2{style}"
        )
    recalls.set(ylabel="Recall@k")
    scores.set(ylabel="F1, hybrid retrieval")
    yield f"## Retrieval and k\n\nRecall is on {RETRIEVAL} questions, and F1 on only {DEPTHS}."
    yield table(["Set", "Retrieval", "Recall@1", "Recall@5", "Recall@20", "F1 at k = 5"], body)
    yield _saved(figure, "depths", "Recall and F1 as k goes from 1 to 20")


def checking(sets: Sets) -> Iterator[str]:
    body = []
    for name, count in CHECKS.items():
        rows, labels = sets.run(trials.check, name, count), 3 if name == "fever-small" else 2
        cells = (
            cell(r[key] for r in rows) if key in rows[0] else "" for key in ("matching", "other")
        )
        body.append([name, count, labels, *cells])
    yield (
        "## Checking claims, and swapping the documents\n\nThe two fever-symmetric corpora say "
        "opposite things. So a model that follows its documents, and not its memory, should get "
        "most claims wrong with the other corpus. The variants give the same labels."
    )
    yield table(["Set", "Claims", "Labels", "Accuracy", "With the other corpus"], body)


def generating(sets: Sets) -> Iterator[str]:
    rows = sets.run(trials.explain, "clapnq", EXPLAIN)
    yield f"## Explaining\n\n{EXPLAIN} answerable clapnq questions."
    yield table(["", "ROUGE-L"], [[method, cell(r[method] for r in rows)] for method in rows[0]])
    rows = sets.run(trials.quiz, "nq", QUIZ)
    yield (
        f"## Quiz questions\n\nThe topics are the first {QUIZ} nq answers that are names. Each "
        "question is asked of the whole knowledge base, to see whether it gives the topic back."
    )
    body = []
    for method in rows[0]:
        made: list[Row] = [row[method] for row in rows if not row[method]["declined"]]
        trips = [trip for each in made for trip in each["trips"]]
        body.append([method, len(made), len(trips), cell(trips)])
    yield table(["", "Topics with a question", "Questions", "Give the topic back"], body)


def _plot(axes: Any, by_depth: dict[int, list[Any]], label: str, style: str) -> None:
    means, margins = zip(*map(interval, by_depth.values()), strict=True)
    axes.errorbar(list(by_depth), means, margins, fmt=style, label=label, capsize=2, elinewidth=0.6)
    axes.set(xlabel="k", xscale="log", xticks=list(by_depth), xticklabels=list(by_depth))
    axes.legend(fontsize="small")


def _saved(figure: Figure, name: str, caption: str) -> str:
    figure.savefig(ROOT / "docs" / "images" / f"{name}.png", dpi=100)
    return f"![{caption}](images/{name}.png)"


def main() -> None:
    parser = Sets.parser(__doc__)
    parser.add_argument("--train", action="store_true", help="print the answers on train.jsonl")
    arguments = parser.parse_args()
    sets = Sets(arguments.data, arguments.work, "train" if arguments.train else "questions")
    if arguments.train:
        print(*answers(sets), sep="\n\n")
        return
    sections = (answers, not_found, checking, generating, retrieval)
    page = "\n\n".join([INTRODUCTION, *(part for section in sections for part in section(sets))])
    (ROOT / "docs" / "experiments.md").write_text(page + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
