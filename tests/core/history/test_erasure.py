import pytest

from citewell.core.errors import RequestError
from citewell.core.history.correcting import correct
from citewell.core.history.erasure import erase_named
from citewell.core.history.file import History
from citewell.core.records.questions import Request

SECRETS = (b"zanzibar", b"quokka", b"marzipan", b"xylophone")
TEXT = "The code is Zanzibar. Keep the quokka away from all the others."


@pytest.fixture
def traces(shelf, library):
    shelf.put("secret.txt", TEXT)
    shelf.put("gate.txt", "The gate is red.")
    questions = "The code?", "The gate?", "Must I keep the quokka away from all?"
    for edit in (None, "The code is Marzipan.", "The code is Xylophone."):
        if edit:
            shelf.kb.edits.edit(1, edit)
        with History(shelf.kb.path) as history:
            for request in (Request(question=each) for each in questions):
                history.entries.add(request, shelf.engine.ask(shelf.kb, request))
    correct(shelf.kb, shelf.ask("The code?"), "Zanzibar", "The code was Zanzibar.")
    correct(shelf.kb, shelf.ask("The gate?"), "blue", None)
    library.reports.mkdir()
    (library.reports / "a.html").write_text(f"<td>secret.txt</td><td>{TEXT}</td>")
    (library.reports / "b.html").write_text("<td>gate.txt</td>")


def leaks(home):
    files = [path for path in home.rglob("*") if path.is_file()]
    return {(path.name, s) for path in files for s in SECRETS if s in path.read_bytes().lower()}


def test_no_byte_of_the_text_is_left_even_with_another_connection_open(
    shelf, library, home, traces
):
    assert {secret for _, secret in leaks(home)} == set(SECRETS)
    with library.open() as other:
        assert other.documents.all()
        erased = erase_named(shelf.kb, ["secret.txt"], library.reports)
        assert (leaks(home), erased.names, erased.corrections) == (set(), ("secret.txt",), 1)
    with History(shelf.kb.path) as history:
        assert {each.said for each in history.entries.headings()} == {"red"}
        assert [each.answer for each in history.corrections.all()] == ["blue"]
    assert (shelf.names(), shelf.ask("The gate?").text) == (["gate.txt"], "red")
    assert [path.name for path in library.reports.iterdir()] == ["b.html"]


@pytest.mark.parametrize("added_again", [False, True])
def test_a_document_that_was_removed_before_can_still_be_erased(
    shelf, library, home, traces, added_again
):
    shelf.kb.documents.remove_named(["secret.txt"])
    if added_again:
        shelf.add(shelf.folder / "secret.txt")
    erase_named(shelf.kb, ["Secret.txt"], library.reports)
    assert leaks(home) == set()


def test_an_unknown_name_erases_nothing(shelf, library, traces):
    with pytest.raises(RequestError, match="no document called"):
        erase_named(shelf.kb, ["secret.txt", "absent.txt"], library.reports)
    assert "secret.txt" in shelf.names()
