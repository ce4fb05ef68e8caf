"""The query encoder, with gradients."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, DPRQuestionEncoder

from citewell.core.models import sentence_layout
from citewell.core.models.catalog import EncoderSpec
from citewell.core.models.runtimes.float32 import pretrained
from citewell.core.models.runtimes.float32.pooling import Pooler
from citewell.core.training.adapters import Trainable


class Queries(Trainable):
    def __init__(self, spec: EncoderSpec, folder: Path) -> None:
        self._is_dpr = pretrained.settings(folder)["model_type"] in ("dpr", "rag")
        kind = DPRQuestionEncoder if self._is_dpr else AutoModel
        super().__init__(*pretrained.load(kind, folder, "a query encoder"))
        layout = sentence_layout.read(spec, folder)
        self._plain, self._prefix = pretrained.plain(self.tokenizer), layout.query_prefix
        self._limit = min(pretrained.positions(self.model, self.tokenizer), layout.max_tokens)
        self._pooler = Pooler(layout)
        self._layout_files = sentence_layout.files(folder)

    def save(self, folder: Path) -> None:
        """With the files that say how it pools, since it must match the passages' vectors."""
        super().save(folder)
        for path in self._layout_files:
            if path.is_dir():
                shutil.copytree(path, folder / path.name, dirs_exist_ok=True)
            else:
                shutil.copyfile(path, folder / path.name)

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
        return torch.nn.functional.normalize(self._pooler(output.last_hidden_state, mask)).cpu()
