import pytest

from citewell.core.errors import RequestError
from citewell.core.question_files import read_questions


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("q.txt", "Who?\n\nWhy é?".encode()),
        ("q.txt", "Who?\r\nWhy é?\r\n".encode("utf-16")),
        ("q.txt", b'{"question": "Who?"}\n{"Question": "Why \\u00e9?"}'),
        ("q.JSONL", '{"question": "Who?"}\r\n\r\n{"question": "Why é?"}'.encode("utf-8-sig")),
    ],
)
def test_questions_read_the_same_however_they_are_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_questions(tmp_path / name) == ["Who?", "Why é?"]


@pytest.mark.parametrize("line", ['{"q": "x"}', '{"question": 3}', "[1]", "{", '{"question": ""}'])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "q.jsonl").write_text(f'{{"question": "Who?"}}\n{line}\n')
    with pytest.raises(RequestError, match="line 2"):
        read_questions(tmp_path / "q.jsonl")
