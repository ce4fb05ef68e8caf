"""The writer's help with a question: making a follow-up stand alone, or taking it in steps."""

import re
from collections.abc import Sequence

from citewell.core.generation import writing
from citewell.core.language import orders, topics
from citewell.core.models.protocols import Writer
from citewell.core.progress import Progress
from citewell.core.records.questions import Turn
from citewell.core.store import terms

EARLIER_ANSWER = re.compile(r"#(\d)")

_TURNS, _ANSWER_WORDS = 2, 30
_MOST_NEW_WORDS = 1
_STEP = re.compile(r"^ *\d[.)] *(\S.*)", re.MULTILINE)
_SPEAKER = re.compile("^(?:Rewritten|Assistant|User|Last message):")
_MOST_STEPS = 3


def standing_alone(
    writer: Writer, question: str, history: Sequence[Turn], progress: Progress
) -> str | None:
    """None if the writer strays from the words of the thread, or asks "can" in place of "how"."""
    lines = [line for turn in history[-_TURNS:] for line in _said(turn)]
    message = "\n".join([*lines, f"Last message: {question}"])
    said = writing.reply(writer, "follow_up", message, progress).partition("\n")[0]
    said = _SPEAKER.sub("", said).strip(' "')
    stems = terms.stems(said)
    is_faithful = stems and len(stems - terms.stems(message)) <= _MOST_NEW_WORDS
    asks = {each[0] for each in topics.WH.finditer(question.lower())}
    asks_alike = not asks or any(each[0] in asks for each in topics.WH.finditer(said.lower()))
    return said if is_faithful and asks_alike and terms.coverage(question, said) >= 0.5 else None


def _said(turn: Turn) -> list[str]:
    answer = " ".join(orders.without(turn.answer or "").split()[:_ANSWER_WORDS])
    return [f"User: {turn.question}", *[f"Assistant: {answer}"] * bool(answer)]


def steps(writer: Writer, question: str, progress: Progress) -> list[str]:
    """Questions in which #1 stands for the first one's answer. Empty if one look-up will do."""
    message = f"Now split this question, and give only the numbered lines: {question}"
    found = _STEP.findall(writing.reply(writer, "steps", message, progress))
    is_in_order = all(
        0 < int(number) <= before
        for before, step in enumerate(found)
        for number in EARLIER_ANSWER.findall(step)
    )
    return found if is_in_order and 1 < len(found) <= _MOST_STEPS else []
