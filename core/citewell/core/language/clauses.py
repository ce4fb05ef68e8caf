"""Where an English sentence's clauses start, and which it is still true without."""

import re

_JOINED = re.compile(r"(?:and|which|while|with) (?P<rest>.+)")
_PARTICIPLE = re.compile(r"[a-z]{2,}(?<!th)ing .+")
# They look like participles, but limit or list what went before.
_LIMITS = re.compile(
    r"(?:accord|assum|barr|concern|depend|dur|exclud|follow|includ|pend|provid|regard)ing "
)
_OPENING = re.compile(
    r"(?:after|although|as|at|because|before|by|during|for|if|in|on|once|since|to|unless|when"
    r"|while|with) ",
    re.IGNORECASE,
)
_FEWEST_WORDS = 4
_BREAK = re.compile(r"(?<=[,;])(?= )|(?= (?:and|because|but|whereas|while) )")


def starts(sentence: str) -> list[int]:
    """The places where one ends and the next starts. A few words in a list don't make one."""
    found = [0]
    for at in (each.start() for each in _BREAK.finditer(sentence)):
        if min(len(sentence[found[-1] : at].split()), len(sentence[at:].split())) >= _FEWEST_WORDS:
            found.append(at)
    return found[1:]


def added(sentence: str) -> list[tuple[str, str]]:
    """Each clause that is tacked on at the end, with the sentence as it stands before that."""
    parts = sentence.rstrip(".").split(", ")
    main = 2 if _OPENING.match(sentence) else 1  # The parts up to and with the main clause.
    start = len(parts)
    while start > main and _own_words(parts[start - 1]):
        start -= 1
    if start > main and parts[-1].startswith("and "):  # It ends a list.
        return []
    return [
        (f"{_own_words(parts[n])}.", f"{', '.join(parts[:n])}.") for n in range(start, len(parts))
    ]


def _own_words(part: str) -> str:
    """Empty unless it is such a clause."""
    if joined := _JOINED.fullmatch(part):
        part = joined["rest"]
    elif _LIMITS.match(part) or not _PARTICIPLE.fullmatch(part):
        return ""
    return part if len(part.split()) >= _FEWEST_WORDS else ""
