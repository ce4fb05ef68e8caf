"""A piece of an answer that rests on one passage."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Statement:
    """Some text, and the one passage behind it."""

    text: str
    passage_id: int | None  # None for a sentence that no passage supports.
    posterior: tuple[float, ...] = ()  # A sentence's, in the order of the answer's citations.
