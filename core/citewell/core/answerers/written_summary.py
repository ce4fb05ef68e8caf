"""A written summary of a whole document, a part at a time."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from citewell.core.answerers import excerpts, summary
from citewell.core.answerers.context import Context
from citewell.core.errors import CutOffError
from citewell.core.generation import writing
from citewell.core.generation.writing import Brief, Sentence
from citewell.core.language import summaries, tokens
from citewell.core.models.protocols import Writer
from citewell.core.records.answers import Reply
from citewell.core.records.bodies import Written
from citewell.core.records.documents import Passage
from citewell.core.records.events import Drafted
from citewell.core.records.sources import Source
from citewell.core.retrieval import spans
from citewell.core.retrieval.spans import Span
from citewell.core.store.passages import Selection
from citewell.core.text.lists import MARKER
from citewell.core.trust.prose import Proposed, Prose
from citewell.core.trust.verification import Draft

_PART_WORDS = 200  # The most that the writer reads at once.
_PARTS, _PARTS_OF_A_BOOK, _BOOK_WORDS = 5, 10, 20_000
_PASSAGES_A_PART, _SENTENCES_A_PASSAGE = 4, 2
_SENTENCES = 5  # In all, or one for each part if that is more.
_FROM_KEY_SENTENCES = "The document is long, so each part was summarised from its key sentences."


def draft(context: Context) -> Draft | None:
    hit = summary.named(context)
    body = _body(context, hit.passage) if hit else []
    if not (hit and body):
        return None
    counts = Counter(stem for passage in body for stem in tokens.stems(passage.text))
    parts = _parts(body)
    shown = list(filter(None, (_shown(part, counts) for part in parts)))
    cited = excerpts.with_sources([span for each in shown for span in each], [hit])
    by_id, most = {each.passage.id: each for each in cited}, max(1, _SENTENCES // len(parts))
    sources = [
        Source(tuple(by_id[n] for n in dict.fromkeys(s.passage.id for s in each))) for each in shown
    ]
    writer, sentences = context.loaded_writer(), list[Proposed]()
    for done, each in enumerate(shown):
        context.progress.report("Summarising", done, len(shown))
        own = [float(n == done) for n in range(len(shown))]
        said = _summary(context, writer, each, "section" if most == 1 else "summary")[:most]
        sentences += (Proposed(Sentence(text, False), own, len(text.split())) for text in said)
    is_cut = any(_words(part) > _PART_WORDS * 1.25 for part in parts)
    return Draft(
        Reply("", context.passages),
        fit="written",
        body=Written(writer.name),
        prose=Prose(sentences, sources, is_an_answer=False),
        notices=(_FROM_KEY_SENTENCES,) * is_cut,
    )


def _summary(context: Context, writer: Writer, part: Sequence[Span], brief: Brief) -> list[str]:
    """The whole sentences that the writer gives for one part."""
    runs = groupby(part, lambda span: span.passage.heading)
    text = "\n\n".join(f"{heading}\n{excerpts.joined(list(run))}" for heading, run in runs)
    message = writing.with_sources([text], "Summarise the document.")
    pieces = writing.pieces(writer, brief, message, context.progress)
    try:
        said, is_cut_off = writing.streamed(pieces, lambda piece: context.listener(Drafted(piece)))
    except CutOffError:  # The other parts can still be summarised.
        return []
    context.listener(Drafted(" "))
    found = writing.sentences(said)[: -1 if is_cut_off else None]
    return [MARKER.sub("", each.text) for each in found if not each.text.endswith(":")]


def _body(context: Context, hit: Passage) -> list[Passage]:
    passages = context.search.retriever.kb.passages
    if not passages.is_continuous(hit.document_id):
        return [hit]
    return [
        each
        for each in passages.each(Selection((hit.document_id,)))
        if each.state == "active" and each.id not in context.request.without
        if not (each.source.listing or summaries.is_back_matter(each.source.headings[-1:]))
    ]


def _parts(body: Sequence[Passage]) -> list[Sequence[Passage]]:
    """Of about equal length, and cut at a heading where one is near."""
    starts = [0, *accumulate(_words([each]) for each in body)]
    total = max(starts[-1], 1)
    count = min(math.ceil(total / _PART_WORDS), _PARTS_OF_A_BOOK if total > _BOOK_WORDS else _PARTS)

    def miss(at: int, wanted: float) -> float:
        is_heading = body[at].heading != body[at - 1].heading
        return abs(starts[at] - wanted) - is_heading * total / count / 3

    wanted = (total * n / count for n in range(1, count))
    cuts = {min(range(1, len(body)), key=lambda at: miss(at, each), default=0) for each in wanted}
    return [body[start:end] for start, end in pairwise(sorted({0, *cuts, len(body)}))]


def _shown(part: Sequence[Passage], counts: Counter[str]) -> list[Span]:
    """All of a short part. Of a long one, the key sentences of its weightiest passages."""
    every = [each for each in spans.sentences(part) if not each.is_heading]
    if _words(part) <= _PART_WORDS * 1.25 or not (ranked := summary.by_weight(part, counts)):
        return spans.first_words(every, round(_PART_WORDS * 1.25))
    own: dict[int, list[Span]] = {}
    for span in ranked:
        if span.passage.id in own or len(own) < _PASSAGES_A_PART:
            own.setdefault(span.passage.id, []).append(span)
    best = {span for each in own.values() for span in each[:_SENTENCES_A_PASSAGE]}
    chosen = set(spans.first_words([span for span in ranked if span in best], _PART_WORDS))
    return [span for span in every if span in chosen]


def _words(passages: Sequence[Passage]) -> int:
    return sum(len(each.text.split()) for each in passages)
