"""When the passages not yet read can no longer matter.

Passages are read in order of prior. If the unread priors sum to m, they add at most m to any
answer's probability. So an answer with probability P so far, and a lead of more than m over
every rival, is the winner, and the unread passages hold at most m / (P + m) of its posterior.
"""

import numpy as np

from citewell.core.models.protocols import Floats

UNREAD_SHARE = 0.01


class Bound:
    def __init__(self, log_priors: Floats, reads_all: bool) -> None:
        priors = np.exp(log_priors, dtype=np.float64).tolist()
        self._unread = [sum(priors[read:]) for read in range(len(priors) + 1)]
        self.passages = len(priors)
        self.least = self.passages if reads_all else self.needed(0, 0.0, 0.0)

    def unread(self, read: int) -> float:
        """m, after this many passages."""
        return float(self._unread[read])

    def needed(self, read: int, probability: float, lead: float) -> int:
        """`read` if that settles it, and otherwise the fewest passages that still might."""
        for count in range(read, self.passages):
            unread = self._unread[count]
            gain = self._unread[read] - unread
            if unread < UNREAD_SHARE * (probability + gain + unread) and unread < lead + gain:
                return count
        return self.passages
