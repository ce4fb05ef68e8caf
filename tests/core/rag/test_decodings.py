import math

import pytest
import torch

from citewell.core.errors import CancelledError
from citewell.core.progress import SILENT
from citewell.core.rag import rag_sequence, rag_token
from citewell.core.rag.beam import Search
from tests.fakes.generators import END, TableReading, decoded
from tests.fakes.progress import CancelsAt

A, B, C = 1, 2, 3
ENDS = [1.0, 0.0, 0.0, 0.0]
DECODINGS = [rag_sequence.thorough, rag_sequence.fast, rag_token.decode]


def decode(decoding, tables, priors, progress=SILENT, **search):
    """Each passage's table maps a prefix to probabilities for [END, A, B, C]."""
    reading = TableReading(lambda z, prefix: tables[z].get(prefix, ENDS))
    search = Search(**{"beams": 1, "max_tokens": 5, "end_token": END, **search})
    return decoded(decoding, reading, torch.tensor(priors).log(), search, progress)


def test_fast_counts_zero_where_thorough_counts_a_near_miss():
    tables = [{(): [0, 0.55, 0.45, 0]}, {(): [0, 0, 0.6, 0.4]}]
    thorough = decode(rag_sequence.thorough, tables, [0.6, 0.4])
    fast = decode(rag_sequence.fast, tables, [0.6, 0.4])
    assert [(c.tokens[0], math.exp(c.log_probability)) for c in thorough] == [
        (B, pytest.approx(0.6 * 0.45 + 0.4 * 0.6)),
        (A, pytest.approx(0.6 * 0.55)),
    ]
    assert [(c.tokens[0], math.exp(c.log_probability)) for c in fast] == [
        (A, pytest.approx(0.6 * 0.55)),
        (B, pytest.approx(0.4 * 0.6)),
    ]


def test_fast_adds_up_the_passages_that_found_the_same_answer():
    tables = [{(): [0, 1.0, 0, 0]}, {(): [0, 0, 1.0, 0]}, {(): [0, 0, 1.0, 0]}]
    winner, _ = decode(rag_sequence.fast, tables, [0.4, 0.3, 0.3])
    assert winner.tokens == (B, END)
    assert winner.posterior.tolist() == pytest.approx([0, 0.5, 0.5])


def test_rag_token_can_join_two_passages_in_one_answer():
    first = {(): [0, 0.9, 0.1, 0], (A,): [0.4, 0.3, 0.3, 0]}
    second = {(): [0, 0, 0.5, 0.5], (A,): [0, 0, 0, 1.0]}
    (answer,) = decode(rag_token.decode, [first, second], [0.5, 0.5])
    assert answer.tokens == (A, C, END)
    assert answer.token_posteriors.tolist() == [[1, 0], [0, 1]]
    assert answer.posterior.tolist() == [0.5, 0.5]


@pytest.mark.parametrize("decoding", DECODINGS)
def test_a_refusal_never_takes_the_place_of_an_answer(decoding):
    table = {(): [0, 0.9, 0, 0.1], (A,): [0.01, 0, 0.99, 0]}
    (answer,) = decode(decoding, [table], [1.0], refusals=((A, B),))
    assert answer.tokens == (C, END)
    assert answer.log_probability == pytest.approx(math.log(0.1))


@pytest.mark.parametrize("decoding", DECODINGS)
def test_an_answer_may_start_as_a_refusal_does(decoding):
    table = {(): [0, 0.9, 0, 0.1], (A,): [0, 0, 0.1, 0.9]}
    assert decode(decoding, [table], [1.0], refusals=((A, B),))[0].tokens == (A, C, END)


@pytest.mark.parametrize("decoding", DECODINGS)
def test_an_answer_is_never_empty_and_ends_at_the_limit(decoding):
    table = {(): [0.9, 0.1, 0, 0], (A,): [0.1, 0.9, 0, 0], (A, A): [0.2, 0.8, 0, 0]}
    (answer,) = decode(decoding, [table], [1.0], max_tokens=2)
    assert answer.tokens == (A, A, END)
    assert answer.log_probability == pytest.approx(math.log(0.1 * 0.9 * 0.2))


@pytest.mark.parametrize("decoding", DECODINGS)
def test_decoding_can_be_cancelled(decoding):
    with pytest.raises(CancelledError):
        decode(decoding, [{(): [0, 1.0, 0, 0]}], [1.0], CancelsAt("Writing"))


@pytest.mark.parametrize("decoding", DECODINGS)
def test_an_answer_goes_on_to_its_least_length_without_repeating_itself(decoding):
    table = {(A,) * n: [0.5, 0.3, 0.2, 0] for n in range(5)}
    (answer,) = decode(decoding, [table], [1.0], min_tokens=3, no_repeat=2)
    assert answer.tokens == (A, A, B, END)
