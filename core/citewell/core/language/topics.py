"""The little words of an English question."""

import re

PREPOSITION = (
    "of|for|in|on|at|to|from|by|with|about|under|during|after|before|between|into|per|over"
)
WH = re.compile(
    r"how(?: (?:long|much|many|often|far|old))?|what|when|where|which|whose|whom?|why", re.I
)

_COPULA = "is|are|was|were"
AUXILIARY = f"{_COPULA}|do|does|did|has|have|had|can|could|will|would|shall|should|may|must"
_ARTICLE = "the|a|an|my|our|your"
_ROLE = re.compile(
    rf"(?:who|what) (?P<said>(?:{_COPULA}) (?:{_ARTICLE}|\S+['’]s) (?P<role>.+?)"
    rf"(?: (?:{PREPOSITION}|who|that|when) .*)?)",
    re.I,
)
_FRAMING = re.compile(
    r"\b(?:tell|about|explain|describe|please|policy|rules?|programm?e?|our|we|mean)\b", re.I
)


def is_question(text: str) -> bool:
    """Whether it opens as a question does, and not with a statement or a few keywords."""
    return bool(re.match(rf"(?i)(?:(?:{PREPOSITION}) )?(?:{WH.pattern}|{AUXILIARY})\b", text))


def asks_twice(question: str) -> bool:
    """Whether a second question follows the first, as in "who signed, and when?"."""
    return bool(re.search(rf"(?i)\w,? and (?:{WH.pattern})s?\b", question))


def without_framing(question: str) -> str:
    """The question, less the words that only frame its subject."""
    return _FRAMING.sub("", question)


def without_auxiliary(question: str) -> str:
    return re.sub(rf"(?i)^(?:(?:{AUXILIARY})(?:n['’]t)?|can['’]t|won['’]t) ", "", question)


def role(question: str) -> tuple[str, str] | None:
    """Split "Who is the mayor of Leeds?" into "mayor" and "is the mayor of Leeds"."""
    found = _ROLE.fullmatch(re.sub(r"^(\w+)['’]s ", r"\1 is ", question.rstrip("?. ")))
    return (found["role"], found["said"]) if found else None
