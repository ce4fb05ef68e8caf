"""A document at a glance: its outline, a summary, and questions that it can answer.

Nothing here is stored, so it follows edits and leaves nothing to erase.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from citewell.core.engine import Engine
from citewell.core.language import summaries
from citewell.core.models.protocols import Reranker
from citewell.core.progress import SILENT, Progress
from citewell.core.records.documents import Passage
from citewell.core.records.questions import Request
from citewell.core.store.knowledge_base import KnowledgeBase

_DEEPEST = 3  # Levels of headings.
_MOST_WEIGHED = 30  # Sections. A longer outline is sampled evenly.
# In log odds. In seven documents, headings such as "Introduction" or an author's name were lower.
_LEAST_FIT = -6.0
_NUMBERING = re.compile(r"^[\d.]+ ")


@dataclass(frozen=True)
class Section:
    heading: str
    depth: int  # From 0.
    passage: Passage  # Its first.


def outline(kb: KnowledgeBase, document_id: int) -> list[Section]:
    """A heading with no text of its own leads to its first subsection's."""
    sections, above = [], tuple[str, ...]()
    for passage in kb.passages.outline(document_id):
        source = passage.source
        headings = tuple(each for each in source.headings if each != source.title)[:_DEEPEST]
        sections += [
            Section(heading, depth, passage)
            for depth, heading in enumerate(headings)
            if headings[: depth + 1] != above[: depth + 1]
        ]
        above = headings
    return sections


def summary(request: Request, document_id: int) -> Request:
    """What to ask for one. `request` gives the models and the effort."""
    return about(request, document_id, "Summarise this document")


def about(request: Request, document_id: int, question: str) -> Request:
    return replace(request, question=question, documents=(document_id,), task="auto", history=())


def subjects(reranker: Reranker, sections: Sequence[Section]) -> list[Section]:
    """The sections that someone might ask about, with the most promising first.

    A heading is a good subject if it says what its text is about, as "Sick leave" does and
    "Further notes" doesn't. The reranker judges that.
    """
    own = {
        each.heading: each
        for each in sections
        if each.passage.source.headings[-1] == each.heading
        and not (each.passage.source.listing or summaries.is_back_matter((each.heading,)))
    }
    weighed = list(own.values())[:: len(own) // _MOST_WEIGHED + 1]

    fits = {each: _fit(reranker, each) for each in weighed}
    return sorted((each for each in fits if fits[each] > _LEAST_FIT), key=lambda each: -fits[each])


def question(
    engine: Engine,
    kb: KnowledgeBase,
    request: Request,
    section: Section,
    progress: Progress = SILENT,
) -> str | None:
    """A question about the section, if asking it does lead to an answer from that section."""
    subject = _subject(section)
    text = subject if subject.endswith("?") else f"What does it say about “{subject}”?"
    asked = about(
        replace(request, effort="quick", as_typed=True), section.passage.document_id, text
    )
    answer = engine.ask(kb, asked, progress)
    is_there = answer.found and section.heading in answer.citations[0].passage.source.headings
    return text if is_there else None


def _fit(reranker: Reranker, section: Section) -> float:
    """The log odds that a section's first passage, without its heading, is about that heading."""
    text = section.passage.text.rpartition(f"{section.heading}\n")[2]
    return reranker.relevance(_subject(section), [text])[0]


def _subject(section: Section) -> str:
    return _NUMBERING.sub("", " ".join(section.heading.split())).rstrip(".:")
