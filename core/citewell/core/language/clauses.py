"""The clauses that an English sentence is still true without."""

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


def without_additions(sentence: str) -> str:
    """The sentence without the clauses at its end that only add to it. Conditions stay."""
    parts = sentence.rstrip(".").split(", ")
    main = 2 if _OPENING.match(sentence) else 1  # The parts up to and with the main clause.
    start = len(parts)
    while start > main and _is_an_addition(parts[start - 1]):
        start -= 1
    ends_a_list = start > main and parts[-1].startswith("and ")
    return sentence if start == len(parts) or ends_a_list else f"{', '.join(parts[:start])}."


def _is_an_addition(part: str) -> bool:
    if joined := _JOINED.fullmatch(part):
        part = joined["rest"]
    elif _LIMITS.match(part) or not _PARTICIPLE.fullmatch(part):
        return False
    return len(part.split()) >= _FEWEST_WORDS
