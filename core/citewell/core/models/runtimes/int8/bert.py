"""Running a converted BERT as a sentence encoder, or as a cross-encoder."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from citewell.core.models.catalog import EncoderSpec, ModelSpec
from citewell.core.models.encoder import SentenceEncoder
from citewell.core.models.protocols import Windows
from citewell.core.models.runtimes.int8 import conversion, sessions
from citewell.core.progress import Progress
from citewell.core.system.native import cores

_MAX_QUESTION_TOKENS = 64
_MAX_PAIR_TOKENS = 320


def load(spec: EncoderSpec, folder: Path, progress: Progress) -> SentenceEncoder:
    converted = conversion.converted(spec, folder, "encoder", progress)
    bert = _Bert(converted)

    def pool(windows: Windows) -> NDArray[np.float32]:
        return bert.run([{"tokens": window} for window in windows])

    return SentenceEncoder(spec, folder, converted.tokenizer, converted.config["positions"], pool)


class CrossEncoder:
    def __init__(self, spec: ModelSpec, folder: Path, progress: Progress) -> None:
        converted = conversion.converted(spec, folder, "reranker", progress)
        self._bert, self._tokenizer = _Bert(converted), converted.tokenizer
        self._limit = min(converted.config["positions"], _MAX_PAIR_TOKENS)

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        """A text over the token limit is as relevant as its best window."""
        if not texts:
            return []
        tokenizer = self._tokenizer
        asked = tokenizer.encode(question)[-min(_MAX_QUESTION_TOKENS, self._limit // 2) :]
        first = [*tokenizer.opening, *asked, *tokenizer.closing]
        room, opening = self._limit - len(first), len(tokenizer.opening)
        windows = [[w[opening:] for w in tokenizer.windows("", text, "", room)] for text in texts]
        logits = self._bert.run(
            [
                {"tokens": first + second, "second": [0] * len(first) + [1] * len(second)}
                for own in windows
                for second in own
            ]
        )
        starts = np.cumsum([0, *map(len, windows[:-1])])
        return list(np.maximum.reduceat(logits[:, 0], starts).tolist())


class _Bert:
    """The matrices are small, so a text for each core is faster than every core on one text."""

    def __init__(self, converted: conversion.Converted) -> None:
        self._session = sessions.open_session(converted.folder / "encoder.onnx", threads=1)

    def run(self, texts: Sequence[Mapping[str, list[int]]]) -> NDArray[np.float32]:
        with ThreadPoolExecutor(cores()) as threads:
            return np.stack(list(threads.map(self._run_one, texts)))

    def _run_one(self, inputs: Mapping[str, list[int]]) -> NDArray[np.float32]:
        arrays = {name: np.array([values], np.int64) for name, values in inputs.items()}
        return np.asarray(self._session.run(None, arrays)[0][0])
