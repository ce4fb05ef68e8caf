"""An encoder-decoder generator (T5, BART) on transformers, with its decoder caches."""

import copy
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, DynamicCache, EncoderDecoderCache

from citewell.core.errors import RequestError
from citewell.core.models import pretrained, shared_attention
from citewell.core.models.catalog import GeneratorSpec
from citewell.core.models.protocols import Tokens
from citewell.core.progress import Progress

_SCORED_TOKENS = 160  # For each pass: enough to keep the processor busy, with little padding.


class Seq2SeqGenerator:
    def __init__(self, spec: GeneratorSpec, model: Any, tokenizer: pretrained.PlainTokenizer):
        self._spec, self._model, self._tokenizer = spec, model, tokenizer
        positions = getattr(model.config, "max_position_embeddings", spec.max_input_tokens)
        self._limit = min(spec.max_input_tokens, positions)
        self.end_token: int = model.config.eos_token_id
        self.refusals = tuple(tuple(tokenizer.encode(text)) for text in spec.refusals)

    @classmethod
    def load(cls, spec: GeneratorSpec, folder: Path) -> Self:
        role = "an encoder-decoder generator"
        return cls(spec, *pretrained.load(AutoModelForSeq2SeqLM, folder, role))

    def read(self, question: str, passages: Sequence[str], progress: Progress) -> "Seq2SeqReading":
        before, after = self._spec.instruction, _as_written(question)
        try:
            prompts = [
                self._tokenizer.windows(before, _on_one_line(passage), after, self._limit)
                for passage in passages
            ]
        except ValueError:
            raise RequestError(
                f"The question is too long for {self._spec.name} to read beside a passage. "
                "Shorten it."
            ) from None
        return Seq2SeqReading(self._model, prompts, progress)

    def text(self, tokens: Tokens) -> str:
        return self._tokenizer.decode(list(tokens))

    def can_spell(self, character: str) -> bool:
        return bool(self._tokenizer.decode(self._tokenizer.encode(character)).strip())


class Seq2SeqReading:
    """Holds each passage's cross-attention keys and values, for every search and score to share.

    `prompts` has a list of windows for each passage. Nearly always there is one; the windows of
    a longer passage are encoded apart, and the decoder attends to them all. Nothing is padded,
    so a passage's scores don't depend on its neighbours.
    """

    @torch.inference_mode()
    def __init__(self, model: Any, prompts: Sequence[list[list[int]]], progress: Progress) -> None:
        shared_attention.install(model)
        self._model = model
        encoder, states = model.get_encoder(), []
        for done, windows in enumerate(prompts):
            for window in windows:
                progress.report("Reading passages", done, len(prompts))
                states.append(encoder(input_ids=torch.tensor([window]))[0])
        self._states = torch.cat(states, dim=1)  # [1, every passage's tokens, width]
        ends = accumulate((sum(map(len, windows)) for windows in prompts), initial=0)
        self._stretches = [slice(start, end) for start, end in pairwise(ends)]
        # The first step is the same for every answer, and fills the cross-attention cache.
        self._cross, self._after_start = DynamicCache(), DynamicCache()
        start = torch.full((len(prompts), 1), model.generation_config.decoder_start_token_id)
        self._first = self.forward(start, torch.arange(len(prompts)), self._after_start)[:, 0]

    def decoder(self) -> "Seq2SeqDecoder":
        return Seq2SeqDecoder(self, self._first, self._after_start)

    @torch.inference_mode()
    def score(self, answers: Sequence[Tokens], progress: Progress) -> Tensor:
        rows = [torch.tensor(answer) for answer in answers]
        targets = pad_sequence(rows, batch_first=True)  # [answers, tokens]
        scores = torch.zeros(len(answers), len(self._first), targets.shape[1])
        scores[:, :, 0] = self._first[:, targets[:, 0]].T
        # Longest first, so that each batch is cut to the length of its first answer.
        waiting = [
            (answer, passage)
            for answer in sorted(range(len(rows)), key=lambda a: -len(rows[a]))
            for passage in range(len(self._first))
            if len(rows[answer]) > 1
        ]
        while waiting:
            progress.check()
            length = len(rows[waiting[0][0]])
            size = max(1, _SCORED_TOKENS // length)
            (which, passages), waiting = torch.tensor(waiting[:size]).T, waiting[size:]
            cache = _select(self._after_start, passages)
            log_probs = self.forward(targets[which, : length - 1], passages, cache)
            chosen = log_probs.gather(-1, targets[which, 1:length, None])[..., 0]
            scores[which, passages, 1:length] = chosen
        present = pad_sequence([torch.ones(len(row), dtype=torch.bool) for row in rows], True)
        return scores.where(present[:, None, :], 0.0)

    def forward(self, tokens: Tensor, passages: Tensor, cache: DynamicCache) -> Tensor:
        """Feed `tokens` [rows, n], row r reading `passages[r]`: [rows, n, vocabulary].

        `cache` holds the rows' earlier tokens, and gains these.
        """
        groups = [
            (self._stretches[passage], torch.nonzero(passages == passage)[:, 0])
            for passage in set(passages.tolist())
        ]
        logits: Tensor = self._model(
            encoder_outputs=(self._states,),
            decoder_input_ids=tokens,
            cache=EncoderDecoderCache(cache, self._cross),
            use_cache=True,
            readers=shared_attention.Readers(self._cross, groups),
        ).logits
        return logits.log_softmax(-1)


class Seq2SeqDecoder:
    def __init__(self, reading: Seq2SeqReading, first: Tensor, cache: DynamicCache) -> None:
        self._reading, self._log_probs, self._cache = reading, first, cache
        self._passages = torch.arange(len(first))

    def step(self) -> Tensor:
        return self._log_probs

    @torch.inference_mode()
    def extend(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        rows, fed = torch.tensor(parents), torch.tensor(tokens)[:, None]
        self._passages, self._cache = self._passages[rows], _select(self._cache, rows)
        self._log_probs = self._reading.forward(fed, self._passages, self._cache)[:, 0]


def _as_written(question: str) -> str:
    """With a capital and a question mark, as in training: flan-t5 answers worse without."""
    return question[:1].upper() + question[1:] + ("?" if question[-1:].isalnum() else "")


def _on_one_line(passage: str) -> str:
    """T5 has no token for a line break, so rows and headings would run into the next line."""
    return re.sub(r"(?<=[\w)%])\n+(?![a-z])", ". ", passage)


def _select(cache: DynamicCache, rows: Tensor) -> DynamicCache:
    """A new cache of these rows, leaving the old one as it is."""
    chosen = copy.copy(cache)
    chosen.layers = [copy.copy(layer) for layer in cache.layers]
    chosen.batch_select_indices(rows)
    return chosen
