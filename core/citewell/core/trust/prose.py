"""Checking written prose a sentence at a time, and weighing what is left of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import fmean

import numpy as np

from citewell.core.generation.writing import Sentence
from citewell.core.language import amounts, tokens, words
from citewell.core.models.protocols import Floats
from citewell.core.records.answers import Citation, Reply, TokenWeights
from citewell.core.records.sources import Source
from citewell.core.records.statements import Statement
from citewell.core.retrieval import quoting, spans
from citewell.core.store import terms
from citewell.core.text.lists import BULLET, MARKER
from citewell.core.trust.checker import (
    MIN_ENTAILMENT,
    Checker,
    as_evidence,
    unknown_names,
    word_shares,
)

_MIN_WEIGHT = 0.01  # A source with less of a sentence's posterior can't vouch for it.
_REWORDED = 0.6  # A source's sentence with this share of a failed one's words is what it meant.
_A_CLAUSE = 0.1  # Of a sentence's weight. A passage with so much has its own evidence marked.


@dataclass(frozen=True)
class Proposed:
    """A sentence, an item or a command that hasn't been checked yet."""

    sentence: Sentence
    posterior: Sequence[float]  # Over the sources. Empty if they were read in one prompt.
    size: int  # In tokens, or else in words.
    tokens: Sequence[tuple[str, Sequence[float]]] = ()  # RAG-Token's, each with its posterior.


@dataclass(frozen=True)
class Prose:
    sentences: Sequence[Proposed]
    sources: Sequence[Source]  # Those that were read.
    unread: Sequence[Source] = ()
    is_an_answer: bool = True  # Then what follows its first sentence would mislead without that.
    points: int = 1  # How many of its first sentences the question calls for, one for each part.
    verdict: str | None = None
    log_probability: float | None = None
    # For one of those that fails, words that point at what the source says. That stands in for it.
    quotation: Callable[[str], str] | None = None
    confirms: Callable[[str], float] | None = None  # The writer's log odds that a text is right.


@dataclass(frozen=True)
class CheckedProse:
    reply: Reply  # It has no text if nothing was borne out.
    chance: float  # That its points follow from their passages, on average.
    failed: float  # The share of the writer's sentences that don't.
    dropped: int
    is_quoted: bool  # A sentence failed, and the source's own words stand in for it.


@dataclass(frozen=True)
class _Kept:
    proposed: Proposed
    text: str
    shares: Floats  # Of each source's weight, how much goes to each passage: [sources, passages].

    def weights(self, posterior: Sequence[float]) -> Floats:
        return np.asarray(np.array(posterior or [1.0]) @ self.shares)


def checked(prose: Prose, checker: Checker) -> CheckedProse:
    """Failed sentences are replaced or left out. Repeats go, and a block of code with a bad line.

    A sentence that only says what the source lacks is left out too. An answer that opens with one
    is no answer, and nor is one whose only point fails.
    """
    kept, chances, dropped, is_quoted = list[_Kept](), list[float](), 0, False
    for together in _units(prose.sentences):
        first, leaned_on = together[0].sentence, _leaned_on(together[0], prose.sources)
        if _is_needless(first, kept):
            continue
        if not first.block and checker.is_refusal(first.text, leaned_on):
            if prose.is_an_answer and not kept:
                break
            continue
        found = [checker.support(e.sentence.text, _leaned_on(e, prose.sources)) for e in together]
        is_lead_in = first.text.endswith(":") and not first.block
        chances += [found[0].chance] * (not is_lead_in)
        is_a_point = prose.is_an_answer and len(chances) <= prose.points and not is_lead_in
        if all(each.text for each in found):
            kept += (_kept(p, s.text, prose.sources) for p, s in zip(together, found, strict=True))
        elif quoted := _stand_ins(together[0], prose, checker.question, is_a_point):
            kept, is_quoted = _without_lead_in(kept) if is_a_point else kept, True
            kept += [each for each in quoted if not _is_needless(each.proposed.sentence, kept)]
        elif is_a_point and prose.points == 1:
            kept = []
            break
        else:
            dropped += not is_lead_in
            kept = _without_lead_in(kept) if first.block else kept
    kept = _without_lead_in(kept)
    prose = replace(prose, log_probability=None if is_quoted else prose.log_probability)
    main = chances[: prose.points] if prose.is_an_answer else chances
    failed = fmean([each < MIN_ENTAILMENT for each in chances] or [1.0])
    return CheckedProse(_reply(prose, kept), fmean(main or [0.0]), failed, dropped, is_quoted)


def _units(sentences: Sequence[Proposed]) -> Iterator[list[Proposed]]:
    """What stands or falls together: a sentence, or the lines of one block of code."""
    for block, run in groupby(sentences, lambda each: each.sentence.block):
        own = list(run)
        yield from [own] if block else ([each] for each in own)


def _is_needless(sentence: Sentence, kept: Sequence[_Kept]) -> bool:
    """Whether it is a question, or has been said already. An item may repeat a few words."""
    if sentence.block or MARKER.match(sentence.text):
        return False
    said = set(words.normalised(sentence.text))
    return sentence.text.endswith("?") or any(said <= {*words.normalised(k.text)} for k in kept)


def _without_lead_in(kept: list[_Kept]) -> list[_Kept]:
    """Less a last sentence that leads up to something which isn't there."""
    return kept[:-1] if kept and kept[-1].text.endswith(":") else kept


def _stand_ins(failed: Proposed, prose: Prose, question: str, is_a_point: bool) -> list[_Kept]:
    """Give the source's own sentences that a failed one rewords, or that its writer points at.

    Nothing stands in for a sentence about a name that the source lacks. Nor do a table's rows stand
    in for a figure that isn't among them. The writer has then added up the rows that it saw, and
    one of them would pass for the total.
    """
    text, leaned_on = failed.sentence.text, _leaned_on(failed, prose.sources)
    source = "\n".join(map(as_evidence, leaned_on))
    if not prose.quotation or unknown_names(text, source) & tokens.stems(question):
        return []
    quoted = [] if failed.sentence.block or text.endswith(":") else _reworded(text, leaned_on)
    if is_a_point and not quoted:
        quoted = quoting.meant_by(prose.quotation(text), leaned_on)
    is_made_up = amounts.figures(text) - amounts.stated(f"{source}\n{question}")
    if is_made_up and any(terms.table_rows(each.text) for each in quoted):
        return []
    said = [Sentence(each.text, each.opens_line) for each in quoted]
    if said and (marker := MARKER.match(text)):  # A step keeps its number.
        said[0] = Sentence(marker[0] + MARKER.sub("", said[0].text), opens_line=True)
    elif said and not any(each.marker for each in quoted[1:]):  # One item is no list.
        said[0] = replace(said[0], text=said[0].text.removeprefix(f"{BULLET} "))
    own = (Proposed(each, failed.posterior, len(each.text.split())) for each in said)
    return [_kept(each, each.sentence.text, prose.sources) for each in own]


def _reworded(text: str, passages: Sequence[Citation]) -> list[spans.Span]:
    found = quoting.meant_by(text, passages)
    return found if any(tokens.coverage(text, each.text) >= _REWORDED for each in found) else []


def _kept(proposed: Proposed, text: str, sources: Sequence[Source]) -> _Kept:
    return _Kept(proposed, text, _shares(proposed, text, sources))


def _leaned_on(proposed: Proposed, sources: Sequence[Source]) -> list[Citation]:
    """A sentence is checked against the sources that it leaned on, and no others."""
    weights = proposed.posterior or [1.0] * len(sources)
    pairs = zip(sources, weights, strict=True)
    return [each for source, weight in pairs if weight >= _MIN_WEIGHT for each in source.citations]


def _shares(proposed: Proposed, text: str, sources: Sequence[Source]) -> Floats:
    """Sources that were read in one prompt count as one."""
    every = [each for source in sources for each in source.citations]
    if not proposed.posterior:
        return np.array([word_shares(text, every)])
    shares, start = np.zeros((len(sources), len(every))), 0
    for row, source in zip(shares, sources, strict=True):
        end = start + len(source.citations)
        row[start:end], start = word_shares(text, source.citations), end
    return shares


def _reply(prose: Prose, kept: Sequence[_Kept]) -> Reply:
    """A passage's weight is its share of the sentences, each counted by its size."""
    read = [each for source in prose.sources for each in source.citations]
    unread = [replace(each, read=False) for source in prose.unread for each in source.citations]
    if not kept:
        return Reply("", (*sorted(read, key=lambda each: -each.score), *unread))
    rows = np.array([each.weights(each.proposed.posterior) for each in kept])
    weights = np.average(rows, axis=0, weights=[each.proposed.size for each in kept])
    order = sorted(range(len(read)), key=lambda n: (-weights[n], -read[n].score))
    citations = []
    for n in order:
        own = [k.text for k, row in zip(kept, rows, strict=True) if row[n] >= _A_CLAUSE]
        evidence = spans.behind(read[n].passage, own)
        citations.append(replace(read[n], posterior=weights[n].item(), evidence=evidence))
    sentences = (
        Statement(
            k.text, read[row.argmax()].passage.id, (*row[order].tolist(), *[0.0] * len(unread))
        )
        for k, row in zip(kept, rows, strict=True)
    )
    weighed = (
        TokenWeights(text, (*each.weights(posterior)[order].tolist(), *[None] * len(unread)))
        for each in kept
        for text, posterior in each.proposed.tokens
    )
    written = _joined(kept)
    return Reply(
        text=prose.verdict or written,
        citations=(*citations, *unread),
        log_probability=prose.log_probability,
        tokens=tuple(weighed),
        written=written,
        sentences=tuple(sentences),
    )


def _joined(kept: Sequence[_Kept]) -> str:
    """Nothing runs on from a command or an item that has no full stop."""
    text = kept[0].text
    for before, each in pairwise(kept):
        runs_on = spans.SENTENCE_END.search(before.text) and not each.proposed.sentence.opens_line
        text += (" " if runs_on else "\n") + each.text
    return text
