"""The first stage: from what was typed, and the turns before it, to a question."""

from citewell.core.language import follow_ups, kinds
from citewell.core.records.questions import TASKS, Question, Request


def understand(request: Request) -> Question:
    text = asked = request.checked_question()
    if request.history and TASKS[request.task].is_question:
        text = follow_ups.understand(asked, request.history[-1])
    return Question(asked, text, kinds.kind_of(text, request.task))
