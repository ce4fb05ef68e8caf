"""A sentence encoder, whatever runs it: pooling, then unit length."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from citewell.core.models import sentence_layout
from citewell.core.models.catalog import EncoderSpec
from citewell.core.models.protocols import Windows
from citewell.core.models.tokenizer import PlainTokenizer

_TOKENIZER_FILES = ("tokenizer.json", "vocab.txt", "sentencepiece.bpe.model", "vocab.json")

Pool = Callable[[Windows], NDArray[np.float32]]
"""Each window's vector times its length, so for a mean the sum: [windows, dimensions]."""


class SentenceEncoder:
    def __init__(
        self, spec: EncoderSpec, folder: Path, tokenizer: PlainTokenizer, positions: int, pool: Pool
    ) -> None:
        self._layout = layout = sentence_layout.read(spec, folder)
        self._tokenizer, self._pool = tokenizer, pool
        self._limit = min(positions, layout.max_tokens)
        self.temperature = spec.temperature
        self.fingerprint = fingerprint(layout, folder)

    def encode_query(self, text: str) -> NDArray[np.float32]:
        return np.asarray(self._encode(self._layout.query_prefix, [text])[0])

    def encode_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._encode(self._layout.passage_prefix, texts)

    def _encode(self, prefix: str, texts: Sequence[str]) -> NDArray[np.float32]:
        """A text over the token limit is read in windows, and pooled over all of them."""
        windows = [self._tokenizer.windows(prefix, text, "", self._limit) for text in texts]
        starts = np.cumsum([0, *map(len, windows[:-1])])
        sums = np.add.reduceat(self._pool([each for text in windows for each in text]), starts)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12))


def fingerprint(layout: sentence_layout.Layout, folder: Path) -> str:
    """Covers what decides a passage's vector. It is stored, so the recipe must never change."""
    digest = hashlib.sha256(f"{layout.pooling}\0{layout.passage_prefix}\0".encode())
    vocabulary = [folder / name for name in _TOKENIZER_FILES if (folder / name).exists()][:1]
    weights = [file for place in (folder, *layout.dense) for file in weight_files(place)]
    for path in [*weights, *vocabulary]:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]


def weight_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("model*.safetensors")) or sorted(folder.glob("pytorch_model*.bin"))
