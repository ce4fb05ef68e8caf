"""The retriever: the k passages that best match a question, with the scores behind p(z|x)."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from citewell.core.answers import Request
from citewell.core.records import Passage
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.vectors import StoredEncoder

# Chosen on training questions; docs/benchmarks.md says how.
KEYWORD_WEIGHT = 0.7
KEYWORD_CEILING = 20.0  # BM25 grows with the question's length, and would drown the cosine.
_LISTING_PENALTY = 4.0  # A table of contents has the question's words, and never the answer.
_POOL = 50


@dataclass(frozen=True)
class DenseQuery:
    encoder: StoredEncoder
    vector: NDArray[np.float32]
    temperature: float


@dataclass(frozen=True)
class Match:
    passage: Passage
    score: float


def retrieve(
    kb: KnowledgeBase, question: str, request: Request, query: DenseQuery | None
) -> list[Match]:
    """Best first. Both scores are worked out for every passage that either search found."""
    pool = min(max(_POOL, 2 * request.k), 100_000)
    dense: dict[int, float] = {}
    keyword: dict[int, float] = {}
    with kb.db.reading():
        nearest = (
            kb.index.search(query.encoder, query.vector, pool, request.documents) if query else []
        )
        if request.retrieval != "dense":
            keyword = _bounded(kb.keywords.search(question, pool, request.documents, nearest))
        ids = sorted({*nearest, *keyword})
        if query:
            cosines = kb.vectors.similarities(query.encoder, query.vector, ids)
            dense = {id_: cosine / query.temperature for id_, cosine in cosines.items()}
        passages = kb.passages.get(ids)
    # A passage that is still waiting for its vector is taken to be of middling nearness.
    unknown = float(np.median(list(dense.values()))) if dense else 0.0
    matches = [
        Match(p, _fused(dense.get(p.id, unknown), keyword.get(p.id, 0.0), p.source.listing))
        for p in passages
    ]
    matches.sort(key=lambda match: -match.score)
    return list(islice(_without_repeats(matches), min(request.k, pool)))


def _fused(dense: float, keyword: float, listing: bool) -> float:
    """A sum, not a fusion of ranks: the gaps between scores carry over into the prior."""
    return dense + KEYWORD_WEIGHT * keyword - _LISTING_PENALTY * listing


def _bounded(scores: dict[int, float]) -> dict[int, float]:
    scale = KEYWORD_CEILING / max([KEYWORD_CEILING, *scores.values()])
    return {id_: scale * score for id_, score in scores.items()}


def _without_repeats(matches: Iterable[Match]) -> Iterable[Match]:
    """Boilerplate that one document repeats would otherwise fill all k places."""
    seen = set()
    for match in matches:
        passage = match.passage
        key = passage.document_id, passage.source.source_id, passage.heading, passage.text
        if key not in seen:
            seen.add(key)
            yield match
