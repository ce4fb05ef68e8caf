"""Whether a hyphen at a line's end belongs to the word, judged by the document's other words."""

import re
from collections.abc import Iterable

from citewell.core.text.layout.fragments import Fragment

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"(?<![\w-])([^\W\d_]+)[-‐]$")
_FIRST_HALVES = {"self", "well", "half", "third", "long", "short", "full", "high", "cross"}
_SHORTEST_PART = 4


class Vocabulary:
    def __init__(self) -> None:
        self._words: set[str] = set()

    def learn(self, fragments: Iterable[Fragment]) -> None:
        for fragment in fragments:
            # The first and last word of a line may be halves.
            self._words.update(_WORD.findall(fragment.text.lower())[1:-1])

    def is_split_word(self, before: str, after: str) -> bool:
        """True for "adip-" and "iscing"; false for "read-" and "only", or "COVID-" and "19"."""
        broken, rest = _BROKEN_WORD.search(before), _WORD.match(after)
        if not broken or not rest:
            return False
        first, second = broken[1].lower(), rest[0].lower()
        if f"{first}-{second}" in self._words:
            return False
        if first + second in self._words:
            return True
        are_words = all(
            len(part) >= _SHORTEST_PART and part in self._words for part in (first, second)
        )
        return after[0].islower() and not are_words and first not in _FIRST_HALVES
