import pytest

from citewell.core.errors import RequestError
from citewell.core.ingest.question_files import Labelled, read_labelled, read_questions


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
    assert [line.question for line in read_questions(tmp_path / name)] == ["Who?", "Why é?"]


@pytest.mark.parametrize("line", ['{"q": "x"}', '{"question": 3}', "[1]", "{", '{"question": ""}'])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "q.jsonl").write_text(f'{{"question": "Who?"}}\n{line}\n')
    with pytest.raises(RequestError, match="line 2"):
        read_questions(tmp_path / "q.jsonl")


WANTED = [
    Labelled("Who, then?", ("Zoë", "Ann")),
    Labelled("How many?", ("12",)),
    Labelled("Why?", ()),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.csv", 'question,answer,answer 2\n"Who, then?",Zoë,Ann\nHow many?,12\nWhy?,\n'),
        (
            "q.CSV",
            "My quiz;;\r\n\r\n Question ;ANSWER;Answer\r\n"
            "Who, then?;Zoë;Ann\r\n;;\r\nHow many?;12;\r\nWhy?;;",
        ),
        ("q.txt", "answer1\tanswer2\tquestion\nZoë\tAnn\tWho, then?\n12\t\tHow many?\n\t\tWhy?"),
        ("q.csv", "```csv\nquestion|answer|answer\nWho, then?|Zoë|Ann\nHow many?|12|\nWhy?||\n```"),
        (
            "q.jsonl",
            '{"question": "Who, then?", "answers": ["Zoë", "Ann"]}\n\n'
            '{"Question": "How many?", "answer": 12}\n{"question": "Why?", "answers": []}',
        ),
    ],
)
def test_a_question_set_reads_the_same_however_it_was_saved(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_labelled(tmp_path / name) == WANTED


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("q.jsonl", "", "holds no questions"),
        ("q.jsonl", '{"question": "a", "answers": []}\n{"question": "b"}', 'line 2: .*"answers"'),
        ("q.jsonl", '{"question": "a", "answers": [{}]}', "line 1: .*list of texts"),
        ("q.jsonl", '{"question": "a", "answers": []}\n{"quest', "line 2: .*JSON object"),
        ("q.csv", "Who?,Ann", "no header row"),
        ("q.csv", "question,answer\nWho, then?,Ann", "row 2: .*more cells"),
        ("q.csv", "question,answer\n,Ann", "row 2: .*empty"),
        ("q.xlsx", "", "Save it as CSV"),
    ],
)
def test_a_faulty_question_set_is_refused_with_its_line(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(RequestError, match=message):
        read_labelled(tmp_path / name)
