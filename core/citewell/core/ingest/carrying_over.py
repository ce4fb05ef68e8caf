"""Carrying a person's edits, mutes and deletions over to the staged text of a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from citewell.core.ingest import hidden_text, recutting
from citewell.core.ingest.hidden_text import Stretch
from citewell.core.ingest.recutting import one_line
from citewell.core.records.documents import Chunk, PassageState
from citewell.core.store.documents import StagedFile
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.rows import Earlier


class InheritedChanges:
    """Finds the edits, mutes and deletions that apply to a file's new text."""

    def __init__(
        self, kb: KnowledgeBase, own: int | None, predecessor: int | None, content_hash: str
    ) -> None:
        """Gather the changes made to the file's document and to the one that it replaces.

        `own` is the id of the file's document, if it has one. `predecessor` is that of a document
        which has left, and whose place this file takes.
        """
        self._kb, self._own = kb, own
        lineage = list(filter(None, [own, predecessor]))
        self._is_same_file = (
            kb.documents.content_hash(own) == content_hash
            if own
            else kb.documents.has_met(content_hash)
        )
        self._kept = kb.kept.of(lineage)
        others = [] if self._is_same_file else kb.kept.hidden_in_others(lineage)
        self._borrowed = hidden_text.found_nearly_verbatim(kb.staging.texts(), others)
        self._exists = bool(self._kept or self._borrowed or (own and kb.staging.has_work(own)))

    def onto_file(self, staged_file: StagedFile) -> StagedFile:
        """Cut the staged text again around the changed passages, and say where each one goes."""
        if not self._exists:
            return staged_file
        staging = self._kb.staging
        before = staging.stored_passages(self._own) if self._own else []
        old = [*before, *self._kept]
        worked_on = [number for number, each in enumerate(old) if each.is_changed]
        chunks, places = recutting.recut(
            staging.chunks(), [e.source for e in old], worked_on, is_same_file=self._is_same_file
        )
        stretches = self._stretches_to_hide(
            chunks, before, {old[was]: now for was, now in places.items()}
        )
        pieces, moved, hidden = _cut(chunks, stretches)
        staging.fill(pieces)
        return replace(
            staged_file,
            successors={old[n].key: moved[now] for n, now in places.items() if n < len(before)},
            places={old[n].key: moved[now] for n, now in places.items() if n >= len(before)},
            hidden=hidden,
            borrowed=[each.key for each in self._borrowed],
        )

    def onto_corpus(self, staged_file: StagedFile) -> StagedFile:
        """Say which of a corpus's passages to hide. They are never cut, so each is hidden whole."""
        if not self._exists:
            return staged_file
        before, staged = self._kb.staging.difference(self._own)
        positions = list(staged)
        stretches = self._stretches_to_hide(list(staged.values()), before, {})
        hidden = {
            positions[n]: state for n, each in stretches.items() for _, state in each if state
        }
        return replace(staged_file, hidden=hidden, borrowed=[each.key for each in self._borrowed])

    def _stretches_to_hide(
        self, chunks: Sequence[Chunk], before: Sequence[Earlier], places: Mapping[Earlier, int]
    ) -> dict[int, list[Stretch]]:
        if self._is_same_file and not self._own:  # It is back as it left, and so is its work.
            return {}
        old = [*before, *self._kept]
        were, are = _texts(each.source for each in old), _texts(chunks)
        intact = (each for each in old if each.is_changed and one_line(each.source) in are)
        placed = {*places, *intact}
        same = (number for number, chunk in enumerate(chunks) if one_line(chunk) in were)
        kept = [*self._kept, *self._borrowed]
        return hidden_text.stretches_to_hide(
            chunks, before, kept, placed, {*places.values(), *same}
        )


def _texts(chunks: Iterable[Chunk]) -> set[str]:
    return set(map(one_line, chunks))


def _cut(
    chunks: Sequence[Chunk], stretches: Mapping[int, list[Stretch]]
) -> tuple[list[Chunk], list[int], dict[int, PassageState]]:
    """Split chunks where hidden text starts and ends.

    Returns the pieces, the position of each chunk's first piece, and the states of hidden ones.
    """
    pieces: list[Chunk] = []
    firsts, hidden = [], {}
    for number, chunk in enumerate(chunks):
        firsts.append(len(pieces))
        own = stretches.get(number, [(0, None)])
        cuts = [0, *(start for start, _ in own[1:]), len(chunk.text)]
        for (_, state), (start, end) in zip(own, pairwise(cuts), strict=True):
            if state:
                hidden[len(pieces)] = state
            pieces.append(recutting.piece_of(chunk, start, end) if len(own) > 1 else chunk)
    return pieces, firsts, hidden
