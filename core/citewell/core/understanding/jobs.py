"""Telling what a question calls for, with small linear classifiers.

One chooses its job, one says whether it leans on the turn before, and one marks its subjects. Two
more take a second look at what seems to ask for yes or no.
benchmarks/jobs.py trains them, and writes their weights to resources/jobs.json.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from typing import cast

from citewell import resources
from citewell.core.language import topics
from citewell.core.records.plans import Job
from citewell.core.records.questions import ReaderJob, TaskChoice

FILE = "jobs.json"
WITH_SUBJECTS: tuple[Job, ...] = ("comparison", "parts", "summary", "documents", "authors")

_TOKEN = re.compile(r"\w+(?:['’.;-]\w+)*|[,.?!:;&]|(?<= )-(?= )")
_SET_BY_TASK: dict[TaskChoice, ReaderJob] = {
    "explain": "explain",
    "question": "quiz",
    "check": "claim",
}
_NEARLY = 4.0  # In log odds.
_LONG = 9  # Words. Longer questions all count as the same length.


@dataclass(frozen=True)
class Classifier:
    labels: Sequence[str]
    weights: Mapping[str, Sequence[float]]  # For each feature, what it adds to each label's score.

    def scores(self, features: Iterable[str]) -> list[float]:
        rows = (self.weights[each] for each in sorted({"", *features}) if each in self.weights)
        return [sum(column) for column in zip(*rows, strict=True)]

    def best(self, features: Iterable[str]) -> str:
        scores = self.scores(features)
        return self.labels[scores.index(max(scores))]


def job_of(question: str, task: TaskChoice = "auto") -> Job:
    """Choose a question's job. Only the tasks `auto` and `answer` leave it to the classifier."""
    if task != "auto":
        return reading_for(question, task)
    job = cast(Job, _classifiers()["job"].best(question_features(question)))
    if job != "yes_no":
        return job
    if _offers_a_choice(question):
        return "fact"
    return "topic" if _is_open(question) else job


def has_a_question_word(question: str) -> bool:
    return any(map(topics.WH.fullmatch, plain_words(question)))


def _is_open(question: str) -> bool:
    """Whether its question word does the asking.

    It does in "the tap is leaking what do I do", and doesn't in "can I choose what I do".
    """
    return has_a_question_word(question) and _says_yes("open", question)


def _offers_a_choice(question: str) -> bool:
    """Whether it asks which. "Is it gas or electric?" does, and "Can I smoke or vape?" doesn't."""
    return "or" in plain_words(question) and _says_yes("choice", question)


def _says_yes(classifier: str, question: str) -> bool:
    return _classifiers()[classifier].best(question_features(question)) == "yes"


def may_take_two_steps(question: str) -> bool:
    """Whether it is nearly as like a question of two parts as it is like one of fact."""
    classifier = _classifiers()["job"]
    scores = dict(
        zip(classifier.labels, classifier.scores(question_features(question)), strict=True)
    )
    return scores["fact"] - scores["parts"] < _NEARLY


def reading_for(question: str, task: TaskChoice) -> ReaderJob:
    """Choose which of its prompts the small reader is given."""
    return _SET_BY_TASK.get(task) or ("yes_no" if job_of(question) == "yes_no" else "fact")


def leans_on_earlier(question: str) -> bool:
    """Whether it makes no sense without the turn before, as "when does it end?" doesn't."""
    return _says_yes("follow_up", question)


def subjects_of(question: str, job: Job) -> tuple[str, ...]:
    """The phrases that name what is to be compared, summarised or looked for, as typed."""
    if job not in WITH_SUBJECTS:
        return ()
    found, words, marks = tokens(question), plain_words(question), list[bool]()
    for _ in found:
        marks.append(_classifiers()["subject"].best(word_features(words, marks, job)) == "yes")
    runs = [
        [token for token, _ in run]
        for is_marked, run in groupby(zip(found, marks, strict=True), lambda pair: pair[1])
        if is_marked
    ]
    if job not in ("comparison", "parts"):  # These have a single subject.
        runs = [[token for run in runs for token in run]] if runs else []
    return tuple(question[run[0].start() : run[-1].end()] for run in runs)


def tokens(question: str) -> list[re.Match[str]]:
    """Split a question into words and punctuation, without the punctuation that ends it."""
    return list(_TOKEN.finditer(question.rstrip("?.! ")))


def plain_words(question: str) -> list[str]:
    return [_plain(each[0]) for each in tokens(question)]


def question_features(question: str) -> Iterator[str]:
    """Give a question's words, its pairs of words, and how it and its last clause open."""
    words = plain_words(question)
    yield f"length {min(len(words), _LONG)}"
    yield from words
    yield from (f"{word[:4]}…" for word in words if len(word) > 6)  # For misspellings.
    yield from (f"{a} {b}" for a, b in pairwise(["^", *words, "$"]))
    breaks = [at + 1 for at, word in enumerate(words) if not word[0].isalnum()]
    for name, start in (("first", 0), ("last", max(breaks, default=0))):
        yield from (f"{name} {' '.join(words[start : start + n])}" for n in (1, 2, 3))
        yield f"{name} then {' '.join(words[start : start + 3 : 2])}"


def word_features(words: Sequence[str], marks: Sequence[bool], job: Job) -> Iterator[str]:
    """Give the features of the first word that has no mark yet."""
    at, padded = len(marks), ["^", "^", *words, "$", "$"]
    second_last, last, word, following, second_next = padded[at : at + 5]
    runs = sum(is_marked for is_marked, _ in groupby(marks))
    state = f"{job} {runs} {'in' if marks and marks[-1] else 'out'}"
    yield state
    yield from (f"{state} {name}" for name in (word, f"after {last}", f"before {following}"))
    yield f"{job} is {word}"
    yield f"{job} pair {word} {following}"
    yield f"{job} then {following} {second_next}"
    yield f"{job} follows {second_last} {last}"


def _plain(word: str) -> str:
    return re.sub(r"\d+", "0", re.sub("['’]", "", word.lower()))


@cache
def _classifiers() -> dict[str, Classifier]:
    stored = json.loads((resources.FOLDER / FILE).read_bytes())
    return {name: Classifier(**fields) for name, fields in stored.items()}
