"""The second stage: from a question to its passages, each with its prior."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from citewell.core.language import acronyms
from citewell.core.models.protocols import Reranker
from citewell.core.records.answers import Citation
from citewell.core.records.documents import headed, heading_line
from citewell.core.records.plans import Plan
from citewell.core.retrieval import dating, scoring, widening
from citewell.core.retrieval.candidates import Retriever
from citewell.core.retrieval.scoring import Match

# In the reranker's logits. docs/benchmarks.md says how they were chosen.
_STANDS_ALONE = 2.0
_CONTEXT_ALLOWANCE = 2.0


@dataclass(frozen=True)
class Search:
    retriever: Retriever
    reranker: Reranker | None

    def passages(self, plan: Plan) -> tuple[Citation, ...]:
        """A question that may lean on the turn before is searched for with that turn's words too,
        and its passages are still judged by its own."""
        earlier = plan.earlier.question if plan.earlier else ""
        matches = self._found(plan, earlier if plan.needs_earlier else "")
        if earlier and not plan.needs_earlier and self.reranker and _best(matches) < _STANDS_ALONE:
            together = self._found(plan, earlier)
            matches = together if _best(together) > _best(matches) - _CONTEXT_ALLOWANCE else matches
        return scoring.with_priors(matches, plan.job)

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        """Give the reranker's logit for each text, or zeros if there is no reranker."""
        self.retriever.progress.check()
        return self.reranker.relevance(question, texts) if self.reranker else [0.0] * len(texts)

    def _found(self, plan: Plan, earlier: str) -> list[Match]:
        synonyms = (acronyms.other_form(plan.text, *pair) for pair in plan.acronyms)
        query = " ".join(filter(None, [earlier, plan.text, *synonyms]))
        matches = [self._glossed(match, plan) for match in self.retriever.top(query)]
        if plan.scope.wants_latest:
            matches = dating.only_current(matches, plan.text, self.retriever.kb)
        if not self.reranker:
            return matches
        texts = [_titled(match) for match in matches]
        logits = self.relevance(plan.text, texts)
        ranked = sorted(map(scoring.reranked, matches, logits), key=lambda match: -match.score)
        if ranked and plan.needs_earlier:
            # "Where does it come from?" matches nothing well by itself.
            (together,) = self.relevance(query, [_titled(ranked[0])])
            best = max(together, ranked[0].features["relevance"])
            ranked[0] = replace(ranked[0], features={**ranked[0].features, "relevance": best})
        return ranked

    def _glossed(self, match: Match, plan: Plan) -> Match:
        """Add what a passage must be read with: its list's lead-in, and both forms of a term if
        it has only the one that the question lacks."""
        glosses = [match.inherited, widening.lead_in(match.passage, self.retriever)]
        for short, long in plan.acronyms:
            lacked = acronyms.other_form(
                f"{match.passage.heading} {match.passage.text}", short, long
            )
            if lacked not in ("", acronyms.other_form(plan.text, short, long)):
                glosses.append(f"{long} ({short})")
        return replace(match, inherited=", ".join(filter(None, glosses)))


def _titled(match: Match) -> str:
    return headed(heading_line(match.inherited, (match.passage.heading,)), match.passage.text)


def _best(matches: Sequence[Match]) -> float:
    return max((match.features["relevance"] for match in matches), default=-99.0)
