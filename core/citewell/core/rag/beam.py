"""Beam search, with no length penalty. Both decodings drive this one implementation."""

from dataclasses import dataclass

import torch
from torch import Tensor

from citewell.core.models.protocols import Tokens


@dataclass(frozen=True)
class Search:
    """What a search may produce: answers of 1 to `max_tokens` tokens, then the end token."""

    beams: int
    max_tokens: int
    end_token: int
    refusals: tuple[Tokens, ...] = ()  # No answer starts with one of these.


@dataclass(frozen=True)
class Hypothesis:
    tokens: Tokens
    log_probability: float


class Beam:
    """One search. Call `advance` with each step's distributions until nothing is `alive`."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self.alive = [Hypothesis((), 0.0)]
        self.finished: list[Hypothesis] = []  # Best first.

    def advance(self, log_probs: Tensor) -> list[int]:
        """Take [alive, vocabulary]. Return, for each one now alive, the row that it extends."""
        beams = self._search.beams
        parents: list[int] = []
        alive: list[Hypothesis] = []
        rank = width = 0
        for parent, child in self._ranked_children(log_probs):
            if width == beams:
                break
            # What may yet turn into a refusal takes no place in the beam: it is likely just
            # when the passage is useless, and would push out every real answer. It can't be
            # dropped either, since "unanswerable" and "unpaid" start with the same token.
            counts = all(r[: len(child.tokens)] != child.tokens for r in self._search.refusals)
            if child.tokens[-1] != self._search.end_token:
                parents.append(parent)
                alive.append(child)
                width += counts
            elif rank < beams:
                self.finished.append(child)
            rank += counts
        self.finished = sorted(self.finished, key=lambda h: -h.log_probability)[:beams]
        # Scores only fall, so whatever is behind a full list of finished answers stays behind.
        floor = self.finished[-1].log_probability if len(self.finished) == beams else -torch.inf
        self.alive = [child for child in alive if child.log_probability > floor]
        return parents[: len(self.alive)]

    def _ranked_children(self, log_probs: Tensor) -> list[tuple[int, Hypothesis]]:
        so_far = torch.tensor([hypothesis.log_probability for hypothesis in self.alive])
        totals = so_far[:, None] + log_probs
        self._forbid(totals)
        # Enough to refill the beam even if every row ends here, and some near a refusal.
        enough = self._search.beams + len(totals) + len(self._search.refusals)
        best = totals.flatten().topk(min(enough, totals.numel()))
        children = []
        for total, index in zip(best.values.tolist(), best.indices.tolist(), strict=True):
            parent, token = divmod(index, totals.shape[1])
            if total > -torch.inf:
                children.append((parent, Hypothesis((*self.alive[parent].tokens, token), total)))
        return children

    def _forbid(self, totals: Tensor) -> None:
        """Rule out continuations. The others keep their probabilities: none is renormalised."""
        search, length = self._search, len(self.alive[0].tokens)
        if length == 0:
            totals[:, search.end_token] = -torch.inf
        elif length == search.max_tokens:
            totals[:, torch.arange(totals.shape[1]) != search.end_token] = -torch.inf
        for row, hypothesis in enumerate(self.alive):
            for refusal in search.refusals:
                if hypothesis.tokens == refusal[:-1]:
                    totals[row, refusal[-1]] = -torch.inf
