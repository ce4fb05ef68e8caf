"""Who wrote a document. Its title block says so without any word that the question has."""

from pathlib import PurePath

from citewell.core.answerers import excerpts
from citewell.core.answerers.context import Context
from citewell.core.language import summaries, tokens
from citewell.core.records.bodies import Quote
from citewell.core.retrieval import spans
from citewell.core.retrieval.spans import Span
from citewell.core.trust.verification import Draft

_MIN_NAMED = 0.6  # Of the words for the document, in its name and title.
_MOST_WORDS = 60


def draft(context: Context) -> Draft | None:
    name = summaries.name_in(" ".join(context.plan.subjects))
    retriever = context.search.retriever
    is_alone = len({each.passage.document_id for each in context.passages}) == 1
    for passage in (hit.passage for hit in context.passages):
        called = f"{PurePath(passage.document).stem} {passage.source.title}"
        if tokens.coverage(name, called) >= _MIN_NAMED or (is_alone and not tokens.stems(name)):
            opening = retriever.kb.passages.opening(passage.document_id)[:1]
            lines = list(spans.lines(p for p in opening if p.id not in retriever.request.without))
            below = [line for line in lines if not line.is_heading]
            if below and _is_names(below[0]):
                block = spans.first_words(
                    [each for each in lines if not each.is_prose], _MOST_WORDS
                )
                return Draft(excerpts.quoted(block, context.passages), body=Quote())
    return None


def _is_names(line: Span) -> bool:
    words = [word for word in line.text.split() if word[0].isalpha()]
    capitals = sum(word[0].isupper() for word in words)
    return not line.is_prose and capitals >= max(2, 2 * len(words) / 3)
