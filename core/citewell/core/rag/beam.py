"""Beam search, with no length penalty. Both decodings drive this one implementation."""

import math
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from citewell.core.models.protocols import Floats, Tokens


@dataclass(frozen=True)
class Search:
    """What a search may produce: `min_tokens` to `max_tokens` tokens, then the end token."""

    beams: int
    max_tokens: int
    end_token: int
    refusals: tuple[Tokens, ...] = ()  # No answer starts with one of these.
    min_tokens: int = 1
    no_repeat: int = 0  # No run of this many tokens comes twice; 0 allows any.


@dataclass(frozen=True)
class Hypothesis:
    tokens: Tokens
    log_probability: float
    steps: tuple[float, ...] = ()  # Each token's log probability.

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability)

    def ceiling(self, slack: float, start: int = 0) -> float:
        """Its log probability if each token from `start` on were likelier by `slack`."""
        raised = (math.log(math.exp(step) + slack or 1e-300) for step in self.steps[start:])
        return sum(self.steps[:start]) + sum(raised)


class Beam:
    """One search. Call `advance` with each step's distributions until nothing is `alive`."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self.alive = [Hypothesis((), 0.0)]
        self.finished: list[Hypothesis] = []  # Best first.
        self.best_dropped = -math.inf  # No answer that the search missed is likelier than this.
        self._parents: list[Hypothesis] = []
        self._dropped: list[Hypothesis] = []  # At the last step: the best, and any that were kept.

    def advance(self, log_probs: Floats) -> list[int]:
        """Take [alive, vocabulary]. Return, for each one now alive, the row that it extends."""
        beams = self._search.beams
        parents: list[int] = []
        alive: list[Hypothesis] = []
        rank = width = 0
        children = self._ranked_children(log_probs)
        met = [*self.finished, *(child for _, child in children)]
        for parent, child in children:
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
        floor = self.finished[-1].log_probability if len(self.finished) == beams else -math.inf
        self._parents = self.alive
        self.alive = [child for child in alive if child.log_probability > floor]
        kept = {hypothesis.tokens for hypothesis in (*self.alive, *self.finished)}
        self._dropped = [hypothesis for hypothesis in met if hypothesis.tokens not in kept]
        self.best_dropped = max([self.best_dropped, *(h.log_probability for h in self._dropped)])
        return parents[: len(self.alive)]

    def lead(self, slack: float) -> float:
        """How much likelier any token of the last step could be, with the same ones kept.

        That is so even if the earlier tokens, wherever hypotheses differ, were likelier by `slack`.
        """
        kept = [*self.alive, *self.finished]
        if not (kept and self._dropped):
            return 1.0
        met = [*kept, *self._dropped, *self._parents]
        columns = zip(*(hypothesis.tokens for hypothesis in met), strict=False)
        shared = len(list(takewhile(lambda tokens: len(set(tokens)) == 1, columns)))
        doubt = max(
            h.ceiling(slack, shared) - sum(h.steps)
            for h in (*self._parents, *self._dropped)
            if len(h.tokens) <= len(self._parents[0].tokens)
        )
        top = max(parent.log_probability for parent in self._parents)
        worst_kept = min(hypothesis.log_probability for hypothesis in kept) - doubt
        best_dropped = max(hypothesis.log_probability for hypothesis in self._dropped)
        return math.exp(min(worst_kept - top, 0)) - math.exp(min(best_dropped - top, 1))

    def _ranked_children(self, log_probs: Floats) -> list[tuple[int, Hypothesis]]:
        so_far = np.array([hypothesis.log_probability for hypothesis in self.alive])
        totals = so_far[:, None] + log_probs
        self._forbid(totals)
        # Enough to refill the beam even if every row ends here, with some near a refusal, and
        # one more to be the best that is dropped.
        enough = self._search.beams + len(totals) + len(self._search.refusals) + 1
        costs = -totals.ravel()
        best = np.argpartition(costs, min(enough, costs.size) - 1)[:enough]
        children = []
        for index in best[np.lexsort((best, costs[best]))].tolist():
            total = -costs[index].item()
            parent, token = divmod(index, totals.shape[1])
            if total > -math.inf:
                start, step = self.alive[parent], log_probs[parent, token].item()
                child = Hypothesis((*start.tokens, token), total, (*start.steps, step))
                children.append((parent, child))
        return children

    def _forbid(self, totals: Floats) -> None:
        """Rule out continuations. The others keep their probabilities: none is renormalised."""
        search, length = self._search, len(self.alive[0].tokens)
        if length < search.min_tokens:
            totals[:, search.end_token] = -math.inf
        elif length == search.max_tokens:
            totals[:, np.arange(totals.shape[1]) != search.end_token] = -math.inf
        for row, hypothesis in enumerate(self.alive):
            for refusal in search.refusals:
                if hypothesis.tokens == refusal[:-1]:
                    totals[row, refusal[-1]] = -math.inf
            tokens, run = hypothesis.tokens, search.no_repeat - 1
            for at in range(run, length if run > 0 else run):
                if tokens[at - run : at] == tokens[-run:]:
                    totals[row, tokens[at]] = -math.inf
