"""Turning what "which contracts…" asks of each into a question for one."""

import re

from citewell.core.language import topics

_SINGULAR = {"are": "is", "were": "was", "do": "does", "have": "has"}
# Each way of denying, with what is left when it is taken out.
_DENIALS = (
    (r"^(?:do|does|did) ?n[o'’]?t ", ""),
    (r"^(is|are|was|were|could|would|should|must) ?n[o'’]?t ", r"\1 "),
    (r"^can(?:not|['’]?t) ", "can "),
    (r"^(?:lacks?|without|(?:is|are) missing|(?:has|have|with) no) ", "have "),
)
_OWN_SUBJECT = re.compile(rf"(?:did|(?:{topics.AUXILIARY})(?= (?:i|we|you|they|[A-Z]\w*)\b)) ")


def as_question(predicate: str) -> tuple[str, bool]:
    """Give a question of yes or no, and whether the predicate asks for its opposite.

    "don't allow pets" gives "Does this document allow pets?" and True.
    """
    plain = predicate
    for pattern, rest in _DENIALS:
        plain = re.sub(pattern, rest, plain, flags=re.IGNORECASE)
    is_denied, plain = plain != predicate, re.sub(r"^(?:with|has) ", "have ", plain)
    verb, _, rest = plain.partition(" ")
    if _OWN_SUBJECT.match(plain) and verb != "have":
        return f"{plain}?", is_denied
    if verb != "have" and re.fullmatch(topics.AUXILIARY, verb):
        return f"{_SINGULAR.get(verb, verb)} this document {rest}?", is_denied
    return f"Does this document {plain}?", is_denied
