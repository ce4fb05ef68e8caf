"""Telling what kind of answer a question calls for."""

import re

from citewell.core.records.questions import Kind, Task

AUXILIARY = re.compile(
    r"^(is|are|was|were|am|do|does|did|has|have|had|can|could|will|would|shall|should|may|must)"
    r"(n['’]t)? |^(can|won)['’]t ",
    re.IGNORECASE,
)
# "Is it red or blue?" and "Can you tell me when it ends?" open the same way.
_OPEN = re.compile(
    r"\bor\b(?! not\b)|^\S+ you (please )?(tell|say|name|list|give|find|explain|know|show)\b",
    re.IGNORECASE,
)
_FIXED: dict[Task, Kind] = {"explain": "explain", "question": "quiz", "check": "claim"}


def kind_of(question: str, task: Task) -> Kind:
    is_closed = AUXILIARY.match(question) and not _OPEN.search(question)
    return _FIXED.get(task) or ("yes_no" if is_closed else "fact")
