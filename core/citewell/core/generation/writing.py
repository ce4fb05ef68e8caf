"""What the writer is told, and its reply as plain sentences."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, Literal

from citewell import resources
from citewell.core.models.protocols import Writer
from citewell.core.progress import Progress
from citewell.core.store import terms
from citewell.core.text import boundaries

Job = Literal[
    "answer", "comparison", "section", "summary", "follow_up", "steps", "query", "arithmetic"
]

_THOUGHT = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)
_LINK = re.compile(r"!?\[([^\]\n]*)\](?:\([^)\n]*\)|\[[^\]\n]*\])")
_MARKUP = re.compile(
    r"</?[a-z][^<>\n]*>|\*\*|`+|(?<!\w)\*(?=\w)|(?<=\w)\*(?!\w)|^ *(?:#+|[-*•]|\d+[.)]) +"
    r"| ?\[\d+\]|^answer: *",
    re.MULTILINE | re.IGNORECASE,
)
_OPENING = re.compile(r"(?P<echo>.+?)(?:,? (?=because\b|by \w+ing\b)|, )(?P<rest>.+)")
_NO_STATEMENT = (":", "?")
_END = re.compile(r"[.!?…。][\"'”’»)]*$")


def reply(writer: Writer, job: Job, message: str, progress: Progress) -> str:
    return _THOUGHT.sub("", "".join(_pieces(writer, job, message, progress))).strip()


def sentences(writer: Writer, job: Job, message: str, progress: Progress) -> Iterator[str]:
    """Each as soon as the next begins. Lead-ins, questions and one cut short are left out."""
    text, given, found = "", 0, list[str]()
    for piece in _pieces(writer, job, message, progress):
        text += piece
        plain = _MARKUP.sub("", _LINK.sub(r"\1", _THOUGHT.sub("", text)))
        found = [each for line in plain.splitlines() for each in boundaries.sentences(line)]
        found = [each.strip() for each in found if any(map(str.isalpha, each))]
        yield from (each for each in found[given:-1] if not each.endswith(_NO_STATEMENT))
        given = max(given, len(found) - 1)
    last = (each for each in found[given:] if not each.endswith(_NO_STATEMENT))
    yield from (each for each in last if _END.search(each) or len(found) == 1)


def without_echo(sentence: str, question: str) -> str | None:
    """What is left after an opening that says the question again, if it has one.

    The sources seldom put the question that way themselves, so the whole may fail its check.
    """
    if (found := _OPENING.match(sentence)) and terms.coverage(found["echo"], question) >= 0.75:
        return found["rest"][0].upper() + found["rest"][1:]
    return None


def _pieces(writer: Writer, job: Job, message: str, progress: Progress) -> Iterable[str]:
    brief = _briefs()[job]
    return writer.write(brief["instructions"].strip(), message, brief["limit"], progress)


@cache
def _briefs() -> dict[str, Any]:
    return tomllib.loads((resources.FOLDER / "briefs.toml").read_text(encoding="utf-8"))
