"""Telling tables of contents, indexes and reference lists from the body.

They repeat a document's key words without saying anything about them, so retrieval ranks them
lower. A heading alone is not proof: a lease can have a clause named "Contents".
"""

import re
from collections.abc import Sequence
from itertools import pairwise

_NUMBER = r"^(?:[\dIVX]+[.)]? )?"
_LOCATOR_HEADING = re.compile(
    _NUMBER + r"((table of |brief |detailed )?contents|(general |subject )?index"
    r"|list of (figures|tables|illustrations|plates)|inhalt(sverzeichnis)?|sommaire"
    r"|table des matières|[ií]ndice|目 ?[录錄次]|索引)\W*$",
    re.IGNORECASE,
)
_REFERENCE_HEADING = re.compile(
    _NUMBER + r"(references|reference list|(selected )?bibliograph\w+|(works|literature) cited"
    r"|citations|sources|further reading|literatur(verzeichnis)?|références|referencias"
    r"|参考文献)\W*$",
    re.IGNORECASE,
)
_LEADER = re.compile(r"(?:[.·…_] ?){4}")
_PAGE_NUMBER = re.compile(r"(?<![\d$€£:/])(?<!\d[.,])(?:(\d{1,2})-)?(\d{1,3})$")
_INDEX_ENTRY = re.compile(r"[^\W\d], \d{1,3}(?:[-–]\d{1,3})?(?:, \d{1,3}(?:[-–]\d{1,3})?)*$")
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b")
_CITATION_MARK = re.compile(
    r"\b[A-Z]\w+, [A-Z]\.|\bet al\b|\bpp?\. ?\d|\b(?:doi|ISBN|arXiv|Proceedings|Retrieved)\b"
    r"|\d\(\d+\)[:,]"
)
_REFERENCE_OPENING = re.compile(r"\[\d+\] [A-Z]|(?:\d+\. )?[A-Z]\w+, [A-Z]\.")


def names_listing(heading: str) -> bool:
    return bool(_LOCATOR_HEADING.match(heading) or _REFERENCE_HEADING.match(heading))


def is_listing(text: str, headings: Sequence[str]) -> bool:
    lines = [line for line in text.split("\n") if line not in headings]
    if not lines:
        return any(map(names_listing, headings))
    words = len(text.split())
    announced = any(map(_LOCATOR_HEADING.match, (*headings[-2:], *lines)))
    if announced and _most([bool(_PAGE_NUMBER.search(line)) or _is_label(line) for line in lines]):
        return True
    citation_signs = len(_YEAR.findall(text)) + len(_CITATION_MARK.findall(text))
    if any(map(_REFERENCE_HEADING.match, headings)) and citation_signs >= words / 40:
        return True
    return (
        _points_to_pages(lines)
        or (len(lines) >= 8 and _most([bool(_INDEX_ENTRY.search(line)) for line in lines]))
        or (
            citation_signs >= max(4, words / 15)
            and _most([bool(_REFERENCE_OPENING.match(line)) for line in lines])
        )
    )


def _points_to_pages(lines: Sequence[str]) -> bool:
    """Whether titles end in numbers that only rise, and not in a simple count as "Item 7" does."""
    ends = [_PAGE_NUMBER.search(line) for line in lines if ":" not in line[-8:]]
    pages = [1000 * int(end[1] or 0) + int(end[2]) for end in ends if end]
    steps = {after - before for before, after in pairwise(pages)}
    if len(pages) < 0.7 * len(lines) or min(steps, default=-1) < 0:
        return False
    has_leaders = _most([bool(_LEADER.search(line)) for line in lines])
    return has_leaders or (len(pages) >= 7 and len(steps) > 1)


def _is_label(line: str) -> bool:
    return len(line.split()) <= 12 and not line.endswith(".") and ": " not in line


def _most(verdicts: Sequence[bool]) -> bool:
    return sum(verdicts) > len(verdicts) / 2
