"""From the passages that matched to the sources that the chat model reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from citewell.core.language import tokens
from citewell.core.language.scoping import scope_of
from citewell.core.records.answers import Citation
from citewell.core.records.documents import Passage
from citewell.core.records.plans import Plan
from citewell.core.records.questions import MAX_K
from citewell.core.records.sources import Source
from citewell.core.retrieval import scoring, widening
from citewell.core.retrieval.candidates import Retriever
from citewell.core.retrieval.scoring import Match
from citewell.core.retrieval.search import Search
from citewell.core.store import terms


@dataclass(frozen=True)
class Budget:
    """How much a writer is given. docs/benchmarks.md says how the local one's was chosen."""

    words: int  # In one source.
    behind: float  # How far a passage's score may be behind the best of its document.
    sources: int
    total: int  # Words in all of them.


LOCAL = Budget(words=280, behind=9.0, sources=3, total=840)
TOGETHER = Budget(words=280, behind=7.0, sources=4, total=560)
ON_A_SERVER = Budget(words=600, behind=14.0, sources=5, total=1500)

_CHARACTERS_A_WORD = 6
_WIDER = 4  # Times k: how many passages are looked at.
# A person's own story shares words with many passages by chance, and the reranker weighs words too.
_KEYWORD_SHARE = 0.6
_EACH_LOOK = 2  # Passages that go first, from each of two look-ups.
_NEIGHBOUR, _OPENING = 4.0, 6.0  # How far these are taken to score behind the best passage.


def sources(search: Search, plan: Plan, budget: Budget) -> list[Source]:
    """The best documents' passages, best document first. Their priors are shared among them all."""
    retriever, groups = search.retriever, dict[object, list[Citation]]()
    for hit in _hits(search, plan):
        passage = hit.passage
        # A corpus is one file of many documents, which only their titles tell apart.
        is_corpus = not retriever.kb.passages.is_continuous(passage.document_id)
        part = passage.source.title or passage.id if is_corpus else ""
        groups.setdefault((passage.document_id, part), []).append(hit)
    best = list(groups.values())[: min(budget.sources, retriever.request.k)]
    best[1:] = filter(_is_related, best[1:])
    if len(plan.subjects) > 1:  # Each part of it has its own passages.
        best = [hits for hits in best if hits[0].score >= best[0][0].score - budget.behind]
    most = (
        max(budget.words, budget.total * 2 // 3)
        if len(best) == 1 and plan.subjects
        else budget.words
    )
    chosen, room = list[list[Match]](), budget.total
    for hits in best:
        own = _chosen(hits, retriever, min(most, room), budget.behind)
        if (room := room - sum(_size(each.passage) for each in own)) >= 0 or not chosen:
            chosen.append(own)
    cited = iter(scoring.with_priors([match for each in chosen for match in each], "fact"))
    return [Source(tuple(next(cited) for _ in each)) for each in chosen]


def _hits(search: Search, plan: Plan) -> list[Citation]:
    """Best first. What best matches each side or part of a question counts as the best of all."""
    request = search.retriever.request
    wide = replace(
        search.retriever,
        request=replace(request, k=min(_WIDER * request.k, MAX_K)),
        keyword_share=_KEYWORD_SHARE if search.reranker else 1.0,
    )
    hits = {each.passage.id: each for each in replace(search, retriever=wide).passages(plan)}
    top = max((each.score for each in hits.values()), default=0.0)
    for subject in plan.subjects if len(plan.subjects) > 1 else ():
        own = search.passages(Plan(subject, subject, "topic", scope=scope_of(subject)))
        for each in own:
            raised = replace(each, score=each.score + top - own[0].score)
            hits[each.passage.id] = max(hits.get(each.passage.id, raised), raised, key=_score)
    ranked = sorted(hits.values(), key=_score, reverse=True)
    is_chained = plan.job == "parts" and len(plan.subjects) < 2
    return _with_second_look(ranked, search.retriever, plan) if is_chained and ranked else ranked


def _with_second_look(hits: Sequence[Citation], retriever: Retriever, plan: Plan) -> list[Citation]:
    """Put what the best passage leads to just behind the first hits.

    For "Where does the roof's builder live?", only the passage about the roof has the name to
    look for. So the search is for its names, and for the question's words that it lacks.
    """
    first = list(hits[:_EACH_LOOK])
    seen = {each.passage.id for each in first}
    best = first[0].passage
    known = tokens.stems(f"{best.heading} {best.text}")
    unmet = (word for word in tokens.words(plan.text) if not tokens.stems(word) <= known)
    query = " ".join([*unmet, terms.names(best.text)]).strip()
    found = retriever.top(query) if query else []
    more = [replace(m, score=first[-1].score) for m in found if m.passage.id not in seen]
    second = scoring.with_priors(more[:_EACH_LOOK], "fact") if more else ()
    seen |= {each.passage.id for each in second}
    return [*first, *second, *(each for each in hits if each.passage.id not in seen)]


def _is_related(hits: Sequence[Citation]) -> bool:
    return any(hit.features.get("relevance", 0.0) > scoring.UNRELATED for hit in hits)


def _size(passage: Passage) -> int:
    """Its length in ordinary words. An address is one word, and takes as long to read as ten."""
    return len(passage.text) // _CHARACTERS_A_WORD


def _score(hit: Citation) -> float:
    return hit.score


def _chosen(hits: Sequence[Citation], retriever: Retriever, room: int, reach: float) -> list[Match]:
    """As many of one document's passages as fit, in its own order."""
    matches = {h.passage.id: Match(h.passage, h.score, h.inherited, h.features) for h in hits}
    least = hits[0].score - reach
    worth = {hit.passage: hit.score for hit in hits if hit.score >= least}
    for passage, behind in _context(hits[0].passage, retriever):
        worth[passage] = max(worth.get(passage, least), hits[0].score - behind)
    kept = list[Match]()
    for passage in sorted(worth, key=lambda each: -worth[each]):
        if (words := _size(passage)) <= room or not kept:
            kept.append(matches.get(passage.id) or Match(passage, least))
            room -= words
    return sorted(kept, key=lambda each: (each.passage.source.page or 0, each.passage.source.start))


def _context(best: Passage, retriever: Retriever) -> Iterator[tuple[Passage, float]]:
    """What a passage may need beside it, though that doesn't match the question.

    Each comes with how far behind the best passage it is taken to score.
    """
    section = widening.section(best, retriever, 2)
    for place, passage in enumerate(section):
        away = place - section.index(best)
        yield passage, _NEIGHBOUR * abs(away) + (away < 0)
    for passage in retriever.kb.passages.opening(best.document_id)[:1]:
        if passage.id not in retriever.request.without:
            yield passage, _OPENING
