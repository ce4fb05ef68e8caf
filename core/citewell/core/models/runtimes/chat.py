"""What a chat model's template and settings say, for whichever runtime runs it."""

import re
from typing import Any

import numpy as np
from jinja2 import TemplateError

from citewell.core.errors import ModelError
from citewell.core.models.generator import Roles
from citewell.core.models.tokenizer import PlainTokenizer

_ANSWER_ROOM = 384  # Positions that a chat model keeps free after its prompt.
# These templates would otherwise put today's date into every prompt.
_SYSTEM = {
    "granite": "You are a careful assistant.",
    "smollm3": "You are a careful assistant. /no_think /system_override",
}
# Given a document's number, Granite spends time citing it. The weights do that here.
_DOCUMENT_ID = re.compile(r' {"document_id": "1"}')
_INSTRUCTIONS, _DOCUMENT, _MESSAGE = "@instructions@", "@document@", "@message@"


def longest_prompt(config: Any) -> int | None:
    """How many tokens a prompt may have, if the architecture sets a limit.

    Within its window, a sliding layer sees everything, so one mask serves every layer.
    """
    limits = [getattr(config, name, None) for name in ("max_position_embeddings", "sliding_window")]
    positions: int | None = min(filter(None, limits), default=None)
    return positions and positions - min(_ANSWER_ROOM, positions // 2)


def framing(name: str, tokenizer: Any, model_type: str, stops: Any) -> tuple[PlainTokenizer, int]:
    """Make a tokenizer that frames a text as a user's message, and find a reply's end token.

    People's text never passes through the template.
    """
    if not tokenizer.chat_template:
        raise ModelError(
            f"{name} can't be used as a generator: it has no chat template. Choose an "
            "instruction-tuned model, such as those in 'citewell models list'."
        )
    said = {"system": _SYSTEM.get(model_type), "user": _MESSAGE}
    chat = tokenizer.apply_chat_template(
        [{"role": role, "content": content} for role, content in said.items() if content],
        tokenize=False,
        add_generation_prompt=True,
        enable_thinking=False,
    )
    opening, closing = (
        tokenizer.encode(part, add_special_tokens=False) for part in chat.split(_MESSAGE)
    )
    # A reply ends as the user's message does, which isn't always with the end of the text.
    ends = {tokenizer.eos_token_id, *np.ravel(stops).tolist()}
    end = next((token for token in reversed(closing) if token in ends), tokenizer.eos_token_id)
    return PlainTokenizer.from_transformers(tokenizer, opening, closing), end


def roles(tokenizer: Any, framed: PlainTokenizer) -> Roles:
    """How to set a document apart from the instructions and the question.

    Granite's template has a role for it. In any other, tags mark it within the user's message.
    """
    said = [{"role": "system", "content": _INSTRUCTIONS}, {"role": "user", "content": _MESSAGE}]
    try:
        chat = tokenizer.apply_chat_template(
            said, documents=[{"doc_id": 1, "title": "", "text": _DOCUMENT}], tokenize=False
        )
    except TemplateError:  # Some templates refuse a system message.
        chat = ""
    chat = _DOCUMENT_ID.sub("", chat)
    if found := re.match(f"(.*){_INSTRUCTIONS}(.*){_DOCUMENT}(.*){_MESSAGE}", chat, re.DOTALL):
        return Roles(*(tokenizer.encode(part, add_special_tokens=False) for part in found.groups()))
    tags = map(framed.encode, ("\n\n<document>\n", "\n</document>\n\n"))
    return Roles(framed.opening, *tags)
