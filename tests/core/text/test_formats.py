from pathlib import Path

import pytest

from citewell.core.errors import UnreadableFileError
from citewell.core.text import formats, limits
from tests.fakes.files import write

MANUAL = Path(__file__).parents[3] / "docs" / "formats.md"


def test_documents_are_known_by_suffix_in_any_case():
    names = ["a.PDF", "b.Docx", "c.doc", "d.pages", "e.exe", "f.mp3", "README"]
    assert [name for name in names if formats.is_document(Path(name))] == names[:4]


def test_an_old_format_is_refused_with_advice(tmp_path):
    with pytest.raises(UnreadableFileError, match=r"save it as \.docx"):
        formats.refuse_early(write(tmp_path / "old.WPD", "x"))


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as sparse:
        sparse.truncate(limits.TEXT_BYTES + 1)
    with pytest.raises(UnreadableFileError, match="limit is 256 MB"):
        formats.refuse_early(tmp_path / "huge.txt")


def test_a_missing_file_is_refused_in_plain_words(tmp_path):
    with pytest.raises(UnreadableFileError, match="can't be opened"):
        formats.refuse_early(tmp_path / "gone.txt")


def test_the_manual_lists_every_suffix_and_limit():
    manual = MANUAL.read_text(encoding="utf-8")
    sizes = [size for name, size in vars(limits).items() if name.endswith("_BYTES")]
    assert [suffix for suffix in formats.SUFFIXES if f"`{suffix}`" not in manual] == []
    assert [size for size in sizes if f"{size // limits.MEGABYTE:,} MB" not in manual] == []
