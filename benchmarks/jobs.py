"""Trains the classifiers that tell a question's job, writes jobs.json, and scores them.

    python benchmarks/jobs.py DATA

They learn from the model-written questions in jobs.toml and everyday.jsonl, and from the training
questions of sets that hold one kind. They are scored on sets' first hundred, which they never saw.
"""

import json
import random
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from citewell import resources
from citewell.core.understanding import jobs
from sets import Sets, table

FILLINGS, HELD_OUT = 16, 100
OPENING_SHARE, BORROWED_SHARE, POINTING_SHARE = 0.15, 0.5, 0.15
ONE_KIND = {
    "nq": ("fact", 900), "squad2": ("fact", 400), "tables": ("fact", 200),
    "spreadsheets": ("fact", 200), "yesno": ("yes_no", 500),
    "contracts": ("yes_no", 60), "multihop": ("parts", 50),
}  # fmt: skip
NOT_FACTS = ("reason", "list")
PROSE = ("fact", "reason", "topic", "list", "authors")
# The jobs that suit each kind of question in the sets. Careful reads all of PROSE alike.
SUITS = {
    "fact": ("fact", "authors"), "yes-no": ("yes_no",), "why": ("reason",),
    "how": ("topic", "reason"), "topic": ("topic", "reason"), "list": ("list",),
    "compare": ("comparison",), "summary": ("summary",), "documents": ("documents",),
    "multi": ("parts",), "bridge": ("parts",),
}  # fmt: skip
_MOST_BORROWED = {"thing": 7, "do": 8, "doc": 5, "plural": 6, "bare": 3}  # Words.
_SMALLEST_WEIGHT = 0.15


@dataclass(frozen=True)
class Example:
    marked: str  # With its subjects in square brackets.
    job: Any
    is_follow_up: bool = False
    has_marks: bool = False

    @property
    def text(self) -> str:
        return re.sub(r"[\[\]]", "", self.marked)

    def marks(self) -> list[bool]:
        parts = re.split(r"[\[\]]", self.marked)
        inside = [bool(n % 2) for n, part in enumerate(parts) for _ in part]
        return [inside[token.start()] for token in jobs.tokens(self.text)]


def written(real: Sequence[Example]) -> Iterator[Example]:
    """Things are often named by the last words of a real question. Otherwise the classifier would
    learn that whatever it hasn't met is a fact."""
    file, chance = tomllib.loads(Path(__file__).with_suffix(".toml").read_text()), random.Random(0)

    def lines(text: str) -> list[str]:
        return [each.strip() for each in re.split(r"[|\n]", text.strip())]

    asks = [each.text.rstrip("?. ") for each in real if each.text.lower().startswith(("wh", "how"))]

    def filler(name: str) -> str:
        if name == "ask":
            return chance.choice(asks)
        own = chance.choice(lines(file["fillers"][name]))
        if name in _MOST_BORROWED and chance.random() < BORROWED_SHARE:
            words = chance.choice(real).text.rstrip("?. ").split()[3:]
            ending = " ".join(words[-chance.randint(1, _MOST_BORROWED[name]) :])
            return f"{own.split()[0]} {ending}" if name == "do" else ending or own
        return own

    for group in ("questions", "follow_ups"):
        for job, frames in file[group].items():
            for frame in lines(frames) * FILLINGS:
                points = " {thing}" in frame and chance.random() < POINTING_SHARE
                own = frame.replace("{thing}", "{pointer}", 1) if points else frame
                text = re.sub(r"{(\w+)}", lambda slot: filler(slot[1]), own)
                opening = f"{filler('opening')} " if chance.random() < OPENING_SHARE else ""
                yield Example(opening + text, job, points or group == "follow_ups", has_marks=True)


def rows(path: Path) -> list[Any]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def borrowed(data: Path) -> Iterator[Example]:
    for name, (job, count) in ONE_KIND.items():
        path = data / name / "train.jsonl"
        own = rows(path) if path.exists() else rows(path.with_stem("questions"))[HELD_OUT:]
        yield from (Example(row["question"], job) for row in own[:count])
    for row in rows(Path(__file__).with_name("everyday.jsonl")):
        if row["kind"] in SUITS and row["kind"] not in ("how", "topic"):  # Those have two jobs.
            yield from [Example(row["question"], SUITS[row["kind"]][0])] * 3


def trained(cases: Sequence[tuple[Iterable[str], str]], strength: float) -> dict[str, Any]:
    """Features too rare or too weak to matter are left out, which keeps the file small."""
    counter = CountVectorizer(analyzer=list, binary=True, min_df=6)
    features = counter.fit_transform([list(each) for each, _ in cases])
    model = LogisticRegression(C=strength, max_iter=500).fit(features, [y for _, y in cases])
    weights = np.column_stack([model.intercept_, model.coef_]).T
    if len(model.classes_) == 2:
        weights = np.column_stack([np.zeros(len(weights)), weights])
    named = zip(["", *counter.get_feature_names_out()], weights.round(2).tolist(), strict=True)
    kept = {name: row for name, row in named if not name or np.abs(row).max() >= _SMALLEST_WEIGHT}
    return {"labels": model.classes_.tolist(), "weights": kept}


def train(data: Path) -> None:
    real, said = list(borrowed(data)), {True: "yes", False: "no"}
    examples = list(written([each for each in real if each.job == "fact"]))
    # A set of facts has some whys and lists too. Those that the written questions contradict go.
    first = jobs.Classifier(
        **trained([(jobs.question_features(e.text), e.job) for e in examples], 2)
    )
    for each in real:
        if each.job != "fact" or first.best(jobs.question_features(each.text)) not in NOT_FACTS:
            examples.append(each)
    words = [
        (jobs.word_features(jobs.plain_words(each.text), marks[:at], each.job), said[mark])
        for each in examples
        if each.has_marks and each.job in jobs.WITH_SUBJECTS
        for marks in [each.marks()]
        for at, mark in enumerate(marks)
    ]
    follow_ups = [(jobs.question_features(e.text), said[e.is_follow_up]) for e in examples]
    classifiers = {
        "job": trained([(jobs.question_features(e.text), e.job) for e in examples], 2.0),
        "follow_up": trained(follow_ups, 2.0),
        "subject": trained(words, 5.0),
    }
    text = json.dumps(classifiers, ensure_ascii=False, separators=(",", ":"))
    (resources.FOLDER / jobs.FILE).write_text(text.replace('],"', '],\n"') + "\n", "utf-8")


def score(data: Path) -> str:
    found = []
    for name, kind in (("realwork", ""), ("everyday", ""), ("nq", "fact"), ("yesno", "yes-no")):
        own = rows(data / name / "questions.jsonl")[:HELD_OUT]
        pairs = [(jobs.job_of(r["question"]), SUITS.get(kind or r["kind"], ())) for r in own]
        pairs = [pair for pair in pairs if pair[1]]
        exact = sum(job in suits for job, suits in pairs)
        alike = sum(job in suits or {job, suits[0]} <= {*PROSE} for job, suits in pairs)
        found.append([name, len(pairs), exact, alike])
    return table(["Set", "Questions", "Right job for Quick", "Right job for Careful"], found)


if __name__ == "__main__":
    given = Sets.parser(__doc__).parse_args()
    train(given.data)
    print(score(given.data))
