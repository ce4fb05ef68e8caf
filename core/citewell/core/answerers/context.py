"""What every answerer is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from citewell.core.generation.reader import Decoded, Reader
from citewell.core.models.protocols import Writer
from citewell.core.progress import Progress
from citewell.core.records.answers import Citation
from citewell.core.records.events import Listener, ignore
from citewell.core.records.questions import Kind, Question, Reading, Request
from citewell.core.retrieval.search import Search
from citewell.core.trust import verification
from citewell.core.trust.confidence import Fit
from citewell.core.trust.verification import Draft, Trust


@dataclass(frozen=True)
class Context:
    request: Request
    question: Question
    passages: tuple[Citation, ...]  # By prior. There is at least one.
    search: Search
    reader: Reader
    progress: Progress
    writer: Callable[[], Writer] | None = None  # For careful answers. The first call loads it.
    fits: Sequence[Fit] = ()
    listener: Listener = ignore

    def decode(self, kind: Reading, may_pass: bool = False) -> Decoded:
        """By the chosen variant, with the prompt for that kind of question."""
        asked = kind, self.question.text, self.passages, self.request
        return self.reader.decode(*asked, self.progress, may_pass)

    def trust(self, draft: Draft) -> Trust:
        judged = draft, self.question, self.reader, self.fits, self.request.strictness
        return verification.trust(*judged, self.progress)

    def about(self, text: str, kind: Kind = "topic") -> "Context":
        """The same, for a part of the question. It may have no passages."""
        question = Question(text, text, kind)
        return replace(self, question=question, passages=self.search.passages(question))


Answerer = Callable[[Context], Draft | None]
"""None if the passages hold nothing of its sort."""


@dataclass(frozen=True)
class Quick:
    """What the small answerers made of the question, which the writer starts from."""

    draft: Draft | None
    trust: Trust


Reviser = Callable[[Context, Quick, Callable[[], Writer]], Draft | None]
"""None if the writer has nothing to add. Calling for it shows the quick answer meanwhile."""
