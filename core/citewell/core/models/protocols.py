"""All that retrieval and decoding know about models. Another runtime implements just these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from citewell.core.progress import Progress

Floats = NDArray[np.floating[Any]]
Tokens = tuple[int, ...]
Windows = list[list[int]]
"""One passage in its prompt. Nearly always one window; several if it is over the token limit."""
UNFINISHED = "\N{REPLACEMENT CHARACTER}"  # How half of a character's bytes decode.


@dataclass(frozen=True)
class Prompt:
    """What stands before and after each passage."""

    before: str
    after: str
    # For a chat model. With these, the passage is set apart as a document, in a role of its own if
    # the model has one, and `after` is the user's message.
    instructions: str = ""


class QueryEncoder(Protocol):
    """A query's inner product with a passage, over `temperature`, is the retrieval score."""

    @property
    def temperature(self) -> float: ...

    def encode_query(self, text: str) -> NDArray[np.float32]:
        """[dimensions]"""


class Encoder(QueryEncoder, Protocol):
    """A passage encoder, with the query encoder that it was published with."""

    @property
    def fingerprint(self) -> str:
        """Names the passage side alone: vectors with equal fingerprints are comparable."""

    def encode_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """[texts, dimensions]"""


class Reranker(Protocol):
    """A cross-encoder, which reads a question and a text together."""

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        """For each text, the log odds that it answers the question."""


class Entailment(NamedTuple):
    """The chances that a premise supports a claim, and that it refutes it. It may do neither."""

    supported: float
    refuted: float


class EntailmentModel(Protocol):
    """A classifier that reads a premise and a claim together."""

    def entailment(self, premise: str, claim: str) -> Entailment: ...


class Writer(Protocol):
    """A chat model, in this process or on a server. Text is all that it can be counted on for."""

    @property
    def name(self) -> str: ...

    def write(
        self, instructions: str, message: str, limit: int, progress: Progress
    ) -> Iterator[str]:
        """Its likeliest reply, of at most `limit` tokens, in pieces.

        It raises WriterError if it fails, and CutOffError after the text if that is unfinished.
        Instructions that it has had before cost nothing to read again.
        """


class Decoder(Protocol):
    """A batch of partial answers, each tied to one passage and keeping its own cache."""

    def step(self) -> Floats:
        """log p(y_i | x, z, y_<i) for the next token of every row: [rows, vocabulary]."""

    def extend(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        """Make the new batch: row r continues the old row `parents[r]` with `tokens[r]`."""


class Reading(Protocol):
    """One prompt around each of several passages, which are named by their place in the list."""

    def decoder(self, passages: Sequence[int], progress: Progress) -> Decoder:
        """Empty answers, one row a passage."""

    def score(self, answers: Sequence[Tokens], passage: int, progress: Progress) -> list[Floats]:
        """log p(y_i | x, z, y_<i) for each answer: [its tokens]."""


class Generator(Protocol):
    @property
    def end_token(self) -> int: ...

    @property
    def style(self) -> str:
        """Which set of prompts it understands."""

    @property
    def is_lazy(self) -> bool:
        """Whether a passage costs nothing until it is first decoded or scored."""

    def read(self, prompt: Prompt, passages: Sequence[str], progress: Progress) -> Reading: ...

    def windows(self, prompt: Prompt, passage: str) -> Windows:
        """What the model is given to read."""

    def tokens(self, text: str) -> Tokens:
        """The text as the start of an answer."""

    def answer(self, text: str) -> Tokens:
        """The text as a whole answer, as the model would write it."""

    def text(self, tokens: Tokens) -> str:
        """What the tokens spell, without special tokens."""

    def can_spell(self, character: str) -> bool:
        """Whether the vocabulary has any way to write the character."""
