"""Ready-made corpora, whose entries are passages as they stand."""

from collections.abc import Iterator

from citewell.core.records.documents import Chunk, Notice, storable
from citewell.core.text import boundaries
from citewell.core.text.scripts import length_in_words

_LONGEST_PASSAGE = 5_000


class Entries:
    """Counts the entries that aren't one passage. `noun` is what the format calls them."""

    def __init__(self, noun: str) -> None:
        self._noun, self._split, self._empty = noun, 0, 0

    def chunks(self, source_id: str | None, title: str, text: str) -> list[Chunk]:
        source_id, title, text = source_id and storable(source_id), storable(title), storable(text)
        if not text.strip():
            self._empty += 1
            return []
        spans = [(0, len(text))]
        if _is_too_long(text):
            spans = boundaries.spans(text, boundaries.PROSE)
            self._split += 1
        return [Chunk(text[a:b], title, start=a, end=b, source_id=source_id) for a, b in spans]

    def notices(self) -> Iterator[Notice]:
        if self._split:
            yield Notice(
                f"{self._noun} of over {_LONGEST_PASSAGE:,} words were split into passages: "
                f"{self._split}."
            )
        if self._empty:
            yield Notice(f"{self._noun} with an empty text were left out: {self._empty}.")


def _is_too_long(text: str) -> bool:
    """The last test is for text without spaces, which has few words however long it is."""
    return len(text) > _LONGEST_PASSAGE and (
        len(text.split()) > _LONGEST_PASSAGE or length_in_words(text) > 2 * _LONGEST_PASSAGE
    )
