"""How a writer says that its sources don't answer."""

import re

_REFUSAL = re.compile(
    r"\bnot stated\b|\b(?:sources?|texts?|passages?|information|documents?|context)\b"
    r"(?: provided| given)? (?:do|does)(?: not|n['’]t) (?:\w+ly )?"
    r"(?:say|state|mention|specify|provide|contain|include|explain|give|answer|address|describe)"
    r"|\b(?:is|are) no (?:\w+ )?(?:information|mention)\b"
    r"|\b(?:is|are) not (?:\w+ly )?(?:mentioned|specified)\b",
    re.IGNORECASE,
)


def is_one(sentence: str) -> bool:
    return bool(_REFUSAL.search(sentence))
