"""A chat model's likeliest reply among those that a grammar allows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from citewell.core.models.protocols import UNFINISHED, Floats, Generator, Prompt, Tokens
from citewell.core.progress import Progress

_CANDIDATES = 40  # If none of its likeliest tokens is allowed, the model means something else.
_HOPELESS = 10.0  # A surprise. No reply to a training question was right after one so large.
_ENDINGS = ";\n`"


@dataclass(frozen=True)
class Constrained:
    text: str  # Empty if the model couldn't be held to the grammar.
    surprise: float  # Minus the log probability of its least likely token, but for the first.
    forced: tuple[int, ...] = ()  # The places in the text where its likeliest token was refused.


def reply(
    generator: Generator,
    instructions: str,
    message: str,
    allows: Callable[[str, bool], bool],
    limit: int,
    progress: Progress,
) -> Constrained:
    """Decode greedily. `allows` says whether a text starts a reply or, given True, is a whole one.

    A token that the model had to be forced to take shows as a large surprise. The first doesn't
    count, since a model may want to open with a fence or a greeting.
    """
    prompt = Prompt(f"{instructions}\n\n", "")
    if len(generator.windows(prompt, message)) > 1:
        return Constrained("", 0.0)
    decoder = generator.read(prompt, [message], progress).decoder([0], progress)
    written: Tokens = ()
    surprise, forced = 0.0, list[int]()
    for _ in range(limit):
        progress.check()
        log_probs = decoder.step()[0]
        found = _next(generator, written, _likeliest(log_probs), allows)
        if found is None:
            break
        token, whole = found
        if whole is not None:
            return Constrained(whole, surprise, tuple(forced))
        surprise = max(surprise, -float(log_probs[token])) if written else 0.0
        if surprise > _HOPELESS:
            break
        if token != log_probs.argmax():
            forced.append(len(generator.text(written).lstrip()))
        written = (*written, token)
        decoder.extend([0], [token])
    return Constrained("", surprise)


def _likeliest(log_probs: Floats) -> list[int]:
    best = np.argpartition(-log_probs, min(_CANDIDATES, len(log_probs) - 1))[:_CANDIDATES]
    return sorted(best.tolist(), key=lambda token: -log_probs[token])


def _next(
    generator: Generator,
    written: Tokens,
    candidates: list[int],
    allows: Callable[[str, bool], bool],
) -> tuple[int, str | None] | None:
    """Take the first token that is allowed. If it ends the reply, give the reply too."""
    before = generator.text(written)
    for token in candidates:
        text = before if token == generator.end_token else generator.text((*written, token))
        is_end = token == generator.end_token or text != text.rstrip(_ENDINGS)
        if is_end and allows(whole := text.strip(f" {_ENDINGS}"), True):
            return token, whole
        start = text.lstrip().replace("\n", " ").rstrip(UNFINISHED)
        if text != before and start and allows(start, False):
            return token, None
    return None
