import random

import pytest

from citewell.core.errors import UnreadableFileError
from citewell.core.text import archive
from citewell.core.text.formats import SUFFIXES
from tests.core.text.reading import chunks_of, notices_of
from tests.fakes.files import write, write_docx


@pytest.mark.parametrize("suffix", sorted(SUFFIXES))
def test_random_bytes_fail_with_a_message_that_names_a_fix(tmp_path, suffix):
    path = write(tmp_path / f"noise{suffix}", random.Random(1).randbytes(3000))
    with pytest.raises(UnreadableFileError, match=r"save a new copy|Save it as UTF-8"):
        chunks_of(path)


@pytest.mark.parametrize(
    ("name", "content"), [("a.pdf", ""), ("a.txt", " \n\n"), ("a.csv", ",,\n"), ("a.jsonl", "\n")]
)
def test_a_blank_file_gives_a_notice_and_no_chunks(tmp_path, name, content):
    path = write(tmp_path / name, content)
    assert chunks_of(path) == []
    assert notices_of(path) == [
        "No text was found in this file: it is blank or holds only pictures."
    ]


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "UNPACKED_MARKUP_BYTES", 2**20)
    with pytest.raises(UnreadableFileError, match="unpacked: the limit is 1 MB"):
        chunks_of(write_docx(tmp_path / "big.docx", ["word " * 300_000]))


def test_a_locked_office_file_mentions_its_password(tmp_path):
    locked = b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
    for name in ("a.docx", "a.xlsx", "a.pptx"):
        with pytest.raises(UnreadableFileError, match="password"):
            chunks_of(write(tmp_path / name, locked))
