"""Tokenising people's text as text: a `</s>` or `[SEP]` in it never acts as a control token."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, Self

from citewell.core.models import vocabulary


class PlainTokenizer:
    """`opening` and `closing` are the only control tokens that a model's input ever holds."""

    def __init__(
        self, backend: str, special: Iterable[int], opening: Sequence[int], closing: Sequence[int]
    ) -> None:
        self._backend = vocabulary.build(backend)
        self._special = frozenset(special)
        self.opening, self.closing = list(opening), list(closing)

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(*json.loads(text))

    @classmethod
    def from_transformers(cls, tokenizer: Any, opening: list[int], closing: list[int]) -> Self:
        added = {id_ for id_, token in tokenizer.added_tokens_decoder.items() if token.special}
        special = (added | set(tokenizer.all_special_ids)) - {tokenizer.unk_token_id}
        return cls(tokenizer.backend_tokenizer.to_str(), special, opening, closing)

    def to_json(self) -> str:
        parts = self._backend.definition, sorted(self._special), self.opening, self.closing
        return json.dumps(parts)

    def encode(self, text: str) -> list[int]:
        tokens = self._backend.encode(text)
        # SentencePiece has the control tokens among its pieces, so splitting isn't enough.
        return [token for token in tokens if token not in self._special]

    def decode(self, tokens: Sequence[int]) -> str:
        return self._backend.decode(list(tokens))

    def windows(self, before: str, text: str, after: str, limit: int) -> list[list[int]]:
        """Model inputs of at most `limit` tokens that hold all of `text` between them.

        Each has `before` and `after` around its share. They overlap, so that a short span
        is whole in at least one. Raises ValueError if the frame leaves too little room.
        """
        head, tail = self.opening + self.encode(before), self.encode(after) + self.closing
        return self.between(head, text, tail, limit)

    def between(self, head: list[int], text: str, tail: list[int], limit: int) -> list[list[int]]:
        """Cut a text into windows as `windows` does, each between these tokens."""
        room = limit - len(head) - len(tail)
        if room < limit // 4:
            raise ValueError("no room for the text")
        body, overlap = self.encode(text), room // 8
        starts = range(0, max(len(body) - overlap, 1), room - overlap)
        return [head + body[start : start + room] + tail for start in starts]
