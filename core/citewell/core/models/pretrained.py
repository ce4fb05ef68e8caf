"""Loading a transformers checkpoint from a folder, and tokenising people's text for it."""

import logging
from pathlib import Path
from typing import Any

import transformers

from citewell.core.errors import ModelError


def load(auto_class: Any, folder: Path, role: str) -> tuple[Any, "PlainTokenizer"]:
    """The model, in float32 for inference, and its tokenizer. Runs no code from the folder."""
    transformers.logging.set_verbosity(logging.ERROR)
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    options = {"local_files_only": True, "trust_remote_code": False}
    try:
        model = auto_class.from_pretrained(folder, dtype="float32", use_safetensors=True, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **options)
    except Exception as error:  # Loaders raise whatever their parsers do.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"The model in {folder} can't be loaded as {role} ({cause}). Choose one from "
            "'citewell models list', or delete that folder if its download was damaged."
        ) from error
    return model.eval().requires_grad_(False), PlainTokenizer(tokenizer)


class PlainTokenizer:
    """Reads text as text: a `</s>` or `[SEP]` in a document never acts as a control token."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._special = frozenset(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        self.padding: int = tokenizer.pad_token_id or 0
        self.max_length: int = tokenizer.model_max_length
        framed, bare = tokenizer.encode("a"), self.encode("a")
        opening = framed.index(bare[0])
        self._opening: list[int] = framed[:opening]
        self._closing: list[int] = framed[opening + len(bare) :]

    def encode(self, text: str) -> list[int]:
        tokens = self._tokenizer.encode(
            text, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        # SentencePiece has the control tokens among its pieces, so splitting isn't enough.
        return [token for token in tokens if token not in self._special]

    def decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens, skip_special_tokens=True))

    def windows(self, before: str, text: str, after: str, limit: int) -> list[list[int]]:
        """Model inputs of at most `limit` tokens that hold all of `text` between them.

        Each has `before` and `after` around its share. They overlap, so that a short span
        is whole in at least one. Raises ValueError if the frame leaves too little room.
        """
        head = self._opening + self.encode(before)
        tail = self.encode(after) + self._closing
        room = limit - len(head) - len(tail)
        if room < limit // 4:
            raise ValueError("no room for the text")
        body, overlap = self.encode(text), room // 8
        starts = range(0, max(len(body) - overlap, 1), room - overlap)
        return [head + body[start : start + room] + tail for start in starts]
