"""One difference between two versions of a document."""

from dataclasses import dataclass
from typing import Literal

ChangeKind = Literal["figure", "altered", "removed", "added", "moved"]
"""In the order that they are shown. A figure is an altered sentence whose numbers differ."""


@dataclass(frozen=True)
class Change:
    """A sentence as each version has it. A side that has nothing is None."""

    kind: ChangeKind
    before: str | None
    after: str | None
    passage_ids: tuple[int | None, int | None]
    heading: str = ""  # The one that it stands under.
