"""Which of an answer's passages count as its sources, in the window and in an export."""

from collections.abc import Sequence

from citewell.core.records.answers import Answer, Citation
from citewell.core.records.statements import Statement

MIN_WEIGHT = 0.05


def behind_sentence(citations: Sequence[Citation], sentence: Statement) -> list[int]:
    """List the indexes of the citations behind a sentence. An unsupported one has none."""
    weighty = {place for place, weight in enumerate(sentence.posterior) if weight >= MIN_WEIGHT}
    return [
        place
        for place, citation in enumerate(citations if sentence.passage_id is not None else ())
        if citation.passage.id == sentence.passage_id or place in weighty
    ]


def leaned_on(answer: Answer) -> list[int]:
    """List the indexes of the citations that matter to an answer, its sentences or its steps."""
    named = {each.passage_id for each in (*answer.rivals, *answer.sentences, *answer.quiz)}
    named |= {step.passage_id for step in answer.steps}
    weighty = {n for s in answer.sentences for n, p in enumerate(s.posterior) if p >= MIN_WEIGHT}
    return [
        place
        for place, citation in enumerate(answer.citations)
        if (citation.posterior or 0) >= MIN_WEIGHT
        or citation.passage.id in named
        or place in weighty
    ]
