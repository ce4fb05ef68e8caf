"""An encoder-decoder generator (T5, BART) on transformers, with its decoder caches."""

import copy
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, DynamicCache, EncoderDecoderCache

from citewell.core.models.catalog import GeneratorSpec
from citewell.core.models.generator import TextGenerator
from citewell.core.models.protocols import Floats, Tokens, Windows
from citewell.core.models.runtimes.devices import best_device
from citewell.core.models.runtimes.float32 import pretrained, shared_attention
from citewell.core.progress import Progress

_SCORED_TOKENS = 160  # For each pass: enough to keep the processor busy, with little padding.


def load(spec: GeneratorSpec, folder: Path, progress: Progress) -> TextGenerator:
    model, tokenizer = pretrained.load(AutoModelForSeq2SeqLM, folder, "a generator", best_device())
    plain, is_rag = pretrained.plain(tokenizer), pretrained.settings(folder)["model_type"] == "rag"
    style = spec.style or ("rag" if is_rag else "flan")
    return TextGenerator(
        spec=spec,
        tokenizer=plain,
        start_reading=partial(Seq2SeqReading, model),
        end_token=model.config.eos_token_id,
        positions=getattr(model.config, "max_position_embeddings", None),
        style=style,
        is_lazy=False,
        opening=tuple(plain.opening),
        prefix=(style == "rag" and getattr(model.config, "prefix", None)) or "",
    )


class Seq2SeqReading:
    """Holds each passage's cross-attention keys and values, for every search and score to share.

    A long passage's windows are encoded apart, and the decoder attends to them all. Nothing is
    padded, so a passage's scores don't depend on its neighbours.
    """

    @torch.inference_mode()
    def __init__(self, model: Any, prompts: Sequence[Windows], progress: Progress) -> None:
        shared_attention.install(model)
        self._model = model
        encoder, states = model.get_encoder(), []
        for done, windows in enumerate(prompts):
            for window in windows:
                progress.report("Reading passages", done, len(prompts))
                states.append(encoder(input_ids=torch.tensor([window], device=model.device))[0])
        self._states = torch.cat(states, dim=1)  # [1, every passage's tokens, width]
        ends = accumulate((sum(map(len, windows)) for windows in prompts), initial=0)
        self._stretches = [slice(start, end) for start, end in pairwise(ends)]
        # The first step is the same for every answer, and fills the cross-attention cache.
        self._cross, self._after_start = DynamicCache(), DynamicCache()
        start = torch.full((len(prompts), 1), model.generation_config.decoder_start_token_id)
        self._first = self.forward(start, torch.arange(len(prompts)), self._after_start)[:, 0]

    def decoder(self, passages: Sequence[int], progress: Progress) -> "Seq2SeqDecoder":
        rows = torch.tensor(passages)
        return Seq2SeqDecoder(self, rows, self._first[rows], _select(self._after_start, rows))

    @torch.inference_mode()
    def score(self, answers: Sequence[Tokens], passage: int, progress: Progress) -> list[Floats]:
        scores = {answer: self._first[passage, list(answer[:1])] for answer in answers}
        # Longest first, so that each batch is cut to the length of its first answer.
        waiting = sorted((answer for answer in scores if len(answer) > 1), key=len, reverse=True)
        while waiting:
            progress.check()
            size = max(1, _SCORED_TOKENS // len(waiting[0]))
            batch, waiting = waiting[:size], waiting[size:]
            targets = pad_sequence([torch.tensor(answer) for answer in batch], batch_first=True)
            rows = torch.full((len(batch),), passage)
            log_probs = self.forward(targets[:, :-1], rows, _select(self._after_start, rows))
            chosen = log_probs.gather(-1, targets[:, 1:, None])[..., 0]
            for answer, row in zip(batch, chosen, strict=True):
                scores[answer] = torch.cat([scores[answer], row[: len(answer) - 1]])
        return [scores[answer].numpy() for answer in answers]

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
            decoder_input_ids=tokens.to(self._model.device),
            cache=EncoderDecoderCache(cache, self._cross),
            use_cache=True,
            sharing=shared_attention.Sharing(self._cross, groups),
        ).logits
        return logits.log_softmax(-1).cpu()


class Seq2SeqDecoder:
    def __init__(
        self, reading: Seq2SeqReading, passages: Tensor, first: Tensor, cache: DynamicCache
    ) -> None:
        self._reading, self._passages = reading, passages
        self._log_probs, self._cache = first, cache

    def step(self) -> Floats:
        return self._log_probs.numpy()

    @torch.inference_mode()
    def extend(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        rows, fed = torch.tensor(parents), torch.tensor(tokens)[:, None]
        self._passages, self._cache = self._passages[rows], _select(self._cache, rows)
        self._log_probs = self._reading.forward(fed, self._passages, self._cache)[:, 0]


def _select(cache: DynamicCache, rows: Tensor) -> DynamicCache:
    """A new cache of these rows, leaving the old one as it is."""
    chosen = copy.copy(cache)
    chosen.layers = [copy.copy(layer) for layer in cache.layers]
    chosen.batch_select_indices(rows)
    return chosen
