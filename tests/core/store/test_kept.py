"""A person's work outlasts its file."""

import pytest

from citewell.core.errors import RequestError
from citewell.core.ingest.batch import Loss
from tests.fakes.shelf import corpus

pytestmark = pytest.mark.usefixtures("no_child_parser")

GATE, RENT, ROOF = "The gate is red.", "The rent is 940.", "The roof is slate."
CLAUSE = "Either party may end this agreement with one month of notice."
WORK = [("The gate is blue.", "active"), (RENT, "muted"), (ROOF, "deleted")]


@pytest.fixture
def path(shelf):
    """A watched file, with one passage edited, one muted and one deleted."""
    path = shelf.write("a.jsonl", corpus(GATE, RENT, ROOF))
    shelf.add(shelf.folder)
    shelf.kb.edits.edit(1, "The gate is blue.")
    shelf.kb.edits.mute(2)
    shelf.kb.edits.delete(3)
    return path


def work(shelf, name):
    return [(p.text, p.state) for p in shelf.passages(changed=True) if p.document == name]


def waiting(shelf):
    kept = (each for each in shelf.kb.kept.all() if not each.copied_to)
    return [(each.edited_text or each.source.text, each.state) for each in kept]


@pytest.mark.parametrize("name", ["a.jsonl", "b.jsonl"])
def test_a_file_that_was_away_gets_its_work_and_its_id_back_under_any_name(shelf, path, name):
    away = path.rename(shelf.folder.parent / "away")
    assert (shelf.sync(), shelf.texts(), waiting(shelf)) == ({"a.jsonl": "removed"}, [], WORK)
    away.rename(shelf.folder / name)
    shelf.sync()
    assert (work(shelf, name), shelf.kb.kept.all()) == (WORK, [])
    assert [document.id for document in shelf.kb.documents.all()] == [1]
    assert (shelf.ask("The gate?").text, shelf.search("rent", retrieval="keyword")) == ("blue", [])


def test_a_file_that_is_renamed_and_changed_at_once_keeps_its_work(shelf, path):
    path.unlink()
    shelf.write("b.jsonl", corpus("New.", GATE, RENT, ROOF))
    assert shelf.sync() == {"a.jsonl": "removed", "b.jsonl": "added"}
    assert (work(shelf, "b.jsonl"), waiting(shelf)) == (WORK, [])


def test_a_mute_finds_its_text_though_the_renamed_file_is_cut_differently(shelf):
    path = shelf.write("a.txt", GATE)
    shelf.add(shelf.folder)
    shelf.kb.edits.mute(1)
    path.unlink()
    shelf.write("b.txt", f"{RENT}\n\n{GATE}")
    shelf.sync()
    assert [(p.text, p.state) for p in shelf.passages()] == [(RENT, "active"), (GATE, "muted")]


def test_a_file_that_is_briefly_empty_keeps_its_work(shelf, path):
    for text in ("", corpus(GATE, RENT, ROOF)):
        path.write_text(text)
        shelf.sync()
    assert (work(shelf, "a.jsonl"), shelf.kb.kept.all()) == (WORK, [])


def test_two_files_that_swap_names_keep_their_own_work(shelf, path):
    shelf.put("b.jsonl", corpus("Other."))
    shelf.kb.edits.edit(4, "Mine.")
    shelf.write("a.jsonl", corpus("Other."))
    shelf.write("b.jsonl", corpus(GATE, RENT, ROOF))
    shelf.sync()
    assert (work(shelf, "a.jsonl"), work(shelf, "b.jsonl")) == ([("Mine.", "active")], WORK)


def test_work_outlives_its_file_being_overwritten_by_another_document(shelf, path):
    shelf.put("b.jsonl", corpus("Other.", RENT))
    assert "2 passages are kept" in shelf.put("a.jsonl", corpus("Other.", RENT)).message
    assert (work(shelf, "b.jsonl"), waiting(shelf)) == ([WORK[1]], [WORK[0], WORK[2]])


def test_a_conflict_is_still_one_when_its_file_comes_back(shelf, path):
    shelf.put("a.jsonl", corpus(RENT))
    path.unlink()
    shelf.sync()
    shelf.put("a.jsonl", corpus(RENT))
    assert {(p.text, p.conflict) for p in shelf.passages()} == {(WORK[0][0], True), (RENT, False)}


def test_a_look_alike_does_not_take_the_work_from_the_file_itself(shelf, path):
    path.unlink()
    shelf.write("b.jsonl", corpus(GATE, RENT))
    shelf.sync()
    shelf.put("a.jsonl", corpus(GATE, RENT, ROOF))
    assert work(shelf, "a.jsonl") == WORK


def test_a_long_passage_is_known_in_any_new_file_and_a_short_one_is_not(shelf):
    path = shelf.write("a.jsonl", corpus("Yes.", CLAUSE, GATE, RENT, ROOF))
    shelf.add(shelf.folder)
    shelf.kb.edits.mute(1)
    shelf.kb.edits.mute(2)
    path.unlink()
    shelf.write("b.jsonl", corpus("Yes.", CLAUSE))
    shelf.sync()
    assert (work(shelf, "b.jsonl"), waiting(shelf)) == ([(CLAUSE, "muted")], [("Yes.", "muted")])


def test_files_that_come_back_together_take_only_their_own_work(shelf):
    files = {name: corpus(name, CLAUSE) for name in ("a.jsonl", "b.jsonl")}
    paths = [shelf.write(*each) for each in files.items()]
    shelf.add(shelf.folder)
    shelf.kb.edits.mute(4)
    for path in paths:
        path.unlink()
    shelf.sync()
    for each in files.items():
        shelf.write(*each)
    shelf.sync()
    assert [work(shelf, name) for name in files] == [[], [(CLAUSE, "muted")]]


def test_what_is_discarded_does_not_come_back_and_a_wrong_id_discards_nothing(shelf, path):
    path.unlink()
    shelf.sync()
    ids = [each.id for each in shelf.kb.kept.all()]
    with pytest.raises(RequestError, match="no kept change 99"):
        shelf.kb.kept.discard([*ids, 99])
    shelf.kb.kept.discard(ids[1:])
    shelf.put("a.jsonl", corpus(GATE, RENT, ROOF))
    assert work(shelf, "a.jsonl") == WORK[:1]


def test_a_removed_document_keeps_no_work_and_stays_out_after_being_away(shelf, path):
    shelf.kb.documents.remove_named(["a.jsonl"])
    path.unlink()
    shelf.sync()
    shelf.write("a.jsonl", corpus(GATE, RENT, ROOF))
    assert (shelf.sync(), shelf.kb.kept.all()) == ({"a.jsonl": "skipped"}, [])


def test_losing_most_of_a_folder_is_put_to_the_caller_but_moving_it_is_not(shelf):
    paths, losses = [shelf.write(f"{name}.txt", f"Text {name}.") for name in "abc"], []
    shelf.add(shelf.folder)
    paths = [path.rename(path.with_suffix(".md")) for path in paths]
    assert set(shelf.sync(accepts=losses.append).values()) == {"moved"}
    for path in paths[:2]:
        path.unlink()
    assert shelf.sync(accepts=losses.append) == {"": "skipped", "c.md": "unchanged"}
    assert (losses, len(shelf.names())) == ([Loss(shelf.folder, frozenset(paths[:2]), 3)], 3)
    shelf.sync()
    assert shelf.names() == ["c.md"]
