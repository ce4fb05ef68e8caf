import pytest

from citewell.core.text.titles import declared_title


@pytest.mark.parametrize(
    "title",
    [None, "untitled", "(anonymous)", "Microsoft Word - a", "lease_v2", "a.docx", "Document1", "7"],
)
def test_a_default_or_a_file_name_is_no_title(title):
    assert declared_title(title).text == ""


@pytest.mark.parametrize("title", ["Lease", "Annual Report 2024", "Scanning for Beginners", "租约"])
def test_a_real_title_is_kept(title):
    assert declared_title(title).text == title
