"""Guessing an answer's next tokens from its prompt.

Answers often copy their passages, and a pass through the model costs little more for a few tokens
than for one. So guesses are fed ahead, and each that proves right saves a pass. They never change
what is written.
"""

from collections.abc import Callable, Sequence

from citewell.core.models.protocols import Tokens

Guesser = Callable[[Sequence[int], Tokens, Tokens], Tokens]
"""From the prompt, what is written, and what was guessed after that, to more guesses."""

_READER_MATCH = 3
# After a match of so many tokens, a chat model is fed so many guesses.
_CHAT_GUESSES = (0, 1, 2, 3, 3, 5)


def from_passage(prompt: Sequence[int], written: Tokens, guessed: Tokens) -> Tokens:
    """For a small reader: two guesses for each token that it has just copied."""
    said = (*written, *guessed)[1:]
    matched, end = _longest_match(prompt, said, _READER_MATCH)
    return tuple(prompt[end : end + max(2 * matched - len(guessed), 0)])


def from_prompt(prompt: Sequence[int], written: Tokens, guessed: Tokens) -> Tokens:
    """For a chat model, which also repeats its question and itself."""
    said = (*written, *guessed)[1:]
    text = (*prompt, *said)
    matched, end = _longest_match(text, said, len(_CHAT_GUESSES) - 1)
    return text[end : end + max(_CHAT_GUESSES[matched] - len(guessed), 0)]


def _longest_match(text: Sequence[int], said: Tokens, most: int) -> tuple[int, int]:
    """How many of the last tokens said stand together in the text, and where they first end."""
    ends, matched = range(len(text)), 0
    found: Sequence[int] = ends
    while matched < min(most, len(said)):
        token = said[-1 - matched]
        if not (longer := [e for e in found if e > matched and text[e - 1 - matched] == token]):
            break
        found, matched = longer, matched + 1
    return matched, found[0] if matched else 0
