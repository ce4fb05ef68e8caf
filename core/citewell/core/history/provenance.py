"""Which documents something came from. It is told by their ids, never by shared words."""

from collections.abc import Collection

from citewell.core.records.answers import Answer

_MAX_LEANING = 0.05


def rests_on(answer: Answer, document_ids: Collection[int]) -> bool:
    """Whether the answer itself came from these documents, and didn't merely retrieve them."""
    theirs = [each for each in answer.citations if each.passage.document_id in document_ids]
    if not (answer.found and theirs):
        return False
    named = {each.passage_id for each in (*answer.sentences, *answer.quiz)}
    return (
        theirs[0] is answer.citations[0]
        or any(each.passage.id in named for each in theirs)
        or sum(each.posterior or 0 for each in theirs) > _MAX_LEANING
    )


def sources(answer: Answer) -> dict[int, str]:
    """The names, by id, of the documents that it rests on."""
    cited = {each.passage.document_id: each.passage.document for each in answer.citations}
    return {id_: name for id_, name in cited.items() if rests_on(answer, [id_])}
