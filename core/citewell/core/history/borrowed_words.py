"""Words that saved questions took from a document, when their spelling was corrected.

Once no document has such a word, erasing puts back the word that the person typed.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from citewell.core.history.entries import Entry
from citewell.core.language import spelling
from citewell.core.records.answers import Answer


def in_no_document(entries: Iterable[Entry], remaining: spelling.Vocabulary) -> dict[str, str]:
    """Map each borrowed word that the remaining documents lack to the word that was typed."""
    answers = (entry.answer for entry in entries)
    mended = {w: t for a in answers for w, t in spelling.mendings(a.asked, a.question).items()}
    return {word: typed for word, typed in mended.items() if not remaining.has(word)}


def are_repeated_by(answer: Answer, words: Mapping[str, str]) -> bool:
    """Whether the answer's own text repeats one of these words, as a writer's may."""
    said = f"{answer.text or ''} {answer.written or ''}"
    return spelling.substituted(said, _borrowed_by(answer, words)) != said


def as_typed(entry: Entry, words: Mapping[str, str]) -> Entry:
    """Put the typed words back into an entry.

    A follow-up inherits words from the question before it, so any entry may have them.
    """
    answer, request = entry.answer, entry.request
    typed = partial(spelling.substituted, words=_borrowed_by(answer, words))
    answer = replace(
        answer,
        question=typed(answer.question),
        steps=tuple(replace(step, question=typed(step.question)) for step in answer.steps),
        notices=tuple(map(typed, answer.notices)),
        memory=answer.memory and typed(answer.memory),
    )
    turns = tuple(replace(turn, question=typed(turn.question)) for turn in request.history)
    request = replace(request, question=typed(request.question), history=turns)
    return Entry(entry.heading, request, answer)


def _borrowed_by(answer: Answer, words: Mapping[str, str]) -> dict[str, str]:
    """Leave out the words that the person typed in this question, or that its passages have."""
    own = " ".join(
        [answer.asked, *(f"{c.passage.heading} {c.passage.text}" for c in answer.citations)]
    )
    return {w: typed for w, typed in words.items() if spelling.substituted(own, {w: ""}) == own}
