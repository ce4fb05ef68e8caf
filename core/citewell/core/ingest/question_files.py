"""Reading a file of questions. Every line is checked, so a mistake shows before any work starts."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from citewell.core.errors import CitewellError, RequestError
from citewell.core.records.documents import storable
from citewell.core.records.questions import Request, Turn
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.text import charset, separated

STANDARD_INPUT = Path("-")
MAX_ANSWER_CHARACTERS = 2000  # For training.

_EXAMPLE = '{"question": "Who signed?", "answers": ["Ann Lee"]}'
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # Left by copying from a chat or a web page.
_QUESTION_COLUMN = re.compile(r"questions?|claim|topic|query")
_ANSWER_COLUMN = re.compile(r"(answers?|label)[ _]?\d*")


@dataclass(frozen=True)
class BatchLine:
    question: str
    documents: tuple[str, ...] = ()  # By name or path. With none, it isn't narrowed.
    history: tuple[Turn, ...] = ()
    place: str = field(default="", compare=False, repr=False)

    def narrowed(self, request: Request, kb: KnowledgeBase) -> Request:
        """The request, for this line's question, and for its documents if it names any."""
        with _naming(self.place):
            documents = kb.documents.find_all(self.documents) or request.documents
        return replace(request, question=self.question, documents=documents, history=self.history)


@dataclass(frozen=True)
class Labelled:
    question: str
    answers: tuple[str, ...]  # Any one is right. With none, the right reply is "not found".
    gold: tuple[str, ...] = ()  # Source ids of the passages that hold the answer.
    place: str = field(default="", compare=False, repr=False)  # Its file and line, for messages.
    # The rest is for scoring. A checkpoint knows its pairs by their repr, so it stays out of that.
    kind: str = field(default="", repr=False)
    items: tuple[str, ...] = field(default=(), repr=False)  # Of a list.
    points: tuple[tuple[str, ...], ...] = field(default=(), repr=False)  # Each in its spellings.
    never: tuple[str, ...] = field(default=(), repr=False)
    line: BatchLine | None = field(default=None, compare=False, repr=False)


def read_questions(path: Path) -> list[BatchLine]:
    """JSON Lines with a question field, or one question a line. Blank lines are passed over."""
    text, lines = _text(path), []
    is_json = _is_json(path, text)
    for number, line in _lines(text):
        with _naming(place := f"{path}, line {number}"):
            lines.append(_batch_line(_fields(line) if is_json else {"question": line}, place))
    if not lines:
        raise RequestError(f"{path} holds no questions. Write one a line.")
    return lines


def read_labelled(path: Path) -> list[Labelled]:
    """JSON Lines of question and answers, or a table with question and answer columns."""
    text, labelled = _text(path), []
    if _is_json(path, text):
        for number, line in _lines(text):
            with _naming(place := f"{path}, line {number}"):
                labelled.append(_labelled(_fields(line), place))
    else:
        labelled += _table(path, text)
    if not labelled:
        raise RequestError(f"{path} holds no questions. Write one a line, as {_EXAMPLE}.")
    return labelled


def _table(path: Path, text: str) -> Iterator[Labelled]:
    """Whatever stands above the header, such as a title, is passed over."""
    header: list[str] = []
    for number, row in enumerate(separated.rows(text), 1):
        cells = [cell.strip() for cell in row]
        names = [cell.lower() for cell in cells]
        if not header:
            wanted = _QUESTION_COLUMN, _ANSWER_COLUMN
            header = names if all(any(map(each.fullmatch, names)) for each in wanted) else []
        elif any(cells) and names != header:
            with _naming(place := f"{path}, row {number}"):
                yield _labelled(_row(header, cells), place)
    if not header and text.strip():
        raise RequestError(
            f"{path} has no header row with the columns question and answer. Add one, or write "
            f"JSON Lines such as {_EXAMPLE}."
        )


def _row(header: list[str], cells: list[str]) -> dict[str, Any]:
    if any(cells[len(header) :]):
        raise RequestError(
            "It has more cells than the header. Put quotes around text that holds the separator."
        )
    named = list(zip(header, cells, strict=False))
    return {
        "question": next((cell for name, cell in named if _QUESTION_COLUMN.fullmatch(name)), ""),
        "answers": [cell for name, cell in named if _ANSWER_COLUMN.fullmatch(name)],
        "gold": [cell for name, cell in named if name == "gold"],
    }


def _batch_line(fields: dict[str, Any], place: str) -> BatchLine:
    try:
        turns = msgspec.convert(fields.get("history") or [], list[_Turn])
    except msgspec.ValidationError as error:
        raise RequestError(
            'Its "history" must be a list such as [{"question": "Who signed?", "answer": "Ann"}].'
        ) from error
    history = tuple(Turn(storable(t.question), t.answer and storable(t.answer)) for t in turns)
    documents = _strings(fields.get("document"), "document")
    return BatchLine(_question(fields["question"]), documents, history, place)


class _Turn(msgspec.Struct):
    question: str
    answer: str | None = None


def _labelled(fields: dict[str, Any], place: str) -> Labelled:
    if not fields.keys() & {"answers", "answer"}:
        raise RequestError(f'It has no "answers". Write {_EXAMPLE}, or [] if there is none.')
    answers = _strings(fields.get("answers", fields.get("answer")), "answers")
    gold = _strings(fields.get("gold"), "gold")
    line, points = _batch_line(fields, place), fields.get("points")
    return Labelled(
        line.question,
        answers,
        gold,
        place,
        kind=" ".join(_strings(fields.get("kind"), "kind")),
        items=_strings(fields.get("items"), "items"),
        points=tuple(_strings(each, "points") for each in points)
        if isinstance(points, list)
        else (),
        never=_strings(fields.get("never"), "never"),
        line=line,
    )


def _strings(value: object, name: str) -> tuple[str, ...]:
    values: list[Any] = value if isinstance(value, list) else [] if value is None else [value]
    if not all(type(each) in (str, int, float) for each in values):
        raise RequestError(f'Its "{name}" must be text, or a list of texts.')
    return tuple(filter(None, (storable(str(each)).strip() for each in values)))


def _question(text: str) -> str:
    return Request(question=text).checked_question()


def _fields(line: str) -> dict[str, Any]:
    try:
        fields = {key.strip().lower(): value for key, value in json.loads(line).items()}
    except (ValueError, AttributeError, RecursionError):
        fields = {}
    if not isinstance(fields.get("question"), str):
        raise RequestError('Each line must be a JSON object such as {"question": "Who signed?"}.')
    return fields


def _text(path: Path) -> str:
    with _naming(str(path)):
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise RequestError("A workbook can't be read as questions. Save it as CSV.")
        content = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
        return _FENCE.sub("", charset.decode(content))


def _is_json(path: Path, text: str) -> bool:
    openings = ("".join(line[:99].split()) for line in text.lstrip().split("\n", 5)[:5])
    return path.suffix.lower() == ".jsonl" or any(each.startswith('{"') for each in openings)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except CitewellError as error:
        raise RequestError(f"{place}: {error}") from error
