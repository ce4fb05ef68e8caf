"""Telling whether a question is a job over the whole collection, and picking out its parts.

The classifiers are of the same kind as those in jobs.py, and benchmarks/jobs.py trains them too.
"""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import cast

from citewell import resources
from citewell.core.language import kinds, periods
from citewell.core.records.plans import CollectionJob, Errand
from citewell.core.understanding import jobs
from citewell.core.understanding.jobs import Classifier

FILE = "collection-jobs.json"
ORDINARY = "ordinary"
_SURE_OF_WORDING = 0.8  # High, since a claim that is taken for mere wording goes unchecked.


@dataclass(frozen=True)
class _Models:
    job: Classifier
    slot: Classifier  # For each word: "", "documents", "subject", "tag" or "from".
    sentence: Classifier
    usual: dict[str, list[str]]  # For each job, the words that its questions have outside slots.


def errand_of(question: str) -> tuple[Errand | None, tuple[str, ...]]:
    """Give the question's errand, if it has one, and the phrases that say which documents."""
    chances = _chances(_models().job, job_features(question))
    if chances.pop(ORDINARY) >= 0.5:
        return None, ()
    job = cast(CollectionJob, max(chances, key=chances.__getitem__))
    tokens, words, marks = jobs.tokens(question), jobs.plain_words(question), list[str]()
    for _ in tokens:
        marks.append(_models().slot.best(slot_features(words, marks, job)))
    slots: dict[str, list[str]] = {name: [] for name in ("", "documents", "subject", "tag", "from")}
    for mark, pairs in groupby(zip(tokens, marks, strict=True), lambda pair: pair[1]):
        run = [token for token, _ in pairs]
        slots[mark].append(question[run[0].start() : run[-1].end()])
    others = set(periods.words_without_times(" ".join(slots[""])))
    errand = Errand(
        job,
        tuple(slots["subject"]),
        tag=" ".join(slots["tag"]),
        sender=" ".join(slots["from"]),
        is_understood=others.issubset(_models().usual[job]),
    )
    return errand, tuple(slots["documents"])


def is_wording(sentence: str) -> bool:
    """Whether a draft's sentence only greets, thanks or asks, and so claims nothing."""
    return _chances(_models().sentence, sentence_features(sentence))["wording"] >= _SURE_OF_WORDING


def job_features(question: str) -> Iterator[str]:
    """Give a question's features as typed, and with "document" for each "lease" or "PDF"."""
    yield from jobs.question_features(question)
    yield from jobs.question_features(" ".join(map(_general, jobs.plain_words(question))))


def slot_features(words: Sequence[str], marks: Sequence[str], job: str) -> Iterator[str]:
    """Give the features of the first word that has no mark yet. The jobs share some of them."""
    at, padded = len(marks), ["^", "^", *words, "$", "$"]
    second_last, last, word, following, second_next = padded[at : at + 5]
    state = f"in {marks[-1] if marks else ''}"
    seen = f"{job} {state} had {' '.join(sorted(set(marks)))}"
    yield from (seen, f"{seen} after {last}", f"{seen} is {word}")
    shape = " ".join(str(kinds.names_a_kind(each)) for each in (last, word, following))
    for context in (state, job):
        yield f"{context} kinds {shape}"
        yield from (f"{context} {each}" for each in (f"is {word}", f"after {last}"))
        yield f"{context} before {following}"
        yield f"{context} pair {word} {following}"
        yield f"{context} ends {last} {word}"
        yield f"{context} then {following} {second_next}"
        yield f"{context} follows {second_last} {last}"


def sentence_features(sentence: str) -> Iterator[str]:
    yield from jobs.question_features(sentence)
    yield f"ends in {sentence[-1:] if sentence[-1:] in '.,?!:' else 'a word'}"


def _general(word: str) -> str:
    return f"document{'s' * word.endswith('s')}" if kinds.names_a_kind(word) else word


def _chances(classifier: Classifier, features: Iterator[str]) -> dict[str, float]:
    scores = classifier.scores(features)
    weights = [math.exp(score - max(scores)) for score in scores]
    return {label: w / sum(weights) for label, w in zip(classifier.labels, weights, strict=True)}


@cache
def _models() -> _Models:
    stored = json.loads((resources.FOLDER / FILE).read_bytes())
    usual = stored.pop("usual")
    return _Models(**{name: Classifier(**fields) for name, fields in stored.items()}, usual=usual)
