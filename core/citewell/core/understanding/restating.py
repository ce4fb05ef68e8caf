"""The writer's help with a follow-up: putting it into words that stand alone."""

from collections.abc import Sequence

from citewell.core.errors import CutOffError
from citewell.core.generation import writing
from citewell.core.language import tokens
from citewell.core.models.protocols import Writer
from citewell.core.progress import Progress
from citewell.core.records.questions import Turn

_TURNS, _ANSWER_WORDS = 2, 30
_MOST_NEW_WORDS = 2
_LEAST_KEPT = 0.5  # Of the follow-up's telling words.


def standing_alone(
    writer: Writer, question: str, history: Sequence[Turn], progress: Progress
) -> str | None:
    """Have the writer restate a follow-up. None if it strays from the words of the thread."""
    lines = [line for turn in history[-_TURNS:] for line in _said(turn)]
    message = "\n".join([*lines, f"Last message: {question}", "Rewritten:"])
    try:
        reply = writing.reply(writer, "follow_up", message, progress)
    except CutOffError:
        return None
    said = reply.partition("\n")[0].removeprefix("Rewritten:").strip(' "')
    stems, own = tokens.stems(said), tokens.stems(question)
    is_faithful = len(stems - tokens.stems(message)) <= _MOST_NEW_WORDS
    return said if stems and is_faithful and len(own & stems) >= _LEAST_KEPT * len(own) else None


def _said(turn: Turn) -> list[str]:
    answer = " ".join((turn.answer or "").split()[:_ANSWER_WORDS])
    return [f"User: {turn.question}", *[f"Assistant: {answer}"] * bool(answer)]
