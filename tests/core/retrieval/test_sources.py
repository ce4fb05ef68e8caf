import os
from datetime import date, datetime

import pytest

from citewell.core.errors import RequestError
from citewell.core.retrieval.scope import DocumentFilter
from citewell.core.retrieval.sources import locate
from tests.fakes.files import write_pdf


@pytest.mark.parametrize(
    ("change", "state", "form"),
    [
        (lambda shelf, path: path.touch(), "intact", "pdf"),
        (lambda shelf, path: write_pdf(path, ["Other."]), "changed", "text"),
        (lambda shelf, path: path.rename(path.with_name("b.pdf")), "missing", "text"),
        (lambda shelf, path: shelf.add(write_pdf(path, ["Other."])), "superseded", "text"),
        (lambda shelf, path: shelf.kb.documents.remove([1]), "removed", "text"),
    ],
)
def test_pages_are_shown_only_while_the_positions_still_fit(shelf, change, state, form):
    shelf.add(path := write_pdf(shelf.folder / "a.pdf", ["The gate is red."]))
    (cited,) = shelf.passages()
    change(shelf, path)
    origin = locate(shelf.kb, cited)
    assert (origin.state, origin.form, origin.context) == (state, form, (cited,))


def test_a_passage_that_moved_in_its_file_is_found_on_its_new_page(shelf):
    shelf.add(path := write_pdf(shelf.folder / "a.pdf", ["The gate is red."]))
    (cited,) = shelf.passages()
    shelf.add(write_pdf(path, ["A new first page.", "The gate is red."]))
    assert locate(shelf.kb, cited).passage.source.page == 2


def test_a_path_that_is_no_document_is_never_opened(shelf):
    shelf.put("a.txt", "The gate is red.")
    shelf.kb.db.run("UPDATE files SET path = ?", [str(shelf.write("a.exe", "The gate is red."))])
    assert not locate(shelf.kb, shelf.passages()[0]).can_open


def test_a_scope_goes_by_format_and_by_date(shelf):
    old = shelf.write("a.htm", "<p>One.</p>")
    os.utime(old, (0, datetime(2020, 5, 17, 23, 30).timestamp()))
    shelf.add(old, shelf.write("b.HTML", "<p>Two.</p>"), shelf.write("c.txt", "Three."))
    shelf.kb.edits.add_note("d", "Four.")
    day = date(2020, 5, 17)
    assert DocumentFilter(types=[".HTML", "note"]).ids(shelf.kb) == (1, 2, 4)
    assert DocumentFilter(since=day, until=day).ids(shelf.kb) == (1,)
    assert DocumentFilter((1, 2, 3), ["htm"], since=date(2020, 5, 18)).ids(shelf.kb) == (2,)
    assert shelf.search("One", documents=DocumentFilter(types=["pdf"]).ids(shelf.kb)) == []
    with pytest.raises(RequestError, match="isn't a type"):
        DocumentFilter(types=["exe"]).ids(shelf.kb)
