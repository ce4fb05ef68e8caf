"""Decoding against transformers' RAG classes, given the same generator.

Those classes drop the attention mask and ignore padding tokens in a target, and RAG-Sequence adds
the prior at a target's second token. So the contexts here have equal lengths, the generators never
write padding, and every answer has a token before its end.
"""

from dataclasses import replace

import pytest
import torch
import transformers

from citewell.core.models.runtimes.float32.seq2seq import Seq2SeqReading
from citewell.core.progress import SILENT
from citewell.core.rag import marginals, rag_sequence, rag_token
from citewell.core.rag.beam import Search
from tests.fakes.generators import decoded
from tests.fakes.tiny_models import END, PAD, tiny_t5

K, VOCABULARY, MAX_TOKENS = 3, 12, 30


def as_tensors(candidate):
    arrays = {name: getattr(candidate, name) for name in ("posterior", "token_posteriors")}
    return {name: torch.tensor(array) for name, array in arrays.items() if array is not None}


class Pair:
    def __init__(self, rag_class, seed):
        self.generator = tiny_t5(seed, VOCABULARY)
        bias = torch.zeros(VOCABULARY)
        bias[PAD], bias[END] = -50.0, 2.0  # So that answers end by themselves.
        self.generator.lm_head.register_forward_hook(lambda _, __, logits: logits + bias)
        question_encoder = transformers.DPRQuestionEncoder(
            transformers.DPRConfig(
                vocab_size=8, hidden_size=8, num_hidden_layers=1, num_attention_heads=1
            )
        )
        config = transformers.RagConfig.from_question_encoder_generator_configs(
            question_encoder.config, self.generator.config, n_docs=K
        )
        self.theirs = rag_class(config, question_encoder, self.generator).eval()
        contexts = torch.randint(2, VOCABULARY, (K, 7))
        scores = torch.randn(1, K)
        self.inputs = {
            "context_input_ids": contexts,
            "context_attention_mask": torch.ones_like(contexts),
            "doc_scores": scores,
        }
        self.log_priors = marginals.log_prior(scores[0])
        self.reading = Seq2SeqReading(self.generator, [[c] for c in contexts.tolist()], SILENT)

    def ours(self, decoding, beams):
        found = decoded(decoding, self.reading, self.log_priors, Search(beams, MAX_TOKENS, END))
        return [replace(candidate, **as_tensors(candidate)) for candidate in found]

    def their_answer(self, beams):
        penalty = {"length_penalty": 0.0} if beams > 1 else {}
        (tokens,) = self.theirs.generate(
            **self.inputs, num_beams=beams, min_length=2, max_length=MAX_TOKENS + 2,
            decoder_start_token_id=PAD, eos_token_id=END, pad_token_id=PAD, **penalty,
        ).tolist()  # fmt: skip
        return tuple(tokens[1 : tokens.index(END) + 1])

    def their_scores(self, answer):
        """log p(y|x), and p(z|x) p(y_i|x,z,y_<i) from their logits."""
        output = self.theirs(**self.inputs, labels=torch.tensor([[PAD, *answer]]))
        steps = output.logits.softmax(-1)[:, range(len(answer)), answer]
        return -output.loss.item(), output.doc_scores.softmax(-1)[0], steps


@pytest.mark.parametrize("beams", [1, 3])
@pytest.mark.parametrize("seed", range(4))
def test_thorough_agrees_with_rag_sequence_for_generation(seed, beams):
    pair = Pair(transformers.RagSequenceForGeneration, seed)
    candidates = pair.ours(rag_sequence.thorough, beams)
    assert candidates[0].tokens == pair.their_answer(beams)
    for candidate in candidates:
        log_probability, priors, steps = pair.their_scores(candidate.tokens)
        joint = priors.double() * steps.double().prod(1)
        assert candidate.log_probability == pytest.approx(log_probability, abs=1e-4)
        assert torch.allclose(candidate.posterior.double(), joint / joint.sum(), atol=1e-4)


@pytest.mark.parametrize("beams", [1, 3])
@pytest.mark.parametrize("seed", range(4))
def test_rag_token_agrees_with_rag_token_for_generation(seed, beams):
    pair = Pair(transformers.RagTokenForGeneration, seed)
    candidates = pair.ours(rag_token.decode, beams)
    assert candidates[0].tokens == pair.their_answer(beams)
    for candidate in candidates:
        log_probability, priors, steps = pair.their_scores(candidate.tokens)
        joint = priors[:, None] * steps[:, :-1]
        assert candidate.log_probability == pytest.approx(log_probability, abs=1e-4)
        assert torch.allclose(candidate.token_posteriors, joint / joint.sum(0), atol=1e-4)
