"""A summary made of extracts: a key sentence from each section of one document."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import PurePath

from citewell.core.answerers import excerpts
from citewell.core.answerers.context import Context
from citewell.core.language import summaries, tokens, topics
from citewell.core.records.answers import Citation
from citewell.core.records.bodies import Quote
from citewell.core.records.documents import Passage
from citewell.core.retrieval import spans, widening
from citewell.core.retrieval.spans import Span
from citewell.core.trust.verification import Draft

_MOST_WORDS = 150
_FEWEST_PARTS, _MOST_PARTS = 4, 8
_SENTENCE_WORDS = range(6, 60)
_LEAD = 1.5  # A section's first sentence tends to say what it is about.


def draft(context: Context) -> Draft | None:
    hit = named(context)
    if hit is None:
        return None
    parts = _parts(context, hit.passage)
    counts = Counter(stem for part in parts for stem in tokens.stems(part.text))
    own = [each for each in parts[:3] if summaries.is_abstract(each.source.headings[-1:])]
    chosen = spans.first_words(_prose(own[:1]), _MOST_WORDS // 2)
    others = [each for each in parts if each not in own]
    room = _MOST_WORDS - sum(each.words for each in chosen)
    for count in range(min(len(others), _MOST_PARTS), 0, -1):
        keys = [key for part in _spread(others, count) for key in by_weight([part], counts)[:1]]
        if sum(each.words for each in keys) <= room or count == 1:
            chosen += keys
            break
    if not chosen:
        return None
    return Draft(excerpts.quoted(chosen, [hit]), body=Quote(is_extract=True))


def named(context: Context) -> Citation | None:
    """A passage of the document that the question names, or of the only one that is asked."""
    name = summaries.name_in(" ".join(context.plan.subjects))
    if not tokens.stems(name):
        is_alone = len({each.passage.document_id for each in context.passages}) == 1
        return context.passages[0] if is_alone or context.plan.earlier else None
    hits = *context.passages, *context.about(name).passages
    for wanted, hit in product((name, topics.without_framing(name)), hits):
        passage = hit.passage
        if (
            tokens.coverage(wanted, f"{PurePath(passage.document).name} {passage.source.title}")
            == 1
        ):
            return hit
    return None


def _parts(context: Context, hit: Passage) -> list[Passage]:
    """The first passage of each main section or, in a document with few, passages throughout."""
    retriever = context.search.retriever
    firsts = [each for each in widening.outline(hit, retriever) if not each.source.listing]
    firsts = [each for each in firsts if not summaries.is_back_matter(each.source.headings[-1:])]
    for depth in range(1, 4):
        main = {each.source.headings[:depth]: each for each in reversed(firsts) if _prose([each])}
        if len(main) >= _FEWEST_PARTS:
            return list(reversed(main.values()))
    if not retriever.kb.passages.is_continuous(hit.document_id):
        return [hit]
    throughout = retriever.kb.passages.spread(hit.document_id, 3 * _MOST_PARTS)
    return [each for each in throughout if each.id not in retriever.request.without]


def _spread(parts: Sequence[Passage], count: int) -> list[Passage]:
    return [parts[n * len(parts) // count] for n in range(count)]


def _prose(parts: Sequence[Passage]) -> list[Span]:
    sentences = (each for each in spans.sentences(parts) if not each.is_heading)
    return [each for each in sentences if each.is_prose and each.words in _SENTENCE_WORDS]


def by_weight(passages: Sequence[Passage], counts: Counter[str]) -> list[Span]:
    """Their sentences, starting with the one whose words the rest of the document uses most."""
    sentences = _prose(passages)
    leads = {each.passage.heading: each for each in reversed(sentences)}

    def weight(sentence: Span) -> float:
        stems = tokens.stems(sentence.text)
        shared = sum(counts[stem] for stem in stems) / (len(stems) + 1)
        return shared * (_LEAD if sentence is leads[sentence.passage.heading] else 1)

    return sorted(sentences, key=weight, reverse=True)
