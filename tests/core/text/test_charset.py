import io
import random

import pytest

from citewell.core.errors import UnreadableFileError
from citewell.core.text.charset import decode, decode_lines
from tests.core.text.reading import notices_of
from tests.fakes.files import write

WESTERN = "El niño comió crème brûlée in Köln – £4.\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        (WESTERN, "utf-16-le"),
        (WESTERN, "utf-16-be"),
        ("It’s fine", "cp1252"),
        ("Rent £940", "cp1252"),
        ("Zebranie zacznie się w środę.", "cp1250"),
        ("Proszę o odpowiedź, Paweł", "cp1250"),
        ("A fűtés október elsejétől működik.", "cp1250"),
        ("Příliš žluťoučký kůň úpěl ďábelské ódy. Smlouva končí v březnu.", "cp1250"),
        ("Договор аренды заканчивается в марте следующего года.", "cp1251"),
        ("Η μίσθωση λήγει τον Μάρτιο του επόμενου έτους.", "cp1253"),
        ("賃貸契約は来年の三月に終了します。", "cp932"),
        ("租赁合同将于明年三月结束，我们需要提前通知。", "gbk"),
        ("임대 계약은 내년 삼월에 끝납니다.", "cp949"),
    ],
)
def test_common_encodings_read_the_same(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_one_accent_in_a_long_file_is_read():
    text = "plain line\n" * 5000 + "Müller\n" + "plain line\n" * 5000
    assert decode(text.encode("cp1252")) == text


def test_one_bad_byte_does_not_spoil_a_file_that_says_it_is_utf8():
    assert decode(WESTERN.encode() + b"\xff", "utf-8") == WESTERN + "\ufffd"


def test_a_declared_encoding_is_used_unless_the_bytes_are_utf8():
    assert decode("Łódź".encode("cp1250"), "windows-1250") == "Łódź"
    assert decode("Łódź".encode(), "iso-8859-1") == "Łódź"
    assert decode("It’s €5".encode("cp1252"), "iso-8859-1") == "It’s €5"
    assert decode("café".encode("cp1252"), "no-such-encoding") == "café"


def test_a_stream_that_starts_in_ascii_goes_on_in_utf8(monkeypatch):
    monkeypatch.setattr("citewell.core.text.charset._SAMPLED_BYTES", 2)
    assert list(decode_lines(io.BytesIO("plain\ncafé".encode()))) == ["plain\n", "café"]


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".md", ".html"])
def test_the_report_says_when_an_encoding_was_guessed(tmp_path, suffix):
    (notice,) = notices_of(write(tmp_path / f"a{suffix}", WESTERN.encode("cp1252")))
    assert notice.startswith("Its encoding was guessed to be Windows-1252.")
    assert notices_of(write(tmp_path / f"a{suffix}", WESTERN)) == []


def test_line_ends_are_normalised():
    assert decode(b"a\r\nb\rc\n") == "a\nb\nc\n"


@pytest.mark.parametrize(
    "data",
    [
        random.Random(0).randbytes(4096),
        bytes(range(256)) * 8,
        bytes(500),
        b"\x7fELF\x02\x01\x01" + bytes(9) + b"\x03\x00>\x00" * 40,
        b"\x00\x01\x02\x03\xff\xfe" * 100,
    ],
    ids=["random", "every byte", "zeros", "program", "pattern"],
)
def test_binary_data_is_refused(data):
    with pytest.raises(UnreadableFileError, match="binary"):
        decode(data)
