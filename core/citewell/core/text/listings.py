"""Telling tables of contents, indexes and reference lists from the body.

They repeat a document's key words without saying anything about them, so retrieval ranks them
lower. A heading alone is not proof: a lease can have a clause named "Contents".
"""

import re
from collections.abc import Sequence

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
_LEADER = re.compile(r"(?:[.·…_] ?){4} ?(?:[A-Z]?[\d.-]*\d|[ivxlc]+)(?= |$)")
_PAGE_NUMBER = re.compile(r"[ ,](?:\d{1,4}|[ivxlc]+)\.?$")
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
    if any(map(_LOCATOR_HEADING.match, headings[-2:])) and _most(
        [bool(_PAGE_NUMBER.search(line)) or _is_label(line) for line in lines]
    ):
        return True
    citation_signs = len(_YEAR.findall(text)) + len(_CITATION_MARK.findall(text))
    if any(map(_REFERENCE_HEADING.match, headings)) and citation_signs >= words / 40:
        return True
    return (
        len(_LEADER.findall(text)) >= max(2, words / 40)
        or (len(lines) >= 8 and _most([bool(_INDEX_ENTRY.search(line)) for line in lines]))
        or (
            citation_signs >= max(4, words / 15)
            and _most([bool(_REFERENCE_OPENING.match(line)) for line in lines])
        )
    )


def _is_label(line: str) -> bool:
    return len(line.split()) <= 12 and not line.endswith(".")


def _most(verdicts: Sequence[bool]) -> bool:
    return sum(verdicts) > len(verdicts) / 2
