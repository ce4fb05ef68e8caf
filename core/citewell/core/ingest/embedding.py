"""Giving passages their vectors, in small batches that a later run carries on from."""

import time
from contextlib import suppress
from dataclasses import dataclass

from citewell.core.errors import ModelError, UnwritableError
from citewell.core.models import catalog
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Encoder
from citewell.core.progress import SILENT, Pausable, Progress
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.vectors import StoredEncoder

_BATCH = 24  # About a second's work: the longest that a question or a cancel has to wait.
_FEW = 64
_UNINDEXED = 256  # Changes that are worth refreshing the index for.
_LOOKAHEAD = 256  # Texts are sorted by length this many at a time, so that little is padded.


@dataclass(frozen=True)
class Estimate:
    """What changing the encoder will cost, from a trial on a sample of the passages."""

    passages: int
    seconds: float
    megabytes: float


def withheld_encoder(kb: KnowledgeBase) -> str | None:
    """The encoder's name, if it takes consent that hasn't been given.

    A preset needs none, and nor does a hub model that is on this computer already.
    """
    stored, consent = kb.vectors.encoder(), kb.consent()
    if stored is None or consent.is_full or stored.name in consent.named:
        return None
    from citewell.core.models.download import is_cached

    is_harmless = catalog.preset(stored.name, catalog.encoders()) or is_cached(stored.name)
    return None if is_harmless else stored.name


def current_encoder(
    kb: KnowledgeBase, loader: Loader, progress: Progress
) -> tuple[StoredEncoder, Encoder]:
    """The encoder that made this knowledge base's vectors; the default if there are none yet."""
    if name := withheld_encoder(kb):
        raise ModelError(
            f"This knowledge base came from elsewhere, and wants the encoder '{name}', which isn't "
            "one of Citewell's. If you trust whoever made it, add --trust, or choose Knowledge "
            "Base > Trust in the window. Or change its encoder, or use keyword retrieval."
        )
    stored = kb.vectors.encoder()
    encoder = loader.encoder(stored.name if stored else None, progress)
    if stored is None:
        stored = kb.vectors.adopt(catalog.find_encoder().name, encoder.fingerprint)
    if stored.fingerprint != encoder.fingerprint:
        raise ModelError(
            f"The encoder {stored.name} isn't the one that made this knowledge base's vectors: "
            f"its files have changed. Run 'citewell kb encoder {stored.name}' to embed the "
            "passages again. Keyword retrieval works meanwhile."
        )
    return stored, encoder


def embed_pending(kb: KnowledgeBase, loader: Loader, progress: Progress = SILENT) -> None:
    """Loads no model when there is nothing to do."""
    if kb.documents.backlog().pending:
        _drain(kb, *current_encoder(kb, loader, progress), progress)
        kb.index.refresh(progress)
    elif kb.vectors.unindexed() > _UNINDEXED:  # A corpus came with its vectors.
        kb.index.refresh(progress)


def embed_edits(kb: KnowledgeBase, loader: Loader, progress: Progress = SILENT) -> None:
    """Embed a few waiting texts. More than a few is an import, which nobody should wait for."""
    stored = kb.vectors.encoder()
    if stored and 0 < kb.vectors.waiting(stored) <= _FEW:
        with suppress(UnwritableError):  # On a full disk, keywords still find them.
            _drain(kb, *current_encoder(kb, loader, progress), progress)


def estimate_change(
    kb: KnowledgeBase, loader: Loader, name: str, progress: Progress = SILENT
) -> Estimate:
    encoder = loader.encoder(name, progress)
    passages = kb.vectors.missing(encoder.fingerprint)
    sample = list(kb.vectors.next_texts(None, 2 * _BATCH).values())
    if not sample:
        return Estimate(0, 0.0, 0.0)
    progress.report("Timing the encoder")
    started = time.perf_counter()
    vectors = encoder.encode_passages(sample)
    scale = passages / len(sample)
    return Estimate(passages, scale * (time.perf_counter() - started), scale * vectors.nbytes / 1e6)


def change_encoder(
    kb: KnowledgeBase, loader: Loader, name: str, progress: Progress = SILENT
) -> None:
    """Searches use the old vectors until the new set is whole. Call it again to resume."""
    encoder = loader.encoder(name, progress)
    full_name = catalog.find_encoder(name).name
    kb.allow([full_name])
    stored = kb.vectors.adopt(full_name, encoder.fingerprint)
    while not kb.vectors.promote(stored):  # Passages may be added meanwhile.
        _drain(kb, stored, encoder, progress)
    kb.index.refresh(progress)


def _drain(kb: KnowledgeBase, stored: StoredEncoder, encoder: Encoder, progress: Progress) -> None:
    """Embed everything in the encoder's queue."""
    done, total = 0, kb.vectors.waiting(stored)
    while texts := kb.vectors.next_texts(stored, _LOOKAHEAD):
        keys = sorted(texts, key=lambda key: len(texts[key]))
        for start in range(0, len(keys), _BATCH):
            progress.report(Pausable("Embedding passages"), done, max(total, done + 1))
            batch = keys[start : start + _BATCH]
            kb.vectors.save(stored, batch, encoder.encode_passages([texts[key] for key in batch]))
            done += len(batch)
