"""What every answerer is given."""

from collections.abc import Callable
from dataclasses import dataclass

from citewell.core.generation.reader import Decoded, Reader
from citewell.core.progress import Progress
from citewell.core.records.answers import Citation
from citewell.core.records.questions import Question, Request
from citewell.core.trust.verification import Draft


@dataclass(frozen=True)
class Context:
    request: Request
    question: Question
    passages: tuple[Citation, ...]  # By prior. There is at least one.
    reader: Reader
    progress: Progress

    def decode(self, may_pass: bool = False) -> Decoded:
        """By the chosen variant, with the prompt for this kind of question."""
        asked = self.question, self.passages, self.request
        return self.reader.decode(*asked, self.progress, may_pass)


Answerer = Callable[[Context], Draft]
