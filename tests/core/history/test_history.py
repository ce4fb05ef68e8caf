import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from citewell.core import sharing
from citewell.core.errors import StorageError
from citewell.core.history.correcting import correct, note_for
from citewell.core.history.file import History
from citewell.core.history.recheck import recheck
from citewell.core.records.questions import Decoding, Request
from citewell.core.store.knowledge_base import history_path


@pytest.fixture
def history(shelf):
    shelf.put("gate.txt", "The gate is red.")
    with History(shelf.kb.path) as history:
        yield history


def keep(shelf, history, question, **options):
    request = Request(question=question, **options)
    return history.entries.one(history.entries.add(request, shelf.engine.ask(shelf.kb, request)))


def test_an_answer_comes_back_whole_after_its_document_has_gone(shelf, history):
    request = Request(question="The gate?", decoding=Decoding.TOKEN)
    answer = shelf.engine.ask(shelf.kb, request)
    entry_id = history.entries.add(request, answer)
    shelf.kb.documents.remove_named(["gate.txt"])
    with History(shelf.kb.path) as reopened:
        entry = reopened.entries.one(entry_id)
    assert (entry.request, entry.answer) == (request, answer)


def test_a_repeat_is_one_entry_and_searches_match_every_word_in_any_case(shelf, history):
    for question in ("The gate?", "The gate?", "Étang 100%?"):
        keep(shelf, history, question)
    found = {
        w: [h.said for h in history.entries.headings(w)]
        for w in ("", "RED gate", "éTANG", "%", "_")
    }
    assert found == {"": [None, "red"], "RED gate": ["red"], "éTANG": [None], "%": [None], "_": []}


@pytest.mark.parametrize(
    ("change", "answer", "reason"),
    [
        (lambda s: s.put("other.txt", "Cats purr."), "red", None),
        (lambda s: s.kb.edits.edit(1, "The gate is blue."), "blue", "rested on was edited"),
        (lambda s: s.kb.edits.mute(1), None, "rested on was muted"),
        (lambda s: s.put("gate.txt", "The gate is pink."), "pink", "rested on, changed"),
        (lambda s: s.kb.documents.remove([1]), None, "rested on, was removed"),
    ],
)
def test_a_recheck_says_why_an_answer_changed(shelf, history, change, answer, reason):
    entry = keep(shelf, history, "The gate?")
    history.entries.pin([entry.heading.id], True)
    change(shelf)
    result = recheck(shelf.engine, shelf.kb, entry)
    assert result.after.text == answer
    assert reason in result.reason if reason else result.reason is None
    assert [each.said for each in history.entries.headings(pinned_only=True)] == [answer]


def test_a_recheck_names_the_document_that_brought_an_answer(shelf, history):
    entry = keep(shelf, history, "The roof?")
    shelf.put("roof.txt", "The roof is slate.")
    assert "roof.txt that wasn't found before" in recheck(shelf.engine, shelf.kb, entry).reason


def test_a_second_correction_replaces_the_first_and_its_note(shelf, history):
    answer = shelf.ask("The gate?")
    for right in ("blue", "green"):
        correct(shelf.kb, answer, right, note_for(answer.question, answer.task, right))
    assert [each.answer for each in history.corrections.all()] == ["green"]
    assert shelf.texts()[1:] == [note_for(answer.question, answer.task, "green")]


def test_the_history_follows_its_knowledge_base_and_stays_out_of_exports(library, tmp_path):
    with History(library.create("old")) as history:
        history.corrections.save("Secret?", "answer", "x", (), None)
    assert b"Secret" not in sharing.export(library, "old", tmp_path).read_bytes()
    with History(library.rename("old", "new")) as history:
        assert len(history.corrections.all()) == 1
    assert list(library.delete("new").parent.iterdir()) == []


def test_format_1_opens_whole_and_a_newer_one_is_refused(library):
    kb, stored = library.create("a"), Path(__file__).with_name("format_1.sqlite.gz")
    history_path(kb).write_bytes(gzip.decompress(stored.read_bytes()))
    with History(kb) as history:
        entry, (correction,) = history.entries.one(1), history.corrections.all()
    answer, passage = entry.answer, entry.answer.citations[0].passage
    assert (entry.heading.pinned, entry.request.decoding, entry.request.k) == (
        True,
        Decoding.TOKEN,
        3,
    )
    assert (answer.text, answer.tokens[0].text, answer.citations[0].quote) == (
        "red",
        "red",
        (12, 15),
    )
    assert (passage.document, passage.source.page, len(passage.source.boxes)) == ("gate.pdf", 1, 1)
    assert (correction.answer, correction.documents) == ("blue", ((1, "gate.pdf"),))
    with closing(sqlite3.connect(history_path(kb))) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(StorageError, match="newer Citewell"):
        History(kb)
