import pytest

from citewell.core import sharing
from citewell.core.conversation import Conversation
from citewell.core.errors import RequestError
from citewell.core.history.file import History
from citewell.core.records.questions import Request


@pytest.fixture
def entries(shelf):
    shelf.put("a.txt", "The gate is red. The roof is slate.")
    talk = Conversation(shelf.engine, lambda: shelf.kb, lambda answer: True, thread="t")
    for question in ("The gate?", "The roof?"):
        talk.ask(Request(question=question))
    shelf.save("What is the roof?")
    with History(shelf.kb.path) as history:
        yield history.entries


def names(entries):
    return [each.thread_name for each in entries.latest_threads(9)]


def test_a_thread_goes_by_its_first_question_until_it_is_named(entries):
    assert names(entries) == ["What is the roof?", "The gate?"]
    entries.rename("t", " The\nhouse ")
    assert names(entries)[1] == "The house"
    with pytest.raises(RequestError, match="at most 200"):
        entries.rename("t", "x" * 201)


def test_a_name_does_not_outlast_an_entry_that_it_may_quote(entries):
    entries.rename("t", "Slate")
    entries.delete([entries.in_thread("t")[1].id])
    assert names(entries)[1] == "The gate?"


def test_threads_and_their_names_survive_a_backup(entries, library, tmp_path):
    entries.rename("t", "The house")
    backup = sharing.export(library, None, tmp_path / "b.citewell", with_history=True)
    with History(library.import_file(backup, "restored")) as history:
        assert names(history.entries) == ["What is the roof?", "The house"]
        assert [each.answer.text for each in history.entries.turns("t")] == ["red", "slate"]
