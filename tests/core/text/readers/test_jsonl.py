import json

import pytest

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Chunk
from tests.core.text.reading import chunks_of, notices_of, sentences
from tests.fakes.files import write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_line_is_one_chunk_with_its_text_untouched(tmp_path, encoding):
    lines = '{"ID": 0, "Title": "Café", "TEXT": " Two  spaces\\n"}\r\n\r\n{"text": "B\\u0000"}'
    assert chunks_of(write(tmp_path / "a.jsonl", lines.encode(encoding))) == [
        Chunk(" Two  spaces\n", "Café", end=13, source_id="0"),
        Chunk("B", end=1),
    ]


def test_only_a_line_of_over_five_thousand_words_is_split(tmp_path):
    words = " ".join(sentences(500)).split()
    records = [{"id": size, "text": " ".join(words[:size])} for size in (5000, 5001)]
    path = write(tmp_path / "a.jsonl", "\n".join(map(json.dumps, records)))
    whole, *pieces = chunks_of(path)
    assert whole.text == records[0]["text"]
    assert [piece.source_id for piece in pieces[:2]] == ["5001", "5001"]
    assert " ".join(piece.text for piece in pieces) == records[1]["text"]
    assert notices_of(path) == ["Lines of over 5,000 words were split into passages: 1."]


@pytest.mark.parametrize("line", ['{"text": "a"', "[1]", '{"id": 1}', '{"id": [], "text": "a"}'])
def test_a_bad_line_fails_the_file_by_its_number(tmp_path, line):
    with pytest.raises(UnreadableFileError, match=r"^Line 3 "):
        chunks_of(write(tmp_path / "a.jsonl", f'{{"text": "a"}}\n\n{line}\n'))
