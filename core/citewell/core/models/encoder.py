"""A sentence encoder on transformers: mean pooling, then unit length."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from citewell.core.errors import ModelError
from citewell.core.models import pretrained
from citewell.core.models.catalog import EncoderSpec

_BATCH = 8
_TOKENIZER_FILES = ("tokenizer.json", "vocab.txt", "sentencepiece.bpe.model", "vocab.json")


class TransformerEncoder:
    def __init__(self, spec: EncoderSpec, folder: Path) -> None:
        self._spec = spec
        self._model, self._tokenizer = pretrained.load(AutoModel, folder, "an encoder")
        if self._model.config.is_encoder_decoder:
            raise ModelError(
                f"{spec.name} is a generator, not an encoder. See 'citewell models list'."
            )
        positions = getattr(self._model.config, "max_position_embeddings", 512)
        self._limit = min(self._tokenizer.max_length, positions, 512)
        self.temperature = spec.temperature
        self.fingerprint = _fingerprint(spec, folder)

    def encode_query(self, text: str) -> NDArray[np.float32]:
        return np.asarray(self._encode(self._spec.query_prefix, [text])[0])

    def encode_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._encode(self._spec.passage_prefix, texts)

    @torch.inference_mode()
    def _encode(self, prefix: str, texts: Sequence[str]) -> NDArray[np.float32]:
        """A text over the token limit is read in windows, and pooled over all of them."""
        windows = [
            (owner, window)
            for owner, text in enumerate(texts)
            for window in self._tokenizer.windows(prefix, text, "", self._limit)
        ]
        windows.sort(key=lambda entry: len(entry[1]))  # Like lengths waste the least on padding.
        sums = torch.zeros(len(texts), self._model.config.hidden_size)
        for start in range(0, len(windows), _BATCH):
            owners, batch = zip(*windows[start : start + _BATCH], strict=True)
            rows = [torch.tensor(window) for window in batch]
            tokens = pad_sequence(rows, batch_first=True, padding_value=self._tokenizer.padding)
            mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
            states = self._model(input_ids=tokens, attention_mask=mask).last_hidden_state
            sums.index_add_(0, torch.tensor(owners), (states * mask[..., None]).sum(1))
        return torch.nn.functional.normalize(sums, dim=-1).numpy()


def _fingerprint(spec: EncoderSpec, folder: Path) -> str:
    """Covers what decides a passage's vector. It is stored, so the recipe must never change."""
    digest = hashlib.sha256(f"mean\0{spec.passage_prefix}\0".encode())
    vocabulary = [folder / name for name in _TOKENIZER_FILES if (folder / name).exists()][:1]
    for path in [*sorted(folder.glob("model*.safetensors")), *vocabulary]:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]
