"""Trains the classifiers that tell a question's job, writes their weights, and scores them.

    python benchmarks/jobs.py DATA [--only jobs|collection]

They learn from the model-written questions in jobs.toml, collection_jobs.toml, everyday.jsonl and
workplace.jsonl, from the training questions of sets that hold one kind, and from realwork's after
its first hundred. They are scored on sets' first hundred, which they never saw.
"""

import json
import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from citewell import resources
from citewell.core.language import periods
from citewell.core.understanding import errands, jobs
from sets import Sets, table

FILLINGS, HELD_OUT = 16, 100
OPENING_SHARE, BORROWED_SHARE, POINTING_SHARE = 0.15, 0.5, 0.15
ONE_KIND = {
    "nq": ("fact", 1200), "squad2": ("fact", 1000), "tables": ("fact", 200),
    "spreadsheets": ("fact", 200), "yesno": ("yes_no", 500),
    "contracts": ("yes_no", 60), "multihop": ("parts", 50),
}  # fmt: skip
SCORED = {"realwork": "", "everyday": "", "nq": "fact", "squad2": "fact", "yesno": "yes-no"}
WRITTEN = ("everyday.jsonl", "workplace.jsonl")
NOT_FACTS = ("reason", "list")
PROSE = ("fact", "reason", "topic", "list", "authors")
# The jobs that suit each kind of question in the sets. Careful reads all of PROSE alike.
SUITS = {
    "fact": ("fact", "authors"), "yes-no": ("yes_no",), "why": ("reason",),
    "how": ("topic", "reason"), "topic": ("topic", "reason"), "list": ("list",),
    "compare": ("comparison",), "summary": ("summary",), "documents": ("documents",),
    "multi": ("parts",), "bridge": ("parts",),
}  # fmt: skip
_VERBS = {"do": 8, "task": 6, "done": 4}
_MOST_BORROWED = {"thing": 7, "doc": 5, "plural": 6, "bare": 3, "verb": 1, "column": 2} | _VERBS
_SMALLEST_WEIGHT = 0.15
_MARK = re.compile(r"(<|\[(?:tag:|from:)?|[\]>])")
_SLOTS = {"<": "documents", "[": "subject", "[tag:": "tag", "[from:": "from"}
# Such a question is an errand if many like documents each give a figure, which only the data shows.
_MAY_BE_A_TOTAL = re.compile(r"\b(?:pay for|total|average|highest)\b")


@dataclass(frozen=True)
class Example:
    marked: str  # With its slots in brackets, if it `has_marks`.
    job: Any
    is_follow_up: bool = False
    has_marks: bool = False

    @property
    def text(self) -> str:
        return _MARK.sub("", self.marked)

    def marks(self) -> list[str]:
        """Name the slot that each token stands in."""
        parts = _MARK.split(self.marked)
        slots = ["", *(_SLOTS.get(mark, "") for mark in parts[1::2])]
        inside = [slot for slot, part in zip(slots, parts[::2], strict=True) for _ in part]
        return [inside[token.start()] for token in jobs.tokens(self.text)]


class Frames:
    """Fills in the written questions.

    Things are often named by the last words of a real question. Otherwise a classifier would learn
    that whatever it hasn't met is a fact.
    """

    def __init__(self, real: Sequence[Example], statements: Sequence[str]) -> None:
        self.ordinary, self.collection = (
            tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))
            for name in ("jobs.toml", "collection_jobs.toml")
        )
        lists = self.ordinary["fillers"] | self.collection["fillers"]
        self._fillers = {name: _parts(text) for name, text in lists.items()}
        self._real = [each.text.rstrip("?. ") for each in real if each.job == "fact"]
        self._fillers["ask"] = [e for e in self._real if e.lower().startswith(("wh", "how"))]
        self._fillers["statement"] = [_MARK.sub("", each) for each in statements]
        self._chance = random.Random(0)

    def examples(
        self, group: Mapping[str, str], *, may_point: bool = False, is_follow_up: bool = False
    ) -> Iterator[Example]:
        for job, frames in group.items():
            for frame in _parts(frames) * FILLINGS:
                points = may_point and " {thing}" in frame and self._happens(POINTING_SHARE)
                own = frame.replace("{thing}", "{pointer}", 1) if points else frame
                opening = "{opening} " * self._happens(OPENING_SHARE)
                yield Example(self.filled(opening + own), job, points or is_follow_up, True)

    def filled(self, frame: str) -> str:
        return re.sub(r"{(\w+)}", lambda slot: self._filler(slot[1]), frame)

    def _filler(self, name: str) -> str:
        own = self._chance.choice(self._fillers[name])
        own = own if name in ("ask", "statement") else self.filled(own)
        if name in _MOST_BORROWED and self._happens(BORROWED_SHARE):
            words = self._chance.choice(self._real).split()[3:]
            ending = " ".join(words[-self._chance.randint(1, _MOST_BORROWED[name]) :])
            return f"{own.split()[0]} {ending}" if name in _VERBS else ending or own
        return own

    def _happens(self, share: float) -> bool:
        return self._chance.random() < share


def _parts(text: str) -> list[str]:
    return [each.strip() for each in re.split(r"[|\n]", text.strip())]


def rows(path: Path) -> list[Any]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def borrowed(data: Path) -> Iterator[Example]:
    for name, (job, count) in ONE_KIND.items():
        path = data / name / "train.jsonl"
        own = rows(path) if path.exists() else rows(path.with_stem("questions"))[HELD_OUT:]
        yield from (Example(row["question"], job) for row in own[:count])
    own = [row for name in WRITTEN for row in rows(Path(__file__).with_name(name))]
    for row in (*own, *rows(data / "realwork" / "questions.jsonl")[HELD_OUT:]):
        if row["kind"] in SUITS and row["kind"] != "topic":  # That has two jobs.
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


def ordinary_examples(frames: Frames, real: Sequence[Example]) -> list[Example]:
    examples = [
        *frames.examples(frames.ordinary["questions"], may_point=True),
        *frames.examples(frames.ordinary["follow_ups"], may_point=True, is_follow_up=True),
    ]
    # A set of facts has some whys and lists too. Those that the written questions contradict go.
    first = jobs.Classifier(**trained(_by_job(examples[::3]), 2))
    return examples + [
        each
        for each in real
        if each.job != "fact" or first.best(jobs.question_features(each.text)) not in NOT_FACTS
    ]


def choice_examples(frames: Frames, real: Sequence[Example]) -> list[Example]:
    """A real question that has "or", and was answered yes or no, offered no choice."""
    plain = (e.text for e in real if e.job == "yes_no" and "or" in jobs.plain_words(e.text))
    return [*frames.examples(frames.ordinary["choices"]), *(Example(e, "no") for e in plain)]


def open_examples(frames: Frames, others: Sequence[Example]) -> list[Example]:
    """A question of yes or no isn't open, whatever question word it has."""
    closed = (e.text for e in others if e.job == "yes_no" and jobs.has_a_question_word(e.text))
    return [*frames.examples(frames.ordinary["open"]), *(Example(e, "no") for e in closed)]


def train_jobs(
    examples: Sequence[Example], choices: Sequence[Example], openings: Sequence[Example]
) -> None:
    said = {True: "yes", False: "no"}
    words = [
        (jobs.word_features(plain, marks[:at], each.job), said[mark])
        for each in examples
        if each.has_marks and each.job in jobs.WITH_SUBJECTS
        for plain, marks in [(jobs.plain_words(each.text), list(map(bool, each.marks())))]
        for at, mark in enumerate(marks)
    ]
    follow_ups = [(jobs.question_features(e.text), said[e.is_follow_up]) for e in examples]
    classifiers = {
        "job": trained(_by_job(examples), 2.0),
        "follow_up": trained(follow_ups, 2.0),
        "subject": trained(words, 5.0),
        "choice": trained(_by_job(choices), 2.0),
        "open": trained(_by_job(openings), 2.0),
    }
    _write(jobs.FILE, classifiers)


def train_errands(frames: Frames, ordinary: Sequence[Example]) -> None:
    examples = list(frames.examples(frames.collection["questions"]))
    others = [each for each in ordinary if not _MAY_BE_A_TOTAL.search(each.text)]
    others = [each for n, each in enumerate(others) if n % 2 or not each.has_marks]
    words, usual = list[tuple[Iterable[str], str]](), defaultdict[str, set[str]](set)
    for each in (each for each in examples if each.job != errands.ORDINARY):
        plain, marks = jobs.plain_words(each.text), each.marks()
        words += (
            (errands.slot_features(plain, marks[:n], each.job), m) for n, m in enumerate(marks)
        )
        usual[each.job].update(periods.words_without_times(" ".join(_MARK.split(each.marked)[::4])))
    sentences = [
        (errands.sentence_features(frames.filled(frame)), sort)
        for sort, own in frames.collection["sentences"].items()
        for frame in _parts(own) * FILLINGS
    ]
    cases = [(errands.job_features(each.text), each.job) for each in examples]
    cases += ((errands.job_features(each.text), errands.ORDINARY) for each in others)
    stored = {
        "job": trained(cases, 3.0),
        "slot": trained(words, 3.0),
        "sentence": trained(sentences, 2.0),
        "usual": {job: sorted(own) for job, own in usual.items()},
    }
    _write(errands.FILE, stored)


def _by_job(examples: Iterable[Example]) -> list[tuple[Iterable[str], str]]:
    return [(jobs.question_features(each.text), each.job) for each in examples]


def _write(name: str, stored: Mapping[str, Any]) -> None:
    text = json.dumps(stored, ensure_ascii=False, separators=(",", ":"))
    text = re.sub(r"(?<=[\[,])-?0\.0(?=[,\]])", "0", text).replace('],"', '],\n"')
    (resources.FOLDER / name).write_text(text + "\n", "utf-8")


def score(data: Path) -> str:
    """An errand that finds nothing exact gives way, so trying one in vain costs no answer."""
    found = []
    for name, kind in SCORED.items():
        own = rows(data / name / "questions.jsonl")[:HELD_OUT]
        pairs = [(r["question"], SUITS.get(kind or r["kind"], ())) for r in own]
        chosen = [(jobs.job_of(question), suits) for question, suits in pairs if suits]
        exact = sum(job in suits for job, suits in chosen)
        alike = sum(job in suits or {job, suits[0]} <= {*PROSE} for job, suits in chosen)
        tried = sum(bool(errands.errand_of(question)[0]) for question, suits in pairs if suits)
        found.append([name, len(chosen), exact, alike, tried])
    titles = ["Right job for Quick", "Right job for Careful", "Tried first as a collection job"]
    return table(["Set", "Questions", *titles], found)


def main() -> None:
    parser = Sets.parser(__doc__)
    parser.add_argument("--only", choices=["jobs", "collection"])
    given = parser.parse_args()
    real = list(borrowed(given.data))
    claims = [row["question"] for row in rows(given.data / "fever-small" / "train.jsonl")]
    frames = Frames(real, claims)
    examples = ordinary_examples(frames, real)
    if given.only != "collection":
        choices = choice_examples(Frames(real, claims), real)
        train_jobs(examples, choices, open_examples(Frames(real, claims), examples))
    if given.only != "jobs":
        train_errands(frames, examples)
    print(score(given.data))


if __name__ == "__main__":
    main()
