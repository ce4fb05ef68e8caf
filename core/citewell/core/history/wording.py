"""Telling a document's text by its words, for what was saved with no record of its source."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

_RUN = 8  # So many words in a row are a quotation, and not a turn of phrase.
_FEWEST = 3  # Shorter texts are alike by chance, even whole.


class Wording:
    def __init__(self, texts: Callable[[], Iterable[str]]) -> None:
        """The texts are read only if something is asked."""
        self._texts = texts

    def is_quoted_in(self, text: str) -> bool:
        return any(run in self._known for run in _runs(text))

    def is_most_of(self, *texts: str) -> bool:
        runs = [run for text in texts for run in _runs(text)]
        return 2 * sum(run in self._known for run in runs) > len(runs)

    @cached_property
    def _known(self) -> set[int]:
        return {run for text in self._texts() for run in _runs(text)}


def _runs(text: str) -> list[int]:
    """A text that is shorter than a run is one."""
    words = re.findall(r"[\u2e80-\ud7ff]|[^\W\u2e80-\ud7ff]+", text.casefold())
    starts = range(max(1, len(words) - _RUN + 1)) if len(words) >= _FEWEST else ()
    return [hash(tuple(words[start : start + _RUN])) for start in starts]
