"""What the generator has said about one prompt under each passage. Nothing is worked out twice."""

from collections.abc import Sequence

import numpy as np

from citewell.core.models.protocols import Floats, Reading, Tokens
from citewell.core.progress import Progress
from citewell.core.rag.beam import Beam, Search


class ScoreCache:
    """`standing` answers are wanted under every passage read, so they share its first pass."""

    def __init__(
        self, reading: Reading, log_priors: Floats, standing: Sequence[Tokens] = ()
    ) -> None:
        self.reading, self.log_priors, self._standing = reading, log_priors, standing
        self._beams: dict[tuple[Search, int], Beam] = {}
        self._scores: dict[tuple[Tokens, int], Floats] = {}

    def searches(self, passages: Sequence[int], search: Search, progress: Progress) -> list[Beam]:
        """A finished beam search under each of these passages alone."""
        if new := {z: Beam(search) for z in passages if (search, z) not in self._beams}:
            self._run(new, progress)
        for passage, beam in new.items():
            self._beams[search, passage] = beam
            for hypothesis in beam.finished:
                self.record(hypothesis.tokens, passage, np.array(hypothesis.steps))
        return [self._beams[search, passage] for passage in passages]

    def clear(self) -> None:
        self._beams.clear()
        self._scores.clear()

    def record(self, answer: Tokens, passage: int, token_log_probs: Floats) -> None:
        self._scores.setdefault((answer, passage), token_log_probs)

    def score(self, answers: Sequence[Tokens], read: int, progress: Progress) -> Floats:
        """log p(y_i | x, z, y_<i) under the first `read` passages: [answers, read, tokens]."""
        scores = np.zeros((len(answers), read, max(map(len, answers))))
        for passage in range(read):
            if any((answer, passage) not in self._scores for answer in answers):
                wanted = dict.fromkeys([*answers, *self._standing])
                missing = [answer for answer in wanted if (answer, passage) not in self._scores]
                found = self.reading.score(missing, passage, progress)
                for answer, token_log_probs in zip(missing, found, strict=True):
                    self.record(answer, passage, token_log_probs)
            for row, answer in enumerate(answers):
                scores[row, passage, : len(answer)] = self._scores[answer, passage]
        return scores

    def _run(self, beams: dict[int, Beam], progress: Progress) -> None:
        """All the searches in step, so that they share each pass through the model."""
        decoder = self.reading.decoder(list(beams), progress)
        while active := [beam for beam in beams.values() if beam.alive]:
            progress.report("Writing the answer")
            parents: list[int] = []
            first_row = 0
            shares = np.split(
                decoder.step(), np.cumsum([len(beam.alive) for beam in active[:-1]], dtype=int)
            )
            for beam, log_probs in zip(active, shares, strict=True):
                parents += [first_row + parent for parent in beam.advance(log_probs)]
                first_row += len(log_probs)
            if parents:
                decoder.extend(parents, [h.tokens[-1] for beam in active for h in beam.alive])
