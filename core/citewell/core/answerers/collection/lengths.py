"""How many pages a document has, and how many items a list has."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from citewell.core.answerers.collection.work import Work, cited, listed
from citewell.core.language import tokens
from citewell.core.records.answers import Answer, Reply
from citewell.core.records.bodies import Catalogued
from citewell.core.records.documents import Passage, counted
from citewell.core.retrieval import spans
from citewell.core.retrieval.holdings import SLIDES, Holding
from citewell.core.retrieval.spans import Span
from citewell.core.retrieval.widening import Listed

_MOST_LISTED = 12
_OF_ANY_LIST = "item thing entry list bullet point"


def pages(work: Work) -> Answer | None:
    found = work.named() if work.errand.is_understood else []
    if "slide" in tokens.stems(work.plan.text):
        found = [each for each in found if each.ending in SLIDES] or found
    paged = [each for each in found if each.last.source.page]
    if not paged:
        names = listed([each.name for each in found])
        why = f"Citewell knows the pages only of PDFs, scans and slides, and not of {names}."
        return work.decline(why, found) if found and work.phrase else None
    lines = [f"{each.name}: {_length([each])}" for each in paged[:_MOST_LISTED]]
    if len(paged) > 1:
        lines.insert(0, f"{_length(paged)} in {counted(len(paged), 'document')}:")
    lines += [f"and {len(paged) - _MOST_LISTED:,} more"] * (len(paged) > _MOST_LISTED)
    text, others = "\n".join(lines), len(found) - len(paged)
    return work.answer(
        Reply(text, cited(each.last for each in paged[:_MOST_LISTED]), written=text),
        Catalogued(tuple(each.document.id for each in paged)),
        "Pages are counted up to the last that has text.",
        f"That leaves out {counted(others, 'document')} with no fixed pages." * bool(others),
    )


def items(work: Work) -> Answer | None:
    """Count a list, if the question's words fit exactly one."""
    wanted = tokens.stems(f"{work.subject} {work.phrase}") - tokens.stems(_OF_ANY_LIST)
    documents = work.holdings
    if len(documents) > 1:
        words = [
            w for w in tokens.words(f"{work.subject} {work.phrase}") if tokens.stem(w) in wanted
        ]
        ids = work.kb.keywords.mentions(" ".join(words), work.request.documents, ())
        having = {each.document_id for each in work.kb.passages.get(ids)}
        documents = [each for each in documents if each.document.id in having]
    lists = list(_lists(work.passages(documents)))
    found = [each for each, own, _ in lists if wanted <= own]
    found = found or [each for each, _, above in lists if wanted <= above]
    if len(found) != 1 or not work.errand.is_understood:
        return None
    lead = [found[0].lead] if found[0].lead and found[0].lead.text.endswith(":") else []
    return work.quote([*lead, *found[0].items], headline=f"{len(found[0].items):,}")


def _length(documents: Sequence[Holding]) -> str:
    noun = "slide" if all(each.ending in SLIDES for each in documents) else "page"
    return counted(sum(each.last.source.page or 0 for each in documents), noun)


def _lists(passages: Iterator[Passage]) -> Iterator[tuple[Listed, set[str], set[str]]]:
    """Give each list whose items are marked, with the stems of its own name and of all above it."""
    for (_, heading), run in groupby(passages, lambda each: (each.document_id, each.heading)):
        section = list(run)
        for each in _marked([line for line in spans.lines(section) if not line.is_heading]):
            lead = list(spans.sentences_of(each.lead))[-1].text if each.lead else ""
            own = tokens.stems(lead or "".join(section[0].source.headings[-1:]))
            yield each, own, own | tokens.stems(f"{section[0].document} {heading}")


def _marked(lines: Sequence[Span]) -> Iterator[Listed]:
    """A list's items are marked alike. Any other line ends one, unless its numbers go on."""
    lists: list[tuple[Span | None, list[Span]]] = []
    for before, line in zip([None, *lines], lines, strict=False):
        if not line.marker:
            continue
        own = lists[-1][1] if lists else []
        is_next = line.marker.strip("(). ") == str(len(own) + 1)
        if not (own and (is_next or (before and before.marker))):
            lists.append((before, [line]))
        elif line.marker_style == own[0].marker_style:  # Or it is an item's own item.
            own.append(line)
    return (Listed(lead, tuple(items)) for lead, items in lists if len(items) > 1)
