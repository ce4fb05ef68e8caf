"""From a model's loose quotation to the source's own sentences that it points at."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from citewell.core.language import tokens
from citewell.core.records.answers import Citation
from citewell.core.retrieval import spans, widening
from citewell.core.retrieval.spans import Span

# Set by judgement, on training questions.
_MOST_SENTENCES = 3
_MIN_MORE = 3  # Telling words of the quotation that a further sentence must add.
_MIN_LIKENESS = 0.4  # The share of its telling words that the sentences must have.
_MOST_WORDS = 140


def meant_by(quotation: str, passages: Sequence[Citation]) -> list[Span]:
    """Whole sentences, in the source's order. There are none if it isn't like any."""
    scores = {each.passage: each.score for each in passages}
    every = spans.sentences(scores)
    left, own_pairs, found = tokens.stems(quotation), _pairs(quotation), list[Span]()

    def likeness(span: Span) -> tuple[int, float]:
        shared = len(tokens.stems(span.text) & left) + len(_pairs(span.text) & own_pairs)
        return shared, scores[span.passage]

    for _ in range(_MOST_SENTENCES):
        best = max((e for e in every if not e.is_heading), key=likeness, default=None)
        if not best or (found and len(tokens.stems(best.text) & left) < _MIN_MORE):
            break
        found.append(best)
        left, own_pairs = left - tokens.stems(best.text), own_pairs - _pairs(best.text)
    lines = set(_rest_of_lists(found, [e for each in scores for e in widening.lists([each])]))
    whole = [each for each in every if each in found or any(_holds(line, each) for line in lines)]
    is_like = tokens.coverage(quotation, " ".join(each.text for each in whole)) >= _MIN_LIKENESS
    return spans.first_words(whole, _MOST_WORDS) if is_like else []


def _rest_of_lists(found: Sequence[Span], lists: Sequence[widening.Listed]) -> Iterator[Span]:
    """An item means little without what introduces it, and an introduction without its items."""
    for each in lists:
        is_led = each.lead and each.lead.text.endswith(":")
        lead = list(spans.sentences_of(each.lead))[-1] if each.lead and is_led else None
        picked = [item for item in each.items if any(_holds(item, span) for span in found)]
        if lead in found and not picked:
            yield from each.items
        elif lead and picked:
            yield lead


def _holds(line: Span, sentence: Span) -> bool:
    return line.passage == sentence.passage and line.start <= sentence.start < line.end


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(tokens.words(text.lower())))
