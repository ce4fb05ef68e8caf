import pytest

from citewell.core.errors import UnreadableFileError
from tests.core.text.reading import chunks_of
from tests.fakes.files import write_zip

BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
    "book/a.opf": """<package><metadata><title>Mills</title></metadata><manifest>
        <item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
        <item id="b" href="b%20b.xhtml" media-type="application/xhtml+xml" properties="nav"/>
        </manifest><spine><itemref idref="b"/><itemref idref="a"/></spine></package>""",
    "book/a.xhtml": "<html><head><title/></head><body><h1>Wind</h1><p>It turns.</p></body></html>",
    "book/b b.xhtml": "<nav><p>Wind</p></nav>",
}


def test_chapters_are_read_in_the_order_of_the_spine(tmp_path):
    found = chunks_of(write_zip(tmp_path / "a.epub", BOOK))
    assert [(chunk.title, chunk.text, chunk.listing) for chunk in found] == [
        ("Mills", "Wind", True),
        ("Mills", "Wind\nIt turns.", False),
    ]


def test_a_copy_protected_book_says_so(tmp_path):
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="book/a.xhtml"/></e>'}
    with pytest.raises(UnreadableFileError, match="copy-protected"):
        chunks_of(write_zip(tmp_path / "a.epub", BOOK | lock))


def test_a_chapter_is_shown_in_the_books_own_styles(tmp_path):
    chapter = '<link href="s.css" rel="stylesheet"/><p>It holds 10<span class="up">6</span>.</p>'
    styled = {"book/a.xhtml": chapter, "book/s.css": ".up { vertical-align: super }"}
    assert chunks_of(write_zip(tmp_path / "a.epub", BOOK | styled))[-1].text == "It holds 10⁶."
