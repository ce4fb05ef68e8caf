"""Noticing that another passage says something else about the very same thing.

Passages on one subject give different answers all the time, because they are about different
years, people or places. So a rival's sentence must have all of the question that the answer's has.
It must then be a twin of that sentence, changed just where the answer stands, or else give another
figure in another document.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from citewell.core.generation.reader import Decoded
from citewell.core.language import dates, words
from citewell.core.progress import Progress
from citewell.core.records.answers import Citation, Reply, Statement
from citewell.core.retrieval import spans
from citewell.core.retrieval.spans import Span
from citewell.core.store import terms

_TOKEN = re.compile(r"[$£€]?\d+(?:[.,:]\d+)*%?|[^\W\d_]+(?:['’]\w+)?")
_MIN_LIKENESS = 0.6  # Of two sentences, the answer aside.
# For a rival in other words. It must match the question, be sure of itself, and reject the answer.
_MIN_PRIOR, _MIN_LIKELIHOOD, _MAX_AGREEMENT = 0.01, 0.4, 0.1


def rivals(
    question: str, reply: Reply, decoded: Decoded | None, progress: Progress
) -> tuple[Statement, ...]:
    """Each thing that some passage says in place of the reply, with that passage."""
    cited = reply.citations[0]
    if cited.evidence:
        own = spans.around(cited.passage, cited.evidence)
    else:
        every = spans.sentences([cited.passage])
        own = [max(every, key=lambda sentence: terms.coverage(question, sentence.text))]
    said = [
        Statement(text, other.passage.id)
        for other in reply.citations[1:]
        for ours in own
        for theirs in spans.sentences([other.passage])
        if (text := _changed(ours, theirs, cited.quote))
        and _about_the_same(question, cited, ours, other, theirs)
    ]
    if decoded and cited.quote and words.particulars(reply.text):
        said += _other_figures(question, reply, own[0], decoded, progress)
    found = [Statement(reply.text, None)]
    for each in said:
        if all(_differ(each.text, other.text) for other in found):
            found.append(each)
    return tuple(found[1:])


def _about_the_same(
    question: str, cited: Citation, ours: Span, other: Citation, theirs: Span
) -> bool:
    def frame(citation: Citation) -> str:
        return f"{citation.inherited} {citation.passage.heading}"

    asked = terms.stems(question)
    has_as_much = asked & terms.stems(f"{frame(cited)} {ours.text}") <= terms.stems(
        f"{frame(other)} {theirs.text}"
    )
    # Two sections of one document, or two days' entries, are parallel and don't conflict.
    is_parallel = ours.passage.heading != theirs.passage.heading and (
        ours.passage.document_id == theirs.passage.document_id
        or all(dates.find(each.passage.document) for each in (ours, theirs))
    )
    return has_as_much and not is_parallel


def _changed(ours: Span, theirs: Span, quote: tuple[int, int] | None) -> str | None:
    """What the other sentence has instead, if it is a twin of ours."""
    one, other = list(_TOKEN.finditer(ours.text)), list(_TOKEN.finditer(theirs.text))
    matcher = SequenceMatcher(
        a=[t[0].lower() for t in one], b=[t[0].lower() for t in other], autojunk=False
    )
    inside = [
        n
        for n, token in enumerate(one)
        if quote and quote[0] < ours.start + token.end() and ours.start + token.start() < quote[1]
    ]
    shared = sum(block.size for block in matcher.get_matching_blocks())
    if not shared or shared < _MIN_LIKENESS * (max(len(one), len(other)) - len(inside)):
        return None
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    within = [c for c in changes if inside and c[1] <= inside[-1] + 1 and inside[0] <= c[2]]
    elsewhere = [
        (" ".join(t[0] for t in one[a:b]), " ".join(t[0] for t in other[c:d]))
        for _, a, b, c, d in changes
        if (_, a, b, c, d) not in within
    ]
    if any(_names_another(*pair) for pair in elsewhere):
        return None
    clashes = sum(words.clash(*pair) for pair in elsewhere)
    if words.is_negated(ours.text) != words.is_negated(theirs.text):
        return theirs.text if clashes <= 1 else None
    if not inside:  # With two figures changed, one most likely says what the other is about.
        return theirs.text if clashes == 1 else None
    if clashes or not any(change[0] == "replace" for change in within):
        return None
    first = min(within[0][3], within[0][3] - (within[0][1] - inside[0]))
    last = max(within[-1][4], within[-1][4] + (inside[-1] + 1 - within[-1][2])) - 1
    return theirs.text[other[max(first, 0)].start() : other[min(last, len(other) - 1)].end()]


def _names_another(ours: str, theirs: str) -> bool:
    def has_name(text: str) -> bool:
        return any(word[0].isupper() and terms.stems(word) for word in text.split())

    return has_name(ours) and has_name(theirs) and not words.particulars(ours)


def _other_figures(
    question: str, reply: Reply, ours: Span, decoded: Decoded, progress: Progress
) -> Iterator[Statement]:
    asked, attribution, cited = decoded.prompted, decoded.attribution, reply.citations[0]
    passages: Sequence[Citation] = attribution.passages
    agreement = np.exp(decoded.candidates[0].log_likelihoods)
    room = 1 - agreement - asked.refusals(len(agreement), progress)
    dissenters = [
        z
        for z, other in enumerate(passages[: len(agreement)])
        if other.passage.document_id != cited.passage.document_id
        and other.prior >= _MIN_PRIOR
        and agreement[z] < _MAX_AGREEMENT
        and room[z] >= _MIN_LIKELIHOOD
    ]
    beams = asked.cache.searches(dissenters, replace(asked.plan.search, beams=1), progress)
    for z, beam in zip(dissenters, beams, strict=True):
        passage = passages[z].passage
        for own in (each for each in beam.finished if each.probability >= _MIN_LIKELIHOOD):
            if place := attribution.locate(own.tokens, z):
                text, theirs = passage.text[place[0] : place[1]], spans.around(passage, place)[0]
                is_same = _about_the_same(question, cited, ours, passages[z], theirs)
                if is_same and words.clash(text, reply.text):
                    yield Statement(" ".join(text.split()), passage.id)


def _differ(one: str, other: str) -> bool:
    """ "2027" doesn't differ from "March 2027". "1 March 2027" does from "31 March 2027"."""
    ours, theirs = set(words.normalised(one)), set(words.normalised(other))
    return words.clash(one, other) or not (ours <= theirs or theirs <= ours)
