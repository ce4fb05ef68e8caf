"""A corpus that comes with vectors: they are of use only if they are this knowledge base's kind."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal

import numpy as np

from citewell.core.errors import UnreadableFileError
from citewell.core.ingest.embedding import current_encoder
from citewell.core.models.loader import Loader
from citewell.core.progress import SILENT, Progress
from citewell.core.records.documents import Chunk, with_heading
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.vectors import to_matrix

Policy = Literal["check", "trust", "ignore"]

_SAMPLE = 8
# The same encoder gives over 0.9 even if the title was left out, and another one gives about 0.
_MIN_COSINE = 0.85


@dataclass(frozen=True)
class GivenVectors:
    loader: Loader
    policy: Policy = "check"
    progress: Progress = SILENT  # The whole import's, since a model may have to be loaded.

    def vetted(self, kb: KnowledgeBase, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        """With their vectors, unless those are ignored. Loads no model if none has one."""
        rest = iter(chunks)
        for chunk in rest:
            if chunk.vector is None or self.policy == "ignore":
                yield chunk if chunk.vector is None else replace(chunk, vector=None)
                continue
            sample = [chunk, *islice(rest, _SAMPLE - 1)]
            size = self._check(kb, [each for each in sample if each.vector])
            for each in chain(sample, rest):
                if each.vector and len(each.vector) != size:
                    raise UnreadableFileError("Its vectors differ in length. Mend or drop them.")
                yield each

    def _check(self, kb: KnowledgeBase, sample: list[Chunk]) -> int:
        """Embeds a few of the passages, to compare. Returns a vector's size in bytes."""
        stored, encoder = current_encoder(kb, self.loader, self.progress)
        given = to_matrix([chunk.vector or b"" for chunk in sample])
        ours = encoder.encode_passages([with_heading(chunk, chunk.text) for chunk in sample])
        if given.shape != ours.shape:
            fault = f"have {given.shape[1]} dimensions, and {stored.name}'s have {ours.shape[1]}"
        elif self.policy == "trust":
            return int(given[0].nbytes)
        else:
            lengths, our_lengths = np.linalg.norm(given, axis=1), np.linalg.norm(ours, axis=1)
            cosine = np.mean((given * ours).sum(1) / (lengths * our_lengths).clip(1e-12))
            if cosine < _MIN_COSINE:
                fault = f"weren't made by {stored.name}, this knowledge base's encoder"
            elif not np.allclose(lengths, our_lengths, rtol=0.15):
                fault = f"are scaled differently from {stored.name}'s"
            else:
                return int(given[0].nbytes)
        raise UnreadableFileError(
            f"Its vectors {fault}. Choose the encoder that made them with 'citewell kb encoder' "
            "(dpr, for DPR's Wikipedia), or add it with '--vectors ignore' to embed it here."
        )
