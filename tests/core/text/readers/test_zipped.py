import gzip
import io
import struct
import tracemalloc

import pytest

from citewell.core.errors import UnreadableFileError
from citewell.core.text import limits
from citewell.core.text.readers import gzipped, zipped
from tests.core.text.reading import chunks_of, events_of, lines_of, notices_of
from tests.fakes.files import write, write_pdf, write_zip


def packed(members):
    return write_zip(io.BytesIO(), members).getvalue()


def altered(data, offset, form, value):
    """A zip file with one field changed in the directory's entry for its first file."""
    data = bytearray(data)
    struct.pack_into(form, data, data.index(b"PK\x01\x02") + offset, value)
    return bytes(data)


def test_each_document_is_read_under_its_name_and_a_bad_one_fails_alone(tmp_path):
    members = {
        "a/lease.pdf": write_pdf(tmp_path / "a.pdf", ["It ends in March."]).read_bytes(),
        "b.docx": "broken",
        "c.zip": packed({"rent.txt": "It is 950."}),
        "song.mp3": "x",
    }
    path = write_zip(tmp_path / "a.zip", members)
    assert [(chunk.headings, chunk.text.split("\n")[-1]) for chunk in chunks_of(path)] == [
        (("File: a/lease.pdf",), "It ends in March."),
        (("File: c.zip", "File: rent.txt"), "It is 950."),
    ]
    broken, skipped = notices_of(path)
    assert broken.startswith("The file b.docx wasn't read.")
    assert skipped.endswith("song.mp3.")


def test_what_a_watched_folder_would_pass_over_is_not_read(tmp_path):
    names = (
        "__MACOSX/._a.txt p/.env p/node_modules/x/a.md p/credentials.json p/e/pyvenv.cfg p/e/a.py"
    )
    path = write_zip(tmp_path / "a.zip", dict.fromkeys([*names.split(), "p/a.txt"], "Yes."))
    assert lines_of(path) == ["File: p/a.txt", "Yes."]


def test_a_page_finds_its_style_sheet_and_a_note_what_it_embeds(tmp_path):
    members = {"a.html": "<link rel=stylesheet href=s/a.css><i>80</i>95", "b.md": "![[c]]"}
    members |= {"s/a.css": "i { display: none }", "s/c.md": "Bake it."}
    assert lines_of(write_zip(tmp_path / "a.zip", members))[:4] == [
        *("File: a.html", "95", "File: b.md", "Bake it.")
    ]


def test_a_zip_file_with_a_password_says_so(tmp_path):
    with pytest.raises(UnreadableFileError, match="has a password"):
        lines_of(write(tmp_path / "a.zip", altered(packed({"a.txt": "x"}), 8, "<H", 1)))


def test_zip_files_that_together_unpack_to_100_times_the_limit_are_refused_unread(tmp_path):
    inner = altered(packed({"a.txt": "x"}), 24, "<I", limits.ZIP_BYTES // 2)
    path = write_zip(tmp_path / "a.zip", {"0.txt": "Hi."} | {f"{n}.zip": inner for n in range(200)})
    stages = []
    with pytest.raises(UnreadableFileError, match="limit is 1,024 MB once unpacked"):
        stages.extend(event.stage for event in events_of(path))
    assert stages == ["Measuring"] * 2


def test_a_file_that_understates_its_size_is_not_unpacked(tmp_path):
    path = write(tmp_path / "a.zip", altered(packed({"a.txt": bytes(50 * 2**20)}), 24, "<I", 9))
    tracemalloc.start()
    notices, (_, peak) = notices_of(path), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "a.txt wasn't read: it is damaged" in notices[0]
    assert peak < 10 * 2**20


def test_too_many_files_and_too_deep_a_nest_are_refused(tmp_path, monkeypatch):
    nest = {"a.txt": "Deep."}
    for _ in range(limits.ZIP_DEPTH - 1):
        nest = {"a.zip": packed(nest)}
    assert lines_of(write_zip(tmp_path / "a.zip", nest))[-1] == "Deep."
    with pytest.raises(UnreadableFileError, match="3 zip files one inside another"):
        lines_of(write_zip(tmp_path / "a.zip", {"a.zip": packed(nest)}))
    monkeypatch.setattr(zipped, "ZIP_FILES", 2)
    with pytest.raises(UnreadableFileError, match="limit is 2 files"):
        lines_of(write_zip(tmp_path / "a.zip", nest))


def test_a_packed_text_that_is_too_long_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(gzipped, "TEXT_BYTES", 2**20)
    with pytest.raises(UnreadableFileError, match="limit is 1 MB"):
        lines_of(write(tmp_path / "a.txt.gz", gzip.compress(bytes(2**21))))
