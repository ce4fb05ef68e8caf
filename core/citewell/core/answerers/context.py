"""What every answerer is given."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from citewell.core.generation.reader import Decoded, Reader
from citewell.core.models.protocols import Writer
from citewell.core.progress import Progress
from citewell.core.records.answers import Citation
from citewell.core.records.questions import Question, Reading, Request
from citewell.core.retrieval.search import Search
from citewell.core.trust.verification import Draft


@dataclass(frozen=True)
class Context:
    request: Request
    question: Question
    passages: tuple[Citation, ...]  # By prior. There is at least one.
    search: Search
    reader: Reader
    progress: Progress
    writer: Callable[[], Writer] | None = None  # For careful answers. The first call loads it.

    def decode(self, kind: Reading, may_pass: bool = False) -> Decoded:
        """By the chosen variant, with the prompt for that kind of question."""
        asked = kind, self.question.text, self.passages, self.request
        return self.reader.decode(*asked, self.progress, may_pass)

    def about(self, text: str) -> "Context":
        """The same, for a part of the question. It may have no passages."""
        question = Question(text, text, "topic")
        return replace(self, question=question, passages=self.search.passages(question))


Answerer = Callable[[Context], Draft | None]
"""None if the passages hold nothing of its sort."""
