"""Leaving passages unread, against reading them all, on random generators."""

import numpy as np
import pytest
import torch

from citewell.core.rag import rag_sequence, rag_token
from citewell.core.rag.beam import Search
from tests.fakes.generators import END, TableReading, decoded

DECODINGS = [rag_sequence.thorough, rag_sequence.fast, rag_token.decode]


def random_reading(seed):
    def distribution(passage, prefix):
        weights = np.random.default_rng([seed, passage, *prefix]).dirichlet([0.4] * 4) + 1e-6
        return (weights / weights.sum()).astype(np.float32)

    return TableReading(distribution)


@pytest.mark.parametrize("beams", [1, 2])
@pytest.mark.parametrize("decoding", DECODINGS)
def test_skipping_never_changes_the_winner_and_hides_under_a_hundredth(decoding, beams):
    skipped = 0
    for seed in range(150):
        scores = np.sort(np.random.default_rng(seed).uniform(0, 16, 5))[::-1].copy()
        log_priors = torch.tensor(scores).float().log_softmax(0)
        reading, search = random_reading(seed), Search(beams, 3, END, refusals=((1, 2),))
        best = decoded(decoding, reading, log_priors, search, reads_all=False)[0]
        whole = decoded(decoding, random_reading(seed), log_priors, search)[0]
        read = len(best.posterior)
        assert (best.tokens, reading.touched) == (whole.tokens, set(range(read)))
        assert whole.posterior[read:].sum() < 0.01
        assert best.posterior.sum().item() == pytest.approx(1)
        skipped += read < 5
    assert skipped > 30


@pytest.mark.parametrize("decoding", DECODINGS[::2])
def test_a_faint_passage_is_read_when_it_can_break_a_tie(decoding):
    tables = [{(): [0, 0.5001, 0.4999, 0]}, {(): [0, 0, 1.0, 0]}]
    reading = TableReading(lambda z, prefix: tables[z].get(prefix, [1.0, 0, 0, 0]))
    log_priors = torch.tensor([0.999, 0.001]).log()
    assert (
        decoded(decoding, reading, log_priors, Search(1, 3, END), reads_all=False)[0].tokens[0] == 2
    )
