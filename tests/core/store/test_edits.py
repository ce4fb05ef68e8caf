import pytest

from citewell.core.errors import RequestError
from citewell.core.progress import SILENT
from tests.fakes.shelf import corpus

GATE, RENT, ROOF = "The gate is red.", "The rent is 940.", "The roof is slate."


@pytest.fixture
def edits(shelf):
    """Passages 1, 2 and 3 are GATE, RENT and ROOF."""
    shelf.put("c.jsonl", corpus(GATE, RENT, ROOF))
    return shelf.kb.edits


def test_an_edit_changes_the_next_answer_and_keeps_the_original(shelf, edits):
    edits.edit(1, "The gate is blue.")
    answer = shelf.ask("The gate?")
    cited = answer.citations[0].passage
    assert (answer.text, cited.edited, cited.source.text) == ("blue", True, GATE)
    assert shelf.search("blue", retrieval="dense")[0] == "The gate is blue."
    assert shelf.search("red", retrieval="keyword") == []
    assert not edits.restore(1).edited
    assert shelf.ask("The gate?").text == "red"


def test_a_muted_passage_is_listed_and_findable_but_never_cited(shelf, edits):
    edits.mute(1)
    assert GATE not in shelf.search("gate")
    assert (shelf.texts(), shelf.texts(words="Gate")) == ([GATE, RENT, ROOF], [GATE])


def test_a_deleted_passage_is_listed_only_among_the_changed(shelf, edits):
    edits.delete(1)
    assert (shelf.texts(), shelf.texts(changed=True)) == ([RENT, ROOF], [GATE])
    with pytest.raises(RequestError, match="Restore it first"):
        edits.edit(1, "x")


def test_restoring_a_muted_edit_does_not_lose_the_edit(edits):
    edits.edit(1, "Mine.")
    edits.mute(1)
    assert [(p.state, p.text) for p in (edits.restore(1), edits.restore(1))] == [
        ("active", "Mine."),
        ("active", GATE),
    ]


def test_undo_takes_back_each_change_in_turn(shelf, edits):
    states = []
    for change in (
        lambda: edits.edit(1, "One."),
        lambda: edits.edit(1, "Two."),
        lambda: edits.add_note("Parking", "The space is 14."),
        lambda: edits.mute(2),
        lambda: edits.delete(3),
        lambda: edits.restore(1),
    ):
        states.append((shelf.passages(), shelf.names()))
        change()
    for state in reversed(states):
        edits.undo()
        assert (shelf.passages(), shelf.names()) == state
    with pytest.raises(RequestError, match="no change"):
        edits.undo()


def test_a_note_answers_at_once(shelf, edits):
    edits.add_note("Parking", "The space is 14.")
    answer = shelf.ask("Which space?")
    assert (answer.text, answer.citations[0].passage.document) == ("14", "Parking")


@pytest.mark.parametrize(
    ("passage_id", "text", "message"),
    [
        (1, " ", "some text"),
        (1, "x" * 20_001, "20,000"),
        (9, "x", "no passage"),
        (2**70, "x", "no"),
    ],
    ids=["empty", "long", "missing", "huge id"],
)
def test_a_bad_edit_changes_nothing(shelf, edits, passage_id, text, message):
    with pytest.raises(RequestError, match=message):
        edits.edit(passage_id, text)
    assert shelf.texts() == [GATE, RENT, ROOF]


def test_work_on_unchanged_passages_survives_a_change_to_the_file(shelf, edits):
    edits.edit(1, "The gate is blue.")
    edits.mute(2)
    edits.delete(3)
    shelf.search("gate")
    embedded = shelf.engine.loader.encoder(None, SILENT).embedded
    embedded.clear()
    assert shelf.put("c.jsonl", corpus("New.", ROOF, RENT, GATE)).status == "updated"
    assert [(p.id, p.text, p.state, p.conflict) for p in shelf.passages()] == [
        (4, "New.", "active", False),
        (2, RENT, "muted", False),
        (1, "The gate is blue.", "active", False),
    ]
    assert embedded == ["New."]


def test_an_edit_whose_original_changed_becomes_a_conflict(shelf, edits):
    edits.edit(1, "The gate is blue.")
    report = shelf.put("c.jsonl", corpus("The gate is green.", RENT, ROOF))
    assert "1 edited passage" in report.message
    assert [(p.text, p.conflict) for p in shelf.passages(words="gate")] == [
        ("The gate is blue.", True),
        ("The gate is green.", False),
    ]
    edits.restore(1)
    assert shelf.texts(words="gate") == ["The gate is green."]
    assert edits.undo().conflict


def test_a_conflict_settled_in_ones_own_favour_stays_settled(shelf, edits):
    edits.edit(1, "The gate is blue.")
    shelf.put("c.jsonl", corpus("The gate is green.", RENT))
    edits.edit(1, "The gate is blue.")
    assert shelf.put("c.jsonl", corpus("The gate is green.", ROOF)).message is None
    assert (shelf.kb.passages.one(1).text, shelf.kb.passages.one(1).conflict) == (
        "The gate is blue.",
        False,
    )


def test_a_conflict_ends_when_the_file_changes_back(shelf, edits):
    edits.edit(1, "The gate is blue.")
    shelf.put("c.jsonl", corpus(RENT))
    shelf.put("c.jsonl", corpus(GATE))
    assert [(p.text, p.conflict) for p in shelf.passages()] == [("The gate is blue.", False)]


def test_the_report_says_what_became_of_muted_text(shelf, edits):
    edits.mute(1)
    assert (
        "out of answers as 1 passage" in shelf.put("c.jsonl", corpus("The gate is pink.")).message
    )
    assert "1 muted or deleted passage has gone" in shelf.put("c.jsonl", corpus(RENT)).message


def test_work_follows_a_file_that_parts_from_its_copy(shelf, edits):
    shelf.put("copy.jsonl", corpus(GATE, RENT, ROOF))
    edits.edit(1, "The gate is blue.")
    edits.delete(2)
    shelf.put("c.jsonl", corpus(GATE, RENT))
    assert [(p.document, p.text) for p in shelf.passages()] == [
        ("copy.jsonl", "The gate is blue."),
        ("copy.jsonl", ROOF),
        ("c.jsonl", "The gate is blue."),
    ]


def test_ids_are_never_reused(shelf, edits):
    shelf.kb.documents.remove_named(["c.jsonl"])
    shelf.put("c.jsonl", corpus(GATE))
    assert [passage.id for passage in shelf.passages()] == [4]
