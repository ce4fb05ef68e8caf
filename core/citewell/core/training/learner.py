"""The query encoder and the generator as one model, from pairs to their loss."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from citewell.core.ingest.question_files import Labelled
from citewell.core.models.protocols import Generator, QueryEncoder
from citewell.core.records.answers import Citation
from citewell.core.retrieval.candidates import Retriever
from citewell.core.retrieval.scoring import with_priors
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.vectors import StoredEncoder
from citewell.core.training import objective, selection
from citewell.core.training.queries import Queries
from citewell.core.training.recipe import Recipe
from citewell.core.training.scorers import FrozenScorer, LearningScorer
from citewell.core.training.selection import Case
from citewell.core.understanding import jobs

# A passage that no pair is about is only ever pushed away, though people will ask about it too.
# So its score as a rival is lowered by this much.
_UNASKED = 2.3


@dataclass(frozen=True)
class Setting:
    """What training reads, and never changes."""

    kb: KnowledgeBase
    stored: StoredEncoder
    encoder: QueryEncoder
    generator: Generator
    recipe: Recipe


@dataclass(frozen=True)
class _Current:
    """The query encoder as it now is, with the vectors that it has just made."""

    queries: Queries
    temperature: float
    known: dict[str, Tensor]

    @torch.no_grad()
    def encode_query(self, text: str) -> NDArray[np.float32]:
        vector = self.known[text] if text in self.known else self.queries([text])[0]
        return np.asarray(vector.detach())


class Learner(nn.Module):
    def __init__(
        self, setting: Setting, queries: Queries | None, reader: FrozenScorer | LearningScorer
    ) -> None:
        """`queries` is None if the retriever is frozen."""
        super().__init__()
        # Stored checkpoints name their weights after these attributes.
        self.setting, self.queries, self.reader = setting, queries, reader
        self.asked_about: set[int] = set()  # Passages that have borne a training pair's answer.

    def forward(self, pairs: Sequence[Labelled], declining: Sequence[bool] = ()) -> Tensor:
        """The mean loss for each token. Those `declining` count again, without their evidence."""
        setting, recipe = self.setting, self.setting.recipe
        encoder, vectors = self._encoded([pair.question for pair in pairs])
        cases: list[Case | None] = []
        for number, pair in enumerate(pairs):
            found = self._retrieve(encoder, pair.question)
            cases.append(selection.case(pair, found, setting.generator, recipe))
            if declining and declining[number]:
                cases.append(selection.without_evidence(pair, found, setting.generator, recipe))
        usable = [case for case in cases if case]
        losses = [
            self._loss(case, said, vectors.get(case.question)) / objective.length(case)
            for case, said in zip(usable, self.reader(usable), strict=True)
        ]
        return torch.stack(losses).mean() if losses else torch.zeros(())

    @torch.no_grad()
    def spread(self, questions: Sequence[str]) -> int:
        """How many different passages the query encoder alone finds for these questions."""
        setting, (encoder, _) = self.setting, self._encoded(questions)
        vectors, k = map(encoder.encode_query, questions), setting.recipe.k
        found = (setting.kb.index.search(setting.stored, each, k, None) for each in vectors)
        return len({id_ for ids in found for id_ in ids})

    def _encoded(self, questions: Sequence[str]) -> tuple[QueryEncoder, dict[str, Tensor]]:
        if self.queries is None:
            return self.setting.encoder, {}
        vectors = dict(zip(questions, self.queries(questions), strict=True))
        return _Current(self.queries, self.setting.encoder.temperature, vectors), vectors

    def _retrieve(self, encoder: QueryEncoder, question: str) -> tuple[Citation, ...]:
        setting, recipe = self.setting, self.setting.recipe
        request = replace(recipe.request, k=max(recipe.k, selection.POOL))
        dense = None if recipe.retrieval == "keyword" else (setting.stored, encoder)
        matches = Retriever(setting.kb, request, dense).top(question)
        return with_priors(matches, jobs.reading_for(question, recipe.task))

    def _loss(self, case: Case, said: Tensor, query: Tensor | None) -> Tensor:
        variant, scores = self.setting.recipe.variant, torch.tensor([c.score for c in case.ranked])
        if query is None or not case.has_evidence:
            return objective.loss(case, variant, scores, said)
        dense = self._dense_scores(case, query)
        if self.setting.recipe.retrieval == "dense":
            return objective.loss(case, variant, dense, said)
        # Trained beside keywords, the query encoder leaves to them what they do well, and ends up
        # worse on its own. So it learns from its own prior, and the generator from the fused one.
        own = objective.loss(case, variant, dense, said.detach())
        return (own + objective.loss(case, variant, scores, said)) / 2

    def _dense_scores(self, case: Case, query: Tensor) -> Tensor:
        setting, ids = self.setting, [each.passage.id for each in case.ranked]
        stored = {
            id_: vector
            for found, matrix in setting.kb.vectors.searchable(setting.stored, ids)
            for id_, vector in zip(found.tolist(), matrix, strict=True)
        }
        unembedded = np.zeros(len(query), np.float32)  # Added or edited since training began.
        vectors = torch.tensor(np.stack([stored.get(id_, unembedded) for id_ in ids]))
        scores = vectors @ query / setting.encoder.temperature
        if setting.recipe.exact or case.choices or not torch.is_grad_enabled():
            return scores
        self.asked_about.update(ids[: len(case.texts) - case.has_stand_in])
        return scores - torch.tensor([_UNASKED * (id_ not in self.asked_about) for id_ in ids])
