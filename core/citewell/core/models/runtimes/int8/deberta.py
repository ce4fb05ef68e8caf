"""Running a converted DeBERTa as the model that checks written sentences."""

from pathlib import Path

import numpy as np

from citewell.core.models.catalog import ModelSpec
from citewell.core.models.protocols import Entailment
from citewell.core.models.runtimes.int8 import conversion, sessions
from citewell.core.progress import Progress
from citewell.core.system.native import cores


class Deberta:
    def __init__(self, spec: ModelSpec, folder: Path, progress: Progress) -> None:
        converted = conversion.converted(spec, folder, "checker", progress)
        self._session = sessions.open_session(converted.folder / "encoder.onnx", cores())
        self._tokenizer, self._limit = converted.tokenizer, converted.config["positions"]
        labels = converted.config["label2id"]
        self._columns = [labels["entailment"], labels["contradiction"]]

    def entailment(self, premise: str, claim: str) -> Entailment:
        """A premise over the token limit is judged by the window that best supports the claim."""
        tokenizer = self._tokenizer
        said = tokenizer.encode(claim)[: self._limit // 2]
        ending = [*tokenizer.closing, *said, *tokenizer.closing]
        windows = tokenizer.between(tokenizer.opening, premise, ending, self._limit)
        return max(map(self._judged, windows))

    def _judged(self, tokens: list[int]) -> Entailment:
        (logits,) = self._session.run(None, {"tokens": np.array([tokens], np.int64)})[0]
        chances = np.exp(logits - np.logaddexp.reduce(logits))
        return Entailment(*chances[self._columns].tolist())
