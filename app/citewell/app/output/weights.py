"""Which of an answer's passages count as its sources, in the window and in an export."""

from citewell.core.records.answers import Answer

MIN_WEIGHT = 0.05


def leaned_on(answer: Answer) -> list[int]:
    """The places of the citations that matter to it, or to any of its sentences or steps."""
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
