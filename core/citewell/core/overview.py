"""A document at a glance: its outline, a summary, and questions that it can answer.

Nothing here is stored, so it follows edits and leaves nothing to erase.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from citewell.core.engine import Engine
from citewell.core.generation import prompts
from citewell.core.generation.prompted import own_answer
from citewell.core.language import summaries, topics, words
from citewell.core.progress import SILENT, Progress
from citewell.core.records.answers import Citation
from citewell.core.records.documents import Passage
from citewell.core.records.questions import Request
from citewell.core.retrieval import spans
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.passages import Selection

_DEEPEST = 3
_SENTENCE_WORDS = range(6, 45)
_FACT_WORDS = 4
_FIGURE = re.compile(r"(?<= )(?P<figure>[$£€]?\d+(?:[.,]\d+)*%?)(?P<unit> [^\W\d]+)?(?=[ .,])")
_NUMBERING = re.compile(r"^[\d.]+ ")
_SAMPLED = 12
_MOST_TRIED = 3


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


def leads(kb: KnowledgeBase, document_id: int, most: int) -> list[Passage]:
    """Passages to draw questions from, spread through the document."""
    passages = kb.passages.spread(document_id, _SAMPLED) or kb.passages.get(
        kb.passages.ids(Selection((document_id,)))[:_SAMPLED]
    )
    body = [
        each
        for each in passages
        if not (each.source.listing or summaries.is_back_matter(each.source.headings[-1:]))
    ]
    count = min(most, len(body))
    return [body[n * len(body) // count] for n in range(count)]


def question(
    engine: Engine, kb: KnowledgeBase, request: Request, lead: Passage, progress: Progress = SILENT
) -> str | None:
    """One that the reader wrote about the passage, and that its document then answered rightly.

    Failing that, one about its heading.
    """

    def reply(text: str) -> str | None:
        asked = about(replace(request, effort="quick"), lead.document_id, text)
        return engine.ask(kb, asked, progress).text

    read = prompts.as_read(Citation(lead, 0.0, 1.0))
    for fact in islice(dict.fromkeys(_facts(lead)), _MOST_TRIED):
        generator = engine.loader.generator(request.model, progress)
        whole = own_answer(generator, "quiz", fact, read, progress)[0]
        written = whole[: whole.find("?") + 1]
        is_fit = written and not words.holds(written, fact)
        if is_fit and (said := reply(written)) and (words.alike(said, fact) or fact in said):
            return written
    source = lead.source
    heading = next((each for each in source.headings if each != source.title), source.title)
    text = f"Tell me about “{_NUMBERING.sub('', heading)}”"
    return text if heading and reply(text) else None


def _is_telling(word: str) -> bool:
    return not (topics.is_joining(word) or re.fullmatch(topics.AUXILIARY, word))


def _facts(passage: Passage) -> Iterator[str]:
    """What a question might have as its answer: figures with their units, then sentences' ends."""
    sentences = spans.sentences([passage])
    prose = [each.text for each in sentences if each.is_prose and each.words in _SENTENCE_WORDS]
    for found in filter(None, map(_FIGURE.search, prose)):
        unit = found["unit"] or ""
        yield found["figure"] if topics.is_joining(unit.strip()) else found["figure"] + unit
    for text in prose:
        ending = list(takewhile(_is_telling, reversed(text.split())))
        if 0 < len(ending) <= _FACT_WORDS:
            yield " ".join(reversed(ending)).rstrip(".!?")
