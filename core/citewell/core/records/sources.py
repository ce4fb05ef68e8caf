"""What the chat model reads at once."""

from dataclasses import dataclass

from citewell.core.records.answers import Citation
from citewell.core.records.documents import Passage


@dataclass(frozen=True)
class Source:
    """One document's best passages, so that a rule and its exception are read together."""

    citations: tuple[Citation, ...]  # In the document's order.

    @property
    def score(self) -> float:
        """The retrieval score of its best passage."""
        return max(each.score for each in self.citations)

    @property
    def passages(self) -> list[Passage]:
        return [each.passage for each in self.citations]
