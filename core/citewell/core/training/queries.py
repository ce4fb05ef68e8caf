"""The query encoder, with gradients."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, DPRQuestionEncoder

from citewell.core.models.catalog import EncoderSpec
from citewell.core.models.runtimes.float32 import pretrained
from citewell.core.training.adapters import Trainable


class Queries(Trainable):
    def __init__(self, spec: EncoderSpec, folder: Path) -> None:
        self._is_dpr = pretrained.settings(folder)["model_type"] in ("dpr", "rag")
        kind = DPRQuestionEncoder if self._is_dpr else AutoModel
        super().__init__(*pretrained.load(kind, folder, "a query encoder"))
        self._plain, self._prefix = pretrained.plain(self.tokenizer), spec.query_prefix
        self._limit = min(pretrained.positions(self.model, self.tokenizer), 512)

    def forward(self, texts: Sequence[str]) -> Tensor:
        """[texts, dimensions]"""
        windows = (self._plain.windows(self._prefix, text, "", self._limit)[0] for text in texts)
        rows = [torch.tensor(window, device=self.model.device) for window in windows]
        tokens = pad_sequence(rows, True, self.tokenizer.pad_token_id or 0)
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        output = self.model(input_ids=tokens, attention_mask=mask)
        if self._is_dpr:
            pooled: Tensor = output.pooler_output
            return pooled.cpu()
        sums = (output.last_hidden_state * mask[..., None]).sum(1)
        return torch.nn.functional.normalize(sums).cpu()
