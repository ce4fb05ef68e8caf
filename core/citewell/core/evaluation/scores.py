"""A question set's scores. Each is a fraction from 0 to 1, or None where it doesn't apply."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import get_args

from citewell.core.evaluation import calibration, marking
from citewell.core.evaluation.outcomes import RECALL_DEPTHS, Failure, Outcome, as_label, is_gold
from citewell.core.language import words
from citewell.core.records.questions import NOT_ENOUGH, TASKS

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


@dataclass(frozen=True)
class Marks:
    questions: int
    right: float | None  # Declining a question that has no answer is right.
    precision: float | None  # Of the answers shown, the share that is right.


@dataclass(frozen=True)
class Scores:
    """Answers are scored on the questions that have one, and "not found" scores 0 there."""

    questions: int
    exact_match: float | None
    f1: float | None
    recall: dict[str, float | None]
    citation_accuracy: float | None
    answered: float | None
    false_answers: float | None
    seconds_per_question: float
    rouge_l: float | None
    bleu_1: float | None
    distinct_trigrams: float | None
    accuracy: float | None
    round_trip: float | None
    calibration_error: float | None
    failures: dict[Failure, int]
    right: float | None
    precision: float | None
    by_kind: dict[str, Marks]


def exact_match(given: str, answers: Iterable[str]) -> float:
    """SQuAD's (Rajpurkar et al., 2016), as is `f1`."""
    return float(bool(given) and _squad_words(given) in map(_squad_words, answers))


def f1(given: str, answers: Iterable[str]) -> float:
    ours = Counter(_squad_words(given))

    def against(answer: str) -> float:
        theirs = Counter(_squad_words(answer))
        size = ours.total() + theirs.total()
        return 2 * (ours & theirs).total() / size if size else 1.0

    return max(map(against, answers)) if given else 0.0


def rouge_l(given: str, answers: Iterable[str]) -> float:
    """The F-measure of the longest common subsequence of words (Lin, 2004), with no stemming."""
    ours, *references = (re.findall("[a-z0-9]+", text.lower()) for text in (given, *answers))
    return max(2 * _common(ours, each) / (len(ours) + len(each) or 1) for each in references)


def cites_gold(outcome: Outcome) -> bool:
    """Of the best guess, declined or not."""
    first = outcome.answer.citations[:1]
    return any(is_gold(each.passage, outcome.labelled) for each in first)


def judged(outcomes: Sequence[Outcome]) -> calibration.Judged:
    confidences = ((each.answer.confidence, each) for each in outcomes)
    return [(value, each.is_guess_right) for value, each in confidences if value is not None]


def score(outcomes: Sequence[Outcome]) -> Scores:
    task = TASKS[outcomes[0].task]
    answerable = [each for each in outcomes if each.labelled.answers]
    sourced = [each for each in outcomes if each.labelled.gold]
    pairs = [(each.given, each.labelled.answers) for each in answerable]
    if task.labels:
        pairs = [(given, tuple(map(as_label, answers))) for given, answers in pairs]
    long = pairs if task.is_long else []
    failures, confident = Counter(each.failure for each in outcomes), judged(outcomes)
    overall, kinds = _marks(outcomes), sorted({marking.kind(each.labelled) for each in outcomes})
    return Scores(
        questions=len(outcomes),
        exact_match=_mean(exact_match(*pair) for pair in pairs),
        f1=_mean(f1(*pair) for pair in pairs),
        recall={
            str(depth): _mean((each.gold_rank or depth + 1) <= depth for each in sourced)
            for depth in RECALL_DEPTHS
        },
        citation_accuracy=_mean(map(cites_gold, sourced)),
        answered=_mean(not each.is_declined for each in answerable),
        false_answers=_mean(
            not each.is_declined and each.given != NOT_ENOUGH
            for each in outcomes
            if not each.labelled.answers
        ),
        seconds_per_question=fmean(
            each.answer.retrieve_seconds + each.answer.generate_seconds for each in outcomes
        ),
        rouge_l=_mean(rouge_l(*pair) for pair in long),
        bleu_1=_bleu_1(long),
        distinct_trigrams=_distinct_trigrams(given for given, _ in long),
        accuracy=_mean(each.is_guess_right for each in answerable if task.labels),
        round_trip=_mean(trip for o in outcomes if not o.is_declined for trip in o.round_trips),
        calibration_error=calibration.expected_error(confident) if confident else None,
        failures={kind: failures[kind] for kind in get_args(Failure)},
        right=overall.right,
        precision=overall.precision,
        by_kind={k: _marks([o for o in outcomes if marking.kind(o.labelled) == k]) for k in kinds},
    )


def _marks(outcomes: Sequence[Outcome]) -> Marks:
    shown = (each.failure is None for each in outcomes if not each.is_declined)
    return Marks(len(outcomes), _mean(each.failure is None for each in outcomes), _mean(shown))


def _squad_words(text: str) -> list[str]:
    """Unlike `words.normalised`, this drops a decimal point too, as the published script does."""
    return re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_NO_PUNCTUATION)).split()


def _common(one: Sequence[str], other: Sequence[str]) -> int:
    """The length of their longest common subsequence."""
    row = [0] * (len(other) + 1)
    for word in one:
        above, row = row, [0]
        for place, theirs in enumerate(other):
            row.append(above[place] + 1 if word == theirs else max(above[place + 1], row[-1]))
    return row[-1]


def _bleu_1(pairs: Sequence[tuple[str, Sequence[str]]]) -> float | None:
    if not pairs:
        return None
    from sacrebleu.metrics.bleu import BLEU  # Slow to import, and few tasks need it.

    # sacreBLEU wants a column for each reference, with None where a question has fewer.
    most = max(len(answers) for _, answers in pairs)
    columns = [[next(iter(answers[n:]), None) for _, answers in pairs] for n in range(most)]
    bleu = BLEU(max_ngram_order=1, lowercase=True, force=True)
    return min(1.0, bleu.corpus_score([given for given, _ in pairs], columns).score / 100)  # type: ignore[arg-type]


def _distinct_trigrams(texts: Iterable[str]) -> float | None:
    trigrams = [
        trigram
        for each in map(words.normalised, texts)
        for trigram in zip(each, each[1:], each[2:], strict=False)
    ]
    return len(set(trigrams)) / len(trigrams) if trigrams else None


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None
