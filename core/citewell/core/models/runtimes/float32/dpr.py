"""DPR, the paper's retriever: one BERT for passages and another for questions, unnormalised."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import DPRContextEncoder, DPRQuestionEncoder

from citewell.core.models import pairing
from citewell.core.models.catalog import EncoderSpec
from citewell.core.models.encoder import fingerprint
from citewell.core.models.runtimes.devices import best_device
from citewell.core.models.runtimes.float32 import pretrained
from citewell.core.models.sentence_layout import Layout
from citewell.core.progress import Progress

_MAX_TOKENS = 256  # What DPR was trained on. The rest of a passage is found by keywords alone.


class DprQuestions:
    temperature = 1.0

    def __init__(self, spec: EncoderSpec, folder: Path, progress: Progress) -> None:
        self._questions = _Half(DPRQuestionEncoder, folder)

    def encode_query(self, text: str) -> NDArray[np.float32]:
        return self._questions.encode([text])


class DprEncoder(DprQuestions):
    def __init__(self, spec: EncoderSpec, folder: Path, progress: Progress) -> None:
        super().__init__(spec, pairing.published_queries(spec, progress), progress)
        self._passages = _Half(DPRContextEncoder, folder)
        self.fingerprint = fingerprint(Layout("", spec.passage_prefix, "dpr"), folder)

    def encode_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A text's first line is its title."""
        pairs = (text.split("\n", 1) if "\n" in text else ["", text] for text in texts)
        return np.stack([self._passages.encode(pair) for pair in pairs])


class _Half:
    def __init__(self, kind: Any, folder: Path) -> None:
        self._model, tokenizer = pretrained.load(kind, folder, "DPR", best_device())
        self._tokenizer = pretrained.plain(tokenizer)
        self._start, self._separator = tokenizer.cls_token_id, tokenizer.sep_token_id
        self._limit = min(_MAX_TOKENS, self._model.config.max_position_embeddings)

    @torch.inference_mode()
    def encode(self, parts: Sequence[str]) -> NDArray[np.float32]:
        tokens = [self._start]
        for part in parts:
            tokens += [*self._tokenizer.encode(part), self._separator]
        inputs = torch.tensor([[*tokens[:-1][: self._limit - 1], self._separator]])
        pooled = self._model(input_ids=inputs.to(self._model.device)).pooler_output
        return np.asarray(pooled[0].cpu())
