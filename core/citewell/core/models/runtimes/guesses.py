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
# After a match of so many tokens, a chat model is fed so many guesses. They were chosen by
# replaying 106 of Granite's answers to training questions.
_CHAT_GUESSES = (0, 2, 3, 3, 5, 5)


def from_passage(prompt: Sequence[int], written: Tokens, guessed: Tokens) -> Tokens:
    """Guess for a small reader: two tokens for each one that it has just copied."""
    matched, ends = _longest_match(prompt, (*written, *guessed)[1:], _READER_MATCH)
    return tuple(prompt[ends[0] :][: max(2 * matched - len(guessed), 0)])


def from_prompt(prompt: Sequence[int], written: Tokens, guessed: Tokens) -> Tokens:
    """Guess for a chat model, from the latest match in its prompt or its own reply."""
    said = (*written, *guessed)[1:]
    text = (*prompt, *said)
    matched, ends = _longest_match(text, said, len(_CHAT_GUESSES) - 1)
    return text[ends[-1] :][: max(_CHAT_GUESSES[matched] - len(guessed), 0)]


def _longest_match(text: Sequence[int], said: Tokens, most: int) -> tuple[int, Sequence[int]]:
    """How many of the last tokens said stand together in the text, and where they end."""
    ends: Sequence[int] = range(len(text))
    matched = 0
    while matched < min(most, len(said)):
        token = said[-1 - matched]
        if not (longer := [e for e in ends if e > matched and text[e - 1 - matched] == token]):
            break
        ends, matched = longer, matched + 1
    return matched, ends
