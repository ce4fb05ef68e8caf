"""Which documents something came from. It is told by their ids, never by shared words."""

from collections.abc import Collection

from citewell.core.records import bodies
from citewell.core.records.answers import Answer

_MAX_LEANING = 0.05


def rests_on(answer: Answer, document_ids: Collection[int]) -> bool:
    """Whether the answer itself came from these documents, and didn't merely retrieve them."""
    theirs = [each for each in answer.citations if each.passage.document_id in document_ids]
    # A draft keeps the sentences that no passage bears out, which may be from any that was read.
    is_drawn_on = theirs and isinstance(answer.body, bodies.Composed)
    if is_drawn_on or any(each in document_ids for each in bodies.document_ids(answer.body)):
        return True
    if not (answer.found and theirs):
        return False
    named = {each.passage_id for each in (*answer.sentences, *answer.quiz)}
    return (
        theirs[0] is answer.citations[0]
        or any(each.passage.id in named for each in theirs)
        or sum(each.posterior or 0 for each in theirs) > _MAX_LEANING
    )


def sources(answer: Answer) -> dict[int, str]:
    """Map the id of each document that an answer rests on to its name."""
    cited = {each.passage.document_id: each.passage.document for each in answer.citations}
    return {id_: name for id_, name in cited.items() if rests_on(answer, [id_])}
