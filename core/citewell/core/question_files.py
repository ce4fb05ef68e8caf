"""Reading a file of questions."""

import json
from pathlib import Path

from citewell.core.answers import Request
from citewell.core.errors import CitewellError, RequestError
from citewell.core.text import charset


def read_questions(path: Path) -> list[str]:
    """JSON Lines with a question field, or one question a line. Blank lines are passed over.

    Every line is checked here, so that a mistake shows before any work starts.
    """
    where = str(path)
    try:
        lines = charset.decode(path.read_bytes()).split("\n")
        is_json = path.suffix.lower() == ".jsonl" or any(map(_opens_object, lines[:5]))
        questions = []
        for number, line in enumerate(lines, 1):
            where = f"{path}, line {number}"
            if line.strip():
                question = _field(line) if is_json else line
                questions.append(Request(question=question).checked_question())
    except CitewellError as error:
        raise RequestError(f"{where}: {error}") from error
    if not questions:
        raise RequestError(f"{path} holds no questions. Write one a line.")
    return questions


def _opens_object(line: str) -> bool:
    return "".join(line.split()).startswith('{"')


def _field(line: str) -> str:
    try:
        question = {key.strip().lower(): v for key, v in json.loads(line).items()}["question"]
    except (ValueError, AttributeError, KeyError, RecursionError):
        question = None
    if not isinstance(question, str):
        raise RequestError('Each line must be a JSON object such as {"question": "Who signed?"}.')
    return question
