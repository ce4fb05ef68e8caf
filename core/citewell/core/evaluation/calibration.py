"""Whether confidence means what it says, and what declining buys."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean

Judged = Sequence[tuple[float, bool]]
"""Each best guess's confidence, and whether it was right."""

_BINS = 10


@dataclass(frozen=True)
class Bin:
    confidence: float
    accuracy: float
    count: int


def reliability(judged: Judged) -> list[Bin]:
    """Equal-width bins of confidence, without the empty ones."""
    bins: dict[int, list[tuple[float, bool]]] = {}
    for pair in sorted(judged):
        bins.setdefault(min(int(pair[0] * _BINS), _BINS - 1), []).append(pair)
    return [
        Bin(fmean(c for c, _ in pairs), fmean(right for _, right in pairs), len(pairs))
        for pairs in bins.values()
    ]


def expected_error(judged: Judged) -> float:
    gaps = (abs(each.confidence - each.accuracy) * each.count for each in reliability(judged))
    return sum(gaps) / len(judged)


def accuracy_by_share(judged: Judged) -> list[tuple[float, float]]:
    """(share answered, accuracy of those), answering the most confident first."""
    rights = accumulate(right for _, right in sorted(judged, key=lambda pair: -pair[0]))
    return [(count / len(judged), right / count) for count, right in enumerate(rights, 1)]
