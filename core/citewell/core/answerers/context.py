"""What every answerer is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from citewell.core.generation.reader import Decoded, Reader
from citewell.core.language.scoping import scope_of
from citewell.core.models.protocols import EntailmentModel, Writer
from citewell.core.progress import Progress
from citewell.core.records.answers import Citation
from citewell.core.records.events import Listener, ignore
from citewell.core.records.plans import Job, Plan
from citewell.core.records.questions import ReaderJob, Request
from citewell.core.retrieval.search import Search
from citewell.core.trust import verification
from citewell.core.trust.checker import Checker
from citewell.core.trust.confidence import Fit
from citewell.core.trust.verification import Draft, Trust


@dataclass(frozen=True)
class Context:
    request: Request
    plan: Plan
    passages: tuple[Citation, ...]  # By prior. There is at least one.
    search: Search
    reader: Reader
    progress: Progress
    entailment: Callable[[], EntailmentModel]  # The first call loads it.
    writer: Callable[[], Writer] | None = None  # For careful answers. The first call loads it.
    fits: Sequence[Fit] = ()
    listener: Listener = ignore

    def loaded_writer(self) -> Writer:
        assert self.writer, "Only Careful's routes call for a writer."
        return self.writer()

    def checker(self) -> Checker:
        return Checker(self.entailment, self.progress, self.plan.text)

    def decode(self, kind: ReaderJob, may_pass: bool = False) -> Decoded:
        """By the chosen variant, with the prompt for that kind of question."""
        asked = kind, self.plan.text, self.passages, self.request
        return self.reader.decode(*asked, self.progress, may_pass)

    def trust(self, draft: Draft) -> Trust:
        judged = draft, self.plan, self.reader, self.fits, self.request.strictness
        return verification.trust(*judged, self.progress)

    def about(self, text: str, job: Job = "topic") -> "Context":
        """The same, for a part of the question. It may have no passages."""
        part = Plan(text, text, job, scope=scope_of(text))
        return replace(self, plan=part, passages=self.search.passages(part))


Answerer = Callable[[Context], Draft | None]
"""None if the passages hold nothing of its sort."""
