"""The one check of written sentences, whoever wrote them: do their passages bear them out?

An entailment model judges what a sentence says. It is poor at figures and names, so code also sees
that those stand in the source.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

from citewell.core.generation import quotes
from citewell.core.generation.source_text import name_of
from citewell.core.language import acronyms, amounts, clauses, tokens
from citewell.core.models.protocols import EntailmentModel
from citewell.core.progress import Progress
from citewell.core.records.answers import Citation
from citewell.core.records.documents import headed, heading_line
from citewell.core.store import terms
from citewell.core.text import boundaries
from citewell.core.text.lists import MARKER
from citewell.core.trust import mix_ups

# docs/benchmarks.md says how these were chosen.
MIN_ENTAILMENT = 0.5  # The chance that a sentence follows from its passages.
_MIN_NEAR_ENTAILMENT = 0.7  # The same from a few of their sentences, which have lost their context.
_MOST_NEAR = 3
_RIVAL_ODDS = 4.0  # A sentence fails if another name or figure in it would be this much likelier.
_MIN_COVERAGE = 0.4  # The share of a sentence's telling words that must be its source's.
_MIN_FRAGMENT_COVERAGE = 0.75  # The same for an item or a command, which no model judges.
_MIN_SILENCE = 0.9  # The chance that a sentence only says what its source leaves out.
_MIN_NEW_WORDS = 2  # That a second passage must have, for a sentence to rest on it too.

_SILENCE = "The text does not mention something."
_COUNTS = {"1", "2"}  # "One of the two" only counts what the source sets out.
_WORD, _NEIGHBOURS = re.compile(r"\w+"), re.compile(r"\b(\w+)(?=[ -](\w+))")
_ADDRESS = re.compile(r"(?:\w+://|www\.|\S+@)\S*[\w/]")
_ASIDE = re.compile(r" \([^()]*\)")
_ENDS_SENTENCE = re.compile(r"[.!?…。][\"'”’»)]*$")


@dataclass(frozen=True)
class Support:
    text: str  # As much of the sentence as is borne out. It is empty if none is.
    chance: float  # That the sentence follows from its passages.
    shares: tuple[float, ...]  # How much of it rests on each passage that it was checked against.


@dataclass(frozen=True)
class Checker:
    model: Callable[[], EntailmentModel]  # It is loaded when a sentence first needs it.
    progress: Progress
    question: str = ""  # A sentence may repeat the figures and names that the person gave.

    def support(self, sentence: str, passages: Sequence[Citation]) -> Support:
        """Check a sentence against the passages that have most of its words."""
        texts, claim = list(map(as_evidence, passages)), MARKER.sub("", sentence)
        shares = word_shares(claim, passages)
        evidence = "\n".join(text for text, share in zip(texts, shares, strict=True) if share)
        # Asides and closing clauses often come from memory, so it is also tried without those.
        bare = _ASIDE.sub("", claim)
        for each in dict.fromkeys([claim, bare, clauses.without_additions(bare)]):
            if (chance := self.chance(each, evidence, "\n".join(texts))) >= MIN_ENTAILMENT:
                return Support(sentence.removesuffix(claim) + each, chance, shares)
        return Support("", chance, shares)

    def chance(self, sentence: str, evidence: str, source: str) -> float:
        """The chance that a sentence follows from the evidence, which is part of the source.

        The model learnt from short premises, and can miss in a long one what is there almost word
        for word. So a sentence that fails is tried against just the sentences most like it.
        """
        coverage = tokens.coverage(sentence, f"{source}\n{self.question}")
        if not _has_particulars(sentence, source, self.question) or coverage < _MIN_COVERAGE:
            return 0.0
        if not _ENDS_SENTENCE.search(sentence):  # An item or a command makes no claim to judge.
            return float(coverage >= _MIN_FRAGMENT_COVERAGE or sentence[-1] == ":")
        if _is_copied_whole(sentence, evidence):
            return 1.0
        whole = self._follows(sentence, evidence)
        if whole >= MIN_ENTAILMENT:
            return 0.0 if self._has_a_mix_up(sentence, evidence, whole) else whole
        nearest = _most_like(sentence, evidence)
        near = self._follows(sentence, nearest) if nearest != evidence else whole
        is_found = near >= _MIN_NEAR_ENTAILMENT and not self._has_a_mix_up(sentence, nearest, near)
        return near if is_found else whole

    def is_refusal(self, sentence: str, passages: Sequence[Citation]) -> bool:
        """Whether a sentence only says that its source is silent. Such a sentence may be true, and
        pass the check, but it is no answer.

        The model also takes "In 2007 the court did not specify a fine" for one. So a sentence is
        spared if it is the source's own, or if it passes with a figure that the question lacks.
        """
        is_copied = any(_is_copied_whole(sentence, each.passage.text) for each in passages)
        if is_copied or self._follows(_SILENCE, sentence) < _MIN_SILENCE:
            return False
        told = amounts.figures(sentence) - amounts.stated(self.question)
        return not (told and self.support(sentence, passages).text)

    def contradicts(self, one: str, other: str) -> bool:
        """Whether two sentences can't both be true."""
        return self.model().entailment(other, one).refuted >= MIN_ENTAILMENT

    def refutes(self, evidence: str, question: str) -> float:
        """The chance that the evidence rules out what a question puts forward, or assumes."""
        self.progress.report("Checking")
        return self.model().entailment(evidence, f"{question.rstrip('?')}.").refuted

    def _has_a_mix_up(self, sentence: str, evidence: str, chance: float) -> bool:
        """The model forgives a name in the wrong place, though it prefers the right one."""
        if not (rival := mix_ups.rival(sentence, evidence)):
            return False
        other = self._follows(rival, evidence)
        return other * (1 - chance) > _RIVAL_ODDS * chance * (1 - other)

    def _follows(self, claim: str, premise: str) -> float:
        self.progress.report("Checking")
        return self.model().entailment(premise, claim).supported


def as_evidence(citation: Citation) -> str:
    """A passage as it is checked against, under its document's name and its headings."""
    passage = citation.passage
    above = heading_line(name_of(passage), (citation.inherited, *passage.source.headings))
    return headed(above, passage.text)


def _is_copied_whole(sentence: str, evidence: str) -> bool:
    """Whether it is one of the evidence's own. Part of one may have lost a "not" or an "if"."""
    place = quotes.locate(sentence, evidence, lambda _: True)
    if not place or not _ENDS_SENTENCE.search(evidence[: place[1]]):
        return False
    before = evidence[: place[0]].rstrip(" -")
    return not before or before[-1] in ".!?:\n"


def _most_like(sentence: str, evidence: str) -> str:
    """The few sentences that have most of its words, each after the one that leads up to it."""
    every = [each for line in evidence.splitlines() for each in boundaries.sentences(line)]
    left, pairs, chosen = tokens.stems(sentence), _pairs(sentence), set[int]()
    held = [(tokens.stems(each), _pairs(each)) for each in every]
    for _ in range(_MOST_NEAR):
        gains = [len(left & stems) + len(pairs & own) for stems, own in held]
        best = gains.index(max(gains))
        if chosen and len(left & held[best][0]) < _MIN_NEW_WORDS:
            break
        chosen |= {max(best - 1, 0), best}
        left, pairs = left - held[best][0], pairs - held[best][1]
    return " ".join(every[number].strip() for number in sorted(chosen))


def word_shares(sentence: str, passages: Sequence[Citation]) -> tuple[float, ...]:
    """Each passage's share of the sentence's telling words. A word counts for the first passage
    that has it, starting with the one that has most."""
    texts = list(map(as_evidence, passages))
    left, held = tokens.stems(sentence), list(map(tokens.stems, texts))
    own_pairs = _pairs(sentence)
    pairs = [own_pairs & _pairs(text) for text in texts]
    counts = [0] * len(texts)
    while True:
        best = max(range(len(texts)), key=lambda n: (len(left & held[n]), len(pairs[n])))
        if any(counts) and len(left & held[best]) < _MIN_NEW_WORDS:
            return tuple(count / sum(counts) for count in counts)
        counts[best] += len(left & held[best]) or 1
        left -= held[best]


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(_NEIGHBOURS.findall(text.lower()))


def _has_particulars(sentence: str, source: str, question: str) -> bool:
    """Its figures, addresses and names must be the source's. A name or a figure may also be the
    person's own, and a figure the sum or difference of one of theirs and one of the source's."""
    theirs, own = amounts.stated(source), amounts.stated(question)
    pairs = product(*(filter(str.isdecimal, each) for each in (own, theirs)))
    worked_out = {str(abs(int(a) + sign * int(b))) for a, b in pairs for sign in (1, -1)}
    return (
        amounts.figures(sentence) | amounts.in_words(sentence) - _COUNTS
        <= theirs | own | worked_out
        and all(address in source for address in _ADDRESS.findall(sentence))
        and not unknown_names(sentence, f"{source}\n{question}")
    )


def unknown_names(sentence: str, known: str) -> set[str]:
    """Give the stems of its names that a text lacks. "EU" and "European Union" are one name."""
    initials = "".join(word[0] for word in _WORD.findall(known) if word[0].isupper())
    after_first = "it " + sentence.partition(" ")[2]  # A first word has a capital, name or not.
    names = (each for each in terms.names(after_first).split() if each not in initials)
    has = f"{known} {' '.join(acronyms.spelt_out(known, sentence))}"
    return tokens.stems(" ".join(names)) - tokens.stems(has)
