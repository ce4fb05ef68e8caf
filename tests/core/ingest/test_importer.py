"""Files that an older reader read, and files with no ending."""

import hashlib

import pytest

from citewell.core.records.documents import Chunk
from citewell.core.store.files import Stamp
from citewell.core.text.parser import Parser
from tests.fakes.files import write_pdf

RENT, PETS, FEE = (
    "The rent is due on the first of the month.",
    "Pets\nNone.",
    "The fee is 6075 now.",
)
NOTE = f"## Pets\nNone.\n## Rent\n{RENT}\n\nThe fee is ~~60~~75 now.\n"


def store_as_of_old(shelf, path, *texts):
    shelf.kb.staging.fill(Chunk(text) for text in texts)
    content_hash = hashlib.sha256(path.read_bytes()).hexdigest()
    shelf.kb.documents.publish(path, Stamp.of(path), content_hash, "file", None)
    shelf.kb.files.watch(shelf.folder)


@pytest.fixture
def old(shelf):
    """Passages 1, 2 and 3 are PETS, RENT and FEE, which today's reader gives as one."""
    store_as_of_old(shelf, shelf.write("a.md", NOTE), PETS, f"Rent\n{RENT}", FEE)
    return shelf


def test_the_next_sync_reads_an_old_file_again_and_only_once(old, monkeypatch):
    assert old.sync() == {"a.md": "updated"}
    assert old.texts() == [f"{PETS}\nRent\n{RENT}\nThe fee is 75 now."]
    monkeypatch.delattr(Parser, "parse")
    assert old.sync() == {"a.md": "unchanged"}


def test_a_mute_and_an_edit_survive_being_joined_and_read_more_exactly(old):
    old.kb.edits.mute(1)
    old.kb.edits.edit(3, "The fee is 80.")
    old.sync()
    assert [(p.id, p.state, p.conflict, p.text, p.source.text) for p in old.passages()] == [
        (1, "muted", False, PETS, PETS),
        (2, "active", False, f"Rent\n{RENT}", f"Rent\n{RENT}"),
        (3, "active", False, "The fee is 80.", "The fee is 75 now."),
    ]


@pytest.mark.parametrize("is_read_again", [False, True])
def test_a_deleted_passage_stays_so_when_the_text_beside_it_changes(old, is_read_again):
    old.kb.edits.delete(1)
    if is_read_again:
        old.sync()
    old.write("a.md", NOTE.replace("first", "last"))
    old.sync()
    assert [text[:4] for text in old.texts()] == ["Rent"]


def test_an_edit_is_a_conflict_if_the_file_added_to_its_sentence(shelf):
    shelf.put("a.txt", "The rent is 940")
    shelf.kb.edits.edit(1, "The rent is 950")
    shelf.put("a.txt", "The rent is 940 a week")
    assert [(p.text, p.conflict) for p in shelf.passages()] == [
        ("The rent is 950", True),
        ("The rent is 940 a week", False),
    ]


def test_a_mute_follows_its_words_into_a_list_and_over_a_page(shelf):
    opening = "If a booking is cancelled in the last week, the fee that is charged is"
    path = write_pdf(shelf.folder / "a.pdf", [opening, "paid in cash. Bring these:\n• keys"])
    store_as_of_old(shelf, path, opening, "paid in cash. Bring these:\n• keys")
    shelf.kb.edits.mute(2)
    shelf.sync()
    assert [(p.id, p.state, p.text) for p in shelf.passages()] == [
        (1, "active", opening),
        (2, "muted", "paid in cash.\nBring these:\n- keys"),
    ]


def test_a_muted_text_that_is_no_longer_read_mutes_no_other(shelf):
    store_as_of_old(
        shelf, shelf.write("a.md", f"~~The gate is red.~~\n\n{RENT}"), "The gate is red."
    )
    shelf.kb.edits.mute(1)
    shelf.sync()
    assert [(p.state, p.text) for p in shelf.passages()] == [("active", RENT)]


def test_a_moved_old_file_is_read_again_too(old):
    (old.folder / "a.md").rename(old.folder / "b.md")
    assert old.sync() == {"b.md": "moved"}
    assert "6075" not in old.texts()[-1]


def test_a_locked_old_file_keeps_its_passages_until_its_password_is_given(shelf):
    store_as_of_old(shelf, write_pdf(shelf.folder / "a.pdf", [RENT], password="x"), "Old.")
    assert (shelf.sync(), shelf.texts()) == ({"a.pdf": "unchanged"}, ["Old."])
    assert shelf.kb.documents.backlog().failed == 0
    assert (shelf.sync(password="x"), shelf.texts()) == ({"a.pdf": "updated"}, [RENT])


def test_a_file_that_an_older_reader_failed_on_is_tried_again(shelf):
    path = shelf.write("a.txt", RENT)
    shelf.kb.files.record_failure(path, Stamp.of(path), "It is damaged.")
    assert shelf.sync() == {"a.txt": "added"}


def test_a_file_with_no_ending_is_read_when_it_is_named(shelf):
    path = shelf.write("NOTICE", RENT)
    assert [report.status for report in shelf.add(shelf.folder)] == ["skipped"]
    assert [report.status for report in shelf.add(path)] == ["added"]
    shelf.write("NOTICE", "The gate is red.")
    assert (shelf.sync(), shelf.texts()) == ({"NOTICE": "updated"}, ["The gate is red."])
