"""The one check of written sentences, whoever wrote them: do their passages bear them out?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from citewell.core.generation import quotes
from citewell.core.generation.prompted import entailment
from citewell.core.generation.source_text import name_of
from citewell.core.language import acronyms, amounts, clauses
from citewell.core.models.protocols import Generator
from citewell.core.progress import Progress
from citewell.core.records.answers import Citation
from citewell.core.records.documents import headed, heading_line
from citewell.core.store import terms
from citewell.core.text.lists import MARKER
from citewell.core.trust import mix_ups

# docs/benchmarks.md says how these were chosen.
_MIN_ENTAILMENT = 0.5
_SURE = 0.95
_RIVAL_ODDS = 1.65  # Half a logit.
_MIN_COVERAGE, _MIN_FRAGMENT_COVERAGE = 0.4, 0.75
_MIN_NEW_WORDS = 2  # That a second passage must have, for a sentence to rest on it too.
_COUNTS = {"1", "2"}  # "One of the two" only counts what the source sets out.
_NAME_WORDS = 3  # The parts of a name may have a middle name between them, and either order.
_WORD, _NEIGHBOURS = re.compile(r"\w+"), re.compile(r"\b(\w+)(?=[ -](\w+))")
_ADDRESS = re.compile(r"(?:\w+://|www\.|\S+@)\S*[\w/]")
_ASIDE = re.compile(r" \([^()]*\)")
_ENDS_SENTENCE = re.compile(r"[.!?…。][\"'”’»)]*$")


@dataclass(frozen=True)
class Support:
    text: str  # As much of the sentence as is borne out. It is empty if none is.
    chance: float  # That the sentence follows from its passages, as the small reader judges it.
    shares: tuple[float, ...]  # How much of it rests on each passage that it was checked against.


@dataclass(frozen=True)
class Checker:
    reader: Generator
    progress: Progress
    question: str = ""  # A sentence may repeat the figures that the person gave.

    def support(self, sentence: str, passages: Sequence[Citation]) -> Support:
        """It is put to the passages that have most of its words."""
        texts, claim = list(map(as_evidence, passages)), MARKER.sub("", sentence)
        shares = word_shares(claim, passages)
        evidence = "\n".join(text for text, share in zip(texts, shares, strict=True) if share)
        # Asides and closing clauses often come from memory, so it is also tried without those.
        bare = _ASIDE.sub("", claim)
        for each in dict.fromkeys(
            [claim, bare, *(before for _, before in clauses.added(bare)[:1])]
        ):
            kept, chance = self.borne_out(each, evidence, "\n".join(texts))
            if kept:
                break
        return Support(kept and sentence.removesuffix(claim) + kept, chance, shares)

    def borne_out(self, sentence: str, evidence: str, source: str) -> tuple[str, float]:
        """The sentence, or what comes before a clause that fails, or nothing; and its chance.

        The reader forgives a name in the wrong place, though it prefers the right one, so it is
        asked about both. It forgives a false ending after a true start, so endings are put alone.
        """

        def chance(claim: str) -> float:
            return entailment(self.reader, claim, evidence, self.progress, "support")["supported"]

        coverage = terms.coverage(sentence, f"{source}\n{self.question}")
        if not _has_particulars(sentence, source, self.question) or coverage < _MIN_COVERAGE:
            return "", 0.0
        if not _ENDS_SENTENCE.search(sentence):  # An item or a command makes no claim to judge.
            return (
                sentence if coverage >= _MIN_FRAGMENT_COVERAGE or sentence[-1] == ":" else ""
            ), 1.0
        if _is_copied_whole(sentence, evidence):
            return sentence, 1.0
        whole = chance(sentence)
        if whole < _MIN_ENTAILMENT:
            return "", whole
        other = chance(rival) if (rival := mix_ups.rival(sentence, evidence)) else 0.0
        if other * (1 - whole) > _RIVAL_ODDS * whole * (1 - other):
            return "", 0.0
        for clause, before in clauses.added(sentence) if whole < _SURE else ():
            if chance(clause) < _MIN_ENTAILMENT:
                return (before if chance(before) >= _MIN_ENTAILMENT else ""), whole
        return sentence, whole

    def contradicts(self, one: str, other: str) -> bool:
        """Whether two sentences can't both be true."""
        labels = entailment(self.reader, one, other, self.progress, "support")
        return labels["refuted"] >= _MIN_ENTAILMENT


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


def word_shares(sentence: str, passages: Sequence[Citation]) -> tuple[float, ...]:
    """Each passage's share of the sentence's telling words. A word counts for the first passage
    that has it, starting with the one that has most."""
    texts = list(map(as_evidence, passages))
    left, held = terms.stems(sentence), list(map(terms.stems, texts))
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
    """Its figures, addresses and names must be the source's. A figure may also be the person's
    own, or the sum or difference of one of theirs and one of the source's."""
    theirs, own = _figures(source), _figures(question)
    pairs = product(*(filter(str.isdecimal, each) for each in (own, theirs)))
    worked_out = {str(abs(int(a) + sign * int(b))) for a, b in pairs for sign in (1, -1)}
    return (
        amounts.figures(sentence) | amounts.in_words(sentence) - _COUNTS
        <= theirs | own | worked_out
        and all(address in source for address in _ADDRESS.findall(sentence))
        and _has_whole_names(acronyms.singular(sentence), acronyms.singular(source))
    )


def _figures(text: str) -> set[str]:
    return amounts.figures(text) | amounts.in_words(text)


def _has_whole_names(sentence: str, source: str) -> bool:
    """Ann Lee and Bob Shaw don't make an Ann Shaw."""
    initials = "".join(word[0] for word in _WORD.findall(source) if word[0].isupper())
    # "EU" may stand for the source's "European Union".
    names = {each for each in terms.names(sentence).split() if each not in initials}
    if not terms.stems(" ".join(names)) <= terms.stems(source):
        return False
    pairs = [terms.stems(" ".join(two)) for two in _NEIGHBOURS.findall(sentence) if names >= {*two}]
    if not pairs:
        return True
    words = _WORD.findall(source)
    nearby = [terms.stems(" ".join(words[n : n + _NAME_WORDS])) for n in range(len(words))]
    return all(any(pair <= each for each in nearby) for pair in pairs)
