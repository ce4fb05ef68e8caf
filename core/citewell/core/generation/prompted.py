"""One prompt put to some passages, and the decodings that can be run on it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from citewell.core.generation import prompts
from citewell.core.models.protocols import Floats, Generator, Tokens
from citewell.core.progress import Progress
from citewell.core.rag import arrays, labels, marginals, rag_sequence, rag_token
from citewell.core.rag.bound import Bound
from citewell.core.rag.candidates import Candidate
from citewell.core.rag.score_cache import ScoreCache
from citewell.core.records.questions import Decoding

DECODERS = {
    Decoding.THOROUGH: rag_sequence.thorough,
    Decoding.FAST: rag_sequence.fast,
    Decoding.TOKEN: rag_token.decode,
}


class Prompted:
    def __init__(
        self,
        generator: Generator,
        purpose: prompts.Purpose,
        text: str,
        passages: Sequence[str],
        log_priors: Floats,
        progress: Progress,
    ) -> None:
        self.instruction = prompts.instruction(generator, purpose, text, passages)
        reading = generator.read(self.instruction.prompt, passages, progress)
        self.cache = ScoreCache(reading, log_priors, self.instruction.search.refusals)

    def decode(
        self, decoding: Decoding, beams: int, reads_all: bool, may_pass: bool, progress: Progress
    ) -> list[Candidate]:
        """Best first. `may_pass` allows the label that says that the passages don't tell."""
        bound = Bound(self.cache.log_priors, reads_all)
        if not self.instruction.labels:
            search = replace(self.instruction.search, beams=beams)
            return DECODERS[decoding](self.cache, bound, search, progress)
        candidates = labels.decide(self.cache, bound, self.instruction.labels, may_pass, progress)
        if decoding is Decoding.TOKEN:
            return [replace(c, token_posteriors=c.posterior[:, None]) for c in candidates]
        return candidates

    def refusals(self, read: int, progress: Progress) -> Floats:
        """Under each passage read, the probability of saying that it holds no answer."""
        if self.instruction.labels:
            scores = labels.log_likelihoods(self.cache, self.instruction.labels, read, progress)
            return np.asarray(
                np.exp(scores[list(self.instruction.labels.spellings).index(labels.UNKNOWN)])
            )
        if not self.instruction.search.refusals:
            return np.zeros(read)
        scores = self.cache.score(self.instruction.search.refusals, read, progress)
        return np.asarray(np.exp(scores.sum(-1)).sum(0))

    def going_on(
        self, start: Tokens, passage: int, least: float, most: int, progress: Progress
    ) -> Tokens:
        """What most likely ends this answer under one passage, or nothing if that has less than
        the `least` probability or over `most` tokens."""
        decoder, tokens, total = self.cache.reading.decoder([passage], progress), list[int](), 0.0
        for token in start:
            decoder.extend([0], [token])
        while len(tokens) <= most:
            log_probs = decoder.step()[0]
            token = int(log_probs.argmax())
            if math.exp(total := total + log_probs[token]) < least:
                break
            if token == self.instruction.search.end_token:
                return tuple(tokens)
            tokens.append(token)
            decoder.extend([0], [token])
        return ()

    def marginal(self, probabilities: Floats) -> float:
        """Of something with these probabilities under the passages read."""
        priors = self.cache.log_priors[: len(probabilities)]
        return math.exp(marginals.sequence_marginal(priors, arrays.log(probabilities)[:, None]))


def entailment(
    generator: Generator,
    claim: str,
    passage: str,
    progress: Progress,
    purpose: prompts.Purpose = "claim",
) -> dict[str, float]:
    """What one passage alone says of a claim: each label's probability."""
    asked = Prompted(generator, purpose, claim, [passage], np.zeros(1), progress)
    found = asked.decode(Decoding.THOROUGH, 1, True, True, progress)
    return {str(candidate.label): candidate.probability for candidate in found}


def own_answer(
    generator: Generator, purpose: prompts.Purpose, text: str, passage: str, progress: Progress
) -> tuple[str, bool]:
    """What one passage alone leads to, and whether that is likelier than a refusal."""
    asked = Prompted(generator, purpose, text, [passage], np.zeros(1), progress)
    best = asked.decode(Decoding.THOROUGH, 1, True, False, progress)[0]
    is_meant = best.probability >= asked.refusals(1, progress).item()
    return best.label or generator.text(best.tokens).strip(), is_meant
