"""DPR, the paper's retriever: one BERT for passages and another for questions, unnormalised."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import DPRContextEncoder, DPRQuestionEncoder

from citewell.core.models.catalog import EncoderSpec
from citewell.core.models.encoder import fingerprint
from citewell.core.models.float32 import pretrained

_MAX_TOKENS = 256  # What DPR was trained on. The rest of a passage is found by keywords alone.


class DprEncoder:
    def __init__(self, spec: EncoderSpec, folder: Path, query_folder: Path, device: str) -> None:
        self._passages, tokenizer = pretrained.load(DPRContextEncoder, folder, "DPR", device)
        self._questions, _ = pretrained.load(DPRQuestionEncoder, query_folder, "DPR", device)
        self._tokenizer = pretrained.plain(tokenizer)
        self._start, self._separator = tokenizer.cls_token_id, tokenizer.sep_token_id
        self._limit = min(_MAX_TOKENS, self._passages.config.max_position_embeddings)
        self.temperature = 1.0
        self.fingerprint = fingerprint("dpr", spec, folder)

    def encode_query(self, text: str) -> NDArray[np.float32]:
        return self._encode(self._questions, [text])

    def encode_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A text's first line is its title."""
        pairs = (text.split("\n", 1) if "\n" in text else ["", text] for text in texts)
        return np.stack([self._encode(self._passages, pair) for pair in pairs])

    @torch.inference_mode()
    def _encode(self, model: Any, parts: Sequence[str]) -> NDArray[np.float32]:
        tokens = [self._start]
        for part in parts:
            tokens += [*self._tokenizer.encode(part), self._separator]
        inputs = torch.tensor([[*tokens[:-1][: self._limit - 1], self._separator]])
        return np.asarray(model(input_ids=inputs.to(model.device)).pooler_output[0].cpu())
