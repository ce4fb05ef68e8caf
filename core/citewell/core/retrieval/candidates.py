"""The retriever: the k passages that best match a question, with the scores behind p(z|x)."""

import statistics
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from citewell.core.language import scoping
from citewell.core.models.protocols import QueryEncoder
from citewell.core.progress import SILENT, Progress
from citewell.core.records.questions import Request
from citewell.core.records.scopes import Scope
from citewell.core.retrieval import dating, scoring
from citewell.core.retrieval.scoring import Match
from citewell.core.store import terms
from citewell.core.store.keywords import NamedDocuments
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.vectors import StoredEncoder

_INHERITED_SHARE = 0.8  # Having a name oneself is better than following a passage that has it.
_MIN_POOL, _MAX_POOL = 50, 100_000


@dataclass(frozen=True)
class Retriever:
    kb: KnowledgeBase
    request: Request
    encoder: tuple[StoredEncoder, QueryEncoder] | None  # None for keywords alone.
    progress: Progress = SILENT
    keyword_share: float = 1.0  # Of BM25's usual weight.

    def top(self, question: str) -> list[Match]:
        """Find the k best matches, best first."""
        within, uses_words = self.request.documents, self.request.retrieval != "dense"
        naming = self.kb.keywords.naming(question, within) if uses_words else None
        mentions = [id_ for ids in naming.mentions.values() for id_ in ids] if naming else []
        scope = scoping.scope_of(question) if uses_words else Scope()
        spellings = [phrase for day in scope.days for phrase in day.phrases()]
        of_the_day = self.kb.keywords.with_any(spellings, within) if spellings else []
        matches = self._matches(question, within, mentions + of_the_day)
        if naming and (rest := terms.without(question, naming.words)):
            matches |= _inheriting(naming, matches, self._matches(rest, naming.mentions, mentions))
        dated = (dating.dated(match, scope) for match in matches.values())
        ranked = sorted(dated, key=lambda match: (-match.score, match.passage.id))
        distinct = list(_without_repeats(ranked))
        top = distinct[: min(self.request.k, _MAX_POOL)]
        if self.request.retrieval != "hybrid" or len(distinct) < max(scoring.RIVAL_RANKS):
            return top
        return [
            replace(match, features={**match.features, **scoring.leads(match, distinct)})
            for match in top
        ]

    def _matches(
        self, text: str, within: Collection[int] | None, also: Sequence[int]
    ) -> dict[int, Match]:
        """Both scores, for every passage that either search finds and for those in `also`."""
        kb, pool = self.kb, min(max(_MIN_POOL, 2 * self.request.k), _MAX_POOL)
        pool += len(self.request.without)
        ids, cosines, dense, keyword = list(also), {}, {}, {}
        if self.encoder:
            stored, encoder = self.encoder
            query = encoder.encode_query(text)
        with kb.db.reading():
            if self.encoder:
                ids += kb.index.search(stored, query, pool, within, self.progress)
            if self.request.retrieval != "dense":
                keyword = scoring.bounded(kb.keywords.search(text, pool, within, ids))
            ids = list({*ids, *keyword}.difference(self.request.without))
            if self.encoder:
                cosines = kb.vectors.similarities(stored, query, ids)
                dense = {id_: cosine / encoder.temperature for id_, cosine in cosines.items()}
            passages = [passage for passage in kb.passages.get(ids) if passage.state == "active"]
        # A passage that is still waiting for its vector is taken to be of middling nearness.
        unknown = statistics.median(dense.values()) if dense else 0.0
        keyword = {id_: self.keyword_share * score for id_, score in keyword.items()}
        return {
            p.id: Match(
                p,
                scoring.fused(dense.get(p.id, unknown), keyword.get(p.id, 0), p.source.listing),
                features={"cosine": cosines[p.id]} if p.id in cosines else {},
            )
            for p in passages
        }


def _inheriting(
    naming: NamedDocuments, whole: dict[int, Match], rest: dict[int, Match]
) -> dict[int, Match]:
    """A contract names its parties at the start, and says "the Supplier" after that.

    So the later passages of a named document are scored on the rest of the question, plus most
    of what the names are worth to the passage that mentions them.
    """
    worth = {
        document: max(
            (whole[i].score - rest[i].score for i in ids if i in whole and i in rest), default=0
        )
        for document, ids in naming.mentions.items()
    }
    heirs = {}
    for id_, match in rest.items():
        document = match.passage.document_id
        score = match.score + _INHERITED_SHARE * worth[document]
        if id_ not in naming.mentions[document]:
            own = whole[id_].score if id_ in whole else score
            names = " ".join(naming.words)
            heirs[id_] = replace(whole.get(id_, match), score=max(own, score), inherited=names)
    return heirs


def _without_repeats(matches: Iterable[Match]) -> Iterable[Match]:
    """Boilerplate that one document repeats would otherwise fill all k places."""
    seen = set()
    for match in matches:
        passage = match.passage
        key = passage.document_id, passage.source.source_id, passage.heading, passage.text
        if key not in seen:
            seen.add(key)
            yield match
