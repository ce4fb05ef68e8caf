"""Checking training pairs, and holding some of them out."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from citewell.core.errors import RequestError
from citewell.core.evaluation.outcomes import require_labels
from citewell.core.ingest.question_files import MAX_ANSWER_CHARACTERS, Labelled
from citewell.core.language import words
from citewell.core.records.documents import counted
from citewell.core.records.questions import TASKS
from citewell.core.training.recipe import Recipe

MIN_PAIRS = 10
_HELD_OUT_SHARE, _MAX_HELD_OUT = 0.1, 100


@dataclass(frozen=True)
class Split:
    training: list[Labelled]
    held_out: list[Labelled]  # It starts with one that has an answer.


def split(pairs: Sequence[Labelled], recipe: Recipe) -> Split:
    """The same question never falls on both sides, and gold passages fall on neither."""
    _check(pairs, recipe)
    groups: dict[tuple[str, ...], list[Labelled]] = {}
    for pair in pairs:
        groups.setdefault(tuple(words.normalised(pair.question)), []).append(
            replace(pair, gold=(), line=None)
        )
    shuffled = random.Random(recipe.seed).sample(list(groups.values()), len(groups))
    answered = [group for group in shuffled if any(pair.answers for pair in group)]
    if len(answered) < MIN_PAIRS:
        raise RequestError(
            f"{pairs[-1].place if pairs else 'Training'}: The pairs end here, after "
            f"{counted(len(answered), 'different question')} with an answer. That is too few: "
            f"training needs at least {MIN_PAIRS}, and a few hundred to help much. Add more."
        )
    count = min(max(2, round(_HELD_OUT_SHARE * len(shuffled))), _MAX_HELD_OUT)
    ordered = [answered[0], *(group for group in shuffled if group is not answered[0])]
    # Only the prompt for short answers offers a way to decline.
    teaches_declining = not TASKS[recipe.task].is_long and recipe.trains_generator
    count = min(count, ordered.index(answered[len(answered) // 2]))
    return Split(
        [pair for group in ordered[count:] for pair in group if pair.answers or teaches_declining],
        [max(group, key=lambda pair: bool(pair.answers)) for group in ordered[:count]],
    )


def _check(pairs: Sequence[Labelled], recipe: Recipe) -> None:
    if not (recipe.trains_generator or recipe.trains_retriever):
        raise RequestError(
            "Keyword retrieval has nothing to learn, so the generator can't be frozen as well."
        )
    if TASKS[recipe.task].labels:
        require_labels(pairs)
    for pair in pairs:
        if any(len(answer) > MAX_ANSWER_CHARACTERS for answer in pair.answers):
            raise RequestError(
                f"{pair.place}: An answer is over {MAX_ANSWER_CHARACTERS:,} characters long. "
                "Shorten it."
            )
