"""A sentence may have only its source's names and figures, and have one in the wrong place."""

import re
from collections.abc import Sequence

from citewell.core.language import tokens
from citewell.core.store import terms

_WORD = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+")
_REACH = 4  # How many words on each side count as neighbours.


def rival(sentence: str, source: str) -> str | None:
    """The sentence with one name or figure changed, if the source has another among those words.

    Of several such changes, it is the one that gains most.
    """
    matches, theirs = list(_WORD.finditer(sentence)), _WORD.findall(source)
    ours, names = [each[0] for each in matches], {*terms.names(f"{sentence}\n{source}").split()}
    own_stems, their_stems = (list(map(tokens.stem, words)) for words in (ours, theirs))

    def sort(word: str) -> str:
        return "figure" if word[0].isdigit() else "name" * (word in names)

    best, changed = 0.0, None
    for at, match in enumerate(matches):
        alike = [n for n, word in enumerate(theirs) if sort(word) and sort(word) == sort(match[0])]
        fits = {n: _fit(own_stems, at, their_stems, n) for n in alike}
        own = max((fits[n] for n in alike if their_stems[n] == own_stems[at]), default=0.0)
        for n in alike:
            if their_stems[n] not in own_stems and fits[n] - own > best:
                best = fits[n] - own
                changed = sentence[: match.start()] + theirs[n] + sentence[match.end() :]
    return changed


def _fit(ours: Sequence[str], at: int, theirs: Sequence[str], place: int) -> float:
    """How many neighbours the two words share on the same side, the nearest counting most."""
    sides = zip(_sides(ours, at), _sides(theirs, place), strict=True)
    return sum(
        1 / max(near, other.index(word) + 1)
        for own, other in sides
        for near, word in enumerate(own, 1)
        if word in other
    )


def _sides(words: Sequence[str], at: int) -> tuple[Sequence[str], Sequence[str]]:
    return words[max(at - _REACH, 0) : at][::-1], words[at + 1 : at + 1 + _REACH]
