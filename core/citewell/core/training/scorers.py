"""The generator's likelihoods: with gradients, or frozen and remembered.

Both scorers give, for each case, log p of every wanted token under every passage read.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch.utils.checkpoint import checkpoint
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM

from citewell.core.models.protocols import Generator, Tokens
from citewell.core.models.runtimes.float32 import pretrained
from citewell.core.progress import SILENT
from citewell.core.training.adapters import Trainable
from citewell.core.training.selection import Case

_BATCH_TOKENS = 700  # For each pass, padding included.
_MAX_PADDING = 1.25
_HELD_TOKENS = 1400  # Activations are kept for so many, 2 GB for flan-t5-base, and redone for more.


class FrozenScorer:
    """Runs the generator as it answers, in int8 if it can, and never twice on the same thing."""

    def __init__(self, generator: Generator) -> None:
        self._generator = generator
        self.known: dict[str, Tensor] = {}

    def __call__(self, cases: Sequence[Case]) -> list[Tensor]:
        return [torch.stack([self._said(case, text) for text in case.texts]) for case in cases]

    def _said(self, case: Case, text: str) -> Tensor:
        key = hashlib.sha256(repr((case.prompt, case.wanted, text)).encode()).hexdigest()[:32]
        if key not in self.known:
            reading = self._generator.read(case.prompt, [text], SILENT)
            self.known[key] = torch.tensor(np.concatenate(reading.score(case.wanted, 0, SILENT)))
        return self.known[key]


@dataclass(frozen=True, eq=False)
class _Row:
    prompt: list[int]
    wanted: tuple[Tokens, ...]  # They differ only in their last token, if there are several.

    @property
    def size(self) -> int:
        return len(self.prompt) + len(self.wanted[0])


class LearningScorer(Trainable):
    def __init__(self, generator: Generator, folder: Path) -> None:
        self._is_causal = generator.style == "chat"
        kind = AutoModelForCausalLM if self._is_causal else AutoModelForSeq2SeqLM
        super().__init__(*pretrained.load(kind, folder, "a generator"))
        self._generator = generator

    def forward(self, cases: Sequence[Case]) -> list[Tensor]:
        rows = [
            _Row(self._window(case, text), case.wanted) for case in cases for text in case.texts
        ]
        said: dict[_Row, Tensor] = {}
        held = 0
        for batch in _batches(rows):
            held += len(batch) * batch[0].size
            if held > _HELD_TOKENS and torch.is_grad_enabled():
                scores = checkpoint(self._score, batch, use_reentrant=False)
            else:
                scores = self._score(batch)
            said.update(zip(batch, scores, strict=True))
        in_order = (said[row] for row in rows)
        return [torch.stack(list(islice(in_order, len(case.texts)))) for case in cases]

    def _window(self, case: Case, text: str) -> list[int]:
        """Of a passage over the token limit, the part with the most of the answer."""
        answer = set(case.wanted[0])
        return max(self._generator.windows(case.prompt, text), key=lambda w: len(answer & set(w)))

    def _score(self, rows: Sequence[_Row]) -> list[Tensor]:
        written = [list(row.wanted[0][:-1]) for row in rows]
        if self._is_causal:
            # Padding on the right is never attended to.
            tokens = self._padded(
                [row.prompt + each for row, each in zip(rows, written, strict=True)]
            )
            first = min(len(row.prompt) for row in rows) - 1
            kept = tokens.shape[1] - first
            logits = self.model(input_ids=tokens, logits_to_keep=kept, use_cache=False).logits
            starts = [len(row.prompt) - 1 - first for row in rows]
        else:
            start = self.model.generation_config.decoder_start_token_id
            logits = self.model(
                input_ids=self._padded([row.prompt for row in rows]),
                attention_mask=self._padded([[1] * len(row.prompt) for row in rows]),
                decoder_input_ids=self._padded([[start, *each] for each in written]),
                use_cache=False,
            ).logits
            starts = [0] * len(rows)
        return [
            torch.cat([each[range(at, at + len(w)), list(w)] for w in row.wanted]).cpu()
            for row, at, each in zip(rows, starts, logits.log_softmax(-1), strict=True)
        ]

    def _padded(self, rows: Sequence[Sequence[int]]) -> Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], True).to(self.model.device)


def _batches(rows: Sequence[_Row]) -> Iterator[list[_Row]]:
    """Of like length, longest first."""
    batch: list[_Row] = []
    for row in sorted(rows, key=lambda row: -row.size):
        if batch and (
            (len(batch) + 1) * batch[0].size > _BATCH_TOKENS
            or batch[0].size > _MAX_PADDING * row.size + 8
        ):
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
