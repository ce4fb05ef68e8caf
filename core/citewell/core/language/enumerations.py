"""Lists inside a sentence: "Ann, Bo and Cy"."""

import re
from collections.abc import Sequence

from citewell.core.language import words

_NAME = r"(?:the )?[A-Z][\w'’&-]*\.?(?:(?: (?:of|de|van|von|the))? [A-Z][\w'’&-]*)*(?<!\.)"
_ASIDE = r"(?: \([^()]{1,60}\))?"
_JOINT = r",? (?:and|or|&|as well as) "
_MOST_WORDS = 40
_NAMES = re.compile(r"\b(?:who|whom|where|which)\b", re.IGNORECASE)
_JUST_ONE = re.compile(
    r"\b(?:w[io]ns?|winner|became|first|last|next|final|original|current|most|least|best|\w{3,}est)\b",
    re.IGNORECASE,
)
_RULED_OUT = re.compile(
    r"\b(?:not|never|except|excluding|without|unlike|rather than|instead of)\b[^.;()\n]{0,200}$",
    re.IGNORECASE,
)


def may_have_several(question: str) -> bool:
    """People and places often come several at a time, but a winner or a first comes alone."""
    return bool(_NAMES.search(question)) and not _JUST_ONE.search(question)


def is_name(item: str) -> bool:
    return bool(re.match(rf"(?:\w+ )?{_NAME}", item))


def is_ruled_out(text: str, start: int) -> bool:
    """Whether the item there follows a negation in its clause: "Ann (not Bo or Cy)"."""
    return bool(_RULED_OUT.search(text, max(start - 220, 0), start))


def is_closed(items: str) -> bool:
    return bool(re.search(_JOINT, items))


def to_go_on(items: Sequence[str]) -> str:
    return f"{', '.join(items)} and"


def whole(text: str, span: tuple[int, int], question: str) -> tuple[int, int]:
    """The list of names that the span is in, or else the span. It ends with "and" or "or"."""
    start, end = span
    if not re.fullmatch(rf"{_NAME}(?:(?:, |{_JOINT}){_NAME})*", text[start:end]):
        return span
    item = _NAME + _ASIDE
    line = text.rfind("\n", 0, start) + 1
    for found in re.compile(rf"{item}(?:(?:, |{_JOINT}){item})*{_JOINT}{_NAME}").finditer(
        text, max(line, start - 300), end + 300
    ):
        names = re.findall(_NAME, re.sub(r"\(.*?\)", "", found[0]))
        if found.start() <= start and end <= found.end() and len(found[0].split()) <= _MOST_WORDS:
            # "Who sang it with Ann?" and "Which of Ann and Bo…?" ask for the one.
            is_named = any(words.holds(question, name) for name in names)
            return span if is_named else found.span()
    return span
