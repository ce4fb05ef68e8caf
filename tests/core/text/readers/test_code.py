import json

import pytest

from citewell.core.errors import UnreadableFileError
from citewell.core.text import formats
from tests.core.text.reading import chunks_of, lines_of, notices_of
from tests.fakes.files import write


def test_a_definition_stays_whole_with_its_indents_under_the_name_of_its_file(tmp_path):
    definitions = [
        f"def fee_{n}(days):\n    rate = {n}\n\n    return rate * days" for n in range(40)
    ]
    chunks = chunks_of(write(tmp_path / "fees.py", "\n\n\n".join(definitions)))
    assert len(chunks) > 2
    assert {chunk.title for chunk in chunks} == {"fees.py"}
    assert all(any(each in chunk.text for chunk in chunks) for each in definitions)


def test_source_code_is_never_handed_to_the_system_to_open():
    assert {".py", ".js", ".sh", ".bat"} <= formats.SUFFIXES - formats.OPENABLE_SUFFIXES


def test_minified_code_is_refused(tmp_path):
    with pytest.raises(UnreadableFileError, match="minified"):
        chunks_of(write(tmp_path / "a.js", "var a=1;" * 2000))


KEY = "PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("code", "kept"),
    [
        ('DB_PASSWORD: str = "hunter2"', 'DB_PASSWORD: str = "[secret]"'),
        ("{'apiKey': 'abc123'}", "{'apiKey': '[secret]'}"),
        ("export API_TOKEN=abc123", "export API_TOKEN=[secret]"),
        ('"Server=a;Password=abc123;"', '"Server=a;Password=[secret];"'),
        ("postgres://ann:abc123@db/x", "postgres://ann:[secret]@db/x"),
        (f"login('AKIA{'A' * 16}')", "login('[secret]')"),
        (f"-----BEGIN {KEY}\nabc\n-----END {KEY}", "[secret]"),
        (
            "connect(password=password, token = read())",
            "connect(password=password, token = read())",
        ),
        ('fields = ("password", "email")', 'fields = ("password", "email")'),
    ],
)
def test_keys_and_passwords_are_left_out(tmp_path, code, kept):
    path = write(tmp_path / "a.py", code)
    assert lines_of(path) == [kept]
    assert notices_of(path) == ([] if kept == code else ["Left out: keys and passwords."])


def test_a_notebook_gives_its_prose_code_and_results(tmp_path):
    table = "<table><tr><th>Item<th>Stock<tr><td>Bolt<td>9</table>"
    outputs = [
        {"text": ["10%\r100%\n", "\x1b[31mdone\x1b[0m"]},
        {"data": {"text/plain": "Item Stock", "text/html": [table]}},
        {"data": {"text/plain": "<Figure size 640x480>", "image/png": "AAAA"}},
        {"ename": "KeyError", "evalue": "'x'"},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Stock\n", "It is **low**."]},
        {"cell_type": "code", "source": "if x:\n    go()", "outputs": outputs},
    ]
    path = write(tmp_path / "a.ipynb", json.dumps({"cells": cells}))
    assert lines_of(path) == [
        *("Stock", "It is low.", "if x:", "    go()", "Output:", "100%", "done"),
        *("Item: Bolt; Stock: 9", "Output:", "KeyError: 'x'"),
    ]
    assert notices_of(path) == ["Left out: plots."]
