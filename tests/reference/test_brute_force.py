"""Decoding against enumeration of every possible answer, in plain probabilities with no caches."""

import itertools
import math

import pytest
import torch

from citewell.core.models.runtimes.float32.seq2seq import Seq2SeqReading
from citewell.core.progress import SILENT
from citewell.core.rag import marginals, rag_sequence, rag_token
from citewell.core.rag.beam import Search
from tests.fakes.generators import decoded
from tests.fakes.tiny_models import END, VOCABULARY, tiny_bart, tiny_t5

PROMPTS = [[2, 3, 4, 5, 1], [5, 5, 1], [4, 2, 2, 3, 5, 3, 4, 1]]
SCORES = torch.tensor([0.3, 0.9, -0.2])
WORDS = [token for token in range(VOCABULARY) if token != END]
ANSWERS = [(*words, END) for n in (1, 2, 3) for words in itertools.product(WORDS, repeat=n)]
EXHAUSTIVE = Search(beams=2 * len(ANSWERS), max_tokens=3, end_token=END)
DECODINGS = [rag_sequence.thorough, rag_sequence.fast, rag_token.decode]


def close(expected):
    return pytest.approx(expected, abs=1e-4)


class Enumeration:
    def __init__(self, model):
        self.reading = Seq2SeqReading(model, [[prompt] for prompt in PROMPTS], SILENT)
        self.priors = [math.exp(s) / sum(map(math.exp, SCORES.tolist())) for s in SCORES.tolist()]
        self.table = {answer: [] for answer in ANSWERS}  # p(y_i | x, z, y_<i), by z and i
        start = model.config.decoder_start_token_id
        inputs = torch.tensor([[start, *answer, END, END][:4] for answer in ANSWERS])
        for prompt in PROMPTS:
            prompts = torch.tensor([prompt] * len(ANSWERS))
            logits = model(input_ids=prompts, decoder_input_ids=inputs, use_cache=False).logits
            for answer, steps in zip(ANSWERS, logits.double().softmax(-1).tolist(), strict=True):
                self.table[answer].append([steps[i][token] for i, token in enumerate(answer)])

    def sequence_joint(self, answer):
        return [p * math.prod(row) for p, row in zip(self.priors, self.table[answer], strict=True)]

    def token_joints(self, answer):
        steps = zip(*self.table[answer], strict=True)
        return [[p * q for p, q in zip(self.priors, step, strict=True)] for step in steps]

    def decode(self, decoding, search=EXHAUSTIVE):
        return decoded(decoding, self.reading, marginals.log_prior(SCORES), search)


@pytest.fixture(scope="module", params=[(tiny_t5, 0), (tiny_t5, 1), (tiny_bart, 2), (tiny_bart, 3)])
def truth(request):
    build, seed = request.param
    return Enumeration(build(seed))


@pytest.mark.parametrize("decoding", [rag_sequence.thorough, rag_sequence.fast])
def test_rag_sequence_gives_every_answers_marginal_and_posterior(truth, decoding):
    candidates = truth.decode(decoding)
    assert sorted(c.tokens for c in candidates) == sorted(ANSWERS)
    assert candidates[0].tokens == max(ANSWERS, key=lambda a: sum(truth.sequence_joint(a)))
    for candidate in candidates:
        joint = truth.sequence_joint(candidate.tokens)
        assert candidate.log_probability == close(math.log(sum(joint)))
        assert candidate.posterior.tolist() == close([p / sum(joint) for p in joint])


def test_rag_token_gives_every_answers_marginal_and_each_tokens_posterior(truth):
    def marginal(answer):
        return math.prod(map(sum, truth.token_joints(answer)))

    candidates = truth.decode(rag_token.decode)
    assert sorted(c.tokens for c in candidates) == sorted(ANSWERS)
    assert candidates[0].tokens == max(ANSWERS, key=marginal)
    for candidate in candidates:
        shares = [[p / sum(step) for p in step] for step in truth.token_joints(candidate.tokens)]
        before_end = torch.tensor(shares[:-1]).T
        assert candidate.log_probability == close(math.log(marginal(candidate.tokens)))
        assert candidate.token_posteriors.flatten().tolist() == close(before_end.flatten().tolist())
        assert candidate.posterior.tolist() == close(before_end.mean(1).tolist())


@pytest.mark.parametrize("decoding", [rag_sequence.thorough, rag_sequence.fast])
def test_a_narrow_beams_winner_still_has_its_exact_posterior(truth, decoding):
    winner = truth.decode(decoding, Search(1, 3, END))[0]
    joint = truth.sequence_joint(winner.tokens)
    assert winner.log_probability == close(math.log(sum(joint)))
    assert winner.posterior.tolist() == close([p / sum(joint) for p in joint])


@pytest.mark.parametrize("beams", [1, 2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_with_one_passage_all_three_decodings_agree(seed, beams):
    reading = Seq2SeqReading(tiny_t5(seed), [[PROMPTS[seed]]], SILENT)
    first, *others = (decoded(d, reading, torch.zeros(1), Search(beams, 6, END)) for d in DECODINGS)
    for other in others:
        assert [c.tokens for c in other] == [c.tokens for c in first]
        assert [c.log_probability for c in other] == close([c.log_probability for c in first])
