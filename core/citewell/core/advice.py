"""What might help after "not found". A way on is offered only once it has led to an answer."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches

from citewell.core.engine import Engine
from citewell.core.language import spelling, topics
from citewell.core.progress import SILENT, Progress
from citewell.core.records.answers import Answer
from citewell.core.records.questions import Request
from citewell.core.store.knowledge_base import KnowledgeBase

_WORD = re.compile(r"[^\W\d_]{3,25}")
_MOST_ABSENT = 4
_MIN_LIKENESS = 0.75


@dataclass(frozen=True)
class Advice:
    absent: tuple[str, ...] = ()  # The question's words that no searched passage has.
    respelt: str | None = None  # The question with the documents' spelling, which has an answer.
    is_elsewhere: bool = False  # Documents or passages that were left out do answer it.
    has_guess: bool = False


def advise(
    engine: Engine,
    kb: KnowledgeBase,
    request: Request,
    answer: Answer,
    progress: Progress = SILENT,
) -> Advice:
    """`answer` is the "not found" that the request got."""
    question = answer.question

    def finds(other: Request) -> bool:
        return engine.ask(kb, other, progress).found

    # The writer is too slow to try things with.
    plain = replace(request, effort="quick", from_memory=False)
    absent = spelling.absent(topics.without_framing(question), kb.lexicon(request))[:_MOST_ABSENT]
    respelt = _respelt(question, absent, answer)
    is_narrowed = request.documents is not None or bool(request.without)
    is_respelt = respelt != question and finds(replace(plain, question=respelt, history=()))
    return Advice(
        absent,
        respelt if is_respelt else None,
        is_elsewhere=is_narrowed and finds(replace(plain, documents=None, without=())),
        has_guess=bool(answer.citations) and finds(replace(plain, always_answer=True)),
    )


def _respelt(question: str, absent: tuple[str, ...], answer: Answer) -> str:
    """Retrieval by meaning tends to find the passage even so, and that has the word."""
    texts = (f"{each.passage.heading} {each.passage.text}" for each in answer.citations)
    known = sorted({word for text in texts for word in _WORD.findall(text.lower())})
    typed = map(str.lower, absent)
    meant = {w: m for w in typed for m in get_close_matches(w, known, 1, _MIN_LIKENESS)}
    return spelling.substituted(question, meant)
