"""All that retrieval and decoding know about models. Another runtime implements just these."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from citewell.core.progress import Progress

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from torch import Tensor

Tokens = tuple[int, ...]


class Encoder(Protocol):
    """Texts to vectors whose inner product, over `temperature`, is the retrieval score."""

    @property
    def temperature(self) -> float: ...

    @property
    def fingerprint(self) -> str:
        """Names the passage side alone: vectors with equal fingerprints are comparable."""

    def encode_query(self, text: str) -> NDArray[np.float32]:
        """[dimensions]"""

    def encode_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """[texts, dimensions]"""


class Decoder(Protocol):
    """A batch of partial answers, each tied to one passage and keeping its own cache."""

    def step(self) -> Tensor:
        """log p(y_i | x, z, y_<i) for the next token of every row: [rows, vocabulary]."""

    def extend(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        """Make the new batch: row r continues the old row `parents[r]` with `tokens[r]`."""


class Reading(Protocol):
    """One question and its passages, each encoded once."""

    def decoder(self) -> Decoder:
        """Empty answers, one row a passage."""

    def score(self, answers: Sequence[Tokens], progress: Progress) -> Tensor:
        """log p(y_i | x, z, y_<i): [answers, passages, tokens], 0 past an answer's end."""


class Generator(Protocol):
    @property
    def end_token(self) -> int: ...

    @property
    def refusals(self) -> tuple[Tokens, ...]:
        """How the model starts to say that a passage holds no answer, in each spelling."""

    def read(self, question: str, passages: Sequence[str], progress: Progress) -> Reading: ...

    def text(self, tokens: Tokens) -> str:
        """What the tokens spell, without special tokens."""

    def can_spell(self, character: str) -> bool:
        """Whether the vocabulary has any way to write the character."""
