"""Noticing that another passage says something else about the very same thing.

Passages on one subject give different answers all the time, because they are about different
years, people or places. So a rival's sentence must have all of the question that the answer's has.
It must then be a twin of that sentence, changed in just one thing, or else give another figure
in another document.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from citewell.core.generation.reader import Decoded
from citewell.core.language import dates, tokens, words
from citewell.core.progress import Progress
from citewell.core.records.answers import Citation, Reply
from citewell.core.records.statements import Statement
from citewell.core.retrieval import spans
from citewell.core.retrieval.spans import Span

_TOKEN = re.compile(r"[$£€]?\d+(?:[.,:]\d+)*%?|[^\W\d_]+(?:['’]\w+)?")
_MIN_LIKENESS, _MIN_SHARED = 0.6, 2  # Of two sentences' words, the answer aside.
_LONGER = 3  # Words that a rival may have beyond twice the answer's.
_COPY_WORDS, _COPY_LIKENESS = 30, 0.9  # Of two passages that are versions of one text.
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
        own = [max(every, key=lambda sentence: tokens.coverage(question, sentence.text))]
    said = [
        Statement(text, other.passage.id)
        for other in reply.citations[1:]
        for ours in own
        if not ours.is_heading and (cited.quote or ours.is_prose)  # Commands often differ a little.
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

    answer = cited.passage.text[slice(*cited.quote)] if cited.quote else ""
    asked = tokens.stems(question) - tokens.stems(answer)
    has_as_much = asked & tokens.stems(f"{frame(cited)} {ours.text}") <= tokens.stems(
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
    start, end = (at - ours.start for at in quote or (0, 0))
    inside = [n for n, token in enumerate(one) if start < token.end() and token.start() < end]
    steps = _matcher(ours.text, theirs.text).get_opcodes()
    shared = sum(
        n not in inside for step, a, b, *_ in steps if step == "equal" for n in range(a, b)
    )
    if shared < max(_MIN_SHARED, _MIN_LIKENESS * (max(len(one), len(other)) - len(inside))):
        return None
    changes = [step[1:] for step in steps if step[0] != "equal"]
    within = [c for c in changes if inside and c[0] <= inside[-1] + 1 and inside[0] <= c[1]]
    elsewhere = [
        (" ".join(t[0] for t in one[a:b]), " ".join(t[0] for t in other[c:d]))
        for a, b, c, d in changes
        if (a, b, c, d) not in within
    ]
    # With two things changed, one most likely says what the other is about.
    figures = sum(words.clash(*pair) for pair in elsewhere)
    names = sum(_names_another(*pair) for pair in elsewhere)
    if words.is_negated(ours.text) != words.is_negated(theirs.text):
        return theirs.text if figures <= 1 and not names else None
    if not any(a < b and c < d for a, b, c, d in within):
        is_copy = _is_copy(ours.passage.text, theirs.passage.text)
        counts = (is_copy or not inside) if figures else (is_copy and not inside)
        return theirs.text if counts and figures + names == 1 else None
    first = within[0][2] - max(0, within[0][0] - inside[0])
    last = within[-1][3] + max(0, inside[-1] + 1 - within[-1][1])
    instead = other[max(first, 0) : last]
    if figures or names or len(instead) > 2 * len(inside) + _LONGER:
        return None
    return theirs.text[instead[0].start() : instead[-1].end()]


def _is_copy(one: str, other: str) -> bool:
    return len(one.split()) >= _COPY_WORDS and _matcher(one, other).ratio() >= _COPY_LIKENESS


def _matcher(one: str, other: str) -> "SequenceMatcher[str]":
    ours, theirs = ([token.lower() for token in _TOKEN.findall(text)] for text in (one, other))
    return SequenceMatcher(None, ours, theirs, autojunk=False)


def _names_another(ours: str, theirs: str) -> bool:
    def has_name(text: str) -> bool:
        return any(word[0].isupper() and tokens.stems(word) for word in text.split())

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
    beams = asked.cache.searches(dissenters, replace(asked.instruction.search, beams=1), progress)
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
