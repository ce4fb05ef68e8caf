"""The words that go with summaries."""

import re
from collections.abc import Sequence

_GENERIC = re.compile(
    r"\b(?:this|that|it|the|my|our|whole|please|for me|document|doc|file|page|note|text|article|"
    r"paper|pdf)\b(?![.-]\w)",
    re.IGNORECASE,
)
_ABSTRACT = re.compile(r"(?:executive )?(?:abstract|summary|overview)\W*", re.IGNORECASE)
_BACK_MATTER = re.compile(
    r"[\d. ]*(?:acknowledge?ments?|references|bibliography|see also|external links|notes|index)\W*",
    re.IGNORECASE,
)


def name_in(subject: str) -> str:
    """Without words such as "this" and "document", which any document answers to."""
    return " ".join(_GENERIC.sub(" ", subject).split())


def is_abstract(headings: Sequence[str]) -> bool:
    return any(map(_ABSTRACT.fullmatch, headings))


def is_back_matter(headings: Sequence[str]) -> bool:
    return any(map(_BACK_MATTER.fullmatch, headings))
