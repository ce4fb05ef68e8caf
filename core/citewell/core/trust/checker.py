"""The writer proposes a sentence. Here the reader weighs it, and then checks it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citewell.core.generation.prompted import Prompted, entailment
from citewell.core.language import acronyms, amounts, clauses
from citewell.core.models.protocols import Floats, Generator
from citewell.core.progress import Progress
from citewell.core.rag import arrays, marginals
from citewell.core.records.answers import Citation
from citewell.core.records.documents import headed, heading_line
from citewell.core.store import terms
from citewell.core.trust import mix_ups

_MIN_ENTAILMENT = 0.5
_SURE = 0.95
_RIVAL_ODDS = 1.65  # Half a logit.
_MIN_COVERAGE = 0.4
_MIN_SHARE = 0.01
_COUNTS = {"1", "2"}  # "One of the two" only counts what the source sets out.
_NAME_WORDS = 3  # The parts of a name may have a middle name between them, and either order.
_WORD, _NEIGHBOURS = re.compile(r"\w+"), re.compile(r"\b(\w+)(?=[ -](\w+))")
_ADDRESS = re.compile(r"(?:\w+://|www\.|\S+@)\S*[\w/]")


@dataclass(frozen=True)
class Source:
    """What the writer was shown of one passage."""

    citation: Citation
    text: str

    @property
    def heading(self) -> str:
        return heading_line(self.citation.inherited, (self.citation.passage.heading,))

    @property
    def titled(self) -> str:
        return headed(self.heading, self.text)


class Checker:
    def __init__(
        self, reader: Generator, question: str, sources: Sequence[Source], progress: Progress
    ) -> None:
        self._reader, self._sources, self._progress = reader, sources, progress
        priors = np.array([each.citation.prior for each in sources]) + 1e-300
        texts = [each.titled for each in sources]
        log_priors = marginals.log_prior(arrays.log(priors))
        self._scores = Prompted(reader, "explain", question, texts, log_priors, progress).cache

    def posterior(self, sentence: str, cuts: Sequence[int] = ()) -> Floats:
        """p(z|x,y), in the order of the sources. It needs only p(y|x,z), whoever wrote y.

        With `cuts`, each part of the text draws its own passage, and counts by its tokens.
        """
        if len(self._sources) == 1:
            return np.ones(1)
        answer, priors = self._reader.answer, self._scores.log_priors
        scores = self._scores.score([answer(sentence)], len(self._sources), self._progress)[0]
        parts = np.split(scores, [len(answer(sentence[:cut])) - 1 for cut in cuts], -1)
        posteriors = [marginals.sequence_posterior(priors, part) for part in parts]
        return np.asarray(np.average(posteriors, 0, [part.shape[-1] for part in parts]))

    def support(self, sentence: str) -> tuple[str, Floats] | None:
        """As much of it as its sources bear out, with the posterior of that.

        It is put to those that it leaned on and then, as it may join two, to all of them. In that
        case no one passage is behind the whole, so it is weighed a clause at a time.
        """
        shares = zip(self._sources, self.posterior(sentence), strict=True)
        own = [source for source, share in shares if share >= _MIN_SHARE]
        for is_joint, sources in enumerate(dict.fromkeys(map(_joined, (own, self._sources)))):
            if kept := borne_out(self._reader, sentence, sources, self._progress):
                return kept, self.posterior(kept, clauses.starts(kept) if is_joint else ())
        return None


def _joined(sources: Sequence[Source]) -> str:
    return "\n".join(each.titled for each in sources)


def borne_out(reader: Generator, sentence: str, source: str, progress: Progress) -> str:
    """The sentence, or what comes before a clause that fails, or nothing.

    The reader forgives a name in the wrong place, though it prefers the right one, so it is asked
    about both. It forgives a false ending after a true start, so those are put to it on their own.
    """

    def chance(claim: str) -> float:
        return entailment(reader, claim, source, progress, "support")["supported"]

    if not _has_particulars(sentence, source) or terms.coverage(sentence, source) < _MIN_COVERAGE:
        return ""
    whole = chance(sentence)
    if whole < _MIN_ENTAILMENT:
        return ""
    other = chance(rival) if (rival := mix_ups.rival(sentence, source)) else 0.0
    if other * (1 - whole) > _RIVAL_ODDS * whole * (1 - other):
        return ""
    for clause, before in clauses.added(sentence) if whole < _SURE else ():
        if chance(clause) < _MIN_ENTAILMENT:
            return before if chance(before) >= _MIN_ENTAILMENT else ""
    return sentence


def _has_particulars(sentence: str, source: str) -> bool:
    return (
        amounts.figures(sentence) | amounts.in_words(sentence) - _COUNTS
        <= amounts.figures(source) | amounts.in_words(source)
        and all(address in source for address in _ADDRESS.findall(sentence))
        and _has_whole_names(acronyms.singular(sentence), acronyms.singular(source))
    )


def _has_whole_names(sentence: str, source: str) -> bool:
    """Ann Lee and Bob Shaw don't make an Ann Shaw."""
    names = set(terms.names(sentence).split())
    if not terms.stems(" ".join(names)) <= terms.stems(source):
        return False
    pairs = [terms.stems(" ".join(two)) for two in _NEIGHBOURS.findall(sentence) if names >= {*two}]
    if not pairs:
        return True
    words = _WORD.findall(source)
    nearby = [terms.stems(" ".join(words[n : n + _NAME_WORDS])) for n in range(len(words))]
    return all(any(pair <= each for each in nearby) for pair in pairs)
