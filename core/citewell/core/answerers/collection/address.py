"""What stands on a page or in a clause, found by its number and never by a guess."""

from collections.abc import Sequence
from itertools import groupby

from citewell.core.answerers.collection import briefs
from citewell.core.answerers.collection.work import Work, cited, listed
from citewell.core.language import kinds
from citewell.core.records.answers import Answer, Reply
from citewell.core.records.bodies import Written
from citewell.core.records.scopes import Address
from citewell.core.retrieval import addressing
from citewell.core.retrieval.addressing import Located
from citewell.core.retrieval.holdings import SLIDES, Holding
from citewell.core.understanding import jobs

_WORTH_SUMMING_UP = range(150, 900)  # Words. More is too much to read in one prompt.
_MOST_SEARCHED = 20_000  # Passages. Among more documents than that, an address can't mean one.


def look_up(work: Work) -> Answer | None:
    address, candidates = work.plan.scope.address, _candidates(work)
    if not (address and candidates):
        return None
    found = _located(work, candidates, address)
    if len(found) == 1:
        ((_, located),) = found
        return _summed_up(work, address, located) or work.quote(located.lines, located.remark)
    if found or (address.kind == "page" and _are_too_many(candidates)):
        having = [holding for holding, _ in found] or candidates
        names = listed(sorted(each.name for each in having))
        return work.decline(f"Say which document's {address.spelt} you mean: {names}.", having)
    if address.kind == "clause":  # It may be a law's, which the documents only speak of.
        return None
    if len(candidates) > 1:
        return work.decline(f"No document has text on {address.spelt}.")
    (only,) = candidates
    last = only.last.source.page
    why = f"Its text ends on page {last}" if last else "It has no fixed pages"
    return work.decline(f"{only.name} has no text on {address.spelt}. {why}.", candidates)


def ask_there(work: Work) -> Answer | None:
    """Answer a question from the text at its address alone."""
    address, candidates = work.plan.scope.address, _candidates(work)
    if not address or len(found := _located(work, candidates, address)) != 1:
        return None
    ((holding, located),) = found
    # The text needn't hold its own number, and a number that a passage lacks would be doubted.
    question = work.plan.text.replace(address.spelt, "the text")
    where = f"Only {address.spelt} of {holding.name} was read."
    answer = work.ask_of(located.lines, question, where, located.remark)
    return answer if answer.found or work.errand.is_understood else None


def _summed_up(work: Work, address: Address, located: Located) -> Answer | None:
    """Careful sums up a long page. A clause's exact words matter, so that takes being asked to."""
    is_wanted = address.kind == "page" or jobs.job_of(work.plan.text) == "summary"
    if not (work.writer and is_wanted and sum(e.words for e in located.lines) in _WORTH_SUMMING_UP):
        return None
    sources = cited(each.passage for each in located.lines)
    said = briefs.summed_up(work, "page", "\n".join(e.text for e in located.lines), sources)
    if len(said) < 2:  # The rest failed the check, and one sentence would mislead.
        return None
    text = " ".join(each.text for each in said)
    whole = f"This sums up {address.spelt}. Its passages have the full text, which Quick quotes."
    reply = Reply(text, sources, written=text, sentences=tuple(said))
    return work.answer(reply, Written(work.writer().name), whole, located.remark)


def _candidates(work: Work) -> list[Holding]:
    """A follow-up such as "and page 6?" is about the document that the question before named."""
    address, earlier = work.plan.scope.address, work.plan.earlier
    if not address:
        return []
    found = work.named()
    if earlier and len(found) > 1:
        said = set(kinds.stems_of(earlier.question))
        most = max(len(said & each.labels) for each in found)
        found = [each for each in found if len(said & each.labels) == most]
    if "slide" in address.spelt.lower():
        return [each for each in found if each.ending in SLIDES] or found
    return found


def _are_too_many(candidates: Sequence[Holding]) -> bool:
    return len(candidates) > 1 and sum(e.document.passages for e in candidates) > _MOST_SEARCHED


def _located(
    work: Work, candidates: Sequence[Holding], address: Address
) -> list[tuple[Holding, Located]]:
    if _are_too_many(candidates):
        return []
    by_id = {e.document.id: e for e in candidates if work.kb.passages.is_continuous(e.document.id)}
    documents = groupby(work.passages(by_id.values()), lambda passage: passage.document_id)
    found = ((by_id[id_], addressing.find(list(own), address)) for id_, own in documents)
    return [(holding, located) for holding, located in found if located]
