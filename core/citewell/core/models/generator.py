"""A generator, whatever runs it: from text to prompts' tokens, and from tokens back to text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from citewell.core.errors import RequestError
from citewell.core.models.catalog import GeneratorSpec
from citewell.core.models.protocols import Prompt, Reading, Tokens, Windows
from citewell.core.models.tokenizer import PlainTokenizer
from citewell.core.progress import Progress


class Roles(NamedTuple):
    """The control tokens that a chat model's template puts before each part of a prompt."""

    instructions: list[int]
    document: list[int]
    question: list[int]


@dataclass(frozen=True, kw_only=True, eq=False)
class TextGenerator:
    spec: GeneratorSpec
    tokenizer: PlainTokenizer
    start_reading: Callable[[Sequence[Windows], Progress], Reading]
    end_token: int
    positions: int | None  # The longest prompt that the architecture allows, if it has a limit.
    style: str
    is_lazy: bool
    opening: Tokens = ()  # What it writes before every answer, such as BART's <s>.
    prefix: str = ""  # Joined to the front of every passage.
    roles: Roles | None = None  # Only a chat model has them.

    def read(self, prompt: Prompt, passages: Sequence[str], progress: Progress) -> Reading:
        return self.start_reading([self.windows(prompt, passage) for passage in passages], progress)

    def windows(self, prompt: Prompt, passage: str) -> Windows:
        limit = min(self.spec.max_input_tokens, self.positions or self.spec.max_input_tokens)
        if not self.text(self.tokens("a\nb")).count("\n"):
            passage = _on_one_line(passage)
        plain, roles = self.tokenizer, self.roles
        try:
            if not (roles and prompt.instructions):
                return plain.windows(prompt.before, self.prefix + passage, prompt.after, limit)
            head = roles.instructions + plain.encode(prompt.instructions) + roles.document
            tail = roles.question + plain.encode(prompt.after) + plain.closing
            return plain.between(head, prompt.before + passage, tail, limit)
        except ValueError:
            raise RequestError(
                f"The question is too long for {self.spec.name} to read beside a passage. "
                "Shorten it."
            ) from None

    def answer(self, text: str) -> Tokens:
        return (*self.opening, *self.tokens(self.prefix + text), self.end_token)

    def tokens(self, text: str) -> Tokens:
        return tuple(self.tokenizer.encode(text))

    def text(self, tokens: Tokens) -> str:
        return self.tokenizer.decode(tokens)

    def can_spell(self, character: str) -> bool:
        return bool(self.text(self.tokens(character)).strip())


def _on_one_line(passage: str) -> str:
    """With no token for a line break, rows and headings would run into the next line."""
    return re.sub(r"(?<=[\w)%])\n+(?![a-z])", ". ", passage)
