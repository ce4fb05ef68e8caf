"""Laying the candidates of several decodings side by side."""

from collections.abc import Sequence

import numpy as np

from citewell.core.generation.reader import Decoded
from citewell.core.models.protocols import Tokens
from citewell.core.records.answers import CandidateRow


def rows(decodings: Sequence[Decoded | None]) -> tuple[CandidateRow, ...]:
    """List the candidates. Pass Thorough first: it has the likelihoods that Fast lacks."""
    marginals = [{c.tokens: c.probability for c in d.candidates} if d else {} for d in decodings]
    met: dict[Tokens, CandidateRow] = {}
    for decoded in filter(None, decodings):
        for candidate in (each for each in decoded.candidates if each.tokens not in met):
            met[candidate.tokens] = CandidateRow(
                decoded.attribution.text(candidate),
                tuple(np.exp(candidate.log_likelihoods).tolist()),
                tuple(each.get(candidate.tokens) for each in marginals),
            )
    return tuple(met.values())
