"""What the writer is told for each job, and its reply as plain text."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from citewell import resources
from citewell.core.errors import CutOffError
from citewell.core.models.protocols import Writer
from citewell.core.progress import Progress
from citewell.core.records.plans import Plan
from citewell.core.text import boundaries
from citewell.core.text.lists import MARKER

Brief = Literal["answer", "section", "summary", "follow_up"]

_THOUGHT = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)
_FENCE = re.compile(r"^[ \t]*```.*\n?", re.MULTILINE)
_NUMBER = re.compile(r"\d{1,2}\. ")
_NEXT_ITEM = re.compile(rf"(?<=[.!?]) (?={_NUMBER.pattern})")
_LINK = re.compile(r"!?\[([^\]\n]*)\](?:\([^)\n]*\)|\[[^\]\n]*\])")
# Only formatting goes. A command's <file> or items[1] is no markup, and is shown as plain text.
_MARKUP = re.compile(
    r"</?(?:[abipu]|br|code|em|img|strong)\b[^<>\n]*>|\*\*|(?<![\w/])\*(?=\w)|(?<=\w)\*(?![\w.])"
    r"|^#+ | \[\d+\]|^answer: *"
    r'| ?\(?\{"document_id":[^{}\n]*\}\)?'  # Granite's own ways of citing.
    r"|,? as (?:per|\w+(?:ed|wn) in) the (?:provided )?document(?:,(?= [^\W\d])|(?=\.))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sentence:
    text: str
    opens_line: bool
    end: int = 0  # About where it ends in the reply as it was written.
    block: int = 0  # The lines of one block of code share a number. Prose has none.


@cache
def briefs() -> dict[str, Any]:
    return tomllib.loads((resources.FOLDER / "briefs.toml").read_text(encoding="utf-8"))


def with_manner(plan: Plan) -> str:
    """The question, and then how its job is to be answered."""
    asks = briefs()["answer"]
    sides = plan.subjects if len(plan.subjects) == 2 else asks["unnamed_sides"]
    return plan.text + str(asks["manner"].get(plan.job, "")).format(*sides)


def pieces(writer: Writer, brief: Brief, message: str, progress: Progress) -> Iterator[str]:
    """The reply as it is written. One that is cut off ends in CutOffError."""
    own = briefs()[brief]
    return writer.write(own["instructions"].strip(), message, own["limit"], progress)


def streamed(reply: Iterable[str], on_text: Callable[[str], None]) -> tuple[str, bool]:
    """A reply, and whether it was cut off. `on_text` hears it as it comes.

    One that is cut off before any sentence is whole raises CutOffError.
    """
    text = ""
    try:
        for piece in reply:
            on_text(piece)
            text += piece
    except CutOffError:
        if len(sentences(text)) < 2:
            raise
        return text, True
    return text, False


def answer(
    writer: Writer,
    sources: Iterable[str],
    question: str,
    progress: Progress,
    on_text: Callable[[str], None],
) -> tuple[str, bool]:
    """Stream a writer's answer from sources in one prompt, and say whether it was cut off."""
    return streamed(pieces(writer, "answer", with_sources(sources, question), progress), on_text)


def reply(writer: Writer, brief: Brief, message: str, progress: Progress) -> str:
    return _THOUGHT.sub("", "".join(pieces(writer, brief, message, progress))).strip()


def with_sources(sources: Iterable[str], message: str) -> str:
    """One message for a writer that takes only text. No source can close its own tag."""
    texts = (re.sub(r"(?i)(document\s*)>", r"\1›", each) for each in sources)
    return "".join(f"<document>\n{text}\n</document>\n\n" for text in texts) + message


def sentences(text: str) -> list[Sentence]:
    """A reply's sentences, items and commands, without markup. Code stays exactly as it is."""
    found, at = list[Sentence](), 0
    for number, block in enumerate(_FENCE.split(_THOUGHT.sub("", text))):
        for line in filter(str.strip, block.splitlines()):
            at = max(text.find(line, at), at)
            own = [line.strip()] if number % 2 else _of_prose(line.strip())
            for place, each in enumerate(own):
                end = at + len(" ".join(own[: place + 1]))
                opens_line = not place or bool(_NUMBER.match(own[0]) and _NUMBER.match(each))
                found.append(Sentence(each, opens_line, end, block=number * (number % 2)))
            at += len(line)
    return found


def _of_prose(line: str) -> list[str]:
    """An item's bullet or number stays with its first sentence, even if items share a line."""
    parts = re.sub(r"^[*•] ", "- ", line).split("`")
    parts[::2] = [_MARKUP.sub("", _LINK.sub(r"\1", part)) for part in parts[::2]]
    plain = "".join(parts).strip()
    items = _NEXT_ITEM.split(plain) if _NUMBER.match(plain) else [plain]
    return [each for item in items for each in _of_item(item)]


def _of_item(item: str) -> list[str]:
    marker = found[0] if (found := MARKER.match(item)) else ""
    own = [each.strip() for each in boundaries.sentences(item.removeprefix(marker))]
    own = [each for each in own if any(map(str.isalnum, each))]
    return [marker + own[0], *own[1:]] if own else []
