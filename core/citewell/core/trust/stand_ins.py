"""Finding the source's own sentences that a failed one was drawn from."""

from collections.abc import Callable, Sequence

from citewell.core.language import tokens
from citewell.core.records.answers import Citation
from citewell.core.retrieval import spans
from citewell.core.retrieval.spans import Span
from citewell.core.store import terms
from citewell.core.trust.checker import as_evidence

Relevance = Callable[[str, Sequence[str]], list[float]]
"""How well each of some texts answers a query."""

# Set by judgement, on training questions.
_SHORTLIST = 4
_MIN_SHARED, _MIN_MORE = 2, 3  # Telling words of the failed sentence, in the first and the second.
_MIN_LIKENESS = 0.3


def stand_ins(
    sentence: str, question: str, passages: Sequence[Citation], relevance: Relevance
) -> list[Span]:
    """One or two sentences, or none if it is about a name that only the question has."""
    asked, said = tokens.stems(question), tokens.stems(sentence)
    known = tokens.stems("\n".join(map(as_evidence, passages)))
    if tokens.stems(terms.names(sentence)) & asked - known:
        return []
    every = [each for each in spans.sentences(c.passage for c in passages) if not each.is_heading]
    shared = {each: tokens.stems(each.text) & said for each in every}
    # What the writer added to the question's words is the answer, and counts twice.
    ranked = sorted(every, key=lambda each: -len(shared[each]) - len(shared[each] - asked))
    likely = [each for each in ranked[:_SHORTLIST] if len(shared[each]) >= _MIN_SHARED]
    if not likely:
        return []
    logits = relevance(sentence, [each.text for each in likely])
    best = likely[logits.index(max(logits))]
    other = max(every, key=lambda each: len(shared[each] - shared[best] - asked))
    adds = len(shared[other] - shared[best] - asked) >= _MIN_MORE
    found = sorted([best, *[other] * adds], key=every.index)
    is_like = tokens.coverage(sentence, " ".join(each.text for each in found)) >= _MIN_LIKENESS
    return found if is_like else []
